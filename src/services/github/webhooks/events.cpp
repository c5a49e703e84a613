#include "services/github/webhooks/events.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/outbox.hpp"
#include "services/github/code/show.hpp"
#include "services/github/code/store.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/part.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/git/history.hpp"
#include "services/github/git/trees.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/parts.hpp"
#include "services/github/pulls/pulls.hpp"
#include "services/github/webhooks/hooks.hpp"
#include "services/github/webhooks/pushes.hpp"
#include "value/json.hpp"

namespace sandlot::github {
namespace {

/// Each event with its actions.
constexpr auto events = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"issues",
     "opened edited closed reopened labeled unlabeled assigned unassigned milestoned demilestoned locked unlocked"},
    {"issue_comment", "created edited deleted"},
    {"label", "created edited deleted"},
    {"milestone", "created edited opened closed deleted"},
    {"pull_request",
     "opened edited closed reopened labeled unlabeled assigned unassigned milestoned demilestoned locked unlocked "
     "synchronize review_requested review_request_removed"},
    {"pull_request_review", "submitted edited dismissed"},
    {"pull_request_review_comment", "created edited deleted"},
    {"push", ""},
    {"create", ""},
    {"delete", ""},
    {"status", ""},
    {"check_run", "created completed rerequested"},
    {"release", "created published released prereleased edited deleted"},
    {"repository", "created edited renamed archived unarchived publicized privatized"},
    {"fork", ""},
    {"member", "added"},
    {"star", "created deleted"},
    {"workflow_run", "requested in_progress completed"},
    {"ping", ""},
});

std::vector<std::string> event_types() {
  std::vector<std::string> types;
  for (const auto& [event, actions] : events) {
    for (const std::string_view action : split(actions, ' '))
      types.push_back(action.empty() ? std::string(event) : fmt::format("{}.{}", event, action));
  }
  return types;
}

const Collection& outbox() {
  static const Collection collection = outbox_collection("github");
  return collection;
}

Value show_record(const World& world, std::string_view name, const Value& record) {
  if (name == "comment") return show_comment(world, record);
  if (name == "label") return show_label(world, record);
  return name == "milestone" ? show_milestone(world, record) : show_user(world, record.text());
}

void add_subject(const Emitted& event, std::vector<Member>& members) {
  const Value issue = issue_of(event.world, event.note);
  if (issue.is_null()) return;
  if (!event.type.starts_with("pull_request")) {
    members.push_back({"issue", show_issue(event.world, issue)});
    return;
  }
  const bool is_main = event.type.starts_with("pull_request.");
  if (is_main) members.push_back({"number", issue["number"]});
  members.push_back({"pull_request", is_main ? show_pull(event.world, issue) : show_pull_briefly(event.world, issue)});
}

Value show_pushed_commit(const World& world, const Code& code, const Value& commit) {
  if (commit["type"].text() != "commit") return {};
  const auto person = [&](const Value& who) {
    const std::string login = login_for(world, who);
    return compact({{"name", who["name"]}, {"email", who["email"]}, {"username", only_if(!login.empty(), login)}});
  };
  std::vector<Value> added;
  std::vector<Value> removed;
  std::vector<Value> modified;
  const std::string parent_tree = code.objects.tree_of(git::first_parent(commit));
  for (const git::FileChange& change : git::diff_trees(code.objects, parent_tree, commit["tree"].text())) {
    (!change.before ? added : !change.after ? removed : modified).emplace_back(change.path);
  }
  return Value::object({{"id", commit["id"]},
                        {"tree_id", commit["tree"]},
                        {"distinct", true},
                        {"message", commit["message"]},
                        {"timestamp", show_signature(commit["committer"])["date"]},
                        {"url", repo_html_url(code.repository, "/commit/" + commit["id"].string())},
                        {"author", person(commit["author"])},
                        {"committer", person(commit["committer"])},
                        {"added", Value::list(std::move(added))},
                        {"removed", Value::list(std::move(removed))},
                        {"modified", Value::list(std::move(modified))}});
}

void add_commits(const Emitted& event, const Value& repository, std::vector<Member>& members) {
  const Code code(event.world, repository);
  const auto show = [&](const Value& id) {
    return show_pushed_commit(event.world, code, code.objects.find(id.text()));
  };
  std::vector<Value> shown;
  for (const Value& id : event.note["commits"].items()) shown.push_back(show(id));
  members.push_back({"commits", Value::list(std::move(shown))});
  members.push_back({"head_commit", show(event.note["head"])});
}

