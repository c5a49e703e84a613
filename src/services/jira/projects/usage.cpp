#include "services/jira/projects/usage.hpp"

#include <fmt/core.h>

#include "services/common/objects.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/site.hpp"

namespace sandlot::jira {

Value visible_listed(const Viewer& viewer, const Collection& collection, const Value& id) {
  Value record = find_by_id(viewer.world, collection, id);
  if (can_browse(viewer.user, project_of(viewer.world, record))) return record;
  throw problem(404, fmt::format("The {} with id {} does not exist.",
                                 &collection == &components() ? "component" : "version", text_of(id)));
}

std::vector<Value> search_listed(const Viewer& viewer, const Collection& collection, const Value& args) {
  auto found = owned_by(viewer.world, collection, "project", visible_project(viewer, args["projectIdOrKey"])["id"]);
  std::erase_if(found, [&](const Value& record) {
    return !contains_ignoring_case(record["all_text"].text(), args["query"].text());
  });
  return found;
}

std::vector<Value> issues_with(const World& world, const Value& record, std::string_view slot) {
  auto found = owned_by(world, issues(), "project", record["project_id"]);
  std::erase_if(found, [&](const Value& issue) { return !issue[slot].contains(record["id"]); });
  return found;
}

IssuesById issues_by(const World& world, const Value& project_id, std::string_view slot) {
  IssuesById found;
  for (const Value& issue : owned_by(world, issues(), "project", project_id)) {
    for (const Value& id : issue[slot].items()) found[id.string()].push_back(issue);
  }
  return found;
}

void replace_on_issues(const Editor& editor, const std::vector<Value>& issues, std::string_view slot,
                       const Value& record, const Value& heir_id) {
  for (const Value& issue : issues) {
    Value ids = without_item(issue[slot], record["id"]);
    if (!heir_id.is_null() && !ids.contains(heir_id)) ids = ids.appended(heir_id);
    change_issue(editor, issue.with(slot, ids),
                 {.authorship = heir_id.is_null() ? Authorship::echoed : Authorship::direct});
  }
}

Value heir_of(const Viewer& viewer, const Collection& collection, const Value& record, const Value& id) {
  if (id.is_null()) return {};
  const Value heir = visible_listed(viewer, collection, id);
  if (heir["project_id"] != record["project_id"] || heir["id"] == record["id"]) {
    throw problem(400, "The replacement must be another one of the same project.");
  }
  return heir["id"];
}

}  // namespace sandlot::jira
