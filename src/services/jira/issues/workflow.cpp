#include "services/jira/issues/workflow.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "services/common/objects.hpp"
#include "services/jira/endpoints.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/screens.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/site.hpp"

namespace sandlot::jira {
namespace {

/// Those that leave the issue's status, whatever their conditions.
std::vector<Value> transitions_from(const Viewer& viewer, const Value& issue) {
  const Value project = project_of(viewer.world, issue);
  if (!may(viewer.user, project, "TRANSITION_ISSUES")) return {};
  const Value workflow = workflow_of(viewer.world, project);
  std::vector<Value> found;
  std::ranges::copy_if(workflow["transitions"].items(), std::back_inserter(found), [&](const Value& transition) {
    return transition["from"].is_null() || transition["from"].contains(issue["status"]);
  });
  return found;
}

bool meets_condition(const Viewer& viewer, const Value& issue, const Value& transition) {
  return transition["only"].is_null() || is_among(viewer.user, project_of(viewer.world, issue), transition["only"]);
}

Reply list_all(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  const Value issue = visible_issue(viewer, args["issueIdOrKey"]);
  auto found = args["includeUnavailableTransitions"].is_true() ? transitions_from(viewer, issue)
                                                               : open_transitions(viewer, issue);
  if (!args["transitionId"].is_null()) {
    std::erase_if(found, [&](const Value& transition) { return transition["id"] != args["transitionId"]; });
  }
  if (args["sortByOpsBarAndStatus"].is_true()) {
    std::ranges::stable_sort(found, {}, [&](const Value& transition) {
      const Value category = named(statuses(viewer.world), transition["to"])["category"];
      return category == "new" ? 0 : category == "done" ? 2 : 1;
    });
  }
  const Value shown = show_all(found, [&](const Value& transition) {
    return show_transition(viewer, issue, transition, expands(args["expand"], "transitions.fields"));
  });
  return Value::object({{"expand", "transitions"}, {"transitions", shown}});
}

Reply perform(Context& context) {
  const Editor editor = editor_of(context);
  make_transition(editor, visible_issue(editor, context.args["issueIdOrKey"]), context.args);
  return rest::no_content();
}

}  // namespace

const Value& default_workflow() {
  const auto to = [](const char* id, const char* status) {
    return Value::object({{"id", id}, {"name", status}, {"to", status}});
  };
  static const Value workflow =
      Value::object({{"statuses", Value::list({"To Do", "In Progress", "Done"})},
                     {"transitions", Value::list({to("11", "To Do"), to("21", "In Progress"), to("31", "Done")})}});
  return workflow;
}

Value workflow_of(const World& world, const Value& project) {
  return world.find(settings(), "workflows")[project["workflow"].text()];
}

std::vector<Value> open_transitions(const Viewer& viewer, const Value& issue) {
  auto found = transitions_from(viewer, issue);
  std::erase_if(found, [&](const Value& transition) { return !meets_condition(viewer, issue, transition); });
  return found;
}

Value show_transition(const Viewer& viewer, const Value& issue, const Value& transition, bool with_fields) {
  Value shown = Value::object({{"id", transition["id"]},
                               {"name", transition["name"]},
                               {"to", show_status(viewer, named(statuses(viewer.world), transition["to"]))},
                               {"hasScreen", transition["fields"].size() > 0},
                               {"isGlobal", transition["from"].is_null()},
                               {"isInitial", false},
                               {"isAvailable", meets_condition(viewer, issue, transition)},
                               {"isConditional", !transition["only"].is_null()},
                               {"isLooped", false}});
  if (!with_fields) return shown;
  const Value fields = show_screen(viewer, issue, transition_screen(viewer, issue, transition));
  return shown.with("fields", transition["fields"].contains("comment") ? fields : fields.without("comment"));
}

Value in_status(const Editor& editor, const Value& issue, const Value& status_name) {
  const Value moved = issue.with("status", status_name);
  if (named(statuses(editor.world), status_name)["category"] != "done") return moved.without("resolution");
  return moved["resolution"].is_null() ? moved.with("resolution", default_resolution) : moved;
}

void make_transition(const Editor& editor, const Value& issue, const Value& sent) {
  const Value& reference = sent["transition"];
  const bool is_by_name = editor.is_scripted && reference["id"].is_null();
  const std::string wanted = text_of(reference[is_by_name ? "name" : "id"]);
  if (wanted.empty()) throw problem(400, "Missing 'transition' identifier");
  const Value transition = entry_with(Value::list(open_transitions(editor, issue)), is_by_name ? "name" : "id", wanted);
  if (transition.is_null()) throw problem(400, fmt::format("Transition id '{}' is not valid for this issue.", wanted));

  const Value start = transition["resolution"].is_null() ? issue : issue.with("resolution", transition["resolution"]);
  const Value filled = fill_in(editor, start, transition_screen(editor, issue, transition), sent, true);
  const Value moved = change_issue(editor, in_status(editor, filled, transition["to"]),
                                   {.history_metadata = sent["historyMetadata"], .is_transition = true});
  apply_parts(editor, moved, sent);
}

Endpoints transition_endpoints() {
  using namespace rest::input;
  return {
      {.name = "getTransitions",
       .route = "GET /rest/api/3/issue/{issueIdOrKey}/transitions",
       .summary = "Lists the transitions that the caller can make from an issue's status.",
       .query = {text("expand"), text("transitionId"), flag("skipRemoteOnlyCondition"),
                 flag("includeUnavailableTransitions"), flag("sortByOpsBarAndStatus")},
       .handle = list_all},
      {.name = "doTransition",
       .route = "POST /rest/api/3/issue/{issueIdOrKey}/transitions",
       .summary = "Moves an issue to another status.",
       .body = {object("transition").about("{\"id\": ID}, from getTransitions. It is no status's id."),
                object("fields"), object("update"), objects("properties"), object("historyMetadata")},
       .handle = perform},
  };
}

}  // namespace sandlot::jira