/// A push spells its repository's owner and two of its times in an older way.
Value as_pushed(const World& world, const Value& shown) {
  const Value owner = find_account(world, shown["owner"]["login"].text());
  const auto seconds = [&](const char* name) { return unix_seconds(parse_time(shown[name].text()).value_or(Time())); };
  return shown.with(Value::object({{"owner", shown["owner"].with("name", owner["login"]).with("email", owner["email"])},
                                   {"created_at", seconds("created_at")},
                                   {"pushed_at", seconds("pushed_at")},
                                   {"stargazers", shown["stargazers_count"]},
                                   {"master_branch", shown["default_branch"]}}));
}

Value payload(const Emitted& event) {
  const World& world = event.world;
  const Value repository = repository_of(world, event.note);
  const Value installed_on = app(world)["repository_ids"];
  if (repository.is_null() || (installed_on.is_list() && !installed_on.contains(repository["id"]))) return {};
  std::vector<Member> members;
  if (const std::size_t dot = event.type.find('.'); dot != std::string_view::npos)
    members.push_back({"action", event.type.substr(dot + 1)});
  add_subject(event, members);
  if (!event.note["commits"].is_null()) add_commits(event, repository, members);
  members.insert(members.end(), event.note["members"].members().begin(), event.note["members"].members().end());
  for (const auto& [name, record] : event.note["records"].members())
    members.push_back({name, show_record(world, name.text(), record)});
  const Value shown = show_repository(world, repository).with("custom_properties", Value::object());
  members.push_back({"repository", event.type == "push" ? as_pushed(world, shown) : shown});
  members.push_back({"sender", show_user(world, event.note["sender"].text())});
  if (const Value organization = find_organization(world, repository["owner"].text()); !organization.is_null()) {
    members.push_back({"organization", show_organization(organization)});
    members.push_back({"installation", Value::object({{"id", organization["id"]},
                                                      {"node_id", node_id("II", organization["id"].integer())}})});
  }
  return Value::object(std::move(members));
}

Webhook signed_request(const Effect& effect, const Attempt&, std::string_view secret, Time) {
  std::string body = to_json(effect.payload);
  const std::string_view type = effect.form.text();
  Headers headers{{"User-Agent", "GitHub-Hookshot/sandlot"},
                  {"Accept", "*/*"},
                  {"Content-Type", "application/json"},
                  {"X-GitHub-Event", std::string(type.substr(0, type.find('.')))},
                  {"X-GitHub-Delivery", effect.id.string()},
                  {"X-GitHub-Hook-ID", "1"},
                  {"X-GitHub-Hook-Installation-Target-Type", "repository"},
                  {"X-GitHub-Hook-Installation-Target-ID", effect.payload["repository"]["id"].number_text()},
                  {"X-Hub-Signature-256", "sha256=" + to_hex(hmac_sha256(secret, body))}};
  return {std::move(headers), std::move(body)};
}

void extend(Service& service, Toolset&) {
  Outbound outbound = outbound_of(outbox(), event_types(), payload);
  outbound.webhook = signed_request;
  service.outbound = std::make_shared<const Outbound>(std::move(outbound));
}

}  // namespace

void announce(Transaction& tx, const Value& repository, std::string_view sender, std::string_view type,
              const Value& members, const Value& records) {
  emit(tx, outbox(), type,
       Value::object({{"repo_id", repository["id"]}, {"sender", sender}, {"members", members}, {"records", records}}));
}

void announce_about(Transaction& tx, const Value& issue, std::string_view sender, std::string_view type,
                    const Value& members, const Value& records) {
  emit(tx, outbox(), type,
       Value::object({{"repo_id", issue["repo_id"]},
                      {"number", issue["number"]},
                      {"sender", sender},
                      {"members", members},
                      {"records", records}}));
}

void announce_commits(Transaction& tx, const Value& repository, std::string_view sender, const Value& members,
                      const Value& commit_ids, std::string_view head) {
  constexpr std::size_t max_commits = 20;
  const auto last = commit_ids.items().last(std::min(max_commits, commit_ids.size()));
  emit(tx, outbox(), "push",
       Value::object({{"repo_id", repository["id"]},
                      {"sender", sender},
                      {"members", members},
                      {"commits", Value::list(std::vector<Value>(last.begin(), last.end()))},
                      {"head", head}}));
}

Part webhook_part() {
  return {.collections = {&hooks(), &outbox()},
          .families = {hook_endpoints},
          .extend = extend,
          .section_keys = {"webhook"},
          .seed =
              [](Transaction& tx, const Node& section) {
                if (section["webhook"]) seed_webhook(tx, outbox(), section["webhook"], event_types());
              },
          .on_delete = [](Transaction& tx,
                          const Value& repository) { erase_under(tx, hooks(), key_in(repository["id"].integer())); }};
}

}  // namespace sandlot::github
