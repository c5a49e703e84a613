#include "grade/aliases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <ranges>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "value/plain_text.hpp"
#include "world/call.hpp"

namespace sandlot {
namespace {

bool is_alphanumeric(char byte) { return is_ascii_letter(byte) || is_ascii_digit(byte); }

/// Whether text is one of the parts that a key is made of, where a number may have zeros before it.
bool is_part_of(std::string_view text, std::string_view key) {
  for (std::size_t at = key.find(text); at != std::string_view::npos; at = key.find(text, at + 1)) {
    std::size_t start = at;
    while (start > 0 && key[start - 1] == '0') --start;
    const std::size_t end = at + text.size();
    if ((start == 0 || !is_alphanumeric(key[start - 1])) && (end == key.size() || !is_alphanumeric(key[end])))
      return true;
  }
  return false;
}

/// A UUID, a ULID or a long run of hexadecimal, after any prefix such as "txn_".
bool looks_random(std::string_view word) {
  constexpr std::size_t ulid_length = 26;
  constexpr std::size_t least_hexadecimal = 24;
  word.remove_prefix(word.rfind('_') + 1);
  if (word.size() < least_hexadecimal || std::ranges::count_if(word, is_ascii_digit) < 2) return false;
  return word.find_first_not_of("0123456789abcdefABCDEF-") == std::string_view::npos ||
         (word.size() == ulid_length && is_ascii_digit(word.front()) && std::ranges::all_of(word, is_alphanumeric));
}

/// The word that the text starts with, or else its first byte.
std::string_view first_word(std::string_view text) {
  const auto is_in_word = [](char byte) { return is_alphanumeric(byte) || byte == '_' || byte == '-' || byte == '.'; };
  std::string_view word(text.begin(), std::ranges::find_if_not(text, is_in_word));
  while (word.ends_with('.')) word.remove_suffix(1);
  return word.empty() ? text.substr(0, 1) : word;
}

/// The address in the world that the text starts with, if it does.
std::string_view first_link(std::string_view text) {
  constexpr std::size_t longest = 500;
  if (!text.starts_with(base_url_placeholder)) return {};
  const std::string_view link = text.substr(0, text.substr(0, longest).find_first_of(" \t\r\n<>|\"')]"));
  return link.size() > longest ? std::string_view() : link.substr(0, link.find_last_not_of(".,;:!?") + 1);
}

/// A permalink of Slack's has the `ts` 1767603600.000100 as p1767603600000100.
std::string id_in_segment(std::string_view segment) {
  constexpr std::size_t fraction = 6;
  if (segment.size() <= fraction + 1 || !segment.starts_with('p') || !parse_decimal(segment.substr(1)))
    return std::string(segment);
  return std::string(segment.substr(1)).insert(segment.size() - 1 - fraction, ".");
}

/// A mail that is sent in base64, without the id, date and boundaries that its client made up.
Value steady_mail(const Value& raw) {
  const auto mail = from_base64(raw.text());
  if (!mail || !raw.is_string()) return raw;
  constexpr std::string_view marker = "boundary=\"";
  std::string text;
  std::vector<std::string> boundaries;
  bool is_in_head = true;
  for (const std::string_view line : split(*mail, '\n')) {
    const std::string lower = to_lower(line);
    is_in_head = is_in_head && !trim(line).empty();
    if (is_in_head && (lower.starts_with("message-id:") || lower.starts_with("date:"))) continue;
    if (const std::size_t at = lower.find(marker); at != std::string::npos) {
      const std::string_view rest = line.substr(at + marker.size());
      if (const std::string_view boundary = rest.substr(0, rest.find('"')); !boundary.empty())
        boundaries.emplace_back(boundary);
    }
    text.append(line).append("\n");
  }
  for (const std::string& boundary : boundaries) text = replace_all(text, boundary, "<boundary>");
  return utf8::is_valid(text) ? Value(text) : Value(to_base64url(text));
}

/// A described record's text has each of its strings on a line, ids too.
std::string without_id_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) {
    if (!is_distinctive(line)) lines.emplace_back(line);
  }
  return join(lines, " ");
}

