#pragma once

#include <vector>

#include "services/zendesk/session.hpp"

/// Ticket fields, and their values on tickets.
namespace sandlot::zendesk {

void seed_system_fields(const Session& session);
/// Creates a custom field if `before` is null.
Value write_field(const Session& session, const Value& before, const Value& input);
/// The active fields that the account has added.
std::vector<Value> custom_fields(const World& world);

/// Null if it is unset.
Value field_value(const Value& ticket, const Value& field_id);
/// Sets these `{id, value}`. Drop-downs, multi-selects and checkboxes are kept in step with the tags, either way.
Value with_custom_fields(const Session& session, const Value& before, Value ticket, const Value& values);
/// Refuses a ticket without an assignee, or without a field that is required. The tickets of a world's file may be
/// older than its fields, and need only the assignee.
void require_solvable(const Session& session, const Value& ticket);
Value show_custom_fields(const World& world, const Value& ticket);

}  // namespace sandlot::zendesk
