#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "base/percent.hpp"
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

constexpr std::size_t max_name_length = 50;
constexpr std::size_t max_description_length = 100;
constexpr std::size_t max_labels_on_issue = 100;

/// Each is a name, a color and a description.
constexpr auto default_labels = std::to_array<std::array<std::string_view, 3>>({
    {"bug", "d73a4a", "Something isn't working"},
    {"documentation", "0075ca", "Improvements or additions to documentation"},
    {"duplicate", "cfd3d7", "This issue or pull request already exists"},
    {"enhancement", "a2eeef", "New feature or request"},
    {"good first issue", "7057ff", "Good for newcomers"},
    {"help wanted", "008672", "Extra attention is needed"},
    {"invalid", "e4e669", "This doesn't seem right"},
    {"question", "d876e3", "Further information is requested"},
    {"wontfix", "ffffff", "This will not be worked on"},
});

std::vector<expr::Field> label_fields() {
  auto fields = place_fields();
  declare(fields, Shape::integer(), {"id"});
  declare(fields, Shape::string(), {"color", "description", "all_text"});
  declare(fields, Shape::string(label_vocabulary), {"name"});
  declare(fields, login_shape(), {"archived_by"});
  declare(fields, Shape::timestamp(), {"archived_at", "updated_at"});
  return fields;
}

std::string label_key(std::int64_t repo_id, std::string_view name) { return key_in(repo_id, to_lower(trim(name))); }
std::string label_key(const Value& label) { return label_key(label["repo_id"].integer(), label["name"].text()); }

Value store(Transaction& tx, const Value& label, Authorship authorship = Authorship::direct) {
  const std::string_view name = trim(label["name"].text());
  const std::string_view color = label["color"].text();
  if (name.empty()) throw validation_failed("Label", "name", "missing_field");
  if (utf8::length(name) > max_name_length) throw validation_failed("Label", "name", "invalid");
  if (color.size() != 6 || color.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
    throw validation_failed("Label", "color", "invalid");
  }
  if (utf8::length(label["description"].text()) > max_description_length) {
    throw validation_failed("Label", "description", "custom", "description is too long (maximum is 100 characters)");
  }
  const Value namesake = find_label(tx.world(), label["repo_id"].integer(), name);
  if (!namesake.is_null() && namesake["id"] != label["id"]) throw validation_failed("Label", "name", "already_exists");
  return tx.put(labels(), id_key(label["id"].integer()),
                label.with(Value::object({{"name", name},
                                          {"all_text", all_text_of({name, label["description"]})},
                                          {"updated_at", timestamp(tx.now())}})),
                authorship);
}

void tell(Transaction& tx, std::string_view sender, std::string_view type, const Value& label,
          const Value& members = {}) {
  announce(tx, repository_of(tx.world(), label), sender, type, members, Value::object({{"label", label}}));
}

Value named_label(const Context& context, const Value& repository) {
  Value label = find_label(context.tx.world(), repository["id"].integer(), context.args["name"].text());
  if (label.is_null()) throw not_found();
  return label;
}

/// On every issue that has it. A null `name` takes it off.
void replace_on_issues(Transaction& tx, const Value& label, const Value& name) {
  for (const Value& entry : records_under(tx.world().records(issue_roll()), key_in(label["repo_id"].integer()))) {
    const Value issue = issue_of(tx.world(), entry);
    if (!issue["labels"].contains(label["name"])) continue;
    const Value others = without_item(issue["labels"], label["name"]);
    save_issue(tx, issue.with("labels", name.is_null() ? others : others.appended(name)), Authorship::echoed);
  }
}

void note_change(Transaction& tx, const Value& issue, std::string_view actor, std::string_view action,
                 const Value& name) {
  const Value label = find_label(tx.world(), issue["repo_id"].integer(), name.text());
  add_event(tx, issue, actor, action,
            Value::object({{"label", Value::object({{"name", name}, {"color", label["color"]}})}}));
  announce_about(tx, issue, actor, event_type(issue, action), {}, Value::object({{"label", label}}));
}

Reply list_labels(const Context& context, const Value& repository, std::function<bool(const Value&)> wanted) {
  const World& world = context.tx.world();
  return paged(context, world.index(labels(), "name"),
               {.keys = KeyRange::starting_with(key_in(repository["id"].integer())), .wanted = std::move(wanted)},
               std::nullopt, [&](const Value& label) { return show_label(world, label); });
}

Reply list_in_repository(Context& context) { return list_labels(context, find_repo(context), {}); }

Reply list_on_issue(Context& context) {
  const Value all = show_labels(context.tx.world(), visit(context).issue);
  return paged(context, all.items(), std::identity());
}

Reply list_in_milestone(Context& context) {
  const World& world = context.tx.world();
  const Value repository = find_repo(context);
  const Value& number = context.args["milestone_number"];
  if (world.find(milestones(), key_in(repository["id"].integer(), number.integer())).is_null()) throw not_found();
  std::set<std::string, std::less<>> used;
  for (const Value& entry : records_under(world.records(issue_roll()), key_in(repository["id"].integer()))) {
    const Value issue = issue_of(world, entry);
    if (issue["milestone_number"] != number) continue;
    for (const Value& name : issue["labels"].items()) used.insert(name.string());
  }
  return list_labels(context, repository, [&](const Value& label) { return used.contains(label["name"].text()); });
}