std::string headline_of(const Collection& collection, const Value& record) {
  std::string words;
  for (const std::string& field : collection.headline) {
    const Value& value = record[field];
    if (value.is_null() || value == "" || (names_an_id(field) && is_distinctive(id_text(value)))) continue;
    std::string text = plain_text(value);
    if (collection.open && field == "all_text") text = without_id_lines(text);
    words += " " + abbreviate(text, 40);
  }
  return words;
}

}  // namespace

bool ends_in_word(std::string_view name, std::string_view words) {
  std::size_t start = name.size();
  while (start > 0 && is_ascii_lower(name[start - 1])) --start;
  const bool is_capitals = start == name.size();
  while (is_capitals && start > 0 && is_ascii_upper(name[start - 1])) --start;
  if (!is_capitals && start > 0 && is_ascii_upper(name[start - 1])) --start;
  return start < name.size() && is_listed(to_lower(name.substr(start)), words);
}

bool names_an_id(std::string_view name) { return ends_in_word(name, "id ids uid uuid key number ts sha"); }

std::string id_text(const Value& value) {
  return value.is_integer() ? std::to_string(value.integer()) : value.string();
}

bool is_distinctive(std::string_view text) {
  constexpr std::size_t with_digit = 6;
  constexpr std::size_t without_digit = 20;
  constexpr std::size_t after_prefix = 12;
  // Now and then an id such as "cus_NffrFeUfNV2Hib" is drawn without a digit.
  const std::string_view tail = text.substr(text.rfind('_') + 1);
  const bool is_drawn =
      tail != text && tail.size() >= after_prefix && std::ranges::any_of(tail.substr(1), is_ascii_upper);
  return (is_drawn || text.size() >= (std::ranges::any_of(text, is_ascii_digit) ? with_digit : without_digit)) &&
         text.find(' ') == std::string_view::npos;
}

bool is_own_id(std::string_view name, const Value& value, std::string_view key) {
  if (!(value.is_string() || value.is_integer()) || value == "") return false;
  if (is_listed(name, "id key number")) return true;
  if (!names_an_id(name)) return false;
  const std::string text = id_text(value);
  return text == key || (is_listed(name, "ts sha") && is_part_of(text, key));
}

Aliases::Aliases(const Evidence& evidence, const Aliases* earlier) : start_(evidence.before), earlier_(earlier) {
  if (earlier == nullptr) {
    for (const Collection* collection : start_.blueprint().visible_collections()) {
      start_.records(*collection).for_each([&](const Value& key, const Value& record) {
        claim_ids({collection, key}, record);
      });
    }
  } else if (earlier->earlier_ != nullptr) {
    earlier_ = earlier->earlier_;
  }
  evidence.settled.for_each_entry_after(start_.last_seq(), [&](const Entry& entry) {
    seconds_.insert(unix_seconds(entry.at));
    for (const Change& change : entry.changes) {
      if (change.collection->hidden || !change.before.is_null()) continue;
      births_.push_back({{change.collection, change.key}, change.after});
      claim_ids(births_.back().address, change.after);
    }
  });
}

void Aliases::claim_ids(const Address& address, const Value& record) {
  for (const auto& [name, value] : record.members()) {
    // These are for people, or the caller's own choice.
    if (name == "key" || name == "number" || !is_own_id(name.text(), value, address.key.text())) continue;
    if (std::string id = id_text(value); is_distinctive(id) && find(id) == nullptr)
      ids_.emplace(std::move(id), address);
  }
}

const Aliases::Address* Aliases::find(const std::string& id) const {
  if (const auto found = ids_.find(id); found != ids_.end()) return &found->second;
  const Address* old = earlier_ != nullptr ? earlier_->find(id) : nullptr;
  return old != nullptr && !start_.find(*old->collection, old->key.text()).is_null() ? old : nullptr;
}

