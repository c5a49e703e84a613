#include "services/google/editors/messages.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/frame/vendor.hpp"
#include "value/json.hpp"

namespace sandlot::google::editors {
namespace {

Refusal invalid_value(const Value& sent, std::string_view place, std::string_view type) {
  return invalid_argument(fmt::format("Invalid value at '{}' ({}), {}", place, type, abbreviate(to_json(sent), 200)));
}

Value read_scalar(const Value& sent, char type, std::string_view place) {
  if (type == 'a' || (type == 's' && sent.is_string())) return sent;
  if (type == 's') throw invalid_value(sent, place, "TYPE_STRING");
  Value value = sent.is_string() ? parse_json(sent.text()).value_or(Value()) : sent;
  if (type == 'b') {
    if (!value.is_bool()) throw invalid_value(sent, place, "TYPE_BOOL");
    return value;
  }
  const double number = value.number();
  if (!value.is_number() || !std::isfinite(number)) {
    throw invalid_value(sent, place, type == 'n' ? "TYPE_DOUBLE" : "TYPE_INT32");
  }
  if (type == 'n') return value;
  if (std::abs(number) > std::numeric_limits<std::int32_t>::max() || number != std::floor(number)) {
    throw invalid_value(sent, place, "TYPE_INT32");
  }
  return static_cast<std::int64_t>(number);
}

/// One message counts as a list of one.
Value read_list(const Value& sent, std::string_view api, std::string_view item_type, const std::string& place) {
  if (!sent.is_list() && item_type == "a") throw invalid_value(sent, place, "google.protobuf.ListValue");
  Value list = sent.is_list() ? sent : Value::list({sent});
  if (item_type == "a") return list;
  std::vector<Value> items;
  items.reserve(list.size());
  for (const Value& item : list.items()) {
    items.push_back(read_message(item, api, item_type, fmt::format("{}[{}]", place, items.size())));
  }
  return Value::list(std::move(items));
}

void add_lines_below(std::string& text, const Value& value, std::string_view key, std::string_view names) {
  if (value.is_string() && is_listed(key, names)) text.append("\n").append(value.text());
  for (const Value& item : value.items()) add_lines_below(text, item, key, names);
  for (const Member& member : value.members()) add_lines_below(text, member.value, member.key.text(), names);
}

}  // namespace

Value read_message(const Value& sent, std::string_view api, std::string_view type, const std::string& place) {
  if (type.starts_with('[')) return read_list(sent, api, type.substr(1), place);
  if (type.size() == 1) return read_scalar(sent, type.front(), place);
  if (!sent.is_object()) throw invalid_value(sent, place, type);
  const bool is_map = type.starts_with('{');
  std::vector<Member> members;
  for (const auto& [key, value] : sent.members()) {
    const std::string name = is_map ? key.string() : camel_case(key.text());
    const std::string_view inner = is_map ? type.substr(1) : field_type(api, type, name);
    if (inner.empty()) {
      throw invalid_argument(
          fmt::format("Invalid JSON payload received. Unknown name \"{}\" at '{}': Cannot find field.",
                      abbreviate(key.text(), 100), place));
    }
    if (!value.is_null()) members.push_back({name, read_message(value, api, inner, fmt::format("{}.{}", place, name))});
  }
  return Value::object(std::move(members));
}

Mask read_fields(const Value& request, std::string_view api, std::string_view schema) {
  const std::string_view text = trim(request["fields"].text());
  if (text.empty()) {
    throw invalid_argument("At least one field must be listed in 'fields'. (Use '*' to indicate all fields.)");
  }
  try {
    return parse_mask(text, api, schema);
  } catch (const Refusal& refusal) {
    throw invalid_argument(refusal.detail);
  }
}

void require_none_of(const Value& message, std::string_view names) {
  for (const auto& [key, value] : message.members()) {
    const bool is_unset = value.is_null() || value == false || value == "" || value == Value::list();
    if (!is_unset && is_listed(key.text(), names)) throw unsupported(fmt::format("`{}` here", key.text()));
  }
}

std::string read_choice(const Value& message, std::string_view name, std::string_view choices,
                        std::string_view fallback) {
  const Value& value = message[name];
  if (value.is_null() || value.text().ends_with("_UNSPECIFIED")) {
    if (fallback.empty()) throw invalid_argument(fmt::format("'{}' is required but not specified", name));
    return std::string(fallback);
  }
  if (!is_listed(value.text(), choices)) throw invalid_value(value, name, choices);
  return value.string();
}

Value apply_requests(const Value& requests, std::string_view api,
                     const std::function<std::optional<Value>(std::string_view kind, const Value& request)>& apply) {
  const Value all = requests.is_null() ? Value::list() : read_message(requests, api, "[Request", "requests");
  if (all.size() == 0) throw invalid_argument("Must specify at least one request.");
  std::vector<Value> replies;
  for (const Value& request : all.items()) {
    const std::string place = fmt::format("Invalid requests[{}]", replies.size());
    if (request.size() != 1) throw invalid_argument(place + ": Exactly one kind of request must be set.");
    const std::string_view kind = request.members().front().key.text();
    std::optional<Value> reply;
    try {
      reply = apply(kind, request[kind]);
    } catch (const Refusal& refusal) {
      if (refusal.reason != Reason::vendor) throw;
      throw invalid_argument(fmt::format("{}.{}: {}", place, kind, refusal.detail));
    }
    if (!reply) throw unsupported(fmt::format("the request {} of batchUpdate", kind));
    replies.push_back(reply->is_null() ? Value::object() : Value::object({{kind, *reply}}));
  }
  return Value::list(std::move(replies));
}

void add_lines(std::string& text, const Value& value, std::string_view names) {
  add_lines_below(text, value, {}, names);
}

}  // namespace sandlot::google::editors
