#include "services/jira/issues/render.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/jira/agile/records.hpp"
#include "services/jira/hooks.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/parts.hpp"
#include "services/jira/issues/screens.hpp"
#include "services/jira/issues/workflow.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/properties.hpp"
#include "services/jira/records.hpp"
#include "services/jira/rich_text.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

using Kind = Field::Kind;

constexpr std::int64_t embedded_worklogs = 20;
constexpr std::int64_t embedded_histories = 100;
/// These are read again for each issue.
constexpr std::size_t max_choice_bytes = 16384;

/// The fields that "*navigable" leaves out.
constexpr std::string_view bulky_fields = "comment worklog attachment timetracking";

Value show_item(const Viewer& viewer, const Field& field, const Value& value) {
  const World& world = viewer.world;
  switch (field.kind) {
    case Kind::datetime:
      return show_time(value);
    case Kind::option:
    case Kind::options:
      return show_option(viewer, named(field.definition["options"], value));
    case Kind::user:
    case Kind::users:
      return show_account(viewer, value);
    case Kind::project:
      return show_project(viewer, find_by_id(world, projects(), value));
    case Kind::issue_type:
      return show_issue_type(viewer, named(issue_types(world), value));
    case Kind::status:
      return show_status(viewer, named(statuses(world), value));
    case Kind::priority:
      return show_priority(viewer, named(priorities(), value));
    case Kind::resolution:
      return show_resolution(viewer, named(resolutions(), value));
    case Kind::components:
      return show_component(viewer, find_by_id(world, components(), value));
    case Kind::versions:
      return show_version(viewer, find_by_id(world, versions(), value));
    case Kind::sprints:
      return show_sprint_of_issue(world, value);
    case Kind::parent: {
      const Value parent = find_by_id(world, issues(), value);
      return can_see(viewer, parent) ? show_issue_briefly(viewer, parent) : Value();
    }
    default:
      return value;
  }
}

Value show_comments(const Viewer& viewer, const Value& issue, bool as_html) {
  const auto visible = visible_parts(viewer, comments(), issue);
  const auto show = [&](const Value& comment) {
    const Value shown = show_comment(viewer, comment);
    return as_html ? shown.with("body", html_of(viewer.world, comment["body_adf"])) : shown;
  };
  return Slice({}, std::ssize(visible), 0)
      .page("comments", visible, show)
      .with("self", viewer.url(fmt::format("/issue/{}/comment", issue["id"].text())));
}

Value show_time_tracking(const Value& issue) {
  std::vector<Member> members;
  for (const auto& [name, slot] : {std::pair{"originalEstimate", "original_estimate"},
                                   {"remainingEstimate", "remaining_estimate"},
                                   {"timeSpent", "time_spent"}}) {
    if (issue[slot].is_null()) continue;
    members.push_back({name, format_work(issue[slot].integer())});
    members.push_back({fmt::format("{}Seconds", name), issue[slot]});
  }
  return Value::object(std::move(members));
}

Value show_progress(const Value& issue) {
  const std::int64_t spent = issue["time_spent"].integer();
  const std::int64_t total = spent + issue["remaining_estimate"].integer();
  return compact(
      {{"progress", spent}, {"total", total}, {"percent", total > 0 ? Value(spent * 100 / total) : Value()}});
}

Value show_computed(const Viewer& viewer, const Value& issue, std::string_view id) {
  if (id == "comment") return show_comments(viewer, issue, false);
  if (id == "issuelinks") return show_links(viewer, issue);
  if (id == "watches") return show_watches(viewer, issue);
  if (id == "votes") return show_votes(viewer, issue);
  if (id == "timetracking") return show_time_tracking(issue);
  if (id == "progress") return show_progress(issue);
  if (id == "worklog") {
    return Slice({}, embedded_worklogs, 0)
        .page("worklogs", visible_parts(viewer, worklogs(), issue),
              [&](const Value& each) { return show_worklog(viewer, each); });
  }
  if (id == "attachment") {
    return show_all(parts_of(viewer.world, attachments(), issue),
                    [&](const Value& each) { return show_attachment(viewer, each); });
  }
  if (id == "subtasks") {
    if (level_of(viewer.world, issue) != 0) return Value::list();
    return show_all(children_of(viewer.world, issue),
                    [&](const Value& each) { return show_issue_briefly(viewer, each); });
  }
  return show_status_category(viewer, entry_with(status_categories(), "key", issue["status_category"].text()));
}

Value show_rendered(const Viewer& viewer, const Value& issue, const Field& field) {
  if (field.kind == Kind::rich_text) return html_of(viewer.world, document_of(issue, field));
  return field.id == "comment" ? show_comments(viewer, issue, true) : Value();
}

/// Newest first, unlike the changelog's own endpoint.
Value show_changelog(const Viewer& viewer, const Value& issue) {
  auto entries = parts_of(viewer.world, changelog(), issue);
  std::ranges::reverse(entries);
  return Slice({}, std::min(embedded_histories, std::ssize(entries)), 0)
      .page("histories", entries, [&](const Value& entry) { return show_history(viewer, entry); });
}