std::string Aliases::label(const Collection& collection, const Value& key) const {
  const Value old = start_.find(collection, key.text());
  if (!old.is_null() && earlier_ != nullptr) return earlier_->label(collection, key);
  const std::pair address(&collection, key.string());
  if (const auto known = labels_.find(address); known != labels_.end()) return known->second;

  // Telling twins apart takes a pass over the others, so one pass labels them all.
  std::unordered_map<std::string, std::size_t> twins;
  const auto add = [&](std::string_view age, const Value& own_key, const Value& record) {
    const std::string headline = headline_of(collection, record);
    const std::size_t place = ++twins[headline];
    labels_.try_emplace({&collection, own_key.string()}, fmt::format("<{}{}{}{}>", age, collection.own_name(), headline,
                                                                     place > 1 ? fmt::format(" #{}", place) : ""));
  };
  if (old.is_null()) {
    for (const auto& [place, record] : births_) {
      if (place.collection == &collection && start_.find(collection, place.key.text()).is_null())
        add("new ", place.key, record);
    }
    add("new ", key, {});
  } else {
    start_.records(collection).for_each([&](const Value& each, const Value& record) { add("", each, record); });
  }
  return labels_.at(address);
}

std::string Aliases::in_text(std::string_view text, bool numbers_strangers) const {
  const auto named_by = [&](std::string_view word) { return is_distinctive(word) ? find(std::string(word)) : nullptr; };
  // A link is told by the last record in its path, and by what follows that.
  const auto in_link = [&](std::string_view link) -> std::optional<std::string> {
    const std::string_view path = link.substr(0, link.find('?'));
    for (const auto segments = split(path, '/'); const std::string_view segment : std::views::reverse(segments)) {
      const Address* address = named_by(id_in_segment(segment));
      if (address == nullptr) continue;
      const std::string query(link.substr(path.size()));
      return fmt::format("<link to {}{}{}", label(*address->collection, address->key).substr(1),
                         in_text({segment.end(), path.end()}, numbers_strangers),
                         in_text(query, numbers_strangers) == query ? query : "");
    }
    return {};
  };
  std::string out;
  while (!text.empty()) {
    const std::string_view link = first_link(text);
    const std::string_view word = first_word(text);
    const auto told = link.empty() ? std::nullopt : in_link(link);
    text.remove_prefix(told ? link.size() : word.size());
    if (told) {
      out += *told;
    } else if (const Address* address = named_by(word)) {
      out += label(*address->collection, address->key);
    } else if (looks_random(word)) {
      out += numbers_strangers ? fmt::format("<id {}>", strangers_.emplace(word, strangers_.size() + 1).first->second)
                               : "<id>";
    } else {
      out += word;
    }
  }
  return out;
}

bool Aliases::is_incidental(std::string_view name, const Value& value) const {
  // The bytes that the other fields were read from, with ids and boundaries among them.
  if (name == "raw") return true;
  const std::string text = id_text(value);
  if (text.empty()) return false;
  if (name == "content-type" && text.starts_with("multipart/")) return true;
  if (ends_in_word(name, "seq etag token hash revision") || text.starts_with(base_url_placeholder)) return true;
  if (ends_in_word(name, "id uid uuid ts sha") && is_distinctive(text)) return find(text) == nullptr;
  if (const auto time = parse_time(text)) return text.size() > 10 && seconds_.contains(unix_seconds(*time));
  const auto number = parse_decimal(text);
  if (!number) return false;
  return ends_in_word(name, "version sequence") || seconds_.contains(*number) || seconds_.contains(*number / 1000) ||
         seconds_.contains(*number / 1'000'000);
}

Value Aliases::in_value(const Value& value, bool is_record) const {
  if (value.is_string()) return in_text(value.text(), !is_record);
  if (value.is_integer()) {
    const Address* address = find(id_text(value));
    return address != nullptr ? Value(label(*address->collection, address->key)) : value;
  }
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value& item : value.items()) items.push_back(in_value(item, is_record));
    return Value::list(std::move(items));
  }
  if (!value.is_object()) return value;
  std::vector<Member> members(value.members().begin(), value.members().end());
  if (is_record) {
    std::erase_if(members, [&](const Member& member) { return is_incidental(member.key.text(), member.value); });
  } else {
    std::ranges::sort(members, {}, [](const Member& member) { return member.key.text(); });
  }
  for (Member& member : members)
    member.value = in_value(member.key == "raw" ? steady_mail(member.value) : member.value, is_record);
  return Value::object(std::move(members));
}

Value Aliases::in_arguments(const Value& args) const { return in_value(args, false); }
Value Aliases::in_record(const Value& record) const { return in_value(record, true); }

}  // namespace sandlot
