#include "services/jira/issues/screens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/parts.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/properties.hpp"
#include "services/jira/records.hpp"
#include "services/jira/site.hpp"

namespace sandlot::jira {
namespace {

using Kind = Field::Kind;

/// Bounds the work of one call, as each `add` copies the list.
constexpr std::size_t max_operations = 1000;

/// What it takes to see a field on a screen; empty if nothing.
std::string_view permission_for(const Field& field) {
  if (field.id == "assignee") return "ASSIGN_ISSUES";
  if (field.id == "reporter") return "MODIFY_REPORTER";
  if (field.id == "duedate" || field.kind == Kind::sprints) return "SCHEDULE_ISSUES";
  if (field.id == "fixVersions") return "RESOLVE_ISSUES";
  return field.id == "issuelinks" ? "LINK_ISSUES" : "";
}

Screen screen_of(const Viewer& viewer, const Value& issue, const std::function<bool(const Field&)>& has) {
  const Value project = project_of(viewer.world, issue);
  Screen screen{all_fields(viewer.world)};
  std::erase_if(screen.fields, [&](const Field& field) {
    const Value& projects = field.definition["projects"];
    const std::string_view permission = permission_for(field);
    return !has(field) || (projects.is_list() && !projects.contains(project["key"])) ||
           (!permission.empty() && !may(viewer.user, project, permission));
  });
  return screen;
}

/// For creating or editing, without the fields in `absent`.
Screen ordinary_screen(const Viewer& viewer, const Value& issue, std::string_view absent) {
  const Value project = project_of(viewer.world, issue);
  Screen screen = screen_of(viewer, issue, [&](const Field& field) {
    return field.is_settable && !is_listed(field.id.text(), absent) && !project["hidden_fields"].contains(field.id);
  });
  std::vector<Value> required{"summary", "issuetype", "project"};
  if (level_of(viewer.world, issue) < 0) required.emplace_back("parent");
  std::ranges::copy(project["required_fields"][issue["issuetype"].text()].items(), std::back_inserter(required));
  screen.required = Value::list(std::move(required));
  return screen;
}

Value allowed_values(const Viewer& viewer, const Value& issue, const Field& field) {
  const Value project = project_of(viewer.world, issue);
  const auto each = [&](const Value& list, Value (*show)(const Viewer&, const Value&)) {
    return show_all(list.items(), [&](const Value& item) { return show(viewer, item); });
  };
  switch (field.kind) {
    case Kind::project:
      return each(Value::list({project}), show_project);
    case Kind::issue_type:
      return each(Value::list({named(issue_types(viewer.world), issue["issuetype"])}), show_issue_type);
    case Kind::priority:
      return each(priorities(), show_priority);
    case Kind::resolution:
      return each(resolutions(), show_resolution);
    case Kind::components:
      return each(listed_in(viewer.world, components(), project), show_component);
    case Kind::versions:
      return each(listed_in(viewer.world, versions(), project), show_version);
    case Kind::option:
    case Kind::options:
      return each(field.definition["options"], show_option);
    default:
      return {};
  }
}

/// Works through a call's fields, and keeps the first problem of each.
class Form {
 public:
  Form(const Editor& editor, Value issue, const Screen& screen)
      : editor_(editor), issue_(std::move(issue)), screen_(screen) {}

  void set(const Value& id, const Value& sent) {
    attempt(id, [&](const Field& field) { issue_ = set_field(editor_, issue_, field, sent); });
  }

  void update(const Value& id, const Value& operations) {
    if (!operations.is_list() || operations.size() > max_operations) {
      throw problem(
          400, fmt::format("The update of '{}' must be a list of at most {} operations.", id.text(), max_operations));
    }
    attempt(id, [&](const Field& field) {
      for (const Value& operation : operations.items()) {
        if (operation.members().size() != 1) throw field_problem(id.text(), "An operation must have exactly one verb.");
        const auto& [verb, sent] = operation.members().front();
        issue_ = apply_verb(editor_, issue_, field, verb.text(), sent);
      }
    });
  }

  void require(const Field& field, bool was_sent) {
    const Value value = field.id == "timetracking" ? issue_["original_estimate"] : value_of(issue_, field);
    const bool is_part = field.kind == Kind::other && field.id != "timetracking";
    const bool is_there = is_part ? was_sent : !value.is_null() && value != Value::list();
    if (is_there || field.kind == Kind::parent) return;
    errors_.push_back({field.id, field.id == "summary" ? "You must specify a summary of the issue."
                                                       : fmt::format("{} is required.", field.name.text())});
  }

