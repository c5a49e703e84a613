#include "services/github/ci/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/github/apps/apps.hpp"
#include "services/github/ci/ci.hpp"
#include "services/github/ci/shared.hpp"
#include "services/github/code/repository_hooks.hpp"
#include "services/github/core/arguments.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/webhooks/events.hpp"
#include "world/clock.hpp"

namespace sandlot::github {
namespace {

constexpr const char* timer_name = "finish_workflow_run";
constexpr std::size_t max_folder_bytes = 1U << 20U;
constexpr std::size_t max_folder_files = 100;
constexpr std::size_t max_jobs = 256;

std::string path_of(std::string_view file) { return fmt::format("{}/{}", workflow_folder, file); }

Value parsed(const Value& text, std::string_view file) {
  try {
    const Value definition = parse_yaml_document(text.string(), std::string(file)).value();
    return definition.is_object() ? definition : Value::object();
  } catch (const InvalidInput&) {
    return Value::object();
  }
}

Value workflow_files(const World& world, const Value& repository, std::string_view ref) {
  Value files = read_folder(world, repository, ref, workflow_folder);
  if (files.size() > max_folder_files || files.footprint() > max_folder_bytes) {
    throw unsupported(fmt::format("over {} files or 1 MiB in {}", max_folder_files, workflow_folder));
  }
  return files;
}

/// By the file's name.
Value definitions_at(const World& world, const Value& repository, std::string_view ref) {
  const Value files = workflow_files(world, repository, ref);
  std::vector<Member> definitions;
  for (const auto& [path, text] : files.members()) {
    const std::string_view file = path.text().substr(path.text().rfind('/') + 1);
    if (file.ends_with(".yml") || file.ends_with(".yaml")) definitions.push_back({file, parsed(text, file)});
  }
  return Value::object(std::move(definitions));
}

Value as_list(const Value& one_or_more) { return one_or_more.is_string() ? Value::list({one_or_more}) : one_or_more; }

/// The last pattern that fits decides, and one with "!" says no.
bool fits(const Value& patterns, std::string_view branch) {
  bool does = false;
  const Value all = as_list(patterns);
  for (const Value& pattern : all.items()) {
    const bool is_negative = pattern.text().starts_with('!');
    const std::string_view glob = pattern.text().substr(is_negative ? 1 : 0);
    const bool spans = glob.find("**") != std::string_view::npos;
    if (glob_matches(glob, branch) && (spans || std::ranges::count(glob, '/') == std::ranges::count(branch, '/')))
      does = !is_negative;
  }
  return does;
}

bool admits(const Value& trigger, std::string_view branch) {
  if (trigger.is_null()) return false;
  const Value types = as_list(trigger["types"]);
  if (!types.is_null() && !types.contains("opened") && !types.contains("synchronize")) return false;
  if (!trigger["branches"].is_null()) return fits(trigger["branches"], branch);
  if (!trigger["branches-ignore"].is_null()) return !fits(trigger["branches-ignore"], branch);
  return trigger["tags"].is_null() && trigger["tags-ignore"].is_null();
}

bool asks_to_skip(std::string_view message) {
  return std::ranges::any_of(split("[skip ci],[ci skip],[no ci],[skip actions],[actions skip]", ','),
                             [&](std::string_view mark) { return message.find(mark) != std::string_view::npos; });
}

Value listed_workflow(Transaction& tx, const Value& repository, std::string_view file, const Value& definition,
                      std::string_view state) {
  const std::string key = key_in(repository["id"].integer(), file);
  Value workflow = tx.find(workflows(), key);
  if (!workflow.is_null()) return workflow;
  const std::string path = path_of(file);
  workflow =
      fresh_record(tx, repository, "workflow", tx.now())
          .with(Value::object(
              {{"workflow", file}, {"path", path}, {"name", text_or(definition["name"], path)}, {"state", state}}));
  return tx.put(workflows(), key, workflow, Authorship::derived);
}

void tell(Transaction& tx, const Value& repository, const Value& run, std::string_view type) {
  const Value workflow = tx.find(workflows(), key_in(repository["id"].integer(), run["workflow"].text()));
  announce(tx, repository, run["triggering_actor"].text(), type,
           Value::object({{"workflow_run", show_workflow_run(tx.world(), repository, run)},
                          {"workflow", show_workflow(repository, workflow)}}));
}

/// The first of the world's `failures` whose conditions all hold; null if the job passes.
Value failure_of(const World& world, const Value& repository, const Value& run, const Value& job) {
  const Value script = world.find(bookkeeping(), script_key(repository, run["workflow"].text()));
  for (const Value& rule : script["failures"].items()) {
    if (!rule["job"].is_null() && rule["job"] != job["job"]) continue;
    if (!glob_matches(text_or(rule["branch"], "*"), run["head_branch"].text())) continue;
    if (!rule["attempts"].is_null() && run["run_attempt"].integer() > rule["attempts"].integer()) continue;
    if (rule["file"].is_null()) return rule;
    const std::string_view path = rule["file"].text();
    const std::string_view folder = path.substr(0, path.find('/') == std::string_view::npos ? 0 : path.rfind('/'));
    const std::string text = read_folder(world, repository, run["head_sha"].text(), folder)[path].string();
    const auto has = [&](const Value& part) { return text.find(part.text()) != std::string::npos; };
    if (has(rule["contains"]) && (rule["lacks"].is_null() || !has(rule["lacks"]))) return rule;
  }
  return {};
}

std::vector<Value> open_jobs(const World& world, const Value& run) {
  auto jobs = jobs_of(world, run);
  std::erase_if(jobs, [](const Value& job) { return job["status"] == "completed"; });
  return jobs;
}

void end_job(Transaction& tx, const Value& repository, const Value& job, std::string_view conclusion, const Value& log,
             Time at) {
  const Value ended = save(tx, check_runs(),
                           job.with(compact({{"status", "completed"},
                                             {"conclusion", conclusion},
                                             {"completed_at", timestamp(at)},
                                             {"log", log},
                                             {"all_text", all_text_of({job["name"], log})}})),
                           Authorship::derived);
  announce(tx, repository, actions_bot, "check_run.completed",
           Value::object({{"check_run", show_check_run(tx.world(), repository, ended)}}));
}

Value end_run(Transaction& tx, const Value& repository, const Value& run, Time at, Authorship authorship) {
  const Value state = overall_state(latest_by(jobs_of(tx.world(), run), "job"));
  Value ended = save(tx, workflow_runs(), run.with(state).with("updated_at", timestamp(at)), authorship);
  tell(tx, repository, ended, "workflow_run.completed");
  return ended;
}

/// The jobs that need one of these, directly or not.
std::set<std::string> downstream_of(const Value& definitions, std::vector<std::string> pending) {
  std::set<std::string> found;
  while (!pending.empty()) {
    const Value needed = pending.back();
    pending.pop_back();
    for (const auto& [key, definition] : definitions.members()) {
      if (as_list(definition["needs"]).contains(needed) && found.insert(key.string()).second)
        pending.push_back(key.string());
    }
  }
  return found;
}

Value finish(Transaction& tx, const Value& repository, const Value& run, Time at, Authorship authorship) {
  const auto jobs = open_jobs(tx.world(), run);
  std::vector<Value> failures;
  std::vector<std::string> failed;
  for (const Value& job : jobs) {
    failures.push_back(failure_of(tx.world(), repository, run, job));
    if (!failures.back().is_null()) failed.push_back(job["job"].string());
  }
  const auto skipped = downstream_of(
      read_workflow(tx.world(), repository, run["head_sha"].text(), run["workflow"].text())["jobs"], failed);
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const bool is_skipped = skipped.contains(jobs[index]["job"].string());
    const char* conclusion = is_skipped ? "skipped" : failures[index].is_null() ? "success" : "failure";
    end_job(tx, repository, jobs[index], conclusion, only_if(!is_skipped, failures[index]["log"]), at);
  }
  return end_run(tx, repository, run, at, authorship);
}

void add_job(Transaction& tx, const Value& repository, const Value& run, const Member& entry, Time at) {
  std::vector<Value> steps;
  for (const Value& step : entry.value["steps"].items()) {
    const std::string_view action = text_or(step["uses"], step["run"].text());
    steps.push_back(step["name"].is_string() ? step["name"]
                                             : Value(fmt::format("Run {}", action.substr(0, action.find('\n')))));
  }
  const Value name = text_or(entry.value["name"], entry.key.text());
  std::vector<Member> members{{"name", name},
                              {"all_text", name},
                              {"job", entry.key},
                              {"status", "in_progress"},
                              {"app", actions_app},
                              {"creator", actions_bot},
                              {"run_id", run["id"]},
                              {"started_at", timestamp(at)},
                              {"steps", Value::list(std::move(steps))},
                              {"labels", Value::list({text_or(entry.value["runs-on"], "self-hosted")})}};
  copy_members(members, run, {"head_sha", "check_suite_id", "run_attempt"});
  save(tx, check_runs(), fresh_record(tx, repository, "check_run", at).with(Value::object(std::move(members))),
       Authorship::derived);
}

/// Starts every job but those in `kept`. A run takes no time unless the world's file gives it some.
Value attempt(Transaction& tx, const Value& repository, Value run, const std::set<std::string>& kept, Time at,
              Authorship authorship) {
  run = run.with(Value::object({{"status", "in_progress"},
                                {"conclusion", nullptr},
                                {"run_started_at", timestamp(at)},
                                {"updated_at", timestamp(at)}}));
  run = save(tx, workflow_runs(), run, authorship);
  const Value definition = read_workflow(tx.world(), repository, run["head_sha"].text(), run["workflow"].text());
  for (const Member& entry : definition["jobs"].members()) {
    if (!kept.contains(entry.key.string())) add_job(tx, repository, run, entry, at);
  }
  tell(tx, repository, run, run["run_attempt"] == 1 ? "workflow_run.requested" : "workflow_run.in_progress");
  const Time due =
      at + Duration(tx.find(bookkeeping(), script_key(repository, run["workflow"].text()))["duration"].integer());
  if (due <= tx.now()) return finish(tx, repository, run, due, authorship);
  const Actor service{.handle = std::string(agent_handle), .scopes = Value::list()};
  const Value none;
  Context context{tx, service, none, {}};
  set_timer(context, due, "github", timer_name,
            Value::object({{"repo_id", run["repo_id"]}, {"id", run["id"]}, {"attempt", run["run_attempt"]}}));
  return run;
}

/// `filtered` is the branch that a trigger's filters speak of: for a pull request, its base.
void start_listeners(Transaction& tx, const Value& repository, Start start, std::string_view filtered) {
  // What Actions' own token does starts nothing, so that workflows cannot feed themselves.
  if (start.actor == actions_bot) return;
  const Value definitions = definitions_at(tx.world(), repository, start.sha);
  if (definitions.size() == 0 || asks_to_skip(show_simple_commit(tx.world(), repository, start.sha)["message"].text()))
    return;
  for (const auto& [file, definition] : definitions.members()) {
    const Value listed = tx.find(workflows(), key_in(repository["id"].integer(), file.text()));
    if (listed["state"].text().starts_with("disabled") || !admits(trigger_of(definition, start.event), filtered))
      continue;
    start.file = file.text();
    start_run(tx, repository, start, Authorship::echoed);
  }
}

void on_timer(Context& context) {
  const std::int64_t repo_id = context.args["repo_id"].integer();
  const Value run = context.tx.find(workflow_runs(), key_in(repo_id, context.args["id"].integer()));
  if (run["status"] != "in_progress" || run["run_attempt"] != context.args["attempt"]) return;
  finish(context.tx, repository_by_id(context.tx.world(), repo_id), run, context.tx.now(), Authorship::derived);
}

}  // namespace

