#include "process/scratch.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "base/diagnostic.hpp"
#include "process/descendants.hpp"
#include "process/lineage.hpp"
#include "process/snapshot.hpp"
#include "process/system.hpp"

namespace sandlot::process {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view name_start = "sandlot-scratch-";

std::string own_name_start() { return fmt::format("{}{}-", name_start, ::getpid()); }

fs::path temporary_files(std::error_code& error) {
  const fs::path folder = fs::temp_directory_path(error);
  return error ? folder : fs::weakly_canonical(fs::absolute(folder, error), error);
}

bool is_this_users(const fs::path& path) {
  struct stat status{};
  return ::lstat(path.c_str(), &status) == 0 && status.st_uid == ::geteuid();
}

}  // namespace

ScratchFolder::ScratchFolder(const ScratchFolder* within) {
  std::error_code error;
  const fs::path parent = within != nullptr ? within->path() : temporary_files(error);
  if (error) throw SystemFailure("cannot use the folder for temporary files (TMPDIR): " + error.message());
  std::string name = (parent / (own_name_start() + "XXXXXX")).string();
  if (::mkdtemp(name.data()) == nullptr)
    throw SystemFailure("cannot make a folder in " + parent.string() + ": " + std::system_category().message(errno));
  path_ = name;
  claim_ = Claim(path_);
}

ScratchFolder::~ScratchFolder() { remove_tree(path_); }

Leftovers find_leftovers(Owner owner, const std::string& variable) {
  std::error_code error;
  const fs::path parent = temporary_files(error);
  const std::string start = owner == Owner::anyone ? std::string(name_start) : own_name_start();
  const auto is_scratch = [&](const fs::path& folder) {
    return folder.parent_path() == parent && folder.filename().string().starts_with(start);
  };

  Leftovers found;
  for (fs::directory_iterator at(parent, error); !error && at != fs::directory_iterator(); at.increment(error)) {
    if (is_scratch(*at) && is_this_users(*at) && is_abandoned(*at)) found.folders.push_back(*at);
  }
  std::ranges::sort(found.folders);
  for (const pid_t id : all_processes()) {
    if (id == ::getpid() || !is_this_users_process(id)) continue;
    const fs::path folder = fs::path(variables_at_start(id, std::array{variable})[variable]).parent_path();
    const bool is_ours = is_scratch(folder) || is_scratch(folder.parent_path());
    if (is_ours && (is_abandoned(folder) || (!fs::exists(folder, error) && !error))) {
      found.processes.push_back({id, process_name(id)});
    }
  }
  return found;
}

bool kill_process(int id) { return id > 0 && (::kill(id, SIGKILL) == 0 || errno == ESRCH); }

}  // namespace sandlot::process
