#include "services/google/calendar/input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "value/json.hpp"

namespace sandlot::google::calendar {
namespace {

/// Google's parser takes numbers and booleans in quotes, and the other way round.
Value conform_scalar(const Value& sent, const Value& outline) {
  if (outline.is_string()) return sent.is_number() || sent.is_bool() ? Value(to_json(sent)) : sent;
  return sent.is_string() ? parse_json(sent.text()).value_or(sent) : sent;
}

Value conform(const Value& sent, const Value& outline, std::string_view name) {
  if (sent.is_null()) return {};
  Value value = outline.is_list() || outline.is_object() ? sent : conform_scalar(sent, outline);
  if (value.kind() != outline.kind() || value.is_integer() != outline.is_integer() ||
      (!outline.text().empty() && !is_listed(value.text(), outline.text()))) {
    throw invalid(fmt::format("Invalid value for {}.", name));
  }
  if (outline.is_list()) {
    std::vector<Value> items;
    for (const Value& item : value.items()) {
      if (!item.is_null()) items.push_back(patched({}, conform(item, outline.items().front(), name)));
    }
    return Value::list(std::move(items));
  }
  if (!outline.is_object()) return value;
  std::vector<Member> members;
  for (const auto& [key, member] : value.members()) {
    const Value& own = outline[outline["*"].is_null() ? key.text() : "*"];
    if (!own.is_null()) members.push_back({key, conform(member, own, key.text())});
  }
  return Value::object(std::move(members));
}

}  // namespace

Outline::Outline(std::string_view json) : outline_(*parse_json(json)) {}

Value Outline::read(const Value& sent) const { return conform(sent, outline_, "the body"); }

Value patched(const Value& resource, const Value& changes) {
  if (!changes.is_object()) return changes;
  std::vector<Member> members(resource.members().begin(), resource.members().end());
  for (const auto& [key, value] : changes.members()) members.push_back({key, patched(resource[key.text()], value)});
  return assign_all(Value::object(std::move(members)), {}, {});
}

Refusal missing(std::string_view what) { return failure(400, "required", fmt::format("Missing {}.", what)); }

Refusal empty_range() { return failure(400, "timeRangeEmpty", "The specified time range is empty.", "calendar"); }

void check_reminders(const Value& reminders) {
  constexpr std::int64_t four_weeks = 40320;
  if (reminders.size() > 5) {
    throw failure(400, "eventRemindersCountExceedsLimit", "The event exceeds the allowed maximum number of reminders.",
                  "calendar");
  }
  for (const Value& reminder : reminders.items()) {
    if (reminder["method"].is_null()) throw missing("override reminder method");
    if (reminder["minutes"].is_null()) throw missing("override reminder minutes");
    const std::int64_t minutes = reminder["minutes"].integer();
    if (minutes < 0 || minutes > four_weeks) throw invalid("Invalid reminder minutes.");
  }
}

void check_color(const Value& id, std::size_t count) {
  const std::int64_t number = parse_decimal(id.text()).value_or(0);
  if (!id.is_null() && (number < 1 || std::cmp_greater(number, count))) throw invalid("Invalid color id.");
}

std::optional<Time> time_argument(const Context& context, std::string_view name) {
  if (context.args[name].is_null()) return {};
  const auto time = parse_date_time(context.args[name].text());
  if (!time || !time->instant) throw failure(400, "badRequest", "Bad Request");
  return time->instant;
}

Window window_argument(const Context& context) {
  const Window window{time_argument(context, "timeMin").value_or(distant_past),
                      time_argument(context, "timeMax").value_or(distant_future)};
  if (window.to <= window.from) throw at(empty_range(), "timeMax");
  return window;
}

Zone zone_argument(const Context& context, const Zone& usual) {
  const std::string_view name = context.args["timeZone"].text();
  const auto zone = name.empty() ? usual : Zone::find(name);
  if (!zone) throw invalid("Invalid time zone.", "timeZone");
  return *zone;
}

}  // namespace sandlot::google::calendar