Value read_workflow(const World& world, const Value& repository, std::string_view ref, std::string_view file) {
  const Value text = workflow_files(world, repository, ref)[path_of(file)];
  return text.is_null() ? text : parsed(text, file);
}

Value trigger_of(const Value& definition, std::string_view event) {
  const std::size_t jobs = definition["jobs"].members().size();
  if (jobs == 0 || jobs > max_jobs) return {};
  if (const Value* settings = definition["on"].find(event)) return settings->is_object() ? *settings : Value::object();
  return only_if(as_list(definition["on"]).contains(event), Value::object());
}

void list_workflows(Transaction& tx, const Value& repository, std::string_view state) {
  const Value definitions = definitions_at(tx.world(), repository, "HEAD");
  for (const auto& [file, definition] : definitions.members())
    listed_workflow(tx, repository, file.text(), definition, state);
  const std::int64_t id = repository["id"].integer();
  for (const Value& before : records_under(tx.world().records(workflows()), key_in(id))) {
    const Value& definition = definitions[before["workflow"].text()];
    Value after = before.with("state", "deleted");
    if (!definition.is_null()) {
      after = before.with("name", text_or(definition["name"], before["path"].text()));
      if (before["state"] == "deleted") after = after.with("state", state);
    }
    if (after != before) tx.put(workflows(), key_in(id, before["workflow"].text()), after, Authorship::derived);
  }
}

