#pragma once

#include <array>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sandlot {

struct Member;

/// An immutable JSON value in 16 bytes. Copies share their contents, also between threads. Objects keep their key
/// order, and numbers the text that they were written with.
///
/// Reading never fails: the wrong kind reads as false, 0 or empty, and a missing member as null. A view or reference
/// lasts as long as the Value object that it came from stays in place, because short strings are stored inline.
class Value {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, string, list, object };

  /// Strings up to this long are always stored inline, so equal ones share.
  static constexpr std::size_t inline_capacity = 14;

  Value() = default;
  Value(std::nullptr_t) {}
  Value(std::same_as<bool> auto flag) { store(flag ? Tag::yes : Tag::no, std::uint64_t{0}); }
  template <std::integral Integer>
    requires(!std::same_as<Integer, bool> && !std::same_as<Integer, char>)
  Value(Integer number) {
    if (std::in_range<std::int64_t>(number)) {
      store(Tag::integer, static_cast<std::int64_t>(number));
    } else {
      *this = from_number_text(std::to_string(number));
    }
  }
  Value(std::string_view text);
  Value(const char* text) : Value(std::string_view(text)) {}
  Value(const std::string& text) : Value(std::string_view(text)) {}

  /// `text` must be a number as JSON spells one.
  static Value from_number_text(std::string_view text);
  /// The shortest text that reads back as the same double; null if it is not finite.
  static Value from_double(double number);
  static Value list(std::vector<Value> items = {});
  static Value list_of(std::span<const std::string> texts);
  /// Of members with the same key, the last gives the value and the first the position.
  static Value object(std::vector<Member> members);
  static Value object(std::initializer_list<Member> members);
  static Value object();

  Value(const Value& other) noexcept : words_(other.words_) {
    if (on_heap()) header()->references.fetch_add(1, std::memory_order_relaxed);
  }
  Value(Value&& other) noexcept : words_(other.words_) { other.words_ = {}; }
  Value& operator=(Value other) noexcept {
    const Words old = words_;
    words_ = other.words_;
    other.words_ = old;
    return *this;
  }
  ~Value() {
    if (on_heap()) release();
  }

  Kind kind() const;
  bool is_null() const { return tag() == Tag::null; }
  bool is_bool() const { return tag() == Tag::yes || tag() == Tag::no; }
  bool is_number() const { return kind() == Kind::number; }
  bool is_string() const { return tag() == Tag::short_string || tag() == Tag::long_string; }
  bool is_list() const { return tag() == Tag::list; }
  bool is_object() const { return tag() == Tag::object; }
  /// Whether this is a number written as a plain integer that fits in 64 signed bits.
  bool is_integer() const { return tag() == Tag::integer; }

  bool is_true() const { return tag() == Tag::yes; }
  std::int64_t integer() const { return is_integer() ? load<std::int64_t>() : 0; }
  double number() const;
  std::string number_text() const;
  std::string_view text() const { return is_string() ? characters() : std::string_view(); }
  std::string string() const { return std::string(text()); }

  std::span<const Value> items() const;
  std::span<const Member> members() const;
  /// The number of items or members.
  std::size_t size() const { return is_list() || is_object() ? header()->size : 0; }
  const Value* find(std::string_view key) const;
  const Value& operator[](std::string_view key) const;
  /// Whether a list has an item equal to `item`.
  bool contains(const Value& item) const;

  /// This object with a member set: in its old position, or at the end.
  [[nodiscard]] Value with(std::string_view key, Value value) const;
  /// This object with all of another's members set.
  [[nodiscard]] Value with(const Value& changes) const;
  [[nodiscard]] Value without(std::string_view key) const;
  [[nodiscard]] Value appended(Value item) const;

  /// Equal contents. Key order does not matter, and numbers compare exactly by value: 1.0 equals 1.
  bool operator==(const Value& other) const;
  /// Whether the two are copies of one value. Cheaper than ==, and tells equal records apart.
  bool shares(const Value& other) const { return words_.low == other.words_.low && words_.high == other.words_.high; }

  /// About how many bytes the contents occupy if nothing is shared. The same on every machine.
  std::size_t footprint() const;

 private:
  enum class Tag : std::uint8_t {
    null,
    no,
    yes,
    integer,
    short_number,
    short_string,
    long_number,
    long_string,
    list,
    object
  };

  /// As bytes: an inline text, its length, and the tag. They are only ever written a whole word at a time, because a
  /// processor stalls on reading a word that was just written in pieces.
  struct Words {
    std::uint64_t low = 0;
    std::uint64_t high = 0;
  };
  static constexpr unsigned length_shift = 48;
  static constexpr unsigned tag_shift = 56;

  /// Starts each heap block. Characters, items or members follow it.
  struct Header {
    std::atomic<std::uint32_t> references;
    std::uint32_t size;
  };

  template <typename T>
  T load() const {
    T content;
    std::memcpy(static_cast<void*>(&content), &words_.low, 8);
    return content;
  }
  template <typename T>
  void store(Tag tag, T content) {
    std::memcpy(&words_.low, static_cast<const void*>(&content), 8);
    words_.high = std::uint64_t{static_cast<std::uint8_t>(tag)} << tag_shift;
  }
  Tag tag() const { return static_cast<Tag>(words_.high >> tag_shift); }
  static Words pack(std::string_view text, Tag tag);
  bool on_heap() const { return tag() >= Tag::long_number; }
  Header* header() const { return load<Header*>(); }
  template <typename T>
  T* payload() const {
    return reinterpret_cast<T*>(header() + 1);
  }
  std::string_view characters() const {
    if (on_heap()) return {payload<char>(), header()->size};
    return {reinterpret_cast<const char*>(&words_), static_cast<std::uint8_t>(words_.high >> length_shift)};
  }
  void allocate(Tag tag, std::size_t size, std::size_t payload_bytes);
  void store_characters(std::string_view text, Tag if_short, Tag if_long);
  /// An object of copies of these members, whose keys differ, followed by `spare` that the caller fills in. It must
  /// stay small enough to need no `key_order`.
  static Value small_object(std::span<const Member> members, std::size_t spare = 0);
  std::span<std::uint32_t> key_order() const;
  void release() noexcept;

  Words words_;
};

struct Member {
  Value key;  ///< A string
  Value value;
};

inline std::span<const Value> Value::items() const {
  if (!is_list()) return {};
  return {payload<Value>(), header()->size};
}

inline std::span<const Member> Value::members() const {
  if (!is_object()) return {};
  return {payload<Member>(), header()->size};
}

/// "a string", "a list" and so on, for messages.
std::string_view describe(Value::Kind kind);

/// Orders string Values and views by their bytes.
struct TextOrder {
  static std::string_view view(const Value& value) { return value.text(); }
  static std::string_view view(std::same_as<std::string_view> auto text) { return text; }
  int operator()(const auto& left, const auto& right) const { return view(left).compare(view(right)); }
};

}  // namespace sandlot
