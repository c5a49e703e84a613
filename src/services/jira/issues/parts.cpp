#include "services/jira/issues/parts.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"

namespace sandlot::jira {

std::vector<Value> visible_parts(const Viewer& viewer, const Collection& collection, const Value& issue) {
  const Value project = project_of(viewer.world, issue);
  auto parts = parts_of(viewer.world, collection, issue);
  std::erase_if(parts, [&](const Value& part) { return !passes(viewer.user, project, part["visibility"]); });
  return parts;
}

Value find_visible_part(const Viewer& viewer, const Collection& collection, const Value& issue, const Value& id) {
  const Value part = find_part(viewer.world, collection, issue, id);
  return only_if(can_see(viewer, issue) && passes(viewer.user, project_of(viewer.world, issue), part["visibility"]),
                 part);
}

void require_own_or_all(const Viewer& viewer, const Value& issue, const Value& part, std::string_view verb,
                        std::string_view things, int status) {
  const bool is_own = part["author_id"] == viewer.user["accountId"];
  if (is_own && may(viewer.user, project_of(viewer.world, issue), fmt::format("{}_OWN_{}", verb, things))) return;
  const std::string message = fmt::format("You do not have permission to {} {} with id: {}", to_lower(verb),
                                          to_lower(things.substr(0, things.size() - 1)), part["id"].text());
  require_permission(viewer, issue, fmt::format("{}_ALL_{}", verb, things), status, message);
}

Value as_written_now(const Editor& editor, const Value& issue, const Value& part, const Value& sent) {
  const Value project = project_of(editor.world, issue);
  const Value* asked = sent.find("visibility");
  const Value visibility = asked != nullptr ? read_visibility(editor, project, *asked) : part["visibility"];
  return part.with(Value::object(
      {{"visibility", visibility},
       {"is_restricted", !visibility.is_null()},
       {"visible_to", visibility.is_null() ? project["visible_to"] : audience(editor.world, project, visibility)},
       {"update_author_id", editor.user["accountId"]},
       {"updated", format_time(editor.now)}}));
}

}  // namespace sandlot::jira
