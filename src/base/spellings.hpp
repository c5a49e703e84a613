#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/time.hpp"

/// Values as people and spreadsheets write them. What could mean two things is an error, whose message says what to
/// write instead. Not for an agent's requests, which are held to the vendor's spelling.
namespace sandlot::spellings {

/// true, yes, on, 1, their opposites, and what spreadsheets write in other languages; in any case.
std::optional<bool> read_boolean(std::string_view text);

/// What `parse_duration` reads, and "30 seconds", "1 h 30 min", "1,5h", "PT30S" and "00:00:30".
Result<Duration> read_duration(std::string_view text);

enum class DecimalMark : std::uint8_t { unknown, point, comma };

/// The mark that a number must be using: a comma for "1,5" and "1.234.567", unknown for "1,234" and "12".
DecimalMark decimal_mark_of(std::string_view text);

/// As JSON spells it, from "1,234.5", "1 234,5", "007" or "(12)". `mark` settles "1,234" and "1.234".
Result<std::string> respell_number(std::string_view text, DecimalMark mark = DecimalMark::unknown);

enum class DayOrder : std::uint8_t { unknown, day_first, month_first };

/// The order that a date must be using: day first for "17/02/2026", unknown for "01/02/2026" and "2026-02-17".
DayOrder day_order_of(std::string_view text);

/// As RFC 3339 spells it, from "2026/1/5", "05.01.2026 9:30" or "Jan 5, 2026 9:30 AM UTC". The time of day and the
/// zone are there only if they were written. `order` settles "01/02/2026".
Result<std::string> respell_time(std::string_view text, DayOrder order = DayOrder::unknown);

}  // namespace sandlot::spellings
