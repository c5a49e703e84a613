#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "catalog/build.hpp"
#include "grade/criteria.hpp"
#include "scenario/agent.hpp"
#include "scenario/plot.hpp"
#include "server/proxy/hosts.hpp"

namespace sandlot {

namespace python {
struct Source;
}  // namespace python

/// A scenario file, with its project's defaults filled in and every name in it checked.
struct Scenario {
  std::string name;
  std::string description;
  std::vector<std::string> tags;
  std::optional<std::string> skip;  ///< The reason
  Node source;

  WorldDefinition world;  ///< With the scenario's own set-up and faults added
  BuiltWorld sample;      ///< The world as one trial would find it
  std::string task;
  Agent agent;
  Criteria criteria;
  Plot plot;
  std::int64_t trials = 1;
  double min_pass_rate = 1;
  std::shared_ptr<python::Source> python;  ///< Null unless it has a `seed_fn` or a `grade`
  server::AllowedHosts allowed_hosts;      ///< Its own and its project's
};

/// The keys of a scenario file.
const std::vector<std::string>& scenario_keys();

/// Throws InvalidInput, with every faulty check at once.
Scenario load_scenario(const Node& document, const std::filesystem::path& file, Descriptions& descriptions,
                       std::vector<Diagnostic>& warnings);

}  // namespace sandlot
