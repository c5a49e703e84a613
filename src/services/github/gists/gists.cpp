#include "services/github/gists/gists.hpp"

#include <fmt/core.h>

#include <functional>
#include <map>

#include "base/percent.hpp"
#include "base/text.hpp"
#include "services/common/file_content.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/arguments.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/permissions.hpp"
#include "services/github/core/records.hpp"
#include "services/github/people/people.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;
using expr::Shape;

constexpr std::size_t max_files = 300;

Value show_gist(const World& world, const Value& gist, bool with_content) {
  const std::string_view id = gist["id"].text();
  const std::string url = api_url(fmt::format("/gists/{}", id));
  const std::string page = html_url(fmt::format("/gist/{}", id));
  std::vector<Member> files;
  for (const auto& [name, content] : gist["files"].members()) {
    const Value file = Value::object({{"filename", name},
                                      {"type", "text/plain"},
                                      {"language", "Text"},
                                      {"raw_url", fmt::format("{}/raw/{}", url, percent_encode(name.text()))},
                                      {"size", content.text().size()}});
    files.push_back({name, with_content ? file.with("truncated", false).with("content", content) : file});
  }
  return Value::object({{"id", id},
                        {"node_id", node_id("G", id)},
                        {"url", url},
                        {"forks_url", url + "/forks"},
                        {"commits_url", url + "/commits"},
                        {"comments_url", url + "/comments"},
                        {"html_url", page},
                        {"git_pull_url", page + ".git"},
                        {"git_push_url", page + ".git"},
                        {"files", Value::object(std::move(files))},
                        {"public", gist["public"]},
                        {"description", gist["description"]},
                        {"created_at", gist["created_at"]},
                        {"updated_at", gist["updated_at"]},
                        {"comments", 0},
                        {"user", nullptr},
                        {"owner", show_user(world, gist["owner"].text())},
                        {"truncated", false}});
}

/// A secret gist is unlisted, and open to anyone who has its id.
Value named_gist(const Context& context) {
  Value gist = context.tx.find(gists(), context.args["gist_id"].text());
  if (gist.is_null()) throw not_found();
  return gist;
}

Value own_gist(const Context& context) {
  Value gist = named_gist(context);
  if (gist["owner"] != login_of(context)) throw not_found();
  return gist;
}

/// A file that is null or has nothing in it is deleted, and one with a `filename` is renamed.
Value edit_files(const Value& before, const Value& edits) {
  std::map<std::string, Value> files;
  for (const auto& [name, content] : before.members()) files.emplace(name.text(), content);
  for (const auto& [name, edit] : edits.members()) {
    const Value& given = edit["content"];
    if ((!edit.is_null() && !edit.is_object()) || (!given.is_null() && !given.is_string())) {
      throw invalid_request("For 'properties/files', each file is an object with a string as its content.");
    }
    files.erase(name.string());
    const Value content = given.is_null() && edit["filename"].is_string() ? before[name.text()] : given;
    const std::string_view target = (edit["filename"].is_string() ? edit["filename"] : name).text();
    if (target.empty() || target.find('/') != std::string_view::npos)
      throw validation_failed("Gist", "files", "invalid");
    if (!trim(content.text()).empty()) {
      files.insert_or_assign(std::string(target), content);
    } else if (before[name.text()].is_null()) {
      throw validation_failed("Gist", "files", "missing_field");
    }
  }
  if (files.empty()) throw validation_failed("Gist", "files", "missing_field");
  if (files.size() > max_files) throw unsupported("gists of over 300 files");
  std::vector<Member> members;
  members.reserve(files.size());
  for (const auto& [name, content] : files) members.push_back({name, content});
  return Value::object(std::move(members));
}

Value save(Context& context, Value gist) {
  if (const Value* description = context.args.find("description")) gist = gist.with("description", *description);
  const Value files = edit_files(gist["files"], context.args["files"]);
  std::vector<Value> texts{gist["description"]};
  for (const auto& [name, content] : files.members()) texts.insert(texts.end(), {name, content});
  gist = gist.with(Value::object({{"files", files},
                                  {"all_text", all_text_of({Value::list(std::move(texts))})},
                                  {"updated_at", timestamp(context.tx.now())}}));
  return show_gist(context.tx.world(), context.tx.put(gists(), gist["id"], gist), true);
}

Reply create(Context& context) {
  Transaction& tx = context.tx;
  if (credential_of(tx.world(), context.actor) != Credential::user)
    throw Refusal(Reason::missing_scope, "an app has no gists");
  const Value& asked = context.args["public"];
  if (!asked.is_null() && !asked.is_bool() && !is_listed(asked.text(), "true false")) {
    throw invalid_request("For 'properties/public', the value is not a boolean.");
  }
  const bool is_public = asked.is_true() || asked == "true";
  const std::int64_t number = next_id(tx, "gist");
  const Value gist = Value::object({{"id", fmt::format("{:016x}{:016x}", tx.draw("github.gist"), number)},
                                    {"owner", login_of(context)},
                                    {"public", is_public},
                                    {"is_public", is_public},
                                    {"created_at", timestamp(tx.now())}});
  return rest::reply(201, save(context, gist));
}

