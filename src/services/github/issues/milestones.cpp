#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/webhooks/events.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;
using expr::Shape;

constexpr std::size_t max_title_length = 255;

std::vector<expr::Field> milestone_fields() {
  auto fields = place_fields();
  declare(fields, Shape::integer(), {"id", "number"});
  declare(fields, Shape::string(), {"title", "description", "all_text"});
  declare(fields, Shape::string(state_vocabulary), {"state"});
  declare(fields, login_shape(), {"creator"});
  declare(fields, Shape::timestamp(), {"created_at", "updated_at", "closed_at", "due_on"});
  return fields;
}

std::string milestone_key(const Value& milestone) {
  return key_in(milestone["repo_id"].integer(), milestone["number"].integer());
}
std::string title_key(const Value& milestone) {
  return key_in(milestone["repo_id"].integer(), to_lower(milestone["title"].text()));
}

/// Lays the title, description, state and `due_on` among `fields` over it.
Value store(Transaction& tx, Value milestone, const Value& fields) {
  const Value before = tx.find(milestones(), milestone_key(milestone));
  for (const char* name : {"title", "description", "state", "due_on"}) {
    if (const Value* given = fields.find(name)) milestone = milestone.with(name, *given);
  }
  if (milestone == before) return milestone;
  if (trim(milestone["title"].text()).empty()) throw validation_failed("Milestone", "title", "missing_field");
  if (utf8::length(milestone["title"].text()) > max_title_length)
    throw validation_failed("Milestone", "title", "invalid");
  check_body("Milestone", "description", milestone["description"].text());
  const Value namesake = find_by(tx.world(), milestones(), "title", title_key(milestone));
  if (!namesake.is_null() && namesake["id"] != milestone["id"])
    throw validation_failed("Milestone", "title", "already_exists");
  const std::string now = timestamp(tx.now());
  if (milestone["state"] != before["state"])
    milestone = milestone.with("closed_at", only_if(milestone["state"] == "closed", now));
  return tx.put(
      milestones(), milestone_key(milestone),
      milestone.with("updated_at", now).with("all_text", all_text_of({milestone["title"], milestone["description"]})));
}

Value given_fields(const Context& context) {
  if (context.args["due_on"].is_null()) return context.args;
  return context.args.with("due_on", time_argument(context, "due_on", "Milestone"));
}

Value numbered(const Context& context, const Value& repository) {
  Value milestone =
      context.tx.find(milestones(), key_in(repository["id"].integer(), context.args["milestone_number"].integer()));
  if (milestone.is_null()) throw not_found();
  return milestone;
}

void tell(Context& context, std::string_view action, const Value& milestone, const Value& members = {}) {
  announce(context.tx, repository_of(context.tx.world(), milestone), login_of(context),
           fmt::format("milestone.{}", action), members, Value::object({{"milestone", milestone}}));
}

/// On every issue that is in it. A null `title` takes them out.
void replace_on_issues(Transaction& tx, const Value& milestone, const Value& title) {
  for (const Value& entry : records_under(tx.world().records(issue_roll()), key_in(milestone["repo_id"].integer()))) {
    const Value issue = issue_of(tx.world(), entry);
    if (issue["milestone_number"] != milestone["number"]) continue;
    save_issue(tx,
               issue.with("milestone", title).with("milestone_number", only_if(!title.is_null(), milestone["number"])),
               Authorship::echoed);
  }
}

double completeness(const Value& shown) {
  const double closed = shown["closed_issues"].number();
  return closed / std::max(1.0, closed + shown["open_issues"].number());
}

Reply list_milestones(Context& context) {
  const World& world = context.tx.world();
  const Value& args = context.args;
  const Value state = args["state"].is_null() ? "open" : args["state"];
  std::vector<Value> shown;
  for (const Value& each : records_under(world.records(milestones()), key_in(find_repo(context)["id"].integer()))) {
    if (state == "all" || state == each["state"]) shown.push_back(show_milestone(world, each));
  }
  std::ranges::stable_sort(shown, {}, [&](const Value& each) {
    return std::tuple(args["sort"] == "completeness" ? completeness(each) : 0.0, each["due_on"].text());
  });
  if (args["direction"] == "desc") std::ranges::reverse(shown);
  return paged(context, shown, std::identity());
}

Reply get(Context& context) { return show_milestone(context.tx.world(), numbered(context, find_repo(context))); }

Reply create(Context& context) {
  const Value repository = find_repo_to_change(context, Role::write);
  const Value milestone = add_milestone(context.tx, repository, login_of(context), given_fields(context));
  tell(context, "created", milestone);
  return rest::reply(201, show_milestone(context.tx.world(), milestone));
}

Reply update(Context& context) {
  const Value milestone = numbered(context, find_repo_to_change(context, Role::write));
  const Value edited = store(context.tx, milestone, given_fields(context));
  if (edited["title"] != milestone["title"]) replace_on_issues(context.tx, milestone, edited["title"]);
  std::vector<Member> former;
  for (const char* name : {"title", "description", "due_on"}) {
    if (edited[name] != milestone[name]) former.push_back({name, Value::object({{"from", milestone[name].text()}})});
  }
  if (!former.empty()) tell(context, "edited", edited, Value::object({{"changes", Value::object(std::move(former))}}));
  if (edited["state"] != milestone["state"]) tell(context, edited["state"] == "open" ? "opened" : "closed", edited);
  return show_milestone(context.tx.world(), edited);
}

