#include "services/github/webhooks/hooks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "services/common/objects.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/webhooks/events.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;
using expr::Shape;

constexpr std::size_t max_hooks = 20;

std::vector<expr::Field> hook_fields() {
  auto fields = place_fields();
  declare(fields, Shape::integer(), {"id"});
  declare(fields, Shape::string(), {"url", "content_type", "insecure_ssl", "all_text"});
  declare(fields, Shape::boolean(), {"active", "has_secret"});
  declare(fields, Shape::list(Shape::string()), {"events"});
  declare(fields, Shape::timestamp(), {"created_at", "updated_at"});
  return fields;
}

std::string hook_key(const Value& hook) { return key_in(hook["repo_id"].integer(), hook["id"].integer()); }

/// Those who do not administer a repository are told that it has none.
Value administered(const Context& context) {
  Value repository = find_repo(context);
  if (role_of(context, repository) < Role::admin) throw not_found();
  return repository;
}

Value find_hook(const Context& context) {
  Value hook =
      context.tx.find(hooks(), key_in(administered(context)["id"].integer(), context.args["hook_id"].integer()));
  if (hook.is_null()) throw not_found();
  return hook;
}

Value show_config(const Value& hook) {
  return compact({{"url", hook["url"]},
                  {"content_type", hook["content_type"]},
                  {"insecure_ssl", hook["insecure_ssl"]},
                  {"secret", only_if(hook["has_secret"].is_true(), "********")}});
}

Value show(const World& world, const Value& hook) {
  const std::string url =
      repo_url(repository_by_id(world, hook["repo_id"].integer()), fmt::format("/hooks/{}", hook["id"].integer()));
  return Value::object(
      {{"type", "Repository"},
       {"id", hook["id"]},
       {"name", "web"},
       {"active", hook["active"]},
       {"events", hook["events"]},
       {"config", show_config(hook)},
       {"created_at", hook["created_at"]},
       {"updated_at", hook["updated_at"]},
       {"url", url},
       {"test_url", url + "/test"},
       {"ping_url", url + "/pings"},
       {"deliveries_url", url + "/deliveries"},
       {"last_response", Value::object({{"code", nullptr}, {"status", "unused"}, {"message", nullptr}})}});
}

Value configured(Value hook, const Value& config) {
  if (!config["url"].is_null()) hook = hook.with("url", config["url"].text());
  if (!config["content_type"].is_null())
    hook = hook.with("content_type", config["content_type"] == "json" ? "json" : "form");
  if (const Value& lax = config["insecure_ssl"]; !lax.is_null())
    hook = hook.with("insecure_ssl", lax == "1" || lax == 1 ? "1" : "0");
  if (!config["secret"].is_null()) hook = hook.with("has_secret", !config["secret"].text().empty());
  return hook;
}

Value store(Transaction& tx, const Value& hook) {
  const auto refuse = [](std::string_view message) { return validation_failed("Hook", "", "custom", message); };
  const std::string_view url = hook["url"].text();
  if (url.empty()) throw refuse("Config must contain URL for webhooks");
  if (!url.starts_with("https://") && !url.starts_with("http://")) throw refuse("url is missing a scheme");
  std::vector<Value> others = records_under(tx.world().records(hooks()), key_in(hook["repo_id"].integer()));
  std::erase_if(others, [&](const Value& other) { return other["id"] == hook["id"]; });
  if (others.size() >= max_hooks) throw refuse("A repository cannot have more than 20 hooks");
  const auto is_twin = [&](const Value& other) {
    const auto is_shared = [&](const Value& event) { return other["events"].contains(event); };
    return other["url"] == hook["url"] && std::ranges::any_of(hook["events"].items(), is_shared);
  };
  if (std::ranges::any_of(others, is_twin)) throw refuse("Hook already exists on this repository");
  return tx.put(hooks(), hook_key(hook), hook.with("updated_at", timestamp(tx.now())).with("all_text", url));
}

/// With the `events` and `active` of these arguments.
Value subscribed(const Value& hook, const Value& args) {
  constexpr std::size_t max_events = 100;
  Value events = Value::list();
  for (const Value& given : {args["events"].is_null() ? hook["events"] : args["events"], args["add_events"]}) {
    if (given.size() > max_events) throw validation_failed("Hook", "events", "invalid");
    for (const Value& event : given.items()) {
      if (!events.contains(event) && !args["remove_events"].contains(event)) events = events.appended(event);
    }
  }
  return hook.with("events", events).with("active", args["active"].is_null() ? hook["active"] : args["active"]);
}

