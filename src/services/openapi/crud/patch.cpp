#include "services/openapi/crud/patch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>

#include "base/text.hpp"
#include "services/openapi/wire.hpp"
#include "value/json.hpp"
#include "value/pointer.hpp"

namespace sandlot::openapi::inferred {
namespace {

/// Each `copy` can double a record.
constexpr std::size_t max_copied_bytes = std::size_t{8} << 20U;

using Pointer = std::span<const std::string>;

enum class Edit : std::uint8_t { add, replace, remove };

std::optional<std::size_t> position_in(const Value& list, const std::string& key, bool may_append) {
  std::size_t position = list.size();
  if (key != "-") {
    std::from_chars(key.data(), key.data() + key.size(), position);
    if (std::to_string(position) != key) return {};
  }
  return position < list.size() + (may_append ? 1 : 0) ? std::optional(position) : std::nullopt;
}

const Value* value_at(const Value& value, Pointer pointer) {
  if (pointer.empty()) return &value;
  const Value* inner = value.find(pointer.front());
  if (const auto position = value.is_list() ? position_in(value, pointer.front(), false) : std::nullopt) {
    inner = &value.items()[*position];
  }
  return inner != nullptr ? value_at(*inner, pointer.subspan(1)) : nullptr;
}

/// Nothing if the pointer leads nowhere.
std::optional<Value> edited(const Value& target, Pointer pointer, Edit edit, const Value& value) {
  if (pointer.empty()) return value;
  const std::string& key = pointer.front();
  const bool is_last = pointer.size() == 1;
  const Value* inner = value_at(target, pointer.first(1));
  if (inner == nullptr && !(is_last && edit == Edit::add)) return {};
  const auto next = is_last ? value : edited(*inner, pointer.subspan(1), edit, value);
  if (!next) return {};
  const bool removes = is_last && edit == Edit::remove;
  if (target.is_object()) return removes ? target.without(key) : target.with(key, *next);
  const auto position = target.is_list() ? position_in(target, key, true) : std::nullopt;
  if (!position) return {};
  std::vector<Value> items(target.items().begin(), target.items().end());
  const auto place = items.begin() + static_cast<std::ptrdiff_t>(*position);
  if (removes) {
    items.erase(place);
  } else if (is_last && edit == Edit::add) {
    items.insert(place, *next);
  } else {
    *place = *next;
  }
  return Value::list(std::move(items));
}

std::size_t depth_of(const Value& value) {
  std::size_t depth = 0;
  for (const Value& item : value.items()) depth = std::max(depth, depth_of(item));
  for (const Member& member : value.members()) depth = std::max(depth, depth_of(member.value));
  return depth + 1;
}

/// One operation of a patch.
class Step {
 public:
  Step(const Value& operation, std::size_t position) : operation_(operation), position_(position) {}

  Value apply(Value target, std::size_t& copied_bytes) const {
    const std::string op = to_lower(operation_["op"].text());
    const auto path = pointer("path");
    if (op == "remove") return must(edited(target, path, Edit::remove, {}), "path");
    Value value = operation_["value"];
    if (op == "move" || op == "copy") {
      const auto from = pointer("from");
      const Value* source = value_at(target, from);
      if (source == nullptr) refuse("from", "leads to no value");
      value = *source;
      copied_bytes += value.footprint();
      if (copied_bytes > max_copied_bytes) refuse("from", "makes the record too large");
      if (op == "move") target = must(edited(target, from, Edit::remove, {}), "from");
    } else if (op != "add" && op != "replace" && op != "test") {
      refuse("op", "must be add, remove, replace, move, copy or test");
    } else if (operation_.find("value") == nullptr) {
      refuse("value", "is required");
    }
    if (op == "test") {
      const Value* found = value_at(target, path);
      if (found != nullptr && *found == value) return target;
      throw refuse::conflict(fmt::format("the test of {} failed", operation_["path"].text()));
    }
    if (path.size() + depth_of(value) > max_nesting) refuse("path", "nests the record too deeply");
    // A field that was never set may be replaced too, as a server with columns would have it as null.
    return must(edited(target, path, op == "replace" && path.size() > 1 ? Edit::replace : Edit::add, value), "path");
  }

 private:
  [[noreturn]] void refuse(std::string_view member, std::string_view problem) const {
    const std::string field = fmt::format("[{}].{}", position_, member);
    throw refuse::invalid(field, fmt::format("{} {}", field, problem));
  }

  Value must(std::optional<Value> result, std::string_view member) const {
    if (!result) refuse(member, "leads to no value");
    return *std::move(result);
  }

  std::vector<std::string> pointer(std::string_view member) const {
    const Value& text = operation_[member];
    if (!text.is_string() || (!text.text().empty() && !text.text().starts_with('/')))
      refuse(member, "must be a JSON Pointer");
    std::vector<std::string> keys;
    for (const std::string_view key : split(text.text(), '/')) keys.push_back(unescape_pointer_key(key));
    if (!keys.empty()) keys.erase(keys.begin());
    return keys;
  }

  const Value& operation_;
  std::size_t position_;
};

}  // namespace

Value merge_patch(const Value& target, const Value& patch) {
  if (!patch.is_object()) return patch;
  std::vector<Member> members(target.members().begin(), target.members().end());
  for (const auto& [key, value] : patch.members()) {
    if (!value.is_null()) members.push_back({key, merge_patch(target[key.text()], value)});
  }
  std::erase_if(members, [&](const Member& member) {
    const Value* change = patch.find(member.key.text());
    return change != nullptr && change->is_null();
  });
  return Value::object(std::move(members));
}

bool is_json_patch(const Value& body) {
  return body.is_list() &&
         std::ranges::all_of(body.items(), [](const Value& item) { return item.find("op") != nullptr; });
}

Value json_patch(Value target, const Value& operations) {
  std::size_t position = 0;
  std::size_t copied_bytes = 0;
  for (const Value& operation : operations.items()) target = Step(operation, position++).apply(target, copied_bytes);
  if (!target.is_object()) throw refuse::invalid("body", "the patch must leave an object");
  return target;
}

}  // namespace sandlot::openapi::inferred
