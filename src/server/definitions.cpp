#include "server/definitions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/hash.hpp"
#include "value/json.hpp"

namespace sandlot::server {
namespace {

constexpr std::size_t max_kept = 32;

}  // namespace

Descriptions& Definitions::descriptions(std::string_view project) {
  const std::string name(project);
  const std::scoped_lock lock(mutex_);
  return descriptions_.try_emplace(name, [this, name](const std::string& id) { return specs_(name).document(id); })
      .first->second;
}

bool Definitions::has_all_specs(std::string_view project, const WorldDefinition& definition) const {
  return std::ranges::all_of(definition.services, [&](const ServiceDefinition& each) {
    const Value& id = each.section.value()["spec_id"];
    return id.is_null() || specs_(project).entry(id.text());
  });
}

WorldDefinition Definitions::load(std::string_view project, const Node& reference) {
  // Diagnostics name the place that a definition was read from.
  std::string key = sha256(fmt::format("{} {} {}", project, reference.location().file, to_json(reference.value())));
  const auto recall = [&]() -> std::optional<WorldDefinition> {
    const auto found = std::ranges::find(kept_, key, &Kept::key);
    if (found == kept_.end()) return {};
    kept_.splice(kept_.begin(), kept_, found);
    return found->definition;
  };
  std::unique_lock lock(mutex_);
  std::optional<WorldDefinition> known = recall();
  lock.unlock();
  if (known && has_all_specs(project, *known)) return *std::move(known);

  WorldDefinition definition = load_world(reference, std::nullopt, descriptions(project));
  lock.lock();
  if (auto meanwhile = recall()) return *std::move(meanwhile);
  kept_.push_front({std::move(key), definition});
  if (kept_.size() > max_kept) kept_.pop_back();
  return definition;
}

}  // namespace sandlot::server
