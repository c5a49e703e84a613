#include "cli/history_client.hpp"

#include <fmt/core.h>

#include <functional>
#include <map>
#include <thread>
#include <utility>

#include "base/percent.hpp"
#include "base/unavailable.hpp"
#include "cli/database.hpp"
#include "cli/settings.hpp"
#include "grade/record_json.hpp"
#include "history/part_store.hpp"
#include "net/server.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

/// Leaves room for what wraps it in a request.
constexpr std::size_t max_upload_bytes = net::max_body_bytes - (1UL << 16U);

[[noreturn]] void refuse_closed(std::int64_t run) {
  throw SystemFailure(fmt::format("run {} was deleted while it ran", run));
}

/// Trials cost money, so their results outwait a restart. `write` is told if an earlier try may have been stored.
void persistently(const std::function<void(bool is_repeat)>& write) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 10s;
  for (bool is_repeat = false;; is_repeat = true) {
    try {
      write(is_repeat);
      return;
    } catch (const Unavailable&) {
      if (std::chrono::steady_clock::now() > deadline) throw;
    }
    std::this_thread::sleep_for(500ms);
  }
}

/// A report that a server takes. What is cut from one that is too large is still in the trials' journals.
Value uploadable(RunRecord run) {
  Value report = record_value(run);
  if (to_json(report).size() <= max_upload_bytes) return report;
  for (ScenarioRecord& scenario : run.scenarios) {
    std::map<Status, int> seen;
    for (TrialRecord& trial : scenario.trials) {
      if (seen[trial.status]++ == 0) continue;
      trial.trace.clear();
      trial.turns.clear();
      trial.answer.clear();
      trial.agent_errors.clear();
    }
  }
  return record_value(run);
}

/// Posts items to one of a run's collections, in as few requests as hold them.
class Uploader {
 public:
  Uploader(const ControlClient& server, std::int64_t run, const char* collection)
      : server_(server), run_(run), collection_(collection) {}

  /// False if it is too large for any request.
  bool add(Value item) {
    const std::size_t size = to_json(item).size() + 1;
    if (size > max_upload_bytes) return false;
    if (bytes_ + size > max_upload_bytes) send();
    bytes_ += size;
    batch_.push_back(std::move(item));
    return true;
  }

  void send() {
    const Value body = Value::object({{collection_, Value::list(std::exchange(batch_, {}))}});
    persistently([&](bool) { server_.call("POST", fmt::format("/runs/{}/{}", run_, collection_), body); });
    bytes_ = 0;
  }

 private:
  const ControlClient& server_;
  std::int64_t run_;
  const char* collection_;
  std::vector<Value> batch_;
  std::size_t bytes_ = 0;
};

}  // namespace

History::History(const Arguments& arguments) {
  if (setting("SANDLOT_URL")) {
    server_.emplace(arguments);
  } else {
    database_ = database_of(arguments);
  }
}

std::int64_t History::reserve(std::int64_t after) const {
  if (!server_) return RunStore(*database_).reserve(after);
  return server_->call("POST", "/run-ids", Value::object({{"after", after}}))["run"].integer();
}

void History::add_journals(std::int64_t run, std::span<const TrialJournal> journals) const {
  if (!server_) {
    persistently([&](bool) {
      if (!RunStore(*database_).add_journals(run, journals)) refuse_closed(run);
    });
    return;
  }
  Uploader uploader(*server_, run, "journals");
  for (const auto& [scenario, trial, document] : journals) {
    const Value item = Value::object({{"scenario", scenario}, {"trial", trial}, {"document", document}});
    if (uploader.add(item)) continue;
    const Value plain = parse_json(document, journal_nesting).value_or(Value()).without("world");
    if (uploader.add(item.with("document", to_json(plain)))) continue;
    uploader.add(
        item.with("document", R"({"version":1,"omitted":"too large for the server","answer":"","journal":[]})"));
  }
  uploader.send();
}

