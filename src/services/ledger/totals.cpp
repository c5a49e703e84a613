#include "services/ledger/totals.hpp"

#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "services/ledger/records.hpp"

namespace sandlot::ledger {
namespace {

/// Gross sums may wrap around. A window's net sum fits, so the difference that gives it is exact.
struct Running {
  std::uint64_t sum = 0;
  std::uint64_t count = 0;

  static Running of(const Value& pair) {
    if (pair.is_null()) return {};
    return {static_cast<std::uint64_t>(pair.items()[0].integer()),
            static_cast<std::uint64_t>(pair.items()[1].integer())};
  }
  Value plus(Tally more) const {
    return Value::list({static_cast<std::int64_t>(sum + static_cast<std::uint64_t>(more.sum)),
                        static_cast<std::int64_t>(count + static_cast<std::uint64_t>(more.count))});
  }
};

std::string prefix_of(Series series, std::string_view name, std::string_view currency) {
  std::string prefix(1, series == Series::agent ? 'a' : 'p');
  prefix.append(currency).append(" ").append(name) += '\n';
  return prefix;
}

std::array<std::string, 2> prefixes_of(const Value& deal) {
  const std::string_view currency = deal["currency"].text();
  return {prefix_of(Series::agent, deal["agent"].text(), currency),
          prefix_of(Series::payee, deal["payee"].text(), currency)};
}

/// In hexadecimal of a fixed width. A decision makes a dozen, for which `fmt::format` is slow.
std::string key_of(std::string_view prefix, std::uint64_t number) {
  constexpr std::string_view digits = "0123456789abcdef";
  constexpr std::size_t width = 14;
  std::string key(prefix.size() + width, '0');
  prefix.copy(key.data(), prefix.size());
  for (std::size_t at = key.size(); at > prefix.size(); number >>= 4U) key[--at] = digits[number & 15U];
  return key;
}

std::string key_of(std::string_view prefix, Time time) {
  return key_of(prefix, static_cast<std::uint64_t>(std::max<std::int64_t>(unix_micros(time), 0)));
}

/// Of the charges up to and at `time`.
Running running_at(const Records& all, std::string_view prefix, Time time) {
  Running running;
  const std::string last = key_of(prefix, time);
  all.descend(std::string_view(last), [&](const Value& key, const Value& pair) {
    if (key.text().starts_with(prefix)) running = Running::of(pair);
    return false;
  });
  return running;
}

std::uint64_t lowest_bit(std::uint64_t number) { return number & (~number + 1); }

absl::CivilDay first_day(Window::Kind kind, absl::CivilDay today) {
  using Kind = Window::Kind;
  if (kind == Kind::day) return today;
  if (kind == Kind::week) return absl::PrevWeekday(today + 1, absl::Weekday::monday);
  if (kind == Kind::month) return absl::CivilDay(today.year(), today.month(), 1);
  return absl::CivilDay(today.year(), kind == Kind::quarter ? today.month() - ((today.month() - 1) % 3) : 1, 1);
}

}  // namespace

Window parse_window(const Node& node) {
  static const std::vector<std::string> periods{"day", "week", "month", "quarter", "year", "ever"};
  const std::string text = node.text();
  if (text.empty() || !is_ascii_digit(text.front())) return {static_cast<Window::Kind>(node.choice("window", periods))};
  if (node.duration() <= Duration::zero()) node.fail("a window cannot be empty");
  return {Window::Kind::rolling, node.duration()};
}

std::string parse_timezone(const Node& node) {
  std::string name = node.text();
  // Abseil would also take a path, or "localtime", neither of which means the same on every machine.
  const bool is_name = name.find_first_of(".:") == std::string::npos && !name.starts_with('/') && name != "localtime";
  if (absl::TimeZone zone; !is_name || !absl::LoadTimeZone(name, &zone)) {
    node.fail(fmt::format("unknown time zone \"{}\"", abbreviate(name, 60)), "use an IANA name, such as Europe/Berlin");
  }
  return name;
}

Time start_of(const Window& window, Time now, const std::string& timezone) {
  if (window.kind == Window::Kind::ever) return {};
  if (window.kind == Window::Kind::rolling) return now - window.length + Duration(1);
  absl::TimeZone zone;
  absl::LoadTimeZone(timezone, &zone);
  const absl::CivilDay today = absl::ToCivilDay(absl::FromUnixMicros(unix_micros(now)), zone);
  return from_unix_micros(absl::ToUnixMicros(absl::FromCivil(first_day(window.kind, today), zone)));
}

Tally tally_since(const World& world, Series series, std::string_view name, std::string_view currency, Time start) {
  const std::string prefix = prefix_of(series, name, currency);
  const Records charged = world.records(charges());
  const Running all = running_at(charged, prefix, latest_time);
  if (all.count == 0) return {};
  const Running before = running_at(charged, prefix, start - Duration(1));
  Running net{all.sum - before.sum, all.count - before.count};
  const Records released = world.records(releases());
  for (std::uint64_t number = before.count + 1; !released.empty() && number <= all.count;
       number += lowest_bit(number)) {
    const std::string key = key_of(prefix, number);
    if (const Value* pair = released.find(std::string_view(key))) {
      const Running part = Running::of(*pair);
      net = {net.sum - part.sum, net.count - part.count};
    }
  }
  return {static_cast<std::int64_t>(net.sum), static_cast<std::int64_t>(net.count)};
}

void charge(Transaction& tx, const Value& deal, Time at) {
  for (const std::string& prefix : prefixes_of(deal)) {
    const Running before = running_at(tx.world().records(charges()), prefix, at);
    tx.put(charges(), key_of(prefix, at), before.plus({deal["amount"].integer(), 1}));
  }
}

void release(Transaction& tx, const Value& deal, Time at, Tally part) {
  for (const std::string& prefix : prefixes_of(deal)) {
    // Charges of one moment enter and leave a window together, so the last one's number serves for them all.
    const std::uint64_t last = Running::of(tx.find(charges(), key_of(prefix, at))).count;
    for (std::uint64_t number = last; number > 0; number -= lowest_bit(number)) {
      const std::string key = key_of(prefix, number);
      tx.put(releases(), key, Running::of(tx.find(releases(), key)).plus(part));
    }
  }
}

}  // namespace sandlot::ledger
