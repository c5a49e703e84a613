#include "services/jira/issues/issues.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/jira/issues/parts.hpp"
#include "services/jira/issues/screens.hpp"
#include "services/jira/issues/workflow.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/seed/seed.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

using Kind = Field::Kind;

constexpr Duration default_age = std::chrono::hours{24};

/// An issue of the file.
struct Planned {
  Node node;
  Value project;
  Value key;  ///< Null in a list, until it is created
  Time created;
};

Editor editor_as(Transaction& tx, const Value& user, Time at) { return {{tx.world(), user, 2}, tx, at, false, true}; }

Time time_of(const Transaction& tx, const Node& ago, Time otherwise) {
  if (!ago) return otherwise;
  if (ago.duration() > tx.now().time_since_epoch()) ago.fail("that was before 1970");
  return tx.now() - ago.duration();
}

/// A key of this project, whose number has no zeros before it.
Value read_key(const Node& node, std::string_view project) {
  const std::string key = node.text();
  const std::int64_t number = parse_decimal(key.substr(key.find('-') + 1)).value_or(0);
  if (number < 1 || number > INT32_MAX || key != fmt::format("{}-{}", project, number)) {
    node.fail(fmt::format("\"{}\" cannot be an issue's key here", key), fmt::format("write it like {}-1", project));
  }
  return key;
}

/// Oldest first, so that ids rise with time.
std::vector<Planned> plan(const Transaction& tx, const Node& projects) {
  std::vector<Planned> planned;
  for (const Node& owner : projects.members()) {
    const Value project = find_project(tx.world(), owner.key().text());
    const bool is_list = owner["issues"].value().is_list();
    for (const Node& node : is_list ? owner["issues"].items() : owner["issues"].members()) {
      node.allow_keys({"summary",     "type",        "status",   "resolution",  "priority",   "description",
                       "environment", "reporter",    "assignee", "labels",      "components", "fix_versions",
                       "versions",    "due",         "estimate", "fields",      "parent",     "links",
                       "comments",    "attachments", "watchers", "former_keys", "ago",        "updated_ago"});
      planned.push_back({node, project, is_list ? Value() : read_key(node.key(), project["key"].text()),
                         time_of(tx, node["ago"], tx.now() - default_age)});
    }
  }
  std::ranges::stable_sort(planned, {}, &Planned::created);
  return planned;
}

/// What a call would send for one value or item that a file gives plainly.
Value as_sent(const World& world, const Field& field, const Node& node) {
  switch (field.kind) {
    case Kind::number:
      return node.value();
    case Kind::user:
    case Kind::users:
      return Value::object({{"accountId", seeded_user(world, node)["accountId"]}});
    case Kind::option:
    case Kind::options:
      return Value::object({{"value", seeded_entry(field.definition["options"], node, "option")["name"]}});
    case Kind::priority:
      return seeded_entry(priorities(), node, "priority");
    case Kind::resolution:
      return seeded_entry(resolutions(), node, "resolution");
    case Kind::components:
    case Kind::versions:
      return Value::object({{"name", node.text()}});
    case Kind::parent:
      return Value::object({{"key", node.text()}});
    case Kind::other:
      return Value::object({{"originalEstimate", node.text()}});
    default:
      return node.text();
  }
}

class Seeder {
 public:
  explicit Seeder(Transaction& tx) : tx_(tx), fields_(all_fields(tx.world())), own_fields_(fields_) {
    std::erase_if(own_fields_, [](const Field& field) { return !field.is_custom() || !field.slot.empty(); });
  }

  void create(Planned& planned) {
    const Node& node = planned.node;
    const Editor editor = editor_as(tx_, reporter_of(planned), planned.created);
    const Value types = issue_types_of(editor.world, planned.project);
    if (types.size() == 0) node.fail("its project has no issue types");
    const Value type = node["type"] ? seeded_entry(types, node["type"], "issue type") : types.items().front();
    Value issue = new_issue(editor, planned.project, type["name"]);
    if (!planned.key.is_null()) issue = issue.with("key", planned.key);
    node.require("summary");
    for (const auto& [key, id] : {std::pair{"summary", "summary"},
                                  {"description", "description"},
                                  {"environment", "environment"},
                                  {"priority", "priority"},
                                  {"labels", "labels"},
                                  {"components", "components"},
                                  {"fix_versions", "fixVersions"},
                                  {"versions", "versions"},
                                  {"due", "duedate"},
                                  {"estimate", "timetracking"},
                                  {"resolution", "resolution"}}) {
      if (node[key]) issue = with_field(editor, issue, *find_field(fields_, id), node[key]);
    }
    if (issue["summary"].is_null()) node["summary"].fail("an issue needs a summary");
    // It may be someone who has since left.
    if (node["assignee"]) issue = issue.with("assignee_id", seeded_user(editor.world, node["assignee"])["accountId"]);
    for (const Node& value : node["fields"].members()) {
      issue = with_field(editor, issue, seeded_field(own_fields_, value.key()), value);
    }
    planned.key = add_issue(editor, with_status(editor, planned, issue))["key"];
  }

