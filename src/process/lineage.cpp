#include "process/lineage.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "process/supervisor.hpp"
#include "process/system.hpp"

namespace sandlot::process {

Environment variables_at_start(int id, std::span<const std::string> names) {
  Environment found;
  const std::string block = environment_block_of(id);
  for (const std::string_view entry : split(block, '\0')) {
    const std::string_view name = entry.substr(0, entry.find('='));
    if (name.size() + 1 < entry.size() && std::ranges::find(names, name) != names.end())
      found.emplace(name, entry.substr(name.size() + 1));
  }
  return found;
}

std::string system_name() {
  utsname system{};
  ::uname(&system);
  return join(std::vector<std::string>{system.sysname, system.release, system.machine}, " ");
}

std::optional<Environment> variables_of_supervised_command(std::span<const std::string> names) {
  // A supervisor adopts the orphans below it, so it stays among their ancestors.
  std::vector<pid_t> below;
  pid_t id = ::getpid();
  for (; id > 0 && process_name(id) != supervisor::name; id = parent_of(id)) below.push_back(id);
  // From inside a sandbox, the supervisor is out of sight.
  const bool is_supervised = id > 0;
  if (!is_supervised && process_name(1) != "bwrap") return {};
  for (; !below.empty(); below.pop_back()) {
    if (Environment found = variables_at_start(below.back(), names); found.size() == names.size()) return found;
  }
  return is_supervised ? std::optional(Environment()) : std::nullopt;
}

}  // namespace sandlot::process
