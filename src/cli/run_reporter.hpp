#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "cli/history_client.hpp"

namespace sandlot::cli {

/// Copies the runs that are stored in a database to a server's history, each once. How far it has come is kept in a
/// file, so that neither an outage nor a restart loses a run or doubles one.
class RunReporter {
 public:
  /// Runs from before the first time that the file named this server stay where they are. The client must outlive
  /// this. Throws InvalidInput if the file is damaged, and SystemFailure.
  RunReporter(Database local, const ControlClient& team, std::filesystem::path file);

  /// Random, and the same for as long as the file lasts.
  std::string source() const { return progress_["source"].string(); }

  /// A run that the server refuses goes to `refused`, and stops no other. Throws SystemFailure.
  void report(const std::function<void(std::int64_t run, const InvalidInput&)>& refused);

 private:
  const Value& own_progress() const { return progress_["servers"][team_.url()]; }
  void keep(std::string_view key, Value value);
  std::vector<Value> new_entries() const;
  bool is_there(const RunRecord& run) const;
  void copy(RunRecord run, const std::string& key);
  void copy_trials(const RunRecord& run, std::int64_t to) const;

  Database local_;
  const ControlClient& team_;
  History history_;
  std::filesystem::path file_;
  Value progress_;
  std::map<std::string, Time> paused_until_;
};

}  // namespace sandlot::cli
