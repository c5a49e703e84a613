#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/markup.hpp"
#include "services/github/issues/quotations.hpp"
#include "services/github/issues/resources.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;

/// The others are only on timelines, and have no address of their own.
bool is_event(const Value& entry) {
  const Value& name = entry["event"];
  return name != "commented" && name != "cross-referenced" && name != "reviewed" && name != "committed";
}

std::string reference_key(const Value& target, const Value& source_id) {
  return issue_key(target) + id_key(source_id.integer());
}

Value show_event(const World& world, const Value& entry) {
  const Value repository = repository_of(world, entry);
  const std::int64_t id = entry["id"].integer();
  const Value& commit = entry["details"]["commit_id"];
  Value shown =
      Value::object({{"id", id},
                     {"node_id", node_id("E", id)},
                     {"url", repo_url(repository, fmt::format("/issues/events/{}", id))},
                     {"actor", show_user(world, entry["actor"].text())},
                     {"event", entry["event"]},
                     {"commit_id", commit},
                     {"commit_url", commit.is_null() ? Value() : repo_url(repository, "/commits/" + commit.string())},
                     {"created_at", entry["created_at"]},
                     {"performed_via_github_app", nullptr}})
          .with(entry["details"]);
  if (entry["event"].text().starts_with("review_request")) shown = shown.with("review_requester", entry["actor"]);
  for (const char* name : {"assignee", "assigner", "requested_reviewer", "review_requester"}) {
    if (shown[name].is_string()) shown = shown.with(name, show_user(world, shown[name].text()));
  }
  return shown;
}

Value show_with_issue(const World& world, const Value& entry) {
  return show_event(world, entry).with("issue", show_issue(world, issue_of(world, entry)));
}

Value comment_in(const World& world, const Value& entry) {
  return world.find(comments(), id_key(entry["details"]["comment_id"].integer()));
}
Value source_of(const World& world, const Value& entry) {
  return issue_by_id(world, entry["details"]["source_id"].integer());
}

Value show_entry(const World& world, const Value& entry) {
  if (is_event(entry)) return show_event(world, entry);
  const Value head = Value::object({{"event", entry["event"]}, {"actor", show_user(world, entry["actor"].text())}});
  if (entry["event"] == "commented") return head.with(show_comment(world, comment_in(world, entry)));
  if (entry["event"] != "cross-referenced") return entry["details"].with("event", entry["event"]);
  const Value source = source_of(world, entry);
  const Value issue =
      show_issue(world, source).with("repository", show_repository(world, repository_of(world, source)));
  return head.with(Value::object({{"created_at", entry["created_at"]},
                                  {"updated_at", entry["created_at"]},
                                  {"source", Value::object({{"type", "issue"}, {"issue", issue}})}}));
}

/// Neither a comment that was deleted, nor a reference from where the caller cannot look.
bool is_visible(const Context& context, const Value& entry) {
  const World& world = context.tx.world();
  if (entry["event"] == "commented") return !comment_in(world, entry).is_null();
  if (entry["event"] != "cross-referenced") return true;
  const Value source = source_of(world, entry);
  if (source.is_null()) return false;
  const Value home = repository_of(world, source);
  return role_of(context, home) != Role::none && is_listable(context.actor, home, source);
}

Reply list_timeline(Context& context) {
  const World& world = context.tx.world();
  const PageQuery query{.keys = KeyRange::starting_with(issue_key(visit(context).issue)),
                        .wanted = [&](const Value& entry) { return is_visible(context, entry); }};
  return paged(context, world.records(timeline()), query, std::nullopt,
               [&](const Value& entry) { return show_entry(world, entry); });
}

Reply list_on_issue(Context& context) {
  const World& world = context.tx.world();
  const PageQuery query{.keys = KeyRange::starting_with(issue_key(visit(context).issue)), .wanted = is_event};
  return paged(context, world.records(timeline()), query, std::nullopt,
               [&](const Value& entry) { return show_event(world, entry); });
}

Reply list_in_repository(Context& context) {
  const World& world = context.tx.world();
  const Value repository = find_repo(context);
  PageQuery query{.keys = KeyRange::starting_with(key_in(repository["id"].integer())),
                  .order = PageQuery::Order::descending};
  std::optional total = static_cast<std::size_t>(kept_count(world, repository["id"].integer(), event_count));
  if (!is_listable(context.actor, repository, Value::object())) {
    query.wanted = [&](const Value& entry) { return is_listable(context.actor, repository, issue_of(world, entry)); };
    total.reset();
  }
  return paged(context, world.index(timeline(), "event"), query, total,
               [&](const Value& entry) { return show_with_issue(world, entry); });
}

