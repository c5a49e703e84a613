#include "services/jira/properties.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/percent.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/common/paging.hpp"
#include "services/jira/endpoints.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/parts.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/texts.hpp"
#include "value/json.hpp"
#include "value/strings.hpp"

namespace sandlot::jira {
namespace {

constexpr std::size_t max_key_length = 255;
constexpr std::size_t max_value_length = 32768;
constexpr std::size_t max_set_at_once = 100;

std::string key_of(std::string_view entity, const Value& owner, std::string_view key) {
  return fmt::format("{}/{}/{}", entity, id_key(owner["id"]), key);
}

Value show(const Value& property) { return Value::object({{"key", property["key"]}, {"value", property["value"]}}); }

void set_property(Transaction& tx, std::string_view entity, const Value& owner, const Value& key, const Value& value) {
  if (key.text().empty() || utf8::length(key.text()) > max_key_length) {
    throw problem(400, "A property's key must have from 1 to 255 characters.");
  }
  if (value.is_null()) throw problem(400, "The property value can not be empty.");
  if (utf8::length(to_json(value)) > max_value_length) {
    throw problem(400, "The property value is too long. The maximum allowed length is 32,768 characters.");
  }
  const std::string place = key_of(entity, owner, key.text());
  const Value before = tx.find(properties(), place);
  const Value after = tx.put(properties(), place,
                             compact({{"entity", entity},
                                      {"entity_id", owner["id"]},
                                      {"issue_key", owner[entity == "issue" ? "key" : "issue_key"]},
                                      {"project", owner[entity == "project" ? "key" : "project"]},
                                      {"key", key},
                                      {"value", value},
                                      {"all_text", strings_in(Value::list({key, value}))}}));
  note_text(tx, properties(), before, after, Authorship::direct);
}

struct Owner {
  std::string_view entity;
  Value record;
};

enum class Intent : bool { read, write };

Owner of_issue(const Viewer& viewer, const Value& args, Intent intent) {
  const Value issue = visible_issue(viewer, args["issueIdOrKey"]);
  if (intent == Intent::write) {
    require_permission(viewer, issue, "EDIT_ISSUES", 403, "You do not have permission to edit issues in this project.");
  }
  return {"issue", issue};
}

Owner of_comment(const Viewer& viewer, const Value& args, Intent intent) {
  const Value issue = find_issue(viewer.world, find_by_id(viewer.world, comments(), args["commentId"])["issue_id"]);
  const Value comment = find_visible_part(viewer, comments(), issue, args["commentId"]);
  if (comment.is_null()) throw problem(404, "The comment does not exist or you do not have permission to see it.");
  if (intent == Intent::write) require_own_or_all(viewer, issue, comment, "EDIT", "COMMENTS", 403);
  return {"comment", comment};
}

Owner of_project(const Viewer& viewer, const Value& args, Intent intent) {
  const Value project = visible_project(viewer, args["projectIdOrKey"]);
  if (intent == Intent::write) require_project_admin(viewer, project);
  return {"project", project};
}

using FindOwner = Owner (*)(const Viewer&, const Value& args, Intent);

/// Its key among the records.
std::string existing_key(const Context& context, const Owner& owner) {
  const std::string_view name = context.args["propertyKey"].text();
  std::string key = key_of(owner.entity, owner.record, name);
  if (context.tx.find(properties(), key).is_null()) {
    throw problem(404, fmt::format("The property with key '{}' does not exist.", name));
  }
  return key;
}

template <FindOwner Find>
Reply list_keys(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Owner owner = Find(viewer, context.args, Intent::read);
  const Value keys = show_all(properties_of(viewer.world, owner.entity, owner.record), [&](const Value& property) {
    const std::string path = fmt::format("/{}/{}/properties/{}", owner.entity, owner.record["id"].text(),
                                         percent_encode(property["key"].text()));
    return Value::object({{"self", viewer.url(path)}, {"key", property["key"]}});
  });
  return Value::object({{"keys", keys}});
}

template <FindOwner Find>
Reply get(Context& context) {
  return show(
      context.tx.find(properties(), existing_key(context, Find(viewer_of(context), context.args, Intent::read))));
}

template <FindOwner Find>
Reply set(Context& context) {
  const Value& key = context.args["propertyKey"];
  const Owner owner = Find(viewer_of(context), context.args, Intent::write);
  const bool is_new = context.tx.find(properties(), key_of(owner.entity, owner.record, key.text())).is_null();
  set_property(context.tx, owner.entity, owner.record, key, context.args["value"]);
  return rest::no_content(is_new ? 201 : 200);
}

template <FindOwner Find>
Reply remove(Context& context) {
  context.tx.erase(properties(), existing_key(context, Find(viewer_of(context), context.args, Intent::write)));
  return rest::no_content();
}

void read_value(const WireRequest& request, Call& call) {
  call.args = call.args.with("value", request.body);
  if (request.kind == WireRequest::Body::none) return;
  if (request.kind != WireRequest::Body::json) throw Refusal(rest::code::wrong_media_type, request.media_type);
  if (!request.body_error.empty()) throw Refusal(rest::code::malformed_body, request.body_error);
}

}  // namespace

std::vector<Value> properties_of(const World& world, std::string_view entity, const Value& owner) {
  return read_page(world.records(properties()), {.keys = KeyRange::starting_with(key_of(entity, owner, ""))}).records;
}

void set_properties(Transaction& tx, std::string_view entity, const Value& owner, const Value& sent) {
  if (sent.size() > max_set_at_once) throw problem(400, "No more than 100 properties can be set at once.");
  for (const Value& each : sent.items()) set_property(tx, entity, owner, each["key"], each["value"]);
}

void remove_properties(Transaction& tx, std::string_view entity, const Value& owner) {
  for (const Value& property : properties_of(tx.world(), entity, owner)) {
    tx.erase(properties(), key_of(entity, owner, property["key"].text()), Authorship::echoed);
  }
}

Value show_properties(const World& world, std::string_view entity, const Value& owner) {
  return show_all(properties_of(world, entity, owner), show);
}

Value select_properties(const World& world, std::string_view entity, const Value& owner,
                        const std::vector<std::string>& wanted) {
  const auto has = [&](const std::string& word) { return std::ranges::find(wanted, word) != wanted.end(); };
  std::vector<Member> members;
  for (const Value& property : properties_of(world, entity, owner)) {
    const std::string key = property["key"].string();
    if ((has("*all") || has(key)) && !has("-" + key)) members.push_back({key, property["value"]});
  }
  return Value::object(std::move(members));
}

Endpoints property_endpoints() {
  const std::vector value{rest::input::anything("value").required().about("Any JSON.")};
  return {
      {.name = "getIssuePropertyKeys",
       .route = "GET /rest/api/3/issue/{issueIdOrKey}/properties",
       .summary = "Lists the keys of an issue's properties.",
       .handle = list_keys<of_issue>},
      {.name = "getIssueProperty",
       .route = "GET /rest/api/3/issue/{issueIdOrKey}/properties/{propertyKey}",
       .summary = "Gets a property of an issue.",
       .handle = get<of_issue>},
      {.name = "setIssueProperty",
       .route = "PUT /rest/api/3/issue/{issueIdOrKey}/properties/{propertyKey}",
       .summary = "Keeps JSON on an issue.",
       .body = value,
       .read_body = read_value,
       .handle = set<of_issue>},
      {.name = "deleteIssueProperty",
       .route = "DELETE /rest/api/3/issue/{issueIdOrKey}/properties/{propertyKey}",
       .summary = "Deletes a property of an issue.",
       .handle = remove<of_issue>},
      {.name = "getCommentPropertyKeys",
       .route = "GET /rest/api/3/comment/{commentId}/properties",
       .summary = "Lists the keys of a comment's properties.",
       .handle = list_keys<of_comment>},
      {.name = "getCommentProperty",
       .route = "GET /rest/api/3/comment/{commentId}/properties/{propertyKey}",
       .summary = "Gets a property of a comment.",
       .handle = get<of_comment>},
      {.name = "setCommentProperty",
       .route = "PUT /rest/api/3/comment/{commentId}/properties/{propertyKey}",
       .summary = "Keeps JSON on a comment.",
       .body = value,
       .read_body = read_value,
       .handle = set<of_comment>},
      {.name = "deleteCommentProperty",
       .route = "DELETE /rest/api/3/comment/{commentId}/properties/{propertyKey}",
       .summary = "Deletes a property of a comment.",
       .handle = remove<of_comment>},
      {.name = "getProjectPropertyKeys",
       .route = "GET /rest/api/3/project/{projectIdOrKey}/properties",
       .summary = "Lists the keys of a project's properties.",
       .handle = list_keys<of_project>},
      {.name = "getProjectProperty",
       .route = "GET /rest/api/3/project/{projectIdOrKey}/properties/{propertyKey}",
       .summary = "Gets a property of a project.",
       .handle = get<of_project>},
      {.name = "setProjectProperty",
       .route = "PUT /rest/api/3/project/{projectIdOrKey}/properties/{propertyKey}",
       .summary = "Keeps JSON on a project.",
       .body = value,
       .scopes = {"manage:jira-project"},
       .read_body = read_value,
       .handle = set<of_project>},
      {.name = "deleteProjectProperty",
       .route = "DELETE /rest/api/3/project/{projectIdOrKey}/properties/{propertyKey}",
       .summary = "Deletes a property of a project.",
       .scopes = {"manage:jira-project"},
       .handle = remove<of_project>},
  };
}

}  // namespace sandlot::jira
