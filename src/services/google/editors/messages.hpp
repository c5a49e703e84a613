#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "services/google/frame/masks.hpp"

/// The bodies of calls to Sheets and Docs, which are protocol buffers written as JSON.
namespace sandlot::google::editors {

/// Refuses an unknown name or a value of the wrong type, at any depth. The result has names in camel case, no null
/// members, and numbers as numbers. `type` is as in `vendor_schemas`, and `place` is for messages.
Value read_message(const Value& sent, std::string_view api, std::string_view type, const std::string& place);

/// A request's `fields`, which it must have.
Mask read_fields(const Value& request, std::string_view api, std::string_view schema);

/// Refuses as unsupported a message that has one of these members, unless it is false or empty.
void require_none_of(const Value& message, std::string_view names);
/// The value of an enumerated member, or `fallback` if there is none. An empty fallback makes it required.
std::string read_choice(const Value& message, std::string_view name, std::string_view choices,
                        std::string_view fallback = {});

/// Hands each of a batchUpdate's requests to `apply`, which returns its reply: null for an empty one, and nothing for
/// a kind that it lacks. Returns the replies.
Value apply_requests(const Value& requests, std::string_view api,
                     const std::function<std::optional<Value>(std::string_view kind, const Value& request)>& apply);

/// Adds a line for each string at any depth whose member has one of these names.
void add_lines(std::string& text, const Value& value, std::string_view names);

}  // namespace sandlot::google::editors