  Value finish() {
    // Of two members with one key, an object keeps the last.
    std::ranges::reverse(errors_);
    if (!errors_.empty()) throw field_problems(Value::object(errors_));
    check_hierarchy(editor_.world, issue_);
    return issue_;
  }

 private:
  void attempt(const Value& id, const std::function<void(const Field&)>& change) {
    const Field* field = find_field(screen_.fields, id.text());
    if (field == nullptr) {
      errors_.push_back(
          {id, fmt::format("Field '{}' cannot be set. It is not on the appropriate screen, or unknown.", id.text())});
      return;
    }
    try {
      change(*field);
    } catch (const Refusal& refusal) {
      if (!refusal.data["errors"].is_object()) throw;
      std::ranges::copy(refusal.data["errors"].members(), std::back_inserter(errors_));
    }
  }

  const Editor& editor_;
  Value issue_;
  const Screen& screen_;
  std::vector<Member> errors_;
};

void apply_part(const Editor& editor, const Value& issue, const Value& id, const Member& operation) {
  const auto& [verb, sent] = operation;
  if (id == "worklog") {
    add_worklog(editor, issue, sent);
  } else if (id == "issuelinks") {
    const char* own_end = sent["outwardIssue"].is_null() ? "outwardIssue" : "inwardIssue";
    add_link(editor, sent.with(own_end, Value::object({{"id", issue["id"]}})));
  } else if (verb == "add") {
    add_comment(editor, issue, sent);
  } else if (verb == "edit") {
    edit_comment(editor, issue, sent);
  } else {
    delete_comment(editor, issue, sent["id"]);
  }
}

}  // namespace

Screen create_screen(const Viewer& viewer, const Value& issue) { return ordinary_screen(viewer, issue, "comment"); }

Screen edit_screen(const Viewer& viewer, const Value& issue) {
  if (!may(viewer.user, project_of(viewer.world, issue), "EDIT_ISSUES")) return {};
  return ordinary_screen(viewer, issue, "project");
}

Screen transition_screen(const Viewer& viewer, const Value& issue, const Value& transition) {
  Screen screen = screen_of(viewer, issue, [&](const Field& field) {
    return field.id == "comment" || transition["fields"].contains(field.id);
  });
  screen.required = transition["required"];
  return screen;
}

Value show_screen(const Viewer& viewer, const Value& issue, const Screen& screen) {
  std::vector<Member> members;
  for (const Field& field : screen.fields) {
    const auto verbs = split(verbs_of(field), ' ');
    const bool is_priority = field.kind == Kind::priority;
    const Value usual = is_priority ? show_priority(viewer, named(priorities(), default_priority)) : Value();
    members.push_back({field.id, compact({{"required", screen.required.contains(field.id)},
                                          {"schema", show_schema(field)},
                                          {"name", field.name},
                                          {"key", field.id},
                                          {"hasDefaultValue", is_priority || field.id == "reporter"},
                                          {"operations", Value::list({verbs.begin(), verbs.end()})},
                                          {"allowedValues", allowed_values(viewer, issue, field)},
                                          {"defaultValue", usual}})});
  }
  return Value::object(std::move(members));
}

Value fill_in(const Editor& editor, const Value& issue, const Screen& screen, const Value& sent, bool needs_all) {
  Form form(editor, issue, screen);
  for (const auto& [id, value] : sent["fields"].members()) form.set(id, value);
  for (const auto& [id, operations] : sent["update"].members()) {
    if (sent["fields"].find(id.text()) != nullptr && operations != Value::list()) {
      throw problem(400, fmt::format("Field '{}' cannot appear in both 'fields' and 'update'", id.text()));
    }
    form.update(id, operations);
  }
  for (const Field& field : screen.fields) {
    const bool was_sent = sent["fields"].find(field.id.text()) != nullptr || sent["update"][field.id.text()].size() > 0;
    if (screen.required.contains(field.id) && (needs_all || was_sent)) form.require(field, was_sent);
  }
  return form.finish();
}

void apply_parts(const Editor& editor, const Value& issue, const Value& sent) {
  for (const auto& [id, operations] : sent["update"].members()) {
    if (!is_listed(id.text(), "comment issuelinks worklog")) continue;
    for (const Value& operation : operations.items()) {
      apply_part(editor, find_issue(editor.world, issue["id"]), id, operation.members().front());
    }
  }
  set_properties(editor.tx, "issue", issue, sent["properties"]);
}

}  // namespace sandlot::jira
