#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "process/claim.hpp"

namespace sandlot::process {

/// A new folder among the system's temporary files that only this user can enter. It is removed with all that it holds.
class ScratchFolder {
 public:
  /// It lies in `within`, unless that is null. Throws SystemFailure.
  explicit ScratchFolder(const ScratchFolder* within);
  ScratchFolder() : ScratchFolder(nullptr) {}
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  /// Absolute.
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Claim claim_;
};

/// What has outlived the scratch folder that it belongs to, or its owner.
struct Leftovers {
  struct Process {
    int id = 0;
    std::string name;
  };

  std::vector<std::filesystem::path> folders;
  std::vector<Process> processes;
};

enum class Owner : bool { anyone, this_process };

/// Among this user's. A process belongs to a scratch folder if it started with `variable` naming a file in it.
Leftovers find_leftovers(Owner owner, const std::string& variable);

/// With SIGKILL. False if that is not allowed.
bool kill_process(int id);

}  // namespace sandlot::process