Reply get(Context& context) { return show_label(context.tx.world(), named_label(context, find_repo(context))); }

Reply create(Context& context) {
  const Value label = add_label(context.tx, find_repo_to_change(context, Role::write), context.args);
  tell(context.tx, login_of(context), "label.created", label);
  return rest::reply(201, show_label(context.tx.world(), label));
}

Reply update(Context& context) {
  const Value& args = context.args;
  const Value label = named_label(context, find_repo_to_change(context, Role::write));
  // A `name` in the body is the older spelling of `new_name`.
  const Value given = args.with("name", args["new_name"].is_null() ? args["body.name"] : args["new_name"]);
  Value edited = label;
  std::vector<Member> former;
  for (const char* field : {"name", "color", "description"}) {
    if (!given[field].is_string() || given[field] == label[field]) continue;
    edited = edited.with(field, given[field]);
    former.push_back({field, Value::object({{"from", label[field].text()}})});
  }
  if (const bool archives = args["archived"].is_true();
      args["archived"].is_bool() && archives == label["archived_at"].is_null()) {
    edited = edited.with("archived_at", only_if(archives, timestamp(context.tx.now())))
                 .with("archived_by", only_if(archives, login_of(context)));
  }
  if (edited == label) return show_label(context.tx.world(), label);
  edited = store(context.tx, edited);
  if (edited["name"] != label["name"]) replace_on_issues(context.tx, label, edited["name"]);
  tell(context.tx, login_of(context), "label.edited", edited,
       Value::object({{"changes", Value::object(std::move(former))}}));
  return show_label(context.tx.world(), edited);
}

Reply remove(Context& context) {
  const Value label = named_label(context, find_repo_to_change(context, Role::write));
  replace_on_issues(context.tx, label, {});
  context.tx.erase(labels(), id_key(label["id"].integer()));
  tell(context.tx, login_of(context), "label.deleted", label);
  return rest::no_content();
}

/// Gives the call's issue the labels that `choose` makes of those that it has.
Reply relabel(Context& context, const std::function<void(std::vector<std::string>& names)>& choose) {
  const Visit at = visit_to_change(context);
  at.require(Role::triage);
  std::vector<std::string> names = names_in(at.issue["labels"], "labels", "name");
  choose(names);
  return show_labels(context.tx.world(), set_labels(context.tx, at.issue, at.login, names));
}

Reply add_to_issue(Context& context) {
  return relabel(context, [&](std::vector<std::string>& names) {
    const auto added = names_in(context.args["labels"], "labels", "name");
    if (added.empty())
      throw invalid_request("For 'properties/labels', at least 1 item is required; only 0 were supplied.");
    names.insert(names.end(), added.begin(), added.end());
  });
}

Reply set_on_issue(Context& context) {
  return relabel(context,
                 [&](std::vector<std::string>& names) { names = names_in(context.args["labels"], "labels", "name"); });
}

Reply remove_from_issue(Context& context) {
  return relabel(context, [&](std::vector<std::string>& names) {
    const auto is_named = [&](const std::string& name) {
      return equals_ignoring_case(name, context.args["name"].text());
    };
    if (std::erase_if(names, is_named) == 0) throw not_found("Label does not exist");
  });
}

Reply remove_all(Context& context) {
  relabel(context, [](std::vector<std::string>& names) { names.clear(); });
  return rest::no_content();
}

}  // namespace

const Collection& labels() {
  static const Collection collection{.name = "github.labels",
                                     .fields = label_fields(),
                                     .indexes = {{"name", [](const Value& label) { return label_key(label); }}},
                                     .headline = {"repo", "name"}};
  return collection;
}

Value find_label(const World& world, std::int64_t repo_id, std::string_view name) {
  return find_by(world, labels(), "name", label_key(repo_id, name));
}

Value add_label(Transaction& tx, const Value& repository, const Value& fields, Authorship authorship) {
  return store(tx,
               place_of(repository)
                   .with(Value::object({{"id", next_id(tx, "label")},
                                        {"name", fields["name"]},
                                        {"color", fields["color"].is_null() ? "ededed" : fields["color"]},
                                        {"description", fields["description"]}})),
               authorship);
}

void add_default_labels(Transaction& tx, const Value& repository) {
  for (const auto& [name, color, description] : default_labels) {
    if (!find_label(tx.world(), repository["id"].integer(), name).is_null()) continue;
    add_label(tx, repository, Value::object({{"name", name}, {"color", color}, {"description", description}}),
              Authorship::derived);
  }
}

