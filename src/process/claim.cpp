#include "process/claim.hpp"

#include <fcntl.h>
#include <sys/file.h>

namespace sandlot::process {
namespace {

Descriptor open_folder(const std::filesystem::path& folder) {
  return Descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

}  // namespace

Claim::Claim(const std::filesystem::path& folder) : folder_(open_folder(folder)) { ::flock(folder_.get(), LOCK_SH); }

bool is_abandoned(const std::filesystem::path& folder) {
  const Descriptor opened = open_folder(folder);
  return opened && ::flock(opened.get(), LOCK_EX | LOCK_NB) == 0;
}

}  // namespace sandlot::process
