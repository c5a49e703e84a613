#include "process/programs.hpp"

#include <unistd.h>

#include "base/text.hpp"

namespace sandlot::process {

std::filesystem::path find_program(std::string_view name, const Environment& environment) {
  const auto path = environment.find("PATH");
  for (const std::string_view folder : split(path == environment.end() ? default_path : path->second, ':')) {
    const std::filesystem::path program = std::filesystem::path(folder) / name;
    if (program.is_absolute() && ::access(program.c_str(), X_OK) == 0) return program;
  }
  return {};
}

}  // namespace sandlot::process
