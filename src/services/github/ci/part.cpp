#include "services/github/core/part.hpp"

#include <fmt/core.h>

#include <array>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/github/ci/runner.hpp"
#include "services/github/ci/shared.hpp"
#include "services/github/code/repository_hooks.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/records.hpp"
#include "services/github/parts.hpp"

namespace sandlot::github {
namespace {

Value text_if_given(const Node& node) { return node ? Value(node.text()) : Value(); }

std::string seeded_commit(const World& world, const Value& repository, const Node& name) {
  const std::string ref = name.text_or(repository["default_branch"].text());
  std::string sha = resolve_commit(world, repository, ref);
  if (sha.empty())
    name.fail(fmt::format("{} has no branch or tag \"{}\"", repository["full_name"].text(), printable(ref)));
  return sha;
}

std::string seeded_author(const World& world, const Node& entry) {
  return entry["by"] ? seeded_login(world, entry["by"]) : std::string(actions_bot);
}

Value read_failure(const Node& rule, const Value& definition) {
  rule.allow_keys({"job", "branch", "attempts", "file", "contains", "lacks", "log"});
  std::vector<std::string> jobs;
  for (const Member& job : definition["jobs"].members()) jobs.push_back(job.key.string());
  if (rule["job"]) rule["job"].choice("job", jobs);
  if (static_cast<bool>(rule["file"]) != (rule["contains"] || rule["lacks"])) {
    rule.fail("`file` goes with `contains` or `lacks`");
  }
  std::vector<Member> members;
  for (const char* key : {"job", "branch", "file", "contains", "lacks", "log"})
    members.push_back({key, text_if_given(rule[key])});
  if (rule["attempts"]) members.push_back({"attempts", rule["attempts"].integer(1, 50)});
  return compact(std::move(members));
}

void seed_workflow(Transaction& tx, const Value& repository, const Node& entry) {
  entry.allow_keys({"duration", "failures", "runs"});
  const std::string file = entry.key().text();
  const Value definition = read_workflow(tx.world(), repository, "HEAD", file);
  if (definition["jobs"].members().empty()) {
    entry.key().fail(fmt::format("there is no workflow with jobs at {}/{}", workflow_folder, printable(file)),
                     "add it under `files`");
  }
  std::vector<Value> failures;
  for (const Node& rule : entry["failures"].items()) failures.push_back(read_failure(rule, definition));
  const Duration duration = entry["duration"] ? entry["duration"].duration() : Duration();
  tx.put(bookkeeping(), script_key(repository, file),
         Value::object({{"duration", duration.count()}, {"failures", Value::list(std::move(failures))}}));
  for (const Node& run : entry["runs"].items()) {
    run.allow_keys({"branch", "event", "by", "ago"});
    const Start start{file,
                      run["event"].text_or("push"),
                      run["branch"].text_or(repository["default_branch"].text()),
                      seeded_commit(tx.world(), repository, run["branch"]),
                      seeded_author(tx.world(), run),
                      {},
                      seeded_time(tx, run, duration)};
    if (read_workflow(tx.world(), repository, start.sha, file)["jobs"].members().empty())
      run.fail("the branch lacks this workflow");
    start_run(tx, repository, start, Authorship::direct);
  }
}

void seed_status(Transaction& tx, const Value& repository, const Node& entry) {
  entry.allow_keys({"ref", "context", "state", "description", "target_url", "by"});
  const std::array<std::string, 4> states{"success", "pending", "failure", "error"};
  add_status(tx, repository, seeded_commit(tx.world(), repository, entry["ref"]), seeded_author(tx.world(), entry),
             compact({{"context", entry.require("context").text()},
                      {"state", states.at(entry.require("state").choice("state", states))},
                      {"description", text_if_given(entry["description"])},
                      {"target_url", text_if_given(entry["target_url"])}}));
}

void seed_repository(Transaction& tx, const Value& repository, const Node& entry) {
  try {
    list_workflows(tx, repository);
  } catch (const Refusal& refused) {
    entry.key().fail(refused.detail);
  }
  for (const Node& workflow : entry["workflows"].members()) seed_workflow(tx, repository, workflow);
  for (const Node& status : entry["statuses"].items()) seed_status(tx, repository, status);
}

std::vector<const Collection*> collections() {
  return {&statuses(), &check_runs(), &check_suites(), &workflows(), &workflow_runs()};
}

void extend(Service& service, Toolset&) { service.timer_actions.push_back(run_timer()); }
void on_fork(Transaction& tx, const Value& fork, const Value&, bool) { list_workflows(tx, fork, "disabled_fork"); }

void on_delete(Transaction& tx, const Value& repository) {
  for (const Collection* held : collections())
    erase_under(tx, *held, key_in(repository["id"].integer()), Authorship::echoed);
}

}  // namespace

Part ci_part() {
  return {.collections = collections(),
          .families = {status_endpoints, check_endpoints, workflow_endpoints, run_endpoints},
          .extend = extend,
          .repository_keys = {"workflows", "statuses"},
          .seed_repository = seed_repository,
          .on_fork = on_fork,
          .on_delete = on_delete};
}

}  // namespace sandlot::github
