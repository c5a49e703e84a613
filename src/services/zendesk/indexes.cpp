#include "services/zendesk/indexes.hpp"

#include <fmt/core.h>

#include "services/common/paging.hpp"
#include "services/zendesk/records.hpp"

namespace sandlot::zendesk {
namespace {

/// A record has one key in an index, so each of a list's first places has an index. One more has the longer lists.
constexpr std::size_t indexed_places = 3;

std::string place_name(const char* field, std::size_t place) { return fmt::format("{} {}", field, place); }

std::string key_under(const Value& value, const Value& record) {
  return value.is_null() || value == "" ? "" : index_prefix(value) + key_of(record["id"]);
}

}  // namespace

Index by(const char* field) {
  return {field, [field](const Value& record) { return key_under(record[field], record); }};
}

std::string index_prefix(const Value& value) {
  return value.is_string() ? text_prefix(value.text()) : prefix_of(value);
}

Index those(const char* name, bool (*belongs)(const Value& record)) {
  return {name, [belongs](const Value& record) { return belongs(record) ? key_of(record["id"]) : ""; }};
}

std::vector<Index> by_items(const char* field) {
  std::vector<Index> indexes;
  indexes.reserve(indexed_places + 1);
  for (std::size_t place = 0; place <= indexed_places; ++place) {
    indexes.push_back({place_name(field, place), [field, place](const Value& record) -> std::string {
                         const auto items = record[field].items();
                         if (place >= items.size()) return {};
                         return place < indexed_places ? key_under(items[place], record) : key_of(record["id"]);
                       }});
  }
  return indexes;
}

Records all_having(const World& world, const Collection& collection, const char* field, const Value& item) {
  Records found;
  for (std::size_t place = 0; place <= indexed_places; ++place) {
    const Records index = world.index(collection, place_name(field, place));
    for (const Value& record : records_under(index, place < indexed_places ? index_prefix(item) : "")) {
      if (record[field].contains(item)) found.assign(key_of(record["id"]), record);
    }
  }
  return found;
}

std::string sorted_key(std::string_view sort_key, const Value& record) {
  return fmt::format("{}\x01{}", sort_key, key_of(record["id"]));
}

}  // namespace sandlot::zendesk
