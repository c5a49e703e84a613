// Reads what a call sends for one field.

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/jira/hooks.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/parts.hpp"
#include "services/jira/issues/screens.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/rich_text.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

using Kind = Field::Kind;

constexpr std::size_t max_line_length = 255;
constexpr std::size_t max_items = 1000;

/// One field of one issue, while a call sets it.
class Reader {
 public:
  Reader(const Editor& editor, const Value& issue, const Field& field)
      : editor_(editor), issue_(issue), field_(field), project_(project_of(editor.world, issue)) {}

  Value whole(const Value& sent) const {
    if (field_.kind == Kind::sprints) return sprints_after_edit(editor_, issue_, sent);
    if (!field_.is_list()) return sent.is_null() ? sent : item(sent);
    if (!sent.is_null() && !sent.is_list()) fail("data was not an array");
    if (sent.size() > max_items) fail("A field can't hold more than 1000 values.");
    std::vector<Value> items;
    for (const Value& each : sent.items()) items.push_back(item(each));
    return tidy(std::move(items));
  }

  Value after_adding(const Value& sent) const {
    const Value all = value_of(issue_, field_).appended(item(sent));
    if (all.size() > max_items) fail("A field can't hold more than 1000 values.");
    return tidy({all.items().begin(), all.items().end()});
  }

  Value after_removing(const Value& sent) const { return without_item(value_of(issue_, field_), item(sent)); }

 private:
  [[noreturn]] void fail(std::string_view message) const { throw field_problem(field_.id.text(), message); }

  /// Jira keeps a set, in its own order.
  static Value tidy(std::vector<Value> items) {
    std::ranges::sort(items, {}, &Value::text);
    items.erase(std::ranges::unique(items).begin(), items.end());
    return Value::list(std::move(items));
  }

  Value item(const Value& sent) const {
    switch (field_.kind) {
      case Kind::text:
      case Kind::url:
        return line(sent);
      case Kind::rich_text:
        return read_rich_text(editor_, field_.id.text(), sent);
      case Kind::number:
        if (!sent.is_number()) fail("Operation value must be a number");
        return sent;
      case Kind::date:
      case Kind::datetime:
        return moment(sent);
      case Kind::labels:
        return label(sent);
      case Kind::option:
      case Kind::options:
        return option(sent);
      case Kind::user:
      case Kind::users:
        return user(sent);
      case Kind::issue_type:
        return entry(issue_types_of(editor_.world, project_), sent, "Issue type")["name"];
      case Kind::priority:
        return entry(priorities(), sent, "Priority")["name"];
      case Kind::resolution:
        return entry(resolutions(), sent, "Resolution")["name"];
      case Kind::components:
        return entry(listed_in(editor_.world, components(), project_), sent, "Component")["id"];
      case Kind::versions:
        return entry(listed_in(editor_.world, versions(), project_), sent, "Version")["id"];
      case Kind::parent:
        return parent(sent);
      default:
        // The project, which chose the screen.
        return value_of(issue_, field_);
    }
  }

  Value line(const Value& sent) const {
    if (!sent.is_string()) fail("Operation value must be a string");
    const std::string_view text = trim(sent.text());
    if (field_.id == "summary" && sent.text().find_first_of("\r\n") != std::string_view::npos) {
      fail("The summary is invalid because it contains newline characters.");
    }
    if (utf8::length(text) > max_line_length) fail(fmt::format("{} can't exceed 255 characters.", field_.name.text()));
    if (field_.kind == Kind::url && !text.empty() && text.find("://") == std::string_view::npos)
      fail("Not a valid URL");
    return only_if(!text.empty(), text);
  }

  Value moment(const Value& sent) const {
    if (!sent.is_string()) fail("Operation value must be a string");
    const auto time = read_time(sent.text());
    if (field_.kind == Kind::datetime && time) return format_time(*time);
    if (field_.kind == Kind::date && (time || is_date(sent.text()))) return sent.text().substr(0, 10);
    fail(fmt::format("Error parsing date string: {}", sent.text()));
  }

  Value label(const Value& sent) const {
    if (!sent.is_string() || sent.text().empty()) fail("A label must be a string that is not empty.");
    if (sent.text().find_first_of(" \t\r\n") != std::string_view::npos) {
      fail(fmt::format("The label '{}' can't contain spaces.", sent.text()));
    }
    if (utf8::length(sent.text()) > max_line_length) fail("A label can't exceed 255 characters.");
    return sent;
  }

  Value option(const Value& sent) const {
    if (sent["id"].is_null() && sent["value"].is_null()) {
      fail(fmt::format("Specify a valid 'id' or 'value' for {}", field_.name.text()));
    }
    return entry(field_.definition["options"], sent.with("name", sent["value"]), "Option", "value")["name"];
  }

  Value entry(const Value& list, const Value& sent, std::string_view noun, std::string_view label_key = "name") const {
    if (sent["id"].is_null() && sent["name"].is_null()) {
      fail(fmt::format("Specify a valid 'id' or 'name' for {}", field_.name.text()));
    }
    Value found = referred_to(list, sent);
    if (!found.is_null()) return found;
    const std::string_view key = sent["id"].is_null() ? label_key : "id";
    fail(fmt::format("{} {} '{}' is not valid", noun, key, text_of(sent[key])));
  }

