#include "value/value.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <stdexcept>

#include "value/decimal.hpp"

namespace sandlot {
namespace {

static_assert(sizeof(Value) == 16 && std::endian::native == std::endian::little);

/// Objects with more members than this carry their positions sorted by key, for binary search.
constexpr std::size_t linear_search_limit = 48;

template <typename Word>
std::uint64_t load_word(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

constinit const Value null_value;

std::vector<std::uint32_t> positions_by_key(const std::vector<Member>& members) {
  std::vector<std::uint32_t> order(members.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t position) { return members[position].key.text(); });
  return order;
}

bool has_repeated_key(std::span<const Member> members, std::span<const std::uint32_t> order) {
  if (!order.empty()) {
    return std::ranges::adjacent_find(order, {}, [&](auto at) { return members[at].key.text(); }) != order.end();
  }
  // A key can repeat only one that set the same bit.
  std::uint64_t seen = 0;
  for (const Member& member : members) {
    const std::string_view key = member.key.text();
    const bool is_inline = key.size() <= Value::inline_capacity;
    // An inline text is padded with zeros.
    const std::uint64_t word =
        key.empty() ? 0 : load_word<std::uint64_t>(key.data() + (is_inline ? 0 : key.size() - 8));
    const std::uint64_t bit = std::uint64_t{1} << (((word + key.size()) * 0x9e3779b97f4a7c15U) >> 58U);
    if ((seen & bit) != 0) {
      for (const Member* earlier = members.data(); earlier != &member; ++earlier) {
        if (is_inline ? earlier->key.shares(member.key) : earlier->key.text() == key) return true;
      }
    }
    seen |= bit;
  }
  return false;
}

/// Out of line, so that the usual search saves no registers.
[[gnu::noinline]] const Value* find_by_text(std::span<const Member> all, std::span<const std::uint32_t> order,
                                            std::string_view key) {
  if (order.empty()) {
    for (const Member& member : all) {
      if (member.key.text() == key) return &member.value;
    }
    return nullptr;
  }
  const auto found = std::ranges::lower_bound(order, key, {}, [&](auto position) { return all[position].key.text(); });
  return found != order.end() && all[*found].key.text() == key ? &all[*found].value : nullptr;
}

std::vector<Member> merge_repeated_keys(std::vector<Member> members) {
  Member* first = nullptr;
  for (const auto position : positions_by_key(members)) {
    Member& member = members[position];
    if (first != nullptr && first->key.text() == member.key.text()) {
      first->value = std::move(member.value);
      member.key = nullptr;
    } else {
      first = &member;
    }
  }
  std::erase_if(members, [](const Member& member) { return member.key.is_null(); });
  return members;
}

}  // namespace

/// The representation of a short text, made in registers: calls of memcpy and memcmp for keys were a tenth of a
/// request.
[[gnu::always_inline]] inline Value::Words Value::pack(std::string_view text, Tag tag) {
  const char* bytes = text.data();
  const std::size_t size = text.size();
  std::uint64_t low = 0;
  std::uint64_t high = (std::uint64_t{static_cast<std::uint8_t>(tag)} << tag_shift) | (size << length_shift);
  if (size >= 8) {
    low = load_word<std::uint64_t>(bytes);
    if (size > 8) high |= load_word<std::uint64_t>(bytes + size - 8) >> (8 * (16 - size));
  } else if (size >= 4) {
    low = load_word<std::uint32_t>(bytes) | (load_word<std::uint32_t>(bytes + size - 4) << (8 * (size - 4)));
  } else {
    for (std::size_t at = 0; at < size; ++at) low |= load_word<std::uint8_t>(bytes + at) << (8 * at);
  }
  return {low, high};
}

Value::Value(std::string_view text) { store_characters(text, Tag::short_string, Tag::long_string); }

void Value::allocate(Tag tag, std::size_t size, std::size_t payload_bytes) {
  if (size > std::numeric_limits<std::uint32_t>::max()) throw std::length_error("a value is too large");
  store(tag, new (::operator new(sizeof(Header) + payload_bytes)) Header{1, static_cast<std::uint32_t>(size)});
}

void Value::store_characters(std::string_view text, Tag if_short, Tag if_long) {
  if (text.size() > inline_capacity) {
    allocate(if_long, text.size(), text.size());
    text.copy(payload<char>(), text.size());
    return;
  }
  words_ = pack(text, if_short);
}

void Value::release() noexcept {
  // The only owner needs no locked instruction, which waits for all earlier writes.
  std::atomic<std::uint32_t>& references = header()->references;
  if (references.load(std::memory_order_acquire) != 1 && references.fetch_sub(1, std::memory_order_acq_rel) != 1)
    return;
  if (is_list()) std::destroy_n(payload<Value>(), header()->size);
  if (is_object()) std::destroy_n(payload<Member>(), header()->size);
  ::operator delete(header());
}

Value Value::from_number_text(std::string_view text) {
  std::int64_t integer = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), integer);
  if (error == std::errc() && end == text.data() + text.size() && text != "-0") return integer;
  Value value;
  value.store_characters(text, Tag::short_number, Tag::long_number);
  return value;
}