Reply get(Context& context) {
  const World& world = context.tx.world();
  const Value entry = find_by(world, timeline(), "event",
                              key_in(find_repo(context)["id"].integer(), context.args["event_id"].integer()));
  if (entry.is_null()) throw not_found();
  visit(context, entry["number"].integer());
  return show_with_issue(world, entry);
}

}  // namespace

const Collection& timeline() {
  static const Collection collection{
      .name = "github.timeline",
      .indexes = {{"event",
                   [](const Value& entry) {
                     return is_event(entry) ? key_in(entry["repo_id"].integer(), entry["id"].integer()) : "";
                   }},
                  {"reference",
                   [](const Value& entry) {
                     return entry["event"] == "cross-referenced" ? reference_key(entry, entry["details"]["source_id"])
                                                                 : "";
                   }}},
      .hidden = true};
  return collection;
}

void add_event(Transaction& tx, const Value& issue, std::string_view actor, std::string_view event,
               const Value& details) {
  const std::int64_t id = next_id(tx, "issue_event");
  const Value entry =
      Value::object({{"id", id},
                     {"repo_id", issue["repo_id"]},
                     {"number", issue["number"]},
                     {"event", event},
                     {"actor", actor},
                     {"created_at", details["created_at"].is_null() ? timestamp(tx.now()) : details["created_at"]},
                     {"details", details}});
  tx.put(timeline(), issue_key(issue) + id_key(id), entry, Authorship::derived);
  note_quotation(tx, issue, details);
  if (is_event(entry)) add_to_count(tx, issue["repo_id"].integer(), event_count, 1);
}

Value mentions_of(const World& world, std::string_view text) {
  std::vector<Value> found;
  if (text.find('@') == std::string_view::npos) return Value::list();
  for (const std::string& name : mentions_in(text)) {
    const std::size_t slash = name.find('/');
    if (slash != std::string::npos && !find_team(world, name.substr(0, slash), name.substr(slash + 1)).is_null()) {
      found.emplace_back(name);
    } else if (const Value user = find_user(world, name); !user.is_null()) {
      found.push_back(user["login"]);
    }
  }
  return Value::list(std::move(found));
}

bool is_mentioned(const World& world, const Value& issue, std::string_view name) {
  const auto mentions = [&](const Value& record) { return has_name(record["mentions"], name); };
  return mentions(issue) || std::ranges::any_of(comments_on(world, issue), mentions);
}

void note_references(Transaction& tx, const Value& issue, std::string_view actor, std::string_view text,
                     std::string_view former, const Value& details) {
  const Value repository = repository_of(tx.world(), issue);
  const Value known = mentions_of(tx.world(), former);
  const Value mentioned = mentions_of(tx.world(), text);
  for (const Value& name : mentioned.items()) {
    const bool is_user = !find_user(tx.world(), name.text()).is_null();
    if (!is_user || known.contains(name) || role_of(tx.world(), repository, name.text()) == Role::none) continue;
    for (const char* event : {"mentioned", "subscribed"}) add_event(tx, issue, name.text(), event, details);
  }
  for (const Reference& reference : references_in(text)) {
    const Value home = reference.repository.empty() ? repository : repository_named(tx.world(), reference.repository);
    if (home.is_null() || role_of(tx.world(), home, actor) == Role::none) continue;
    const Value target = find_issue(tx.world(), home["id"].integer(), reference.number);
    if (target.is_null() || target["id"] == issue["id"]) continue;
    if (!find_by(tx.world(), timeline(), "reference", reference_key(target, issue["id"])).is_null()) continue;
    add_event(tx, target, actor, "cross-referenced", Value::object({{"source_id", issue["id"]}}).with(details));
  }
}

std::vector<rest::Endpoint> timeline_endpoints() {
  return {
      {.name = "issues/list-events-for-timeline",
       .route = "GET /repos/{owner}/{repo}/issues/{issue_number}/timeline",
       .summary = "Lists an issue's events, comments and references, oldest first.",
       .query = with_paging({text("exclude").unsupported()}),
       .scopes = reading_either(),
       .handle = list_timeline},
      {.name = "issues/list-events",
       .route = "GET /repos/{owner}/{repo}/issues/{issue_number}/events",
       .summary = "Lists what was done to an issue, oldest first.",
       .query = with_paging(),
       .scopes = reading_either(),
       .handle = list_on_issue},
      {.name = "issues/list-events-for-repo",
       .route = "GET /repos/{owner}/{repo}/issues/events",
       .summary = "Lists what was done to a repository's issues, newest first.",
       .query = with_paging(),
       .scopes = reading_either(),
       .handle = list_in_repository},
      {.name = "issues/get-event",
       .route = "GET /repos/{owner}/{repo}/issues/events/{event_id}",
       .summary = "Reads an issue's event.",
       .scopes = reading_either(),
       .handle = get},
  };
}

}  // namespace sandlot::github