std::string script_key(const Value& repository, std::string_view file) {
  return key_in(repository["id"].integer(), fmt::format("script {}", file));
}

Value start_run(Transaction& tx, const Value& repository, const Start& start, Authorship authorship) {
  const Value definition = read_workflow(tx.world(), repository, start.sha, start.file);
  const Value workflow = listed_workflow(tx, repository, start.file, definition, "active");
  const Value run = fresh_record(tx, repository, "workflow_run", start.at);
  const Value head = Value::object({{"head_sha", start.sha}, {"head_branch", start.branch}});
  const Value suite = fresh_record(tx, repository, "check_suite", start.at)
                          .with(head)
                          .with("app", actions_app)
                          .with("run_id", run["id"]);
  save(tx, check_suites(), suite, Authorship::derived);
  std::vector<Value> inputs;
  for (const Member& input : start.inputs.members()) inputs.push_back(input.value);
  add_to_count(tx, repository["id"].integer(), "workflow_runs", 1);
  const Value own = Value::object({{"name", text_or(definition["name"], workflow["path"].text())},
                                   {"workflow", start.file},
                                   {"workflow_id", workflow["id"]},
                                   {"path", workflow["path"]},
                                   {"event", start.event},
                                   {"check_suite_id", suite["id"]},
                                   {"run_number", add_to_count(tx, workflow["id"].integer(), "run_number", 1)},
                                   {"run_attempt", 1},
                                   {"actor", start.actor},
                                   {"triggering_actor", start.actor},
                                   {"inputs", Value::object().with(start.inputs)},
                                   {"all_text", all_text_of({Value::list(std::move(inputs))})}});
  return attempt(tx, repository, run.with(head).with(own), {}, start.at, authorship);
}

