#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "services/zendesk/session.hpp"

/// Reading the members of what was sent. Like Zendesk, these take "12" for 12 and "true" for true. Each gives null for
/// null, and refuses any other type. `name` is for the refusal.
namespace sandlot::zendesk {

Value as_text(const Value& value, std::string_view name);
Value as_flag(const Value& value, std::string_view name);
Value as_integer(const Value& value, std::string_view name);
Value as_time(const Value& value, std::string_view name);
/// The id of a `kind` of record; see `find_named`. It need not exist.
Value as_id(const Session& session, const Value& value, std::string_view name, std::string_view kind);
Value as_object(const Value& value, std::string_view name);
std::span<const Value> as_list(const Value& value, std::string_view name);

/// `record` with those of these members that `input` has. The names have spaces between them.
Value with_texts(Value record, const Value& input, std::string_view names);
Value with_flags(Value record, const Value& input, std::string_view names);

/// Refuses a record whose `field` is blank. `label` is Zendesk's name for it.
void require_text(const Value& record, std::string_view field, std::string_view label);
/// Refuses a record whose indexed `field` is that of another.
void require_unique(const Session& session, const Collection& collection, const Value& record, std::string_view field,
                    std::string_view label);
/// Refuses any of these members that is set and not empty: Zendesk has them, and Sandlot does not.
void refuse_unsupported(const Value& input, std::string_view names);

/// As Zendesk keeps them: in lower case, split at spaces and commas, sorted, and each once.
Value as_tags(const Value& value);
Value tags_with(const Value& tags, const Value& more);
Value tags_without(const Value& tags, const Value& fewer);

/// The `ids` of a bulk call: at most 100.
std::vector<Value> ids_of(const Value& list);
void require_at_most_100(const Value& list);

}  // namespace sandlot::zendesk
