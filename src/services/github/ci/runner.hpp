#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "world/service.hpp"

/// Runs workflows without executing anything: their files give the triggers and jobs, and the world's file the results.
namespace sandlot::github {

inline constexpr std::string_view workflow_folder = ".github/workflows";

/// A workflow's file at a ref, parsed. Null if there is none, and an empty object if it is no YAML map.
Value read_workflow(const World& world, const Value& repository, std::string_view ref, std::string_view file);
/// What follows an event's name under `on`, as an object; null if the workflow does not listen for it.
Value trigger_of(const Value& definition, std::string_view event);

/// Brings `workflows()` into line with the default branch. New ones get this state.
void list_workflows(Transaction& tx, const Value& repository, std::string_view state = "active");

/// Of the `bookkeeping` record `{duration, failures}` from the world's file.
std::string script_key(const Value& repository, std::string_view file);

struct Start {
  std::string file;
  std::string event;
  std::string branch;
  std::string sha;
  std::string actor;
  Value inputs;
  Time at;
};
Value start_run(Transaction& tx, const Value& repository, const Start& start, Authorship authorship);
/// Starts the next attempt of a completed run.
void restart_run(Transaction& tx, const Value& repository, const Value& run, std::string_view actor, bool only_failed);
void cancel_run(Transaction& tx, const Value& repository, const Value& run);

/// Of every attempt, oldest first.
std::vector<Value> jobs_of(const World& world, const Value& run);

TimerAction run_timer();

}  // namespace sandlot::github