Value by_field(const std::vector<Field>& fields, const std::function<Value(const Field&)>& show) {
  std::vector<Member> members;
  members.reserve(fields.size());
  for (const Field& field : fields) {
    Value shown = show(field);
    if (field.kind != Kind::parent || !shown.is_null()) members.push_back({field.id, std::move(shown)});
  }
  return Value::object(std::move(members));
}

std::vector<Field> chosen_fields(const World& world, const Value& parameter, std::string_view default_fields) {
  const auto list = words_of(parameter);
  std::set<std::string, std::less<>> words(list.begin(), list.end());
  if (std::ranges::all_of(words, [](std::string_view word) { return word.starts_with('-'); })) {
    words.emplace(words.empty() || !default_fields.empty() ? default_fields : "*navigable");
  }
  std::vector<Field> fields = all_fields(world);
  std::erase_if(fields, [&](const Field& field) {
    const std::string_view id = field.id.text();
    const bool is_wanted =
        words.contains("*all") || words.contains(id) || (words.contains("*navigable") && !is_listed(id, bulky_fields));
    return !is_wanted || words.contains(fmt::format("-{}", id));
  });
  return fields;
}

}  // namespace

IssueView::IssueView(Viewer viewer, const Value& fields, Value expand, const Value& properties,
                     std::string_view default_fields)
    : viewer_(std::move(viewer)),
      fields_(chosen_fields(viewer_.world, fields, default_fields)),
      expand_(std::move(expand)),
      properties_(words_of(properties)) {
  if (expand_.footprint() + properties.footprint() > max_choice_bytes) {
    throw problem(400, "The parameters 'expand' and 'properties' are too long.");
  }
  if (expands(expand_, "operations"))
    throw Refusal(Reason::unsupported, "Sandlot does not expand an issue's operations");
}

Value IssueView::names() const {
  return by_field(fields_, [](const Field& field) { return field.name; });
}

Value IssueView::schema() const { return by_field(fields_, show_schema); }

Value IssueView::show(const Value& issue, bool is_listed) const {
  std::vector<Member> members{
      {"expand", "renderedFields,names,schema,operations,editmeta,changelog,versionedRepresentations"},
      {"id", issue["id"]},
      {"self", viewer_.url("/issue/" + issue["id"].string())},
      {"key", issue["key"]}};
  const auto expand = [&](const char* name, const auto& make) {
    if (expands(expand_, name)) members.push_back({name, make()});
  };
  expand("renderedFields", [&] { return by_field(fields_, std::bind_front(show_rendered, viewer_, issue)); });
  if (!is_listed) {
    expand("names", [&] { return names(); });
    expand("schema", [&] { return schema(); });
  }
  expand("transitions", [&] {
    return show_all(open_transitions(viewer_, issue), [&](const Value& transition) {
      return show_transition(viewer_, issue, transition, expands(expand_, "transitions.fields"));
    });
  });
  expand("editmeta",
         [&] { return Value::object({{"fields", show_screen(viewer_, issue, edit_screen(viewer_, issue))}}); });
  expand("changelog", [&] { return show_changelog(viewer_, issue); });
  expand("versionedRepresentations", [&] {
    return by_field(fields_,
                    [&](const Field& field) { return Value::object({{"1", show_value(viewer_, issue, field)}}); });
  });
  if (!properties_.empty())
    members.push_back({"properties", select_properties(viewer_.world, "issue", issue, properties_)});
  if (!fields_.empty() && !expands(expand_, "versionedRepresentations")) {
    members.push_back({"fields", by_field(fields_, std::bind_front(show_value, viewer_, issue))});
  }
  return Value::object(std::move(members));
}

Value show_value(const Viewer& viewer, const Value& issue, const Field& field) {
  if (field.kind == Kind::other) return show_computed(viewer, issue, field.id.text());
  const Value value = field.kind == Kind::sprints ? sprint_ids_of(viewer.world, issue) : value_of(issue, field);
  if (value.is_null() || (field.is_custom() && value == Value::list())) return {};
  if (field.kind == Kind::rich_text) return show_rich_text(viewer, value, document_of(issue, field));
  if (!field.is_list()) return show_item(viewer, field, value);
  return show_all(value.items(), [&](const Value& item) { return show_item(viewer, field, item); });
}

Value show_issue_reference(const Viewer& viewer, const Value& issue) {
  return Value::object(
      {{"id", issue["id"]}, {"key", issue["key"]}, {"self", viewer.url("/issue/" + issue["id"].string())}});
}

Value show_issue_briefly(const Viewer& viewer, const Value& issue) {
  const Value fields =
      compact({{"summary", issue["summary"]},
               {"status", show_status(viewer, named(statuses(viewer.world), issue["status"]))},
               {"priority", show_priority(viewer, named(priorities(), issue["priority"]))},
               {"issuetype", show_issue_type(viewer, named(issue_types(viewer.world), issue["issuetype"]))}});
  return show_issue_reference(viewer, issue).with("fields", fields);
}

}  // namespace sandlot::jira
