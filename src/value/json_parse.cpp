#include <fmt/core.h>

#include <algorithm>
#include <boost/json/basic_parser_impl.hpp>
#include <cstdint>
#include <iterator>
#include <limits>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "value/json.hpp"
#include "value/lenient.hpp"

namespace sandlot {
namespace {

namespace json = boost::json;

/// The handler that Boost.JSON's parser calls. Finished values and keys wait on a stack for their container's end.
class Builder {
 public:
  static constexpr std::size_t max_array_size = std::numeric_limits<std::uint32_t>::max();
  static constexpr std::size_t max_object_size = max_array_size;
  static constexpr std::size_t max_string_size = max_array_size;
  static constexpr std::size_t max_key_size = max_array_size;

  explicit Builder(std::vector<RepeatedKey>* repeats) : repeats_(repeats) { stack_.reserve(64); }
  Value result() { return std::move(stack_.back()); }

  static bool on_document_begin(json::error_code&) { return true; }
  static bool on_document_end(json::error_code&) { return true; }
  static bool on_array_begin(json::error_code&) { return true; }
  static bool on_object_begin(json::error_code&) { return true; }
  static bool on_comment_part(json::string_view, json::error_code&) { return true; }
  static bool on_comment(json::string_view, json::error_code&) { return true; }
  /// The input is one buffer, so a number comes in parts only when the input ends inside it, which is an error.
  static bool on_number_part(json::string_view, json::error_code&) { return true; }

  bool on_array_end(std::size_t size, json::error_code&) {
    const auto first = stack_.end() - static_cast<std::ptrdiff_t>(size);
    std::vector<Value> items(std::make_move_iterator(first), std::make_move_iterator(stack_.end()));
    stack_.erase(first, stack_.end());
    return push(Value::list(std::move(items)));
  }

  bool on_object_end(std::size_t size, json::error_code&) {
    const std::size_t first = stack_.size() - (2 * size);
    std::vector<Member> members;
    members.reserve(size);
    for (std::size_t at = first; at < stack_.size(); at += 2) {
      members.push_back({repeats_ != nullptr ? stack_[at] : std::move(stack_[at]), std::move(stack_[at + 1])});
    }
    Value object = Value::object(std::move(members));
    if (repeats_ != nullptr && object.size() < size) note_repeats(object, first);
    stack_.resize(first);
    return push(std::move(object));
  }

  bool on_string_part(json::string_view part, std::size_t, json::error_code&) {
    parts_.append(part.data(), part.size());
    return true;
  }

  bool on_string(json::string_view last_part, std::size_t, json::error_code&) {
    if (parts_.empty()) return push(std::string_view(last_part));
    push(parts_.append(last_part.data(), last_part.size()));
    parts_.clear();
    return true;
  }

  bool on_key_part(json::string_view part, std::size_t size, json::error_code& error) {
    return on_string_part(part, size, error);
  }
  bool on_key(json::string_view last_part, std::size_t size, json::error_code& error) {
    return on_string(last_part, size, error);
  }

  bool on_int64(std::int64_t, json::string_view text, json::error_code&) { return push_number(text); }
  bool on_uint64(std::uint64_t, json::string_view text, json::error_code&) { return push_number(text); }
  bool on_double(double, json::string_view text, json::error_code&) { return push_number(text); }
  bool on_bool(bool flag, json::error_code&) { return push(flag); }
  bool on_null(json::error_code&) { return push(nullptr); }

 private:
  bool push(Value value) {
    stack_.push_back(std::move(value));
    return true;
  }
  bool push_number(std::string_view text) { return push(Value::from_number_text(text)); }

  /// The object has its keys in the order of their first use, so a key that is out of turn is a repeat.
  void note_repeats(const Value& object, std::size_t first) {
    std::size_t next = 0;
    for (std::size_t at = first; at < stack_.size() && repeats_->size() < max_noted_faults; at += 2) {
      if (next < object.size() && object.members()[next].key == stack_[at]) {
        ++next;
      } else {
        repeats_->push_back({object, stack_[at]});
      }
    }
  }

  std::vector<RepeatedKey>* repeats_;  ///< Null if they are of no interest
  std::vector<Value> stack_;
  std::string parts_;
};

std::string describe_unexpected(std::string_view rest) {
  std::size_t length = 0;
  if (!utf8::decode(rest, length)) return fmt::format("byte {} is not UTF-8", printable(rest.substr(0, 1)));
  return fmt::format("unexpected '{}'", printable(rest.substr(0, length)));
}

bool ends_with_high_surrogate(std::string_view text) {
  const std::string escape = to_lower(text.substr(text.size() - std::min<std::size_t>(text.size(), 6)));
  return escape.size() == 6 && escape >= "\\ud800" && escape <= "\\udbff";
}

JsonError explain(const json::error_code& error, std::string_view text, std::size_t offset, std::size_t nesting) {
  if (error == json::error::too_deep) return {fmt::format("{} {} deep", too_deep_message, nesting), offset};
  if (error == json::error::exponent_overflow) return {"a number's exponent is too large", offset};
  if (error == json::error::expected_hex_digit) return {"\\u needs four hexadecimal digits", offset};
  if (error == json::error::illegal_leading_surrogate || error == json::error::illegal_trailing_surrogate ||
      ends_with_high_surrogate(text.substr(0, offset))) {
    return {"a \\u escape is half of a surrogate pair", offset};
  }
  if (error == json::error::incomplete || offset >= text.size()) {
    return {trim(text).empty() ? "there is no JSON value" : "the JSON ends too soon", text.size()};
  }
  return {describe_unexpected(text.substr(offset)), offset};
}

Result<Value, JsonError> parse(std::string_view text, std::size_t nesting, JsonSyntax syntax,
                               std::vector<RepeatedKey>* repeats) {
  json::parse_options options;
  options.max_depth = nesting;
  options.allow_comments = options.allow_trailing_commas = syntax != JsonSyntax::strict;
  json::basic_parser<Builder> parser(options, repeats);
  json::error_code error;
  const std::size_t used = parser.write_some(false, text.empty() ? "" : text.data(), text.size(), error);
  if (error) return explain(error, text, used, nesting);
  if (used < text.size()) return JsonError{describe_unexpected(text.substr(used)) + " after the JSON value", used};
  return parser.handler().result();
}

}  // namespace

Result<Value, JsonError> parse_json(std::string_view text, std::size_t nesting) {
  return parse(text, nesting, JsonSyntax::strict, nullptr);
}

Result<Value, JsonError> parse_json_leniently(std::string_view text, JsonSyntax syntax,
                                              std::vector<RepeatedKey>& repeats) {
  return parse(text, max_nesting, syntax, &repeats);
}

}  // namespace sandlot
