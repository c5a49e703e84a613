#include "cli/world_source.hpp"

#include "cli/console.hpp"

namespace sandlot::cli {

LocalWorld build_local_world(const Node& reference, std::int64_t seed, Descriptions& descriptions) {
  server::Recipe recipe{load_world(reference, std::filesystem::path(), descriptions), seed};
  refuse_workspace(recipe.definition.services);
  BuiltWorld built = build_world(recipe.definition, seed, wall_clock());
  print_diagnostics(built.warnings);
  if (built.refusal) throw InvalidInput(*built.refusal);
  return {std::move(recipe), std::move(built)};
}

}  // namespace sandlot::cli
