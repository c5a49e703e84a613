#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/common/file_content.hpp"
#include "services/github/ci/runner.hpp"
#include "services/github/ci/shared.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/search/query.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;

Value show_run(const Context& context, const Value& repository, const Value& run) {
  Value shown = show_workflow_run(context.tx.world(), repository, run);
  return context.args["exclude_pull_requests"].is_true() ? shown.with("pull_requests", Value::list()) : shown;
}

/// A job that fails does so in its last step.
Value show_steps(const Value& job) {
  std::vector<Value> steps;
  for (const Value& name : job["steps"].items()) {
    const bool is_before_failure = job["conclusion"] == "failure" && steps.size() + 1 < job["steps"].size();
    steps.push_back(Value::object({{"name", name},
                                   {"number", steps.size() + 1},
                                   {"status", job["status"]},
                                   {"conclusion", is_before_failure ? Value("success") : job["conclusion"]},
                                   {"started_at", job["started_at"]},
                                   {"completed_at", job["completed_at"]}}));
  }
  return Value::list(std::move(steps));
}

Value show_job(const World& world, const Value& repository, const Value& job) {
  const std::int64_t id = job["id"].integer();
  const std::string run_path = fmt::format("/actions/runs/{}", job["run_id"].integer());
  const Value run = world.find(workflow_runs(), key_in(job["repo_id"].integer(), job["run_id"].integer()));
  std::vector<Member> members{{"node_id", node_id("CR", id)},
                              {"url", repo_url(repository, fmt::format("/actions/jobs/{}", id))},
                              {"html_url", repo_html_url(repository, fmt::format("{}/job/{}", run_path, id))},
                              {"run_url", repo_url(repository, run_path)},
                              {"check_run_url", repo_url(repository, fmt::format("/check-runs/{}", id))},
                              {"workflow_name", run["name"]},
                              {"head_branch", run["head_branch"]},
                              {"steps", show_steps(job)}};
  for (const char* name :
       {"id", "run_id", "run_attempt", "name", "head_sha", "status", "conclusion", "created_at", "started_at",
        "completed_at", "labels", "runner_id", "runner_name", "runner_group_id", "runner_group_name"}) {
    members.push_back({name, job[name]});
  }
  return Value::object(std::move(members));
}

Reply list_runs(const Context& context, const Value& repository, const Value& workflow_id) {
  const Value& args = context.args;
  std::vector<Member> required;
  for (const char* name : {"actor", "event", "check_suite_id", "head_sha"}) required.push_back({name, args[name]});
  required.insert(required.end(), {{"head_branch", args["branch"]}, {"workflow_id", workflow_id}});
  std::erase_if(required, [](const Member& each) { return each.value.is_null() || each.value == ""; });
  const Value& status = args["status"];
  const search::Range created =
      args["created"].is_null() ? search::Range() : search::time_range(args["created"].text());
  const auto wanted = [&](const Value& run) {
    return std::ranges::all_of(required, [&](const Member& each) { return run[each.key.text()] == each.value; }) &&
           (status.is_null() || run["status"] == status || run["conclusion"] == status) &&
           created.contains(unix_seconds(parse_time(run["created_at"].text()).value_or(Time())));
  };
  const World& world = context.tx.world();
  const std::int64_t id = repository["id"].integer();
  std::optional<std::size_t> total;
  if (required.empty() && status.is_null() && args["created"].is_null())
    total = static_cast<std::size_t>(kept_count(world, id, "workflow_runs"));
  return paged(
      context, world.records(workflow_runs()),
      {.keys = KeyRange::starting_with(key_in(id)), .order = PageQuery::Order::descending, .wanted = wanted}, total,
      [&](const Value& run) { return show_run(context, repository, run); }, "workflow_runs");
}

Reply list_for_repository(Context& context) { return list_runs(context, find_repo(context), {}); }