  Value user(const Value& sent) const {
    if (!sent.is_object()) fail("data was not an object");
    const Value& id = sent[sent.find("accountId") != nullptr ? "accountId" : "id"];
    if (id.is_null() && field_.kind == Kind::user && sent.find("emailAddress") == nullptr && sent["name"].is_null() &&
        sent["key"].is_null()) {
      return {};
    }
    if (id.is_null()) fail("'accountId' must be the only user identifying property in GDPR strict mode.");
    const bool is_assignee = field_.id == "assignee";
    if (is_assignee && id == "-1") return automatic_assignee(editor_.world, issue_);
    const Value found = editor_.is_scripted ? find_person(editor_.world, id.text()) : find_user(editor_.world, id);
    if (found.is_null()) fail(fmt::format("Specify a valid value for {}", field_.id.text()));
    if (is_assignee && found["accountId"] != issue_["assignee_id"] && !may(found, project_, "ASSIGNABLE_USER")) {
      fail(fmt::format("User '{}' cannot be assigned issues.", id.text()));
    }
    return found["accountId"];
  }

  Value parent(const Value& sent) const {
    if (!sent.is_object()) fail("data was not an object");
    if (sent["none"].is_true()) return {};
    const Value found = find_issue(editor_.world, sent[sent["id"].is_null() ? "key" : "id"]);
    if (!can_see(editor_, found)) fail("Could not find issue by id or key.");
    return found["id"];
  }

  const Editor& editor_;
  const Value& issue_;
  const Field& field_;
  Value project_;
};

/// An estimate that is not sent follows the other, until it has a value of its own.
Value set_time_tracking(const Value& issue, const Value& sent) {
  if (!sent.is_object()) throw field_problem("timetracking", "data was not an object");
  const auto read = [&](const char* name, const char* slot) -> Value {
    if (sent[name].is_null()) return issue[slot];
    const auto seconds = parse_work(text_of(sent[name]));
    if (!seconds) throw field_problem("timetracking", fmt::format("The {} specified is not valid.", name));
    return *seconds;
  };
  const Value original = read("originalEstimate", "original_estimate");
  const Value remaining = read("remainingEstimate", "remaining_estimate");
  return issue.with("original_estimate", original.is_null() ? remaining : original)
      .with("remaining_estimate", remaining.is_null() ? original : remaining);
}

}  // namespace

Value automatic_assignee(const World& world, const Value& issue) {
  const Value project = project_of(world, issue);
  const auto chosen = issue["component_ids"].items();
  const Value id =
      default_assignee(project, chosen.empty() ? Value() : find_by_id(world, components(), chosen.front()));
  return only_if(may(find_user(world, id), project, "ASSIGNABLE_USER"), id);
}

std::string_view verbs_of(const Field& field) {
  if (field.id == "comment") return "add edit remove";
  if (field.id == "worklog" || field.id == "issuelinks") return "add";
  if (field.id == "timetracking") return "set edit";
  return field.is_list() && field.kind != Kind::sprints ? "add set remove" : "set";
}

Value set_field(const Editor& editor, const Value& issue, const Field& field, const Value& sent) {
  if (field.id == "timetracking") return set_time_tracking(issue, sent);
  if (field.kind == Kind::other) throw field_problem(field.id.text(), "Field does not support update 'set'");
  return with_value(issue, field, Reader(editor, issue, field).whole(sent));
}

Value apply_verb(const Editor& editor, const Value& issue, const Field& field, std::string_view verb,
                 const Value& sent) {
  if (!is_listed(verb, verbs_of(field))) {
    throw field_problem(field.id.text(),
                        fmt::format("Field with id '{}' and name '{}' does not support operation '{}' Supported "
                                    "operation(s) are: '{}'",
                                    field.id.text(), field.name.text(), verb, replace_all(verbs_of(field), " ", ",")));
  }
  if (field.kind == Kind::other && field.id != "timetracking") return issue;  // Left to `apply_parts`
  if (verb == "add") return with_value(issue, field, Reader(editor, issue, field).after_adding(sent));
  if (verb == "remove") return with_value(issue, field, Reader(editor, issue, field).after_removing(sent));
  return set_field(editor, issue, field, sent);
}

void check_hierarchy(const World& world, const Value& issue) {
  const std::int64_t level = level_of(world, issue);
  const Value stored = find_by_id(world, issues(), issue["id"]);
  if (!stored.is_null() && level_of(world, stored) != level) {
    throw field_problem("issuetype", "The issue type selected is invalid.");
  }
  const Value parent = find_by_id(world, issues(), issue["parent_id"]);
  if (parent.is_null()) {
    if (level >= 0) return;
    throw field_problem("issuetype", "Issue type is a sub-task but parent issue key or id not specified.");
  }
  if (level_of(world, parent) != level + 1) {
    throw field_problem("parentId", "Given parent issue does not belong to appropriate hierarchy.");
  }
  if (level < 0 && parent["project_id"] != issue["project_id"]) {
    throw field_problem("project", "A sub-task must be in the same project as its parent.");
  }
}

}  // namespace sandlot::jira