Value set_labels(Transaction& tx, const Value& issue, std::string_view actor, const std::vector<std::string>& names) {
  const Value repository = repository_of(tx.world(), issue);
  Value chosen = Value::list();
  for (const std::string& name : names) {
    Value label = find_label(tx.world(), repository["id"].integer(), name);
    if (label.is_null()) {
      if (role_of(tx.world(), repository, actor) < Role::write)
        throw forbidden("You do not have permission to create labels on this repository.");
      label = add_label(tx, repository, Value::object({{"name", name}}));
      tell(tx, actor, "label.created", label);
    }
    if (!label["archived_at"].is_null() && !issue["labels"].contains(label["name"]))
      throw validation_failed("Label", "name", "invalid");
    if (!chosen.contains(label["name"])) chosen = chosen.appended(label["name"]);
    if (chosen.size() > max_labels_on_issue)
      throw validation_failed("Issue", "labels", "invalid", "Issues cannot have more than 100 labels");
  }
  Value saved = save_issue(tx, issue.with("labels", chosen));
  for (const Value& name : issue["labels"].items()) {
    if (!chosen.contains(name)) note_change(tx, saved, actor, "unlabeled", name);
  }
  for (const Value& name : chosen.items()) {
    if (!issue["labels"].contains(name)) note_change(tx, saved, actor, "labeled", name);
  }
  return saved;
}

Value show_label(const World& world, const Value& label) {
  const auto is_same = [&](const auto& each) { return each[0] == label["name"].text(); };
  return Value::object(
      {{"id", label["id"]},
       {"node_id", node_id("LA", label["id"].integer())},
       {"url", repo_url(repository_of(world, label), "/labels/" + percent_encode(label["name"].text()))},
       {"name", label["name"]},
       {"color", label["color"]},
       {"default", std::ranges::any_of(default_labels, is_same)},
       {"description", label["description"]},
       {"archived_at", label["archived_at"]},
       {"archived_by", show_user(world, label["archived_by"].text())}});
}

Value show_labels(const World& world, const Value& issue) {
  std::vector<Value> shown;
  for (const Value& name : issue["labels"].items())
    shown.push_back(show_label(world, find_label(world, issue["repo_id"].integer(), name.text())));
  return Value::list(std::move(shown));
}

std::vector<rest::Endpoint> label_endpoints() {
  const rest::Input color = text("color").about("Six hexadecimal digits, without #.");
  return {
      {.name = "issues/list-labels-for-repo",
       .route = "GET /repos/{owner}/{repo}/labels",
       .summary = "Lists a repository's labels.",
       .query = with_paging(),
       .scopes = reading_either(),
       .handle = list_in_repository},
      {.name = "issues/get-label",
       .route = "GET /repos/{owner}/{repo}/labels/{name}",
       .summary = "Reads a label.",
       .scopes = reading_either(),
       .handle = get},
      {.name = "issues/create-label",
       .route = "POST /repos/{owner}/{repo}/labels",
       .summary = "Creates a label.",
       .body = {text("name").required(), color, text("description")},
       .scopes = writing_either(),
       .handle = create},
      {.name = "issues/update-label",
       .route = "PATCH /repos/{owner}/{repo}/labels/{name}",
       .summary = "Changes, renames or archives a label.",
       .body = {text("new_name"), color, text("description").nullable(), flag("archived")},
       .scopes = writing_either(),
       .destroys = true,
       .handle = update},
      {.name = "issues/delete-label",
       .route = "DELETE /repos/{owner}/{repo}/labels/{name}",
       .summary = "Deletes a label, and takes it off every issue.",
       .scopes = writing_either(),
       .handle = remove},
      {.name = "issues/list-labels-for-milestone",
       .route = "GET /repos/{owner}/{repo}/milestones/{milestone_number}/labels",
       .summary = "Lists the labels of a milestone's issues.",
       .query = with_paging(),
       .scopes = reading_either(),
       .handle = list_in_milestone},
      {.name = "issues/list-labels-on-issue",
       .route = "GET /repos/{owner}/{repo}/issues/{issue_number}/labels",
       .summary = "Lists an issue's labels.",
       .query = with_paging(),
       .scopes = reading_either(),
       .handle = list_on_issue},
      {.name = "issues/add-labels",
       .route = "POST /repos/{owner}/{repo}/issues/{issue_number}/labels",
       .summary = "Adds labels to an issue, and creates those that are new.",
       .body = {list("labels")},
       .scopes = writing_either(),
       .bare_body = "labels",
       .handle = add_to_issue},
      {.name = "issues/set-labels",
       .route = "PUT /repos/{owner}/{repo}/issues/{issue_number}/labels",
       .summary = "Replaces an issue's labels.",
       .body = {list("labels")},
       .scopes = writing_either(),
       .bare_body = "labels",
       .destroys = true,
       .handle = set_on_issue},
      {.name = "issues/remove-label",
       .route = "DELETE /repos/{owner}/{repo}/issues/{issue_number}/labels/{name}",
       .summary = "Takes a label off an issue.",
       .scopes = writing_either(),
       .handle = remove_from_issue},
      {.name = "issues/remove-all-labels",
       .route = "DELETE /repos/{owner}/{repo}/issues/{issue_number}/labels",
       .summary = "Takes every label off an issue.",
       .scopes = writing_either(),
       .handle = remove_all},
  };
}

}  // namespace sandlot::github
