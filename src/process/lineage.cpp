#include "process/lineage.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "process/descendants.hpp"
#include "process/supervisor.hpp"

namespace sandlot::process {
namespace {

/// Empty if it cannot be read.
std::string fact_about(pid_t id, std::string_view name) {
  constexpr std::size_t max_bytes = 16UL << 20U;
  auto text = read_file(std::filesystem::path("/proc") / std::to_string(id) / name, max_bytes);
  return text ? *std::move(text) : std::string();
}

pid_t parent_of(pid_t id) { return read_stat("/proc/" + std::to_string(id) + "/stat").parent; }

}  // namespace

std::string process_name(int id) { return std::string(trim(fact_about(id, "comm"))); }

Environment variables_at_start(int id, std::span<const std::string> names) {
  Environment found;
  const std::string block = fact_about(id, "environ");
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

std::filesystem::path own_program() {
  std::error_code error;
  std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", error);
  if (error) throw SystemFailure("cannot find Sandlot's own program: " + error.message());
  return program;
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
