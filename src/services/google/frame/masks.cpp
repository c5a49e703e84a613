#include "services/google/frame/masks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/frame/vendor.hpp"

namespace sandlot::google {
namespace {

constexpr std::size_t max_depth = 32;
constexpr std::size_t max_mask_bytes = 16384;
constexpr std::string_view any_type = "a";

class Parser {
 public:
  Parser(std::string_view text, std::string_view api) : text_(text), rest_(text), api_(api) {}

  Mask run(std::string_view schema) {
    if (text_.size() > max_mask_bytes) refuse(text_);
    Mask root;
    read_list(root, schema, 0);
    if (!trim(rest_).empty()) refuse(text_);
    return root;
  }

 private:
  [[noreturn]] static void refuse(std::string_view what) {
    throw at(failure(400, "invalidParameter", "Invalid field selection " + abbreviate(what, 200)), "fields");
  }

  bool take(char sign) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void read_list(Mask& parent, std::string_view type, std::size_t depth) {
    read_path(parent, type, depth);
    while (take(',') && !trim(rest_).empty()) read_path(parent, type, depth);
  }

  void read_path(Mask& parent, std::string_view type, std::size_t depth) {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(",/.()"));
    rest_.remove_prefix(word.size());
    if (trim(word).empty() || depth > max_depth) refuse(text_);
    const auto [name, inner] = look_up(type, trim(word));
    const auto known = std::ranges::find(parent.below, name, &Mask::name);
    Mask& field = known != parent.below.end() ? *known : parent.below.emplace_back(Mask{name});
    if (take('/') || take('.')) {
      read_path(field, inner, depth + 1);
    } else if (take('(')) {
      read_list(field, inner, depth + 1);
      if (!take(')')) refuse(text_);
    } else {
      field.is_whole = true;
    }
  }

  /// The field's own name, and its type.
  std::pair<std::string, std::string_view> look_up(std::string_view type, std::string_view word) const {
    while (type.starts_with('[')) type.remove_prefix(1);
    if (type.starts_with('{')) return {std::string(word), type.substr(1)};
    if (word == "*" || type == any_type) return {std::string(word), any_type};
    std::string name = camel_case(word);
    const std::string_view inner = field_type(api_, type, name);
    if (inner.empty()) refuse(word);
    return {std::move(name), inner};
  }

  std::string_view text_;
  std::string_view rest_;
  std::string_view api_;
};

const Mask* find_field(const Mask& mask, std::string_view name) {
  const auto everything = std::ranges::find(mask.below, "*", &Mask::name);
  const auto named = std::ranges::find(mask.below, name, &Mask::name);
  if (everything != mask.below.end() && (everything->is_whole || named == mask.below.end())) return &*everything;
  return named != mask.below.end() ? &*named : nullptr;
}

bool has_nulls(const Value& value) {
  return std::ranges::any_of(value.items(), has_nulls) ||
         std::ranges::any_of(value.members(),
                             [](const Member& member) { return member.value.is_null() || has_nulls(member.value); });
}

}  // namespace

Mask parse_mask(std::string_view text, std::string_view api, std::string_view schema) {
  return Parser(text, api).run(schema);
}

Value select(const Value& value, const Mask& mask) {
  if (mask.is_whole) return value;
  if (value.is_list()) {
    std::vector<Value> items;
    items.reserve(value.size());
    for (const Value& item : value.items()) items.push_back(select(item, mask));
    return Value::list(std::move(items));
  }
  std::vector<Member> members;
  for (const auto& [key, member] : value.members()) {
    const Mask* field = find_field(mask, key.text());
    if (field == nullptr) continue;
    Value selected = select(member, *field);
    if (field->is_whole || selected != Value::object()) members.push_back({key, std::move(selected)});
  }
  return Value::object(std::move(members));
}

Value overwrite(const Value& target, const Value& source, const Mask& mask) {
  if (mask.is_whole || std::ranges::find(mask.below, "*", &Mask::name) != mask.below.end()) return source;
  Value result = target.is_object() ? target : Value::object();
  for (const Mask& field : mask.below) {
    const Value value = overwrite(target[field.name], source[field.name], field);
    const bool is_unset = value.is_null() || (!field.is_whole && value.size() == 0);
    result = is_unset ? result.without(field.name) : result.with(field.name, value);
  }
  return result;
}

Value without_nulls(const Value& value) {
  if (!has_nulls(value)) return value;
  if (value.is_list()) {
    std::vector<Value> items;
    items.reserve(value.size());
    for (const Value& item : value.items()) items.push_back(without_nulls(item));
    return Value::list(std::move(items));
  }
  std::vector<Member> members;
  members.reserve(value.size());
  for (const auto& [key, member] : value.members()) {
    if (!member.is_null()) members.push_back({key, without_nulls(member)});
  }
  return Value::object(std::move(members));
}

}  // namespace sandlot::google
