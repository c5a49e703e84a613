#include "history/retention.hpp"

#include <set>
#include <utility>

#include "base/time.hpp"
#include "history/part_store.hpp"

namespace sandlot {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t runs_at_a_time = 50;

std::set<std::int64_t> needed_runs(Database::Transaction& transaction) {
  std::set<std::int64_t> runs;
  for (const sql::Row& row : transaction.query("SELECT id, document FROM baselines WHERE project = :project")) {
    const Value baseline = stored_json(row[1], "baseline " + row[0]);
    for (const char* key : {"run", "measured_in"}) {
      if (!baseline[key].is_null()) runs.insert(baseline[key].integer());
    }
  }
  return runs;
}

std::int64_t drop_in_project(const Database& project, std::int64_t cutoff, const std::function<bool()>& goes_on) {
  std::int64_t dropped = 0;
  for (std::int64_t last = 0; goes_on();) {
    Database::Transaction transaction(project);
    const auto old = transaction.query(
        "SELECT id FROM runs WHERE project = :project AND id > ? AND reserved_at < ? AND summary IS NOT NULL "
        "ORDER BY id LIMIT ?",
        {last, cutoff, runs_at_a_time});
    if (old.empty()) break;
    const std::set<std::int64_t> needed = needed_runs(transaction);
    // Runs that are being stored wait for this lock.
    const auto deadline = std::chrono::steady_clock::now() + 250ms;
    for (const sql::Row& row : old) {
      last = std::stoll(row[0]);
      if (needed.contains(last)) continue;
      transaction.query("DELETE FROM runs WHERE project = :project AND id = ?", {last});
      ++dropped;
      if (std::chrono::steady_clock::now() > deadline) break;
    }
    drop_unused_parts(transaction);
    transaction.commit();
  }
  return dropped;
}

}  // namespace

std::int64_t drop_old_runs(const Database& database, std::chrono::days age, const std::function<bool()>& goes_on) {
  const std::int64_t cutoff = std::chrono::floor<std::chrono::seconds>(wall_clock() - age).time_since_epoch().count();
  std::int64_t dropped = 0;
  for (const sql::Row& row :
       database.across_projects().query("SELECT DISTINCT project FROM runs WHERE reserved_at < ?", {cutoff}))
    dropped += drop_in_project(database.in_project(row[0]), cutoff, goes_on);
  return dropped;
}

Retention::Retention(Database database, std::chrono::days age, Observer observer)
    : thread_([database = std::move(database), age, observer = std::move(observer), stop = stop_.get_future()] {
        const auto lasts = [&](std::chrono::seconds pause) {
          return stop.wait_for(pause) == std::future_status::timeout;
        };
        for (std::chrono::seconds pause = 0s; lasts(pause);) {
          try {
            observer(drop_old_runs(database, age, [&] { return lasts(0s); }), {});
            pause = 1h;
          } catch (const std::exception& failure) {
            observer(0, failure.what());
            pause = 1min;
          }
        }
      }) {}

Retention::~Retention() {
  stop_.set_value();
  thread_.join();
}

}  // namespace sandlot
