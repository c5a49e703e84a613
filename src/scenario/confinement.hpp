#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "process/doorway.hpp"
#include "process/scratch.hpp"
#include "scenario/scenario.hpp"
#include "world/service.hpp"

/// The sandbox of an agent under --isolate. It has this machine's files but for those that are hidden, and no network
/// but the way to Sandlot.
namespace sandlot {

struct Confinement {
  Result<process::Bubblewrap> bubblewrap;
  std::vector<std::filesystem::path> hidden;  ///< From every agent of the run
  /// Holds the trials' scratch folders. An agent sees only those that its variables name or that it starts in.
  std::shared_ptr<const process::ScratchFolder> scratch = std::make_shared<const process::ScratchFolder>();
};

/// What a trial's scratch folders are made in. Either may be null.
inline const process::ScratchFolder* scratch_parent(const Confinement* confinement) {
  return confinement != nullptr ? confinement->scratch.get() : nullptr;
}

/// The files that say what these scenarios' agents will meet and be held to, or whole folders of them.
std::vector<std::filesystem::path> scenario_files(const std::vector<Scenario>& scenarios);

/// The command of the scenario's agent, in its sandbox. `caller` is Sandlot's own environment. There must be a
/// bubblewrap. Throws SystemFailure.
process::Command confine(process::Command command, const Confinement& confinement, const Scenario& scenario,
                         const Variables& caller, process::Doorways doorways);

}  // namespace sandlot