Reply list_for_workflow(Context& context) {
  const Value repository = find_repo(context);
  return list_runs(context, repository, named_workflow(context, repository)["id"]);
}

Value named_run(const Context& context, const Value& repository) {
  return named_in(context, repository, workflow_runs(), "run_id");
}

Reply get(Context& context) {
  const Value repository = find_repo(context);
  return show_run(context, repository, named_run(context, repository));
}

Reply remove(Context& context) {
  Transaction& tx = context.tx;
  const Value run = named_run(context, find_repo_to_change(context, Role::write));
  if (run["status"] != "completed") throw forbidden("Could not delete the workflow run");
  const std::int64_t id = run["repo_id"].integer();
  for (const Value& job : jobs_of(tx.world(), run))
    tx.erase(check_runs(), key_in(id, job["id"].integer()), Authorship::echoed);
  tx.erase(check_suites(), key_in(id, run["check_suite_id"].integer()), Authorship::echoed);
  tx.erase(workflow_runs(), key_in(id, run["id"].integer()));
  add_to_count(tx, id, "workflow_runs", -1);
  return rest::no_content();
}

Reply cancel(Context& context) {
  const Value repository = find_repo_to_change(context, Role::write);
  const Value run = named_run(context, repository);
  if (run["status"] == "completed") throw refusal(409, "Cannot cancel a workflow run that is completed.");
  cancel_run(context.tx, repository, run);
  return rest::reply(202, Value::object());
}

Reply run_again(Context& context, bool only_failed) {
  const Value repository = find_repo_to_change(context, Role::write);
  const Value run = named_run(context, repository);
  if (run["status"] != "completed") throw forbidden("This workflow is already running");
  if ((only_failed && run["conclusion"] == "success") || run["run_attempt"].integer() > 50) {
    throw forbidden("This workflow run cannot be retried");
  }
  restart_run(context.tx, repository, run, login_of(context), only_failed);
  return rest::reply(201, Value::object());
}

Reply rerun(Context& context) { return run_again(context, false); }
Reply rerun_failed(Context& context) { return run_again(context, true); }

Reply list_jobs(Context& context) {
  const World& world = context.tx.world();
  const Value repository = find_repo(context);
  auto jobs = jobs_of(world, named_run(context, repository));
  if (context.args["filter"] != "all") jobs = latest_by(jobs, "job");
  return paged(context, jobs, [&](const Value& job) { return show_job(world, repository, job); }, "jobs");
}

Value named_job(const Context& context, const Value& repository) {
  Value job = named_in(context, repository, check_runs(), "job_id");
  if (job["run_id"].is_null()) throw not_found();
  return job;
}

Reply get_job(Context& context) {
  const Value repository = find_repo(context);
  return show_job(context.tx.world(), repository, named_job(context, repository));
}

/// The address of a log is its credential, as on GitHub.
std::string signature_of_log(const World& world, const Value& job) {
  return fmt::format("{:016x}", stable_hash(fmt::format("{} {} {}", world.blueprint().seed, job["id"].integer(),
                                                        job["head_sha"].text())));
}

Reply redirect_to_log(Context& context) {
  const Value job = named_job(context, find_repo(context));
  if (job["status"] != "completed") throw not_found();
  Reply reply = rest::no_content(302);
  reply.headers.emplace_back("Location",
                             api_url(fmt::format("/logs/{}/{}/{}", job["repo_id"].integer(), job["id"].integer(),
                                                 signature_of_log(context.tx.world(), job))));
  return reply;
}

Reply download_log(Context& context) {
  const Value job = named_job(context, repository_by_id(context.tx.world(), context.args["repository_id"].integer()));
  if (context.args["signature"] != signature_of_log(context.tx.world(), job)) throw not_found();
  std::string log;
  const auto write = [&](std::string_view line) { log += fmt::format("{} {}\n", job["completed_at"].text(), line); };
  for (const Value& step : job["steps"].items()) write("##[group]" + step.string());
  if (job["log"].is_string()) std::ranges::for_each(split(trim(job["log"].text()), '\n'), write);
  if (job["conclusion"] == "failure") write("##[error]Process completed with exit code 1.");
  Reply reply;
  reply.text = std::move(log);
  reply.headers = download_headers("job-logs.txt", "text/plain; charset=utf-8");
  return reply;
}

}  // namespace