Value Value::from_double(double number) {
  if (!std::isfinite(number)) return {};
  std::array<char, 32> buffer{};
  std::string text(buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), number).ptr);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return from_number_text(text);
}

Value Value::list(std::vector<Value> items) {
  Value value;
  value.allocate(Tag::list, items.size(), items.size() * sizeof(Value));
  std::uninitialized_move_n(items.begin(), items.size(), value.payload<Value>());
  return value;
}

Value Value::list_of(std::span<const std::string> texts) { return list({texts.begin(), texts.end()}); }

Value Value::small_object(std::span<const Member> members, std::size_t spare) {
  Value value;
  value.allocate(Tag::object, members.size() + spare, (members.size() + spare) * sizeof(Member));
  std::uninitialized_value_construct_n(
      std::uninitialized_copy_n(members.begin(), members.size(), value.payload<Member>()), spare);
  return value;
}

Value Value::object() { return small_object({}); }

Value Value::object(std::initializer_list<Member> members) {
  const bool is_plain = members.size() <= linear_search_limit && !has_repeated_key(members, {});
  return is_plain ? small_object(members) : object(std::vector(members));
}

Value Value::object(std::vector<Member> members) {
  const auto order = members.size() > linear_search_limit ? positions_by_key(members) : std::vector<std::uint32_t>();
  if (has_repeated_key(members, order)) return object(merge_repeated_keys(std::move(members)));
  Value value;
  value.allocate(Tag::object, members.size(),
                 (members.size() * sizeof(Member)) + (order.size() * sizeof(std::uint32_t)));
  std::uninitialized_move_n(members.begin(), members.size(), value.payload<Member>());
  std::ranges::copy(order, value.key_order().begin());
  return value;
}

std::span<std::uint32_t> Value::key_order() const {
  if (!is_object() || size() <= linear_search_limit) return {};
  return {reinterpret_cast<std::uint32_t*>(payload<Member>() + size()), size()};
}

Value::Kind Value::kind() const {
  switch (tag()) {
    case Tag::null:
      break;
    case Tag::no:
    case Tag::yes:
      return Kind::boolean;
    case Tag::integer:
    case Tag::short_number:
    case Tag::long_number:
      return Kind::number;
    case Tag::short_string:
    case Tag::long_string:
      return Kind::string;
    case Tag::list:
      return Kind::list;
    case Tag::object:
      return Kind::object;
  }
  return Kind::null;
}

double Value::number() const {
  if (is_integer() || !is_number()) return static_cast<double>(integer());
  const auto text = characters();
  double number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc()) return number;
  const auto decimal = to_decimal(text);
  const double magnitude = decimal.exponent > 0 ? std::numeric_limits<double>::infinity() : 0.0;
  return decimal.negative ? -magnitude : magnitude;
}

