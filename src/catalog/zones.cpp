#include "catalog/zones.hpp"

#include <absl/time/internal/cctz/include/cctz/zone_info_source.h>

#include <algorithm>
#include <memory>

namespace sandlot {
namespace {

using absl::time_internal::cctz::ZoneInfoSource;

/// Empty if there is no such zone.
std::string_view rules_of(std::string_view name) {
  const auto files = zone_files();
  const auto found = std::ranges::lower_bound(files, name, {}, &EmbeddedFile::path);
  return found != files.end() && found->path == name ? found->contents : std::string_view();
}

class EmbeddedZone final : public ZoneInfoSource {
 public:
  explicit EmbeddedZone(std::string_view rules) : rest_(rules) {}

  std::size_t Read(void* space, std::size_t size) override {
    const std::size_t count = rest_.copy(static_cast<char*>(space), size);
    rest_.remove_prefix(count);
    return count;
  }

  int Skip(std::size_t count) override {
    if (count > rest_.size()) return -1;
    rest_.remove_prefix(count);
    return 0;
  }

 private:
  std::string_view rest_;
};

std::unique_ptr<ZoneInfoSource> open_zone(const std::string& name,
                                          const std::function<std::unique_ptr<ZoneInfoSource>(const std::string&)>&) {
  const std::string_view rules = rules_of(name);
  return rules.empty() ? nullptr : std::make_unique<EmbeddedZone>(rules);
}

}  // namespace

bool is_time_zone(std::string_view name) { return !rules_of(name).empty(); }

}  // namespace sandlot

// Replaces Abseil's weak definition in every program that can build a world.
absl::time_internal::cctz_extension::ZoneInfoSourceFactory
    absl::time_internal::cctz_extension::zone_info_source_factory = sandlot::open_zone;
