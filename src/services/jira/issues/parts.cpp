#include "services/jira/issues/parts.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/remarks.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/properties.hpp"
#include "services/jira/records.hpp"
#include "services/jira/rich_text.hpp"
#include "services/jira/site.hpp"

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

Value visible_remark(const Viewer& viewer, const Collection& collection, const Value& issue, const Value& id) {
  Value remark = find_visible_part(viewer, collection, issue, id);
  if (!remark.is_null()) return remark;
  throw problem(404, &collection == &comments() ? fmt::format("Can not find a comment for the id: {}.", text_of(id))
                                                : fmt::format("Cannot find worklog with id: '{}'.", text_of(id)));
}

Value remark_to_change(const Viewer& viewer, const Collection& collection, const Value& issue, const Value& id,
                       std::string_view verb) {
  Value remark = visible_remark(viewer, collection, issue, id);
  require_own_or_all(viewer, issue, remark, verb, to_upper(collection.own_name()), 400);
  return remark;
}

Value store_remark(const Editor& editor, const Collection& collection, const Value& issue, const Value& remark,
                   const Value& sent) {
  const std::string slot = &collection == &comments() ? "body" : "comment";
  const Value& document = remark[slot + "_adf"];
  const Value readable =
      remark.with("all_text", prose_in(remark[slot], document)).with("mentions", mentions_in(editor.world, document));
  Value stored = put_record(editor.tx, collection, as_written_now(editor, issue, readable, sent));
  set_properties(editor.tx, entity_of(collection), stored, sent["properties"]);
  return stored;
}

Value delete_remark(const Editor& editor, const Collection& collection, const Value& issue, const Value& id) {
  Value remark = remark_to_change(editor, collection, issue, id, "DELETE");
  remove_properties(editor.tx, entity_of(collection), remark);
  editor.tx.erase(collection, id_key(remark["id"]));
  return remark;
}

}  // namespace sandlot::jira