  /// What may refer to other issues.
  void complete(const Planned& planned) {
    const Node& node = planned.node;
    const Editor editor = editor_as(tx_, find_user(tx_.world(), planned.project["lead_id"]), planned.created);
    if (node["parent"])
      refresh_issue(tx_, with_field(editor, current(planned), *find_field(fields_, "parent"), node["parent"]));
    or_fail(node["parent"], [&] { check_hierarchy(editor.world, current(planned)); });
    for (const Node& phrase : node["links"].members()) link(editor, planned, phrase);
    for (const Node& handle : node["watchers"].one_or_more()) {
      add_follower(editor, watchers(), current(planned), seeded_user(editor.world, handle));
    }
    for (const Node& key : node["former_keys"].one_or_more()) {
      read_key(key, to_upper(key.text().substr(0, key.text().find('-'))));
      if (!find_issue(editor.world, key.text()).is_null()) key.fail("another issue has this key");
      tx_.put(settings(), former_key_setting(key.text()), current(planned)["id"]);
    }
    for (const Node& file : node["attachments"].members()) {
      or_fail(file.key(), [&] { return add_attachment(editor, current(planned), file.key().text(), "", file.text()); });
    }
    Time last = planned.created;
    for (const Node& each : node["comments"].items()) last = comment(planned, each, last);
    latest_[planned.key.string()] = last;
  }

  /// Links touch their issues in no order of time, so `updated` is set last.
  void stamp(const Planned& planned) {
    const Time updated = time_of(tx_, planned.node["updated_ago"], latest_[planned.key.string()]);
    if (updated < planned.created) planned.node["updated_ago"].fail("that was before the issue was created");
    const Value issue = current(planned);
    const Value at = format_time(updated);
    put_record(tx_, issues(),
               issue.with("updated", at).with("resolutiondate", only_if(!issue["resolution"].is_null(), at)));
  }

 private:
  Value current(const Planned& planned) const { return find_issue(tx_.world(), planned.key); }

  Value reporter_of(const Planned& planned) const {
    const Node handle = planned.node["reporter"];
    return handle ? seeded_user(tx_.world(), handle) : find_user(tx_.world(), planned.project["lead_id"]);
  }

  static Value with_field(const Editor& editor, const Value& issue, const Field& field, const Node& node) {
    std::vector<Value> items;
    for (const Node& item : field.is_list() ? node.one_or_more() : std::vector{node}) {
      items.push_back(as_sent(editor.world, field, item));
    }
    return or_fail(
        node, [&] { return set_field(editor, issue, field, field.is_list() ? Value::list(items) : items.front()); });
  }

  static Value with_status(const Editor& editor, const Planned& planned, const Value& issue) {
    const Value all = statuses(editor.world);
    const Value own = show_all(workflow_of(editor.world, planned.project)["statuses"].items(),
                               [&](const Value& name) { return named(all, name); });
    const Node& node = planned.node;
    const Value status = node["status"] ? seeded_entry(own, node["status"], "status") : own.items().front();
    if (node["resolution"] && status["category"] != "done")
      node["resolution"].fail("only an issue that is done is resolved");
    return in_status(editor, issue, status["name"]);
  }

  /// `phrase` is like `blocks: ENG-2` or `is blocked by: [ENG-3]`.
  static void link(const Editor& editor, const Planned& planned, const Node& phrase) {
    std::vector<std::string> phrases;
    for (const Value& type : link_types().items()) {
      phrases.insert(phrases.end(), {type["outward"].string(), type["inward"].string()});
    }
    const std::size_t position = phrase.key().choice("link", phrases);
    for (const Node& key : phrase.one_or_more()) {
      const Value own = Value::object({{"key", planned.key}});
      const Value other = Value::object({{"key", key.text()}});
      const bool leads_out = position % 2 == 0;
      const Value sent = Value::object({{"type", link_types().items()[position / 2]},
                                        {"inwardIssue", leads_out ? own : other},
                                        {"outwardIssue", leads_out ? other : own}});
      or_fail(key, [&] { return add_link(editor, sent); });
    }
  }

  Time comment(const Planned& planned, const Node& node, Time earliest) {
    node.allow_keys({"as", "text", "ago", "visible_to"});
    const Time at = time_of(tx_, node["ago"], earliest);
    if (at < earliest) node["ago"].fail("comments come after their issue, oldest first");
    Value sent = Value::object({{"body", node.require("text").text()}});
    if (const Node audience = node["visible_to"]) {
      const char* type = named(roles(), audience.text()).is_null() ? "group" : "role";
      sent = sent.with("visibility", Value::object({{"type", type}, {"value", audience.text()}}));
    }
    const Editor editor = editor_as(tx_, seeded_user(tx_.world(), node.require("as")).with("active", true), at);
    or_fail(node, [&] { return add_comment(editor, current(planned), sent); });
    return at;
  }

  Transaction& tx_;
  std::vector<Field> fields_;
  std::vector<Field> own_fields_;  ///< Those that `fields` may name
  std::map<std::string, Time> latest_;
};

}  // namespace

void seed_issues(Transaction& tx, const Node& projects) {
  std::vector<Planned> planned = plan(tx, projects);
  Seeder seeder(tx);
  for (Planned& each : planned) seeder.create(each);
  for (const Planned& each : planned) seeder.complete(each);
  for (const Planned& each : planned) seeder.stamp(each);
}

}  // namespace sandlot::jira
