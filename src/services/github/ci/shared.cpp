#include "services/github/ci/shared.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/percent.hpp"
#include "services/common/objects.hpp"
#include "services/github/apps/apps.hpp"
#include "services/github/code/repository_hooks.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/pulls/pulls.hpp"

namespace sandlot::github {
namespace {

Value with_own(std::vector<Member> members, const Value& record, std::initializer_list<const char*> names) {
  for (const char* name : names) members.push_back({name, record[name]});
  return Value::object(std::move(members));
}

}  // namespace

Value named_in(const Context& context, const Value& repository, const Collection& collection,
               std::string_view argument) {
  Value record = context.tx.find(collection, key_in(repository["id"].integer(), context.args[argument].integer()));
  if (record.is_null()) throw not_found();
  return record;
}

std::string commit_in(const Context& context, const Value& repository, std::string_view argument) {
  const std::string_view name = context.args[argument].text();
  std::string sha = resolve_commit(context.tx.world(), repository, name);
  if (sha.empty()) throw refusal(422, fmt::format("No commit found for SHA: {}", name));
  return sha;
}

Value fresh_record(Transaction& tx, const Value& repository, std::string_view kind, Time at) {
  return Value::object({{"id", next_id(tx, kind)}, {"created_at", timestamp(at)}, {"updated_at", timestamp(at)}})
      .with(place_of(repository));
}

Value overall_state(const std::vector<Value>& runs) {
  const auto count = [&](const char* field, const char* word) {
    return static_cast<std::size_t>(std::ranges::count_if(runs, [&](const Value& run) { return run[field] == word; }));
  };
  if (count("status", "queued") == runs.size()) return Value::object({{"status", "queued"}, {"conclusion", nullptr}});
  if (count("status", "completed") < runs.size())
    return Value::object({{"status", "in_progress"}, {"conclusion", nullptr}});
  for (const char* worst : {"action_required", "cancelled", "timed_out", "failure", "success", "neutral"}) {
    if (count("conclusion", worst) > 0) return Value::object({{"status", "completed"}, {"conclusion", worst}});
  }
  return Value::object({{"status", "completed"}, {"conclusion", "skipped"}});
}

Value show_pulls_at(const World& world, const Value& repository, std::string_view sha) {
  const Value brief =
      Value::object({{"id", repository["id"]}, {"url", repo_url(repository)}, {"name", repository["name"]}});
  std::vector<Value> shown;
  for (const Value& pull : open_pulls_at(world, "head_sha", repository["id"].integer(), sha)) {
    if (pull["head"]["repo_id"] != repository["id"]) continue;
    shown.push_back(Value::object(
        {{"id", pull["pull_id"]},
         {"number", pull["number"]},
         {"url", repo_url(repository, fmt::format("/pulls/{}", pull["number"].integer()))},
         {"head", Value::object({{"ref", pull["head"]["ref"]}, {"sha", sha}, {"repo", brief}})},
         {"base", Value::object({{"ref", pull["base"]["ref"]}, {"sha", pull["base"]["sha"]}, {"repo", brief}})}}));
  }
  return Value::list(std::move(shown));
}

Value show_check_run(const World& world, const Value& repository, const Value& run) {
  const std::int64_t id = run["id"].integer();
  const std::string url = repo_url(repository, fmt::format("/check-runs/{}", id));
  const Value output =
      with_own({{"annotations_count", run["annotations"].size()}, {"annotations_url", url + "/annotations"}},
               run["output"], {"title", "summary", "text"});
  return with_own(
      {{"id", id},
       {"node_id", node_id("CR", id)},
       {"url", url},
       {"html_url", repo_html_url(repository, fmt::format("/runs/{}", id))},
       {"output", output},
       {"check_suite", Value::object({{"id", run["check_suite_id"]}})},
       {"app", show_app(world, run["app"].text())},
       {"pull_requests", show_pulls_at(world, repository, run["head_sha"].text())}},
      run, {"name", "head_sha", "external_id", "details_url", "status", "conclusion", "started_at", "completed_at"});
}

Value show_workflow(const Value& repository, const Value& workflow) {
  const std::int64_t id = workflow["id"].integer();
  const std::string page =
      repo_html_url(repository, "/actions/workflows/" + percent_encode(workflow["workflow"].text()));
  return with_own({{"id", id},
                   {"node_id", node_id("W", id)},
                   {"url", repo_url(repository, fmt::format("/actions/workflows/{}", id))},
                   {"html_url", page},
                   {"badge_url", page + "/badge.svg"}},
                  workflow, {"name", "path", "state", "created_at", "updated_at"});
}

Value show_workflow_run(const World& world, const Value& repository, const Value& run) {
  const std::int64_t id = run["id"].integer();
  const std::string path = fmt::format("/actions/runs/{}", id);
  const std::string url = repo_url(repository, path);
  const Value commit = show_simple_commit(world, repository, run["head_sha"].text());
  const std::string_view message = commit["message"].text();
  const std::int64_t attempt = run["run_attempt"].integer();
  const Value shown = show_repository(world, repository);
  return with_own(
      {{"id", id},
       {"node_id", node_id("WFR", id)},
       {"display_title",
        run["event"] == "workflow_dispatch" ? run["name"].text() : message.substr(0, message.find('\n'))},
       {"url", url},
       {"html_url", repo_html_url(repository, path)},
       {"jobs_url", url + "/jobs"},
       {"logs_url", url + "/logs"},
       {"artifacts_url", url + "/artifacts"},
       {"cancel_url", url + "/cancel"},
       {"rerun_url", url + "/rerun"},
       {"check_suite_url", repo_url(repository, fmt::format("/check-suites/{}", run["check_suite_id"].integer()))},
       {"check_suite_node_id", node_id("CS", run["check_suite_id"].integer())},
       {"previous_attempt_url", only_if(attempt > 1, fmt::format("{}/attempts/{}", url, attempt - 1))},
       {"workflow_url", repo_url(repository, fmt::format("/actions/workflows/{}", run["workflow_id"].integer()))},
       {"pull_requests", show_pulls_at(world, repository, run["head_sha"].text())},
       {"actor", show_user(world, run["actor"].text())},
       {"triggering_actor", show_user(world, run["triggering_actor"].text())},
       {"head_commit", commit},
       {"repository", shown},
       {"head_repository", shown}},
      run,
      {"name", "path", "event", "head_branch", "head_sha", "status", "conclusion", "workflow_id", "check_suite_id",
       "run_number", "run_attempt", "created_at", "updated_at", "run_started_at"});
}

}  // namespace sandlot::github
