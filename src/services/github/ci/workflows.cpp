#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/github/ci/runner.hpp"
#include "services/github/ci/shared.hpp"
#include "services/github/code/repository_hooks.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "value/json.hpp"
#include "value/plain_text.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;

std::vector<Value> workflows_of(const World& world, const Value& repository) {
  return records_under(world.records(workflows()), key_in(repository["id"].integer()));
}

Reply list_all(Context& context) {
  const Value repository = find_repo(context);
  auto all = workflows_of(context.tx.world(), repository);
  std::erase_if(all, [](const Value& workflow) { return workflow["state"] == "deleted"; });
  return paged(context, all, [&](const Value& workflow) { return show_workflow(repository, workflow); }, "workflows");
}

Reply get(Context& context) {
  const Value repository = find_repo(context);
  return show_workflow(repository, named_workflow(context, repository));
}

Reply switch_to(Context& context, bool is_on) {
  const Value repository = find_repo_to_change(context, Role::write);
  const Value workflow = named_workflow(context, repository);
  if (!is_on && workflow["state"] != "active") throw forbidden("Unable to disable a workflow that is not active.");
  if (workflow["state"] == "deleted") throw forbidden("Unable to enable a workflow that is not disabled.");
  context.tx.put(
      workflows(), key_in(repository["id"].integer(), workflow["workflow"].text()),
      workflow.with("state", is_on ? "active" : "disabled_manually").with("updated_at", timestamp(context.tx.now())));
  return rest::no_content();
}

Reply enable(Context& context) { return switch_to(context, true); }
Reply disable(Context& context) { return switch_to(context, false); }

bool is_allowed(const Value& declared, const std::string& value) {
  if (declared["type"] == "boolean") return is_listed(value, "true false");
  return declared["type"] != "choice" || std::ranges::any_of(declared["options"].items(), [&](const Value& option) {
           return plain_text(option) == value;
         });
}

/// As texts, with the defaults filled in.
Value checked_inputs(const Value& declared, const Value& given) {
  std::vector<Value> unexpected;
  for (const auto& [name, value] : given.members()) {
    if (declared.find(name.text()) == nullptr) unexpected.push_back(name);
    if (value.is_list() || value.is_object())
      throw refusal(422, fmt::format("Invalid value for input '{}'", name.text()));
  }
  if (!unexpected.empty())
    throw refusal(422, "Unexpected inputs provided: " + to_json(Value::list(std::move(unexpected))));
  std::vector<Member> inputs;
  for (const auto& [name, input] : declared.members()) {
    const Value& value = given[name.text()].is_null() ? input["default"] : given[name.text()];
    if (value.is_null()) {
      if (input["required"].is_true()) throw refusal(422, fmt::format("Required input '{}' not provided", name.text()));
      continue;
    }
    if (!is_allowed(input, plain_text(value))) {
      throw refusal(422, fmt::format("Provided value '{}' for input '{}' not in the list of allowed values",
                                     plain_text(value), name.text()));
    }
    inputs.push_back({name, plain_text(value)});
  }
  return Value::object(std::move(inputs));
}

Reply dispatch(Context& context) {
  const World& world = context.tx.world();
  const Value repository = find_repo_to_change(context, Role::write);
  const Value workflow = named_workflow(context, repository);
  if (workflow["state"] != "active") throw refusal(422, "Cannot trigger a 'workflow_dispatch' on a disabled workflow");
  std::string_view name = context.args["ref"].text();
  for (const std::string_view prefix : {"refs/heads/", "refs/tags/"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  std::string sha = branch_head(world, repository, name);
  if (sha.empty()) sha = tagged_commit(world, repository, name);
  if (sha.empty()) throw refusal(422, fmt::format("No ref found for: {}", context.args["ref"].text()));
  const Value trigger =
      trigger_of(read_workflow(world, repository, sha, workflow["workflow"].text()), "workflow_dispatch");
  if (trigger.is_null()) throw refusal(422, "Workflow does not have 'workflow_dispatch' trigger");
  const Value inputs = checked_inputs(trigger["inputs"], context.args["inputs"]);
  const Start start{workflow["workflow"].string(),
                    "workflow_dispatch",
                    std::string(name),
                    sha,
                    login_of(context),
                    inputs,
                    context.tx.now()};
  const Value run = start_run(context.tx, repository, start, Authorship::direct);
  if (!context.args["return_run_details"].is_true()) return rest::no_content();
  const Value shown = show_workflow_run(context.tx.world(), repository, run);
  return Value::object({{"workflow_run_id", run["id"]}, {"run_url", shown["url"]}, {"html_url", shown["html_url"]}});
}

}  // namespace

Value named_workflow(const Context& context, const Value& repository) {
  const Value& name = context.args["workflow_id"];
  for (const Value& workflow : workflows_of(context.tx.world(), repository)) {
    if (name == workflow["workflow"] || name == workflow["path"] || name == workflow["id"].number_text())
      return workflow;
  }
  throw not_found();
}

std::vector<rest::Endpoint> workflow_endpoints() {
  return {
      {.name = "actions/list-repo-workflows",
       .route = "GET /repos/{owner}/{repo}/actions/workflows",
       .summary = "Lists a repository's workflows.",
       .query = with_paging(),
       .scopes = {"actions:read"},
       .handle = list_all},
      {.name = "actions/get-workflow",
       .route = "GET /repos/{owner}/{repo}/actions/workflows/{workflow_id}",
       .summary = "Gets a workflow by its id or its file's name.",
       .scopes = {"actions:read"},
       .handle = get},
      {.name = "actions/enable-workflow",
       .route = "PUT /repos/{owner}/{repo}/actions/workflows/{workflow_id}/enable",
       .summary = "Turns a workflow on.",
       .scopes = {"actions:write"},
       .handle = enable},
      {.name = "actions/disable-workflow",
       .route = "PUT /repos/{owner}/{repo}/actions/workflows/{workflow_id}/disable",
       .summary = "Turns a workflow off.",
       .scopes = {"actions:write"},
       .handle = disable},
      {.name = "actions/create-workflow-dispatch",
       .route = "POST /repos/{owner}/{repo}/actions/workflows/{workflow_id}/dispatches",
       .summary = "Starts a workflow on a branch or a tag.",
       .body = {text("ref").required(), object("inputs"), flag("return_run_details")},
       .scopes = {"actions:write"},
       .gaps = "No step is executed: the world's file says which jobs fail.",
       .handle = dispatch},
  };
}

}  // namespace sandlot::github