Reply list_hooks(Context& context) {
  const World& world = context.tx.world();
  const auto all = records_under(world.records(hooks()), key_in(administered(context)["id"].integer()));
  return paged(context, all, [&](const Value& hook) { return show(world, hook); });
}

Reply create(Context& context) {
  const Value& args = context.args;
  const Value repository = administered(context);
  require_unarchived(repository);
  if (!args["name"].is_null() && args["name"] != "web") throw validation_failed("Hook", "name", "invalid");
  const Value blank = place_of(repository)
                          .with(Value::object({{"id", next_id(context.tx, "hook")},
                                               {"content_type", "form"},
                                               {"insecure_ssl", "0"},
                                               {"has_secret", false},
                                               {"active", true},
                                               {"events", Value::list({"push"})},
                                               {"created_at", timestamp(context.tx.now())}}));
  return rest::reply(201,
                     show(context.tx.world(), store(context.tx, configured(subscribed(blank, args), args["config"]))));
}

Reply get(Context& context) { return show(context.tx.world(), find_hook(context)); }
Reply get_config(Context& context) { return show_config(find_hook(context)); }
Reply update_config(Context& context) {
  return show_config(store(context.tx, configured(find_hook(context), context.args)));
}

/// A new `config` without the secret removes it.
Reply update(Context& context) {
  const Value& config = context.args["config"];
  const Value hook = subscribed(find_hook(context), context.args);
  return show(context.tx.world(),
              store(context.tx, config.is_null() ? hook : configured(hook.with("has_secret", false), config)));
}

Reply remove(Context& context) {
  context.tx.erase(hooks(), hook_key(find_hook(context)));
  return rest::no_content();
}

Reply ping(Context& context) {
  const Value hook = find_hook(context);
  announce(context.tx, find_repo(context), login_of(context), "ping",
           Value::object({{"zen", "Try it in the sandlot first."},
                          {"hook_id", hook["id"]},
                          {"hook", show(context.tx.world(), hook)}}));
  return rest::no_content();
}

}  // namespace

const Collection& hooks() {
  static const Collection collection{.name = "github.webhooks", .fields = hook_fields(), .headline = {"repo", "url"}};
  return collection;
}

std::vector<rest::Endpoint> hook_endpoints() {
  const std::vector<std::string> reading{"repository_hooks:read"};
  const std::vector<std::string> writing{"repository_hooks:write"};
  return {
      {.name = "repos/list-webhooks",
       .route = "GET /repos/{owner}/{repo}/hooks",
       .summary = "Lists a repository's webhooks.",
       .query = with_paging(),
       .scopes = reading,
       .handle = list_hooks},
      {.name = "repos/create-webhook",
       .route = "POST /repos/{owner}/{repo}/hooks",
       .summary = "Adds a webhook to a repository.",
       .body = {text("name"), object("config").about("{url, content_type, secret, insecure_ssl}"), texts("events"),
                flag("active")},
       .scopes = writing,
       .gaps = "Nothing is sent to its URL, and the names of its events are not checked.",
       .handle = create},
      {.name = "repos/get-webhook",
       .route = "GET /repos/{owner}/{repo}/hooks/{hook_id}",
       .summary = "Reads a webhook.",
       .scopes = reading,
       .handle = get},
      {.name = "repos/update-webhook",
       .route = "PATCH /repos/{owner}/{repo}/hooks/{hook_id}",
       .summary = "Changes a webhook.",
       .body = {object("config"), texts("events"), texts("add_events"), texts("remove_events"), flag("active")},
       .scopes = writing,
       .destroys = true,
       .handle = update},
      {.name = "repos/delete-webhook",
       .route = "DELETE /repos/{owner}/{repo}/hooks/{hook_id}",
       .summary = "Deletes a webhook.",
       .scopes = writing,
       .handle = remove},
      {.name = "repos/get-webhook-config-for-repo",
       .route = "GET /repos/{owner}/{repo}/hooks/{hook_id}/config",
       .summary = "Reads where and how a webhook is sent.",
       .scopes = reading,
       .handle = get_config},
      {.name = "repos/update-webhook-config-for-repo",
       .route = "PATCH /repos/{owner}/{repo}/hooks/{hook_id}/config",
       .summary = "Changes where and how a webhook is sent.",
       .body = {text("url"), text("content_type"), text("secret"), anything("insecure_ssl")},
       .scopes = writing,
       .destroys = true,
       .handle = update_config},
      {.name = "repos/ping-webhook",
       .route = "POST /repos/{owner}/{repo}/hooks/{hook_id}/pings",
       .summary = "Sends the event `ping`.",
       .scopes = reading,
       .gaps = "It goes to the world's app, and not to the webhook's URL.",
       .handle = ping},
  };
}

}  // namespace sandlot::github
