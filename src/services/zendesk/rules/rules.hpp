#pragma once

#include <string_view>

#include "services/zendesk/listing.hpp"
#include "services/zendesk/session.hpp"

/// Macros and views, which Zendesk calls business rules.
namespace sandlot::zendesk {

/// Each creates one if `before` is null.
Value write_macro(const Session& session, const Value& before, const Value& input);
Value write_view(const Session& session, const Value& before, const Value& input);

/// The title, description, position and restriction. Those who are no admins can write only their personal rules.
Value with_rule_properties(const Session& session, const Value& before, const Value& input);
void require_owner(const Session& session, const Value& rule);
/// Refuses one that is missing, or restricted to others.
Value get_rule(const Session& session, const Collection& collection, const Value& id);
/// Those that the user can see and that `args` ask for: `active`, `access`, `group_id`, `query`; and in their order.
Listing rules_for(const Session& session, const Collection& collection, const Value& args);
Value show_rule(std::string_view kind, const Value& rule);

/// The id in a rule's field "custom_fields_ID"; null for any other field.
Value custom_field_in(std::string_view field);
/// An action's or a condition's value as a string. In a world's file it may be a name where an id belongs.
Value rule_value(const Session& session, std::string_view field, const Value& value);

/// Refuses conditions that are malformed or unsupported, and returns `{all, any}`.
Value checked_conditions(const Session& session, const Value& input);
Wanted matcher_of(const Session& session, const Value& conditions);

}  // namespace sandlot::zendesk