Reply remove(Context& context) {
  const Value milestone = numbered(context, find_repo_to_change(context, Role::write));
  replace_on_issues(context.tx, milestone, {});
  context.tx.erase(milestones(), milestone_key(milestone));
  tell(context, "deleted", milestone);
  return rest::no_content();
}

void note_change(Transaction& tx, const Value& issue, std::string_view actor, std::string_view action,
                 const Value& milestone) {
  if (milestone.is_null()) return;
  add_event(tx, issue, actor, action, Value::object({{"milestone", Value::object({{"title", milestone["title"]}})}}));
  announce_about(tx, issue, actor, event_type(issue, action), {}, Value::object({{"milestone", milestone}}));
}

}  // namespace

const Collection& milestones() {
  static const Collection collection{.name = "github.milestones",
                                     .fields = milestone_fields(),
                                     .indexes = {{"title", title_key}},
                                     .headline = {"repo", "title"}};
  return collection;
}

std::string milestone_count(std::string_view state) { return fmt::format("{}_in_milestone", state); }

Value milestone_of(const World& world, const Value& issue) {
  if (issue["milestone_number"].is_null()) return {};
  return world.find(milestones(), key_in(issue["repo_id"].integer(), issue["milestone_number"].integer()));
}

Value add_milestone(Transaction& tx, const Value& repository, std::string_view creator, const Value& fields) {
  const Value blank = Value::object({{"id", next_id(tx, "milestone")},
                                     {"number", add_to_count(tx, repository["id"].integer(), "milestones", 1)},
                                     {"state", "open"},
                                     {"creator", creator},
                                     {"created_at", timestamp(tx.now())}});
  return store(tx, place_of(repository).with(blank), fields);
}

Value set_milestone(Transaction& tx, const Value& issue, std::string_view actor, const Value& milestone) {
  if (milestone["number"] == issue["milestone_number"]) return issue;
  Value saved =
      save_issue(tx, issue.with("milestone", milestone["title"]).with("milestone_number", milestone["number"]));
  note_change(tx, saved, actor, "demilestoned", milestone_of(tx.world(), issue));
  note_change(tx, saved, actor, "milestoned", milestone);
  return saved;
}

Value show_milestone(const World& world, const Value& milestone) {
  if (milestone.is_null()) return {};
  const Value repository = repository_of(world, milestone);
  const std::int64_t id = milestone["id"].integer();
  const std::string url = repo_url(repository, fmt::format("/milestones/{}", milestone["number"].integer()));
  return Value::object(
      {{"id", id},
       {"node_id", node_id("MI", id)},
       {"url", url},
       {"html_url", repo_html_url(repository, fmt::format("/milestone/{}", milestone["number"].integer()))},
       {"labels_url", url + "/labels"},
       {"number", milestone["number"]},
       {"title", milestone["title"]},
       {"description", milestone["description"]},
       {"creator", show_user(world, milestone["creator"].text())},
       {"open_issues", kept_count(world, id, milestone_count("open"))},
       {"closed_issues", kept_count(world, id, milestone_count("closed"))},
       {"state", milestone["state"]},
       {"created_at", milestone["created_at"]},
       {"updated_at", milestone["updated_at"]},
       {"due_on", milestone["due_on"]},
       {"closed_at", milestone["closed_at"]}});
}

std::vector<rest::Endpoint> milestone_endpoints() {
  const rest::Input state = text("state").one_of("open closed");
  return {
      {.name = "issues/list-milestones",
       .route = "GET /repos/{owner}/{repo}/milestones",
       .summary = "Lists a repository's milestones.",
       .query = with_paging({text("state").one_of("open closed all"), text("sort").one_of("due_on completeness"),
                             text("direction").one_of("asc desc")}),
       .scopes = reading_either(),
       .handle = list_milestones},
      {.name = "issues/get-milestone",
       .route = "GET /repos/{owner}/{repo}/milestones/{milestone_number}",
       .summary = "Reads a milestone.",
       .scopes = reading_either(),
       .handle = get},
      {.name = "issues/create-milestone",
       .route = "POST /repos/{owner}/{repo}/milestones",
       .summary = "Creates a milestone.",
       .body = {text("title").required(), state, text("description"), text("due_on")},
       .scopes = writing_either(),
       .handle = create},
      {.name = "issues/update-milestone",
       .route = "PATCH /repos/{owner}/{repo}/milestones/{milestone_number}",
       .summary = "Changes, closes or reopens a milestone.",
       .body = {text("title"), state, text("description").nullable(), text("due_on").nullable()},
       .scopes = writing_either(),
       .destroys = true,
       .handle = update},
      {.name = "issues/delete-milestone",
       .route = "DELETE /repos/{owner}/{repo}/milestones/{milestone_number}",
       .summary = "Deletes a milestone. Its issues stay.",
       .scopes = writing_either(),
       .handle = remove},
  };
}

}  // namespace sandlot::github
