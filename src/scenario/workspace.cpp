#include "scenario/workspace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <vector>

#include "base/text.hpp"
#include "process/enclosure.hpp"
#include "scenario/confinement.hpp"
#include "services/files/files.hpp"

namespace sandlot {

namespace fs = std::filesystem;

namespace {

/// `make` and its like go by these to tell what is out of date. A file whose time cannot be read counts as new.
void copy_times(const process::Snapshot& tree, const fs::path& from, const fs::path& to) {
  for (const auto& [path, state] : tree) {
    if (state.kind != process::FileState::Kind::file) continue;
    std::error_code error;
    const auto time = fs::last_write_time(from / path, error);
    if (!error) fs::last_write_time(to / path, time, error);
  }
}

}  // namespace

bool has_workspace(const World& world) { return world.blueprint().find_service(files::service_name) != nullptr; }

Workspace::Workspace(const World& start, const Venue& venue, const Stage::Seat& seat)
    : venue_(venue), seat_(seat), scratch_(scratch_parent(venue.confinement)), start_(files::tree_of(start)) {
  for (const char* name : {"workspace", "home"})
    process::write_entry(scratch_.path(), name, process::FileState::folder());
  process::write_tree(folder(), start_);
}

Variables Workspace::housed(Variables caller) const {
  std::erase_if(caller, [](const auto& variable) {
    const std::string& name = variable.first;
    return name.starts_with("XDG_") || is_listed(name,
                                                 "SSH_AUTH_SOCK SSH_AGENT_PID GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE "
                                                 "GIT_COMMON_DIR GIT_CONFIG_GLOBAL OLDPWD");
  });
  caller["HOME"] = (scratch_.path() / "home").string();
  caller["PWD"] = folder().string();
  return caller;
}

Result<World> Workspace::read_into(const World& world) {
  process::SnapshotTerms terms = files::workspace_terms;
  terms.may_unlock = true;
  std::error_code error;
  const bool is_gone = fs::symlink_status(folder(), error).type() == fs::file_type::not_found;
  auto end = is_gone ? process::Snapshot() : process::take_snapshot(folder(), terms);
  if (!end) return Error{"the workspace could not be graded: " + end.error().message};
  for (const auto& [path, state] : *end) {
    if (state.is_whole()) continue;
    return Error{fmt::format("the workspace could not be graded: {} does not fit in 512 MiB, or 64 for one file",
                             printable(path))};
  }
  latest_ = *std::move(end);
  return files::with_changes(world, start_, latest_,
                             [&](std::string_view text) { return venue_.stage.scrub(seat_, text); });
}

std::string Workspace::home_remark() const {
  constexpr std::size_t shown = 8;
  std::set<std::string> found;
  std::error_code error;
  for (fs::directory_iterator at(scratch_.path() / "home", error); !error && at != fs::directory_iterator();
       at.increment(error))
    found.insert(venue_.stage.scrub(seat_, printable(at->path().filename().string())));
  if (found.empty()) return {};
  std::vector<std::string> names(found.begin(), found.end());
  names.resize(std::min(names.size(), shown));
  return fmt::format("the agent wrote to its HOME, which is not graded: {}{}", join(names, ", "),
                     found.size() > shown ? fmt::format(" and {} more", found.size() - shown) : "");
}

Result<Ruling> Workspace::run_check(const Check& check) const {
  using End = process::Outcome::End;
  const auto backend = process::bubblewrap_backend(venue_.environment, venue_.interrupt);
  if (!backend) return Error{"the command was not run, because it cannot be isolated: " + backend.error().message};
  const process::Enclosure enclosure(*backend);
  const fs::path project = fs::path(process::roots_folder) / "project";
  process::write_tree(enclosure.root() / project, latest_);
  copy_times(latest_, folder(), enclosure.root() / project);
  const std::string inside = "/" + project.string();
  const process::Outcome outcome = enclosure.run({.text = check.question,
                                                  .directory = inside,
                                                  .environment = {{workspace_variable, inside}},
                                                  .time_limit = check.timeout},
                                                 venue_.interrupt);
  std::vector<std::string> lines = process::last_lines(outcome);
  lines.insert(lines.begin(), "the command " + process::describe_end(outcome, check.timeout));
  std::string account = venue_.stage.scrub(seat_, join(lines, "\n"));
  if (outcome.end == End::not_started || outcome.end == End::interrupted) return Error{std::move(account)};
  return Ruling{outcome.end == End::exited && outcome.code == 0, std::move(account)};
}

std::string workspace_diff(const Evidence& evidence) {
  return files::diff_after(evidence.after, evidence.before.last_seq());
}

}  // namespace sandlot
