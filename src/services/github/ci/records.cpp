#include "services/github/ci/records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "base/text.hpp"
#include "services/github/ci/ci.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"

namespace sandlot::github {
namespace {

using expr::Field;
using expr::Shape;

std::vector<Field> common_fields() {
  auto fields = place_fields();
  declare(fields, Shape::integer(), {"id"});
  declare(fields, Shape::timestamp(), {"created_at", "updated_at"});
  return fields;
}

Index by_commit(const char* field) {
  return {"commit", [field](const Value& record) {
            return key_in(record["repo_id"].integer(),
                          fmt::format("{}/{}", record[field].text(), id_key(record["id"].integer())));
          }};
}

std::string by_suite(const Value& run) { return key_in(run["check_suite_id"].integer(), run["id"].integer()); }

std::vector<Value> latest(const std::vector<Value>& records, const std::function<std::string(const Value&)>& name_of) {
  std::set<std::string> seen;
  std::vector<Value> kept;
  for (std::size_t at = records.size(); at-- > 0;) {
    if (seen.insert(name_of(records[at])).second) kept.push_back(records[at]);
  }
  std::ranges::reverse(kept);
  return kept;
}

}  // namespace

const Collection& statuses() {
  static const Collection collection = [] {
    auto fields = common_fields();
    declare(fields, Shape::string(), {"sha", "state", "context", "description", "target_url", "all_text"});
    declare(fields, login_shape(), {"creator"});
    return Collection{.name = "github.statuses",
                      .fields = fields,
                      .indexes = {by_commit("sha")},
                      .headline = {"repo", "context", "state"}};
  }();
  return collection;
}

const Collection& check_runs() {
  static const Collection collection = [] {
    auto fields = common_fields();
    declare(
        fields, Shape::string(),
        {"head_sha", "name", "status", "conclusion", "details_url", "external_id", "app", "job", "log", "all_text"});
    declare(fields, Shape::integer(), {"check_suite_id", "run_id", "run_attempt"});
    declare(fields, Shape::timestamp(), {"started_at", "completed_at"});
    declare(fields, Shape::list({}), {"annotations", "actions", "steps", "labels"});
    declare(fields, login_shape(), {"creator"});
    declare(fields, {}, {"output"});
    return Collection{.name = "github.check_runs",
                      .fields = fields,
                      .indexes = {by_commit("head_sha"), {"suite", by_suite}},
                      .headline = {"repo", "name", "conclusion"}};
  }();
  return collection;
}

const Collection& check_suites() {
  static const Collection collection = [] {
    auto fields = common_fields();
    declare(fields, Shape::string(), {"head_sha", "head_branch", "app"});
    declare(fields, Shape::integer(), {"run_id"});
    return Collection{.name = "github.check_suites",
                      .fields = fields,
                      .indexes = {by_commit("head_sha")},
                      .headline = {"repo", "app", "head_sha"}};
  }();
  return collection;
}

const Collection& workflow_runs() {
  static const Collection collection = [] {
    auto fields = common_fields();
    declare(fields, Shape::string(),
            {"name", "workflow", "path", "event", "head_branch", "head_sha", "status", "conclusion", "all_text"});
    declare(fields, Shape::integer(), {"workflow_id", "check_suite_id", "run_number", "run_attempt"});
    declare(fields, Shape::timestamp(), {"run_started_at"});
    declare(fields, login_shape(), {"actor", "triggering_actor"});
    declare(fields, Shape::map(Shape::string()), {"inputs"});
    return Collection{.name = "github.workflow_runs",
                      .fields = fields,
                      .indexes = {by_commit("head_sha")},
                      .headline = {"repo", "workflow", "event", "head_branch"}};
  }();
  return collection;
}

const Collection& workflows() {
  static const Collection collection = [] {
    auto fields = common_fields();
    declare(fields, Shape::string(), {"workflow", "name", "path", "state"});
    return Collection{.name = "github.workflows", .fields = fields, .headline = {"repo", "workflow", "state"}};
  }();
  return collection;
}

std::vector<Value> on_commit(const World& world, const Collection& collection, std::int64_t repo_id,
                             std::string_view sha) {
  return records_under(world.index(collection, "commit"), key_in(repo_id, fmt::format("{}/", sha)));
}

std::vector<Value> checks_in_suite(const World& world, const Value& suite_id) {
  return records_under(world.index(check_runs(), "suite"), key_in(suite_id.integer()));
}

std::vector<Value> latest_by(const std::vector<Value>& records, std::string_view field) {
  return latest(records, [&](const Value& record) { return to_lower(record[field].text()); });
}

std::vector<Value> latest_checks(const std::vector<Value>& runs) {
  return latest(runs, [](const Value& run) { return fmt::format("{} {}", run["app"].text(), run["name"].text()); });
}

Value save(Transaction& tx, const Collection& collection, const Value& record, Authorship authorship) {
  return tx.put(collection, key_in(record["repo_id"].integer(), record["id"].integer()), record, authorship);
}

Value check_states(const World& world, std::int64_t repo_id, std::string_view sha) {
  std::map<std::string, std::string_view> states;
  const auto note = [&](const Value& name, bool is_done, bool has_passed) {
    std::string_view& state = states.try_emplace(name.string(), "success").first->second;
    if (is_done && !has_passed) state = "failure";
    if (!is_done && state == "success") state = "pending";
  };
  for (const Value& status : latest_by(on_commit(world, statuses(), repo_id, sha), "context")) {
    note(status["context"], status["state"] != "pending", status["state"] == "success");
  }
  for (const Value& run : latest_checks(on_commit(world, check_runs(), repo_id, sha))) {
    note(run["name"], run["status"] == "completed", is_listed(run["conclusion"].text(), "success neutral skipped"));
  }
  std::vector<Member> members;
  members.reserve(states.size());
  for (const auto& [name, state] : states) members.push_back({name, state});
  return Value::object(std::move(members));
}

}  // namespace sandlot::github