std::string Value::number_text() const {
  if (is_integer()) return std::to_string(integer());
  return is_number() ? std::string(characters()) : std::string();
}

const Value* Value::find(std::string_view key) const {
  const auto all = members();
  if (all.size() > linear_search_limit || key.size() > inline_capacity) return find_by_text(all, key_order(), key);
  const auto [low, high] = pack(key, Tag::short_string);
  for (const Member& member : all) {
    if (member.key.words_.low == low && member.key.words_.high == high) return &member.value;
  }
  return nullptr;
}

[[gnu::flatten]] const Value& Value::operator[](std::string_view key) const {
  const Value* found = find(key);
  return found != nullptr ? *found : null_value;
}

bool Value::contains(const Value& item) const { return std::ranges::find(items(), item) != items().end(); }

Value Value::with(std::string_view key, Value value) const {
  const auto all = members();
  const Value* old = find(key);
  const auto position = std::ranges::find(all, old, [](const Member& member) { return &member.value; }) - all.begin();
  Member member{old != nullptr ? all.begin()[position].key : Value(key), std::move(value)};
  if (all.size() < linear_search_limit) {
    Value changed = small_object(all, old == nullptr ? 1 : 0);
    changed.payload<Member>()[position] = std::move(member);
    return changed;
  }
  std::vector<Member> merged(all.begin(), all.end());
  if (old == nullptr) merged.emplace_back();
  merged.begin()[position] = std::move(member);
  return object(std::move(merged));
}

Value Value::with(const Value& changes) const {
  if (is_object() && changes.members().empty()) return *this;
  if (changes.is_object() && members().empty()) return changes;
  std::vector<Member> merged;
  merged.reserve(size() + changes.size());
  for (const Member& member : members()) {
    const Value* changed = changes.find(member.key.text());
    merged.push_back({member.key, changed != nullptr ? *changed : member.value});
  }
  for (const Member& member : changes.members()) {
    if (find(member.key.text()) == nullptr) merged.push_back(member);
  }
  return object(std::move(merged));
}

Value Value::without(std::string_view key) const {
  if (find(key) == nullptr) return *this;
  std::vector<Member> kept(members().begin(), members().end());
  std::erase_if(kept, [&](const Member& member) { return member.key.text() == key; });
  return object(std::move(kept));
}

Value Value::appended(Value item) const {
  std::vector<Value> all(items().begin(), items().end());
  all.push_back(std::move(item));
  return list(std::move(all));
}

bool Value::operator==(const Value& other) const {
  if (shares(other)) return true;
  if (tag() == Tag::short_string || kind() != other.kind()) return false;
  switch (kind()) {
    case Kind::null:
    case Kind::boolean:
      break;
    case Kind::number:
      return !(is_integer() && other.is_integer()) && to_decimal(number_text()) == to_decimal(other.number_text());
    case Kind::string:
      return text() == other.text();
    case Kind::list:
      return std::ranges::equal(items(), other.items());
    case Kind::object:
      return size() == other.size() && std::ranges::all_of(members(), [&](const Member& member) {
               const Value* theirs = other.find(member.key.text());
               return theirs != nullptr && *theirs == member.value;
             });
  }
  return tag() == other.tag();
}

std::size_t Value::footprint() const {
  if (!on_heap()) return sizeof(Value);
  std::size_t bytes = sizeof(Value) + sizeof(Header);
  if (!is_list() && !is_object()) return bytes + header()->size;
  const auto of = [](const Value& part) { return part.on_heap() ? part.footprint() : sizeof(Value); };
  for (const Value& item : items()) bytes += of(item);
  for (const Member& member : members()) bytes += of(member.key) + of(member.value);
  return bytes;
}

std::string_view describe(Value::Kind kind) {
  static constexpr std::array<std::string_view, 6> names{"null",     "a boolean", "a number",
                                                         "a string", "a list",    "a map"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace sandlot
