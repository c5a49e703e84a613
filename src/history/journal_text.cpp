#include "history/journal_text.hpp"

#include <algorithm>
#include <future>
#include <iterator>
#include <string>
#include <thread>
#include <vector>

#include "value/json.hpp"

// The text is cut wherever it looks as if one entry ends and the next begins. An agent's arguments may look so too, but
// a piece that is cut there does not parse, and the caller then parses the whole.

namespace sandlot {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::size_t shortest_part = std::size_t{1} << 20U;
constexpr std::size_t most_parts = 8;
constexpr std::string_view opening = R"("journal":[{"seq":1,)";
constexpr std::string_view between = R"(},{"seq":)";
constexpr std::string_view closing = R"(]},"seal":)";

using Entries = std::optional<std::vector<Value>>;

/// Of the comma after the entry that reaches `from`.
std::size_t next_comma(std::string_view entries, std::size_t from) {
  const std::size_t found = entries.find(between, from);
  return found == none ? entries.size() : found + 1;
}

Entries parse_entries(std::string_view text, std::size_t nesting) {
  std::vector<Value> entries;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = next_comma(text, start);
    auto entry = parse_json(text.substr(start, end - start), nesting);
    if (!entry) return {};
    entries.push_back(*std::move(entry));
    start = end + 1;
  }
  return entries;
}

Entries parse_in_parts(std::string_view text, std::size_t nesting) {
  const std::size_t count = std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, most_parts);
  std::vector<std::future<Entries>> parts;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = next_comma(text, start + (text.size() / count));
    parts.push_back(std::async(std::launch::async, parse_entries, text.substr(start, end - start), nesting));
    start = end + 1;
  }
  std::vector<Value> all;
  for (auto& part : parts) {
    Entries entries = part.get();
    if (!entries) return {};
    std::ranges::move(*entries, std::back_inserter(all));
  }
  return all;
}

}  // namespace

std::optional<Value> parse_long_recording(std::string_view text, std::size_t nesting) {
  constexpr std::size_t depth_of_entries = 3;
  if (text.size() < shortest_part) return {};
  const std::size_t key = text.find(opening);
  const std::size_t end = text.rfind(closing);
  if (key == none || end == none || end < key + shortest_part) return {};
  const std::size_t start = text.find('[', key) + 1;
  // Without its entries, and with a mark in their place that shows whether they were the world's own.
  const Value mark = Value::list({static_cast<std::int64_t>(start)});
  const auto frame =
      parse_json(std::string(text.substr(0, start)).append(std::to_string(start)).append(text.substr(end)), nesting);
  if (!frame || (*frame)["world"]["journal"] != mark) return {};
  Entries entries = parse_in_parts(text.substr(start, end - start), nesting - depth_of_entries);
  if (!entries) return {};
  return frame->with("world", (*frame)["world"].with("journal", Value::list(*std::move(entries))));
}

}  // namespace sandlot
