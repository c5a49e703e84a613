#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "world/world.hpp"

/// The kinds of index that the collections have, and their keys.
namespace sandlot::zendesk {

/// Has the field's name. See `all_with`.
Index by(const char* field);
/// What the keys start with under which it has an id, or a text in any case.
std::string index_prefix(const Value& value);

/// The records that belong, under their own keys.
Index those(const char* name, bool (*belongs)(const Value& record));

/// For a field that holds a list, which is nearly always short.
std::vector<Index> by_items(const char* field);
/// The records that have the item in such a field, under their own keys.
Records all_having(const World& world, const Collection& collection, const char* field, const Value& item);

/// A record's key in a sorted listing. Records that tie stay in the order of their ids.
std::string sorted_key(std::string_view sort_key, const Value& record);
/// Tickets under those keys, in the orders that are most asked for. See `sorted_tickets`.
std::vector<Index> ticket_order_indexes();

}  // namespace sandlot::zendesk
