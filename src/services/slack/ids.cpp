#include "services/slack/ids.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/scan.hpp"
#include "services/slack/records.hpp"
#include "world/call.hpp"

namespace sandlot::slack {
namespace {

std::string id_from_bits(char kind, std::uint64_t bits) {
  constexpr std::string_view alphabet = "0123456789ABCDEFGHJKLMNPQRSTUVWXYZ";
  std::string id{kind, '0'};
  for (; id.size() < 11; bits /= alphabet.size()) id += alphabet[bits % alphabet.size()];
  return id;
}

/// It is read from the messages, so that a post need not also write a counter.
Time newest_ts(const World& world) {
  Time newest = from_unix_micros(world.find(workspace(), "retired_ts").integer());
  world.records(messages()).descend(std::string_view("~"), [&](const Value& ts, const Value&) {
    newest = std::max(newest, *parse_ts(ts.text()));
    return false;
  });
  return newest;
}

}  // namespace

std::string id_from_name(char kind, std::string_view name) {
  return id_from_bits(kind, stable_hash(fmt::format("{} {}", kind, name)));
}

std::string draw_id(Transaction& tx, char kind) { return id_from_bits(kind, tx.draw("slack.id")); }

std::string format_ts(Time time) {
  constexpr std::size_t fraction_digits = 6;
  constexpr std::size_t fewest_digits = 10 + fraction_digits;
  std::string text = std::to_string(unix_micros(time));
  if (text.size() < fewest_digits) text.insert(0, fewest_digits - text.size(), '0');
  return text.insert(text.size() - fraction_digits, 1, '.');
}

std::optional<Time> parse_ts(std::string_view text) {
  const std::string_view whole = scan::take_digits(text);
  const std::string_view fraction = scan::take(text, ".") ? scan::take_digits(text) : std::string_view();
  if (whole.empty() || !text.empty()) return {};
  std::int64_t micros = 0;
  const auto append = [&](char digit) { micros = std::min((micros * 10) + (digit - '0'), unix_micros(last_ts)); };
  std::ranges::for_each(whole, append);
  for (std::size_t place = 0; place < 6; ++place) append(place < fraction.size() ? fraction[place] : '0');
  return from_unix_micros(micros);
}

Value next_ts(const World& world, Time at) {
  const Time first_free = newest_ts(world) + Duration{10};
  return format_ts(std::max(first_free, from_unix_micros((unix_micros(at) / 10 * 10) + 9)));
}

void retire_ts(Transaction& tx) { tx.put(workspace(), "retired_ts", unix_micros(newest_ts(tx.world()))); }

std::string workspace_url(std::string_view path) { return fmt::format("{}/slack{}", base_url_placeholder, path); }

}  // namespace sandlot::slack
