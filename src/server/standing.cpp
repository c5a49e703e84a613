#include "server/standing.hpp"

#include <utility>

#include "base/text.hpp"

namespace sandlot::server {
namespace {

constexpr std::string_view snapshot_prefix = "snap_";

}  // namespace

Standing::Mark Standing::take_snapshot() {
  snapshot_bytes += current.bytes() - marks[latest].bytes();
  marks.push_back(current);
  return latest = marks.size() - 1;
}

World Standing::reset(Mark to, RetryWaits::Instant now) {
  waits = RetryWaits(marks.at(to), now);
  origin = latest = to;
  ++era;
  return std::exchange(current, marks[to]);
}

std::size_t Standing::bytes() const {
  return marks.front().bytes() + snapshot_bytes + current.bytes() - marks[latest].bytes();
}

std::string snapshot_id(Standing::Mark mark) { return std::string(snapshot_prefix).append(std::to_string(mark)); }

std::optional<Standing::Mark> parse_snapshot_id(std::string_view id) {
  if (!id.starts_with(snapshot_prefix)) return {};
  const auto mark = static_cast<Standing::Mark>(parse_decimal(id.substr(snapshot_prefix.size())).value_or(0));
  return mark > 0 && snapshot_id(mark) == id ? std::optional(mark) : std::nullopt;
}

}  // namespace sandlot::server
