#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"

namespace sandlot::python {

bool is_source_file(const std::filesystem::path& path);

/// Finds the scenarios in Python files. What is wrong joins `diagnostics`.
class Loader {
 public:
  Loader(Descriptions& descriptions, std::vector<Diagnostic>& diagnostics)
      : descriptions_(descriptions), diagnostics_(diagnostics) {}

  /// Those among the entries of one folder that define scenarios. They are parsed, and none is executed.
  std::set<std::filesystem::path> sift(const std::set<std::filesystem::path>& entries);

  /// Imports a file that `sift` chose, and hands each of its scenarios to `take`, which may throw InvalidInput.
  void load(const std::filesystem::path& file, const std::function<void(Scenario)>& take);

 private:
  Scenario scenario_of(const Value& described, const std::filesystem::path& file, const Location& place,
                       std::vector<Diagnostic>& warnings);

  Descriptions& descriptions_;
  std::vector<Diagnostic>& diagnostics_;
  /// The file that gave each scenario, by where it was made. One that another file imports runs once.
  std::map<std::string, std::filesystem::path> givers_;
};

}  // namespace sandlot::python