void History::add_parts(std::int64_t run, std::span<const std::string> parts) const {
  if (!server_) {
    persistently([&](bool) {
      if (!PartStore(*database_).add(run, parts)) refuse_closed(run);
    });
    return;
  }
  Uploader uploader(*server_, run, "parts");
  for (const std::string& part : parts) uploader.add(part);
  uploader.send();
}

void History::finish(const RunRecord& run) const {
  const std::int64_t id = *run.id;
  const auto is_stored = [&] {
    try {
      return this->run(id).id == id;
    } catch (const InvalidInput&) {
      return false;
    }
  };
  persistently([&](bool is_repeat) {
    if (is_repeat && is_stored()) return;
    if (server_) {
      server_->call("PUT", fmt::format("/runs/{}", id), uploadable(run));
    } else if (!RunStore(*database_).finish(run)) {
      refuse_closed(id);
    }
  });
}

Value History::runs(std::int64_t limit) const {
  if (server_) return server_->call("GET", fmt::format("/runs?limit={}", limit))["runs"];
  return Value::list(RunStore(*database_).entries({.limit = limit}));
}

RunRecord History::run(std::int64_t id) const {
  if (server_) return read_record(Node(server_->call("GET", fmt::format("/runs/{}", id)), "report"));
  if (auto record = RunStore(*database_).record(id)) return *std::move(record);
  throw InvalidInput(fmt::format("there is no run {} in {}", id, database_->name()),
                     "`sandlot report --list` shows them");
}

Value History::journal(std::int64_t run, const std::string& scenario, std::int64_t trial) const {
  if (server_)
    return server_->call("GET",
                         fmt::format("/runs/{}/journals?scenario={}&trial={}", run, percent_encode(scenario), trial));
  const auto text = RunStore(*database_).journal(run, scenario, trial);
  if (!text) throw InvalidInput(fmt::format("there is no trial {} of \"{}\" in run {}", trial, scenario, run));
  auto journal = parse_json(*text, journal_nesting);
  if (!journal) throw SystemFailure("the journal is damaged: " + journal.error().message);
  return *std::move(journal);
}

Value History::part(std::int64_t run, const std::string& hash) const {
  if (server_) return server_->call("GET", fmt::format("/runs/{}/parts?hash={}", run, percent_encode(hash)));
  const auto text = PartStore(*database_).find(run, hash);
  if (!text) throw InvalidInput(fmt::format("there is no part {} in run {}", hash, run));
  return stored_json(*text, "part " + hash);
}

Value History::baselines(const BaselineFilter& filter) const {
  if (!server_) return Value::list(BaselineStore(*database_).entries(filter));
  std::string target = fmt::format("/baselines?suite={}&branch={}&spec_id={}", percent_encode(filter.suite),
                                   percent_encode(filter.branch), percent_encode(filter.spec_id));
  if (filter.all) target += "&all=true";
  if (filter.repository) target += "&repository=" + percent_encode(*filter.repository);
  return server_->call("GET", target)["baselines"];
}

Value History::promote(std::int64_t id, const std::string& branch, const std::string& note) const {
  if (!server_) return BaselineStore(*database_).promote(run(id), branch, note);
  return server_->call("POST", "/baselines", Value::object({{"run", id}, {"branch", branch}, {"note", note}}));
}

Value History::unpin(std::int64_t run) const {
  if (server_) return server_->call("POST", fmt::format("/runs/{}/unpin", run))["baselines"];
  return Value::list(BaselineStore(*database_).unpin(run));
}

std::int64_t History::run_id(const std::string& word) const {
  if (word != "last") return parse_whole_number("a run's id", word, 1, max_run_id);
  const Value newest = runs(1);
  if (newest.size() == 0) throw InvalidInput("no run is stored", "`sandlot run` stores one");
  return newest.items().front()["run"].integer();
}

}  // namespace sandlot::cli