void restart_run(Transaction& tx, const Value& repository, const Value& run, std::string_view actor, bool only_failed) {
  std::set<std::string> kept;
  for (const Value& job : latest_by(jobs_of(tx.world(), run), "job")) {
    if (only_failed && job["conclusion"] == "success") kept.insert(job["job"].string());
  }
  const Value next = run.with("run_attempt", run["run_attempt"].integer() + 1).with("triggering_actor", actor);
  attempt(tx, repository, next, kept, tx.now(), Authorship::direct);
}

void cancel_run(Transaction& tx, const Value& repository, const Value& run) {
  for (const Value& job : open_jobs(tx.world(), run)) end_job(tx, repository, job, "cancelled", {}, tx.now());
  end_run(tx, repository, run, tx.now(), Authorship::direct);
}

std::vector<Value> jobs_of(const World& world, const Value& run) {
  return checks_in_suite(world, run["check_suite_id"]);
}

TimerAction run_timer() { return {timer_name, on_timer}; }

void start_workflows(Transaction& tx, const Value& repository, std::string_view actor, std::string_view branch,
                     std::string_view sha) {
  if (repository["default_branch"] == branch) list_workflows(tx, repository);
  start_listeners(tx, repository, {{}, "push", std::string(branch), std::string(sha), std::string(actor), {}, tx.now()},
                  branch);
}

void start_workflows(Transaction& tx, const Value& pull, std::string_view actor) {
  const Value& head = pull["head"];
  const Start start{{}, "pull_request", head["ref"].string(), head["sha"].string(), std::string(actor), {}, tx.now()};
  start_listeners(tx, repository_by_id(tx.world(), pull["repo_id"].integer()), start, pull["base"]["ref"].text());
}

}  // namespace sandlot::github