std::vector<rest::Endpoint> run_endpoints() {
  const auto filters =
      with_paging({text("actor").identifies("user"), text("branch"), text("event"),
                   text("status").one_of("completed action_required cancelled failure neutral skipped stale success "
                                         "timed_out in_progress queued requested waiting pending"),
                   text("created"), flag("exclude_pull_requests"), integer("check_suite_id"), text("head_sha")});
  const rest::Input debugging = flag("enable_debug_logging").unsupported();
  return {
      {.name = "actions/list-workflow-runs-for-repo",
       .route = "GET /repos/{owner}/{repo}/actions/runs",
       .summary = "Lists a repository's workflow runs, the newest first.",
       .query = filters,
       .scopes = {"actions:read"},
       .handle = list_for_repository},
      {.name = "actions/list-workflow-runs",
       .route = "GET /repos/{owner}/{repo}/actions/workflows/{workflow_id}/runs",
       .summary = "Lists a workflow's runs, the newest first.",
       .query = filters,
       .scopes = {"actions:read"},
       .handle = list_for_workflow},
      {.name = "actions/get-workflow-run",
       .route = "GET /repos/{owner}/{repo}/actions/runs/{run_id}",
       .summary = "Gets a workflow run.",
       .query = {flag("exclude_pull_requests")},
       .scopes = {"actions:read"},
       .handle = get},
      {.name = "actions/delete-workflow-run",
       .route = "DELETE /repos/{owner}/{repo}/actions/runs/{run_id}",
       .summary = "Deletes a completed run with its jobs and logs.",
       .scopes = {"actions:write"},
       .handle = remove},
      {.name = "actions/cancel-workflow-run",
       .route = "POST /repos/{owner}/{repo}/actions/runs/{run_id}/cancel",
       .summary = "Cancels a run that is in progress.",
       .scopes = {"actions:write"},
       .destroys = true,
       .handle = cancel},
      {.name = "actions/re-run-workflow",
       .route = "POST /repos/{owner}/{repo}/actions/runs/{run_id}/rerun",
       .summary = "Runs all of a run's jobs again.",
       .body = {debugging},
       .scopes = {"actions:write"},
       .handle = rerun},
      {.name = "actions/re-run-workflow-failed-jobs",
       .route = "POST /repos/{owner}/{repo}/actions/runs/{run_id}/rerun-failed-jobs",
       .summary = "Runs again the jobs that did not succeed.",
       .body = {debugging},
       .scopes = {"actions:write"},
       .handle = rerun_failed},
      {.name = "actions/list-jobs-for-workflow-run",
       .route = "GET /repos/{owner}/{repo}/actions/runs/{run_id}/jobs",
       .summary = "Lists a run's jobs.",
       .query = with_paging({text("filter").one_of("latest all")}),
       .scopes = {"actions:read"},
       .handle = list_jobs},
      {.name = "actions/get-job-for-workflow-run",
       .route = "GET /repos/{owner}/{repo}/actions/jobs/{job_id}",
       .summary = "Gets a job with its steps.",
       .scopes = {"actions:read"},
       .handle = get_job},
      {.name = "actions/download-job-logs-for-workflow-run",
       .route = "GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs",
       .summary = "Redirects to a completed job's log.",
       .scopes = {"actions:read"},
       .handle = redirect_to_log},
      {.name = "actions/job_log",
       .route = "GET /logs/{repository_id}/{job_id}/{signature}",
       .summary = "Downloads a job's log.",
       .is_public = true,
       .is_auxiliary = true,
       .handle = download_log},
  };
}

}  // namespace sandlot::github
