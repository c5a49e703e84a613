#include "services/slack/listing.hpp"

#include "services/common/objects.hpp"
#include "services/slack/operations.hpp"

namespace sandlot::slack {
namespace {

std::int64_t count_for(const Value& asked) {
  constexpr std::int64_t usual_count = 100;
  constexpr std::int64_t max_count = 1000;
  return asked.integer() > 0 ? std::min(asked.integer(), max_count) : usual_count;
}

}  // namespace

std::string Slice::next_position() const { return end() < total ? std::to_string(end()) : ""; }

Value Slice::paging() const {
  return Value::object({{"count", count}, {"total", total}, {"page", page()}, {"pages", pages()}});
}

Slice numbered_slice(const Value& args, std::int64_t total) {
  const std::int64_t count = count_for(args["count"]);
  const std::int64_t page = std::clamp<std::int64_t>(args["page"].integer(), 1, INT32_MAX);
  return {.total = total, .count = count, .first = (page - 1) * count};
}

bool pages_by_cursor(const Value& args) { return args["limit"].integer() > 0 || !args["cursor"].text().empty(); }

Slice requested_slice(const Value& args, std::string_view cursor_kind, std::int64_t total) {
  if (!pages_by_cursor(args)) return numbered_slice(args, total);
  return {.total = total, .count = count_for(args["limit"]), .first = cursor_offset(args, cursor_kind)};
}

Value listing_reply(const Value& args, std::string_view key, std::span<const Value> items) {
  const bool by_cursor = pages_by_cursor(args);
  const Slice slice = requested_slice(args, key, std::ssize(items));
  const auto shown = slice.of(items);
  return ok({{key, Value::list({shown.begin(), shown.end()})},
             {"paging", only_if(!by_cursor, slice.paging().with("pages", std::max<std::int64_t>(slice.pages(), 1)))},
             {"response_metadata", only_if(by_cursor, next_cursor(key, slice.next_position()))}});
}

}  // namespace sandlot::slack
