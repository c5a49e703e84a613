#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "value/value.hpp"

namespace sandlot::slack {

/// A place in a Block Kit payload, with the checks that Slack's schema is made of. A check that fails adds an error in
/// Slack's words. A part that is absent passes them all; see `require`.
class BlockPart {
 public:
  BlockPart(Value value, std::string pointer, std::vector<std::string>& errors)
      : value_(std::move(value)), pointer_(std::move(pointer)), errors_(&errors) {}

  const Value& value() const { return value_; }
  explicit operator bool() const { return !value_.is_null(); }

  BlockPart operator[](std::string_view key) const;
  BlockPart require(std::string_view key) const;
  void require_either(std::string_view key, std::string_view other) const;

  /// Whether this is present and an object.
  bool object() const;
  /// Whether this is an object whose `type` is among the words of `types`.
  bool typed(std::string_view types) const;
  std::vector<BlockPart> list(std::size_t least = 0, std::size_t most = SIZE_MAX) const;
  void string(std::size_t least, std::size_t most = SIZE_MAX) const;
  void one_of(std::string_view words) const;
  /// A text object of one of these types.
  void text(std::size_t most, std::string_view types = "plain_text mrkdwn") const;
  void plain_text(std::size_t most) const { text(most, "plain_text"); }

  void fail(std::string_view message) const;

 private:
  Value value_;
  std::string pointer_;
  std::vector<std::string>* errors_;
};

}  // namespace sandlot::slack