Reply get(Context& context) { return show_gist(context.tx.world(), named_gist(context), true); }
Reply update(Context& context) { return save(context, own_gist(context)); }

Reply remove(Context& context) {
  context.tx.erase(gists(), own_gist(context)["id"].text());
  return rest::no_content();
}

Reply download(Context& context) {
  const Value content = named_gist(context)["files"][context.args["filename"].text()];
  if (content.is_null()) throw not_found();
  Reply reply;
  reply.text = content.string();
  reply.headers = download_headers(context.args["filename"].text(), "text/plain; charset=utf-8");
  return reply;
}

/// Everybody's if `owner` is empty. The secret ones are listed only for their owner.
Reply list_of(const Context& context, std::string_view owner) {
  const World& world = context.tx.world();
  const auto since = time_in(context, "since");
  const bool is_own = !owner.empty() && owner == login_of(context) && has_permission(context.actor, "gists:read");
  const auto wanted = [&](const Value& gist) {
    return (owner.empty() || gist["owner"] == owner) && (is_own || gist["public"].is_true()) &&
           parse_time(gist["updated_at"].text()) >= since;
  };
  return paged(context, world.index(gists(), "age"), {.order = PageQuery::Order::descending, .wanted = wanted}, {},
               [&](const Value& gist) { return show_gist(world, gist, false); });
}

Reply list_own(Context& context) { return list_of(context, login_of(context)); }
Reply list_public(Context& context) { return list_of(context, {}); }
Reply list_for_user(Context& context) { return list_of(context, named_user(context)["login"].text()); }

}  // namespace

const Collection& gists() {
  static const Collection collection = [] {
    std::vector<expr::Field> fields{{"owner", login_shape()}, {"files", Shape::map(Shape::string())}};
    declare(fields, Shape::string(), {"id", "description", "all_text"});
    declare(fields, Shape::boolean(), {"public", "is_public"});
    declare(fields, Shape::timestamp(), {"created_at", "updated_at"});
    // The second half of an id counts upwards.
    const Index age{"age", [](const Value& gist) {
                      const std::string_view id = gist["id"].text();
                      return std::string(id.substr(std::min<std::size_t>(16, id.size())));
                    }};
    return Collection{.name = "github.gists", .fields = fields, .indexes = {age}, .headline = {"owner", "description"}};
  }();
  return collection;
}

std::size_t count_gists(const World& world, std::string_view owner, bool is_public) {
  const auto wanted = [&](const Value& gist) { return gist["owner"] == owner && gist["public"] == is_public; };
  return read_page(world.records(gists()), {.wanted = wanted}).records.size();
}

std::vector<rest::Endpoint> gist_endpoints() {
  const auto listing = with_paging({text("since")});
  return {
      {.name = "gists/list",
       .route = "GET /gists",
       .summary = "Lists the caller's gists.",
       .query = listing,
       .is_public = true,
       .handle = list_own},
      {.name = "gists/list-public",
       .route = "GET /gists/public",
       .summary = "Lists public gists.",
       .query = listing,
       .is_public = true,
       .handle = list_public},
      {.name = "gists/list-for-user",
       .route = "GET /users/{username}/gists",
       .summary = "Lists a user's public gists.",
       .query = listing,
       .is_public = true,
       .handle = list_for_user},
      {.name = "gists/create",
       .route = "POST /gists",
       .summary = "Creates a gist. Anyone who has its address can read it, even if it is not public.",
       .body = {object("files").required().about("From each file's name to {content}."), text("description").nullable(),
                anything("public")},
       .scopes = {"gists:write"},
       .gaps = "Every file is plain text, and there is no history.",
       .handle = create},
      {.name = "gists/get",
       .route = "GET /gists/{gist_id}",
       .summary = "Gets a gist with its files.",
       .is_public = true,
       .handle = get},
      {.name = "gists/update",
       .route = "PATCH /gists/{gist_id}",
       .summary = "Edits, renames or deletes a gist's files.",
       .body = {object("files"), text("description").nullable()},
       .scopes = {"gists:write"},
       .destroys = true,
       .handle = update},
      {.name = "gists/delete",
       .route = "DELETE /gists/{gist_id}",
       .summary = "Deletes a gist.",
       .scopes = {"gists:write"},
       .handle = remove},
      {.name = "gists/raw_url",
       .route = "GET /gists/{gist_id}/raw/{filename}",
       .summary = "Downloads one of a gist's files.",
       .is_public = true,
       .is_auxiliary = true,
       .handle = download},
  };
}

}  // namespace sandlot::github
