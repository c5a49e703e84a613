#include "services/zendesk/records.hpp"

#include <fmt/core.h>

#include <chrono>

#include "base/percent.hpp"
#include "base/text.hpp"
#include "services/common/paging.hpp"
#include "services/common/rest/api.hpp"
#include "services/zendesk/errors.hpp"
#include "services/zendesk/indexes.hpp"

namespace sandlot::zendesk {
namespace {

constexpr std::int64_t first_id = 4'400'000'000'000;

void add_prose(std::string& prose, const Value& value) {
  if (!value.text().empty()) prose.append(prose.empty() ? "" : "\n").append(value.text());
  for (const Value& item : value.items()) add_prose(prose, item);
  for (const Member& member : value.members()) add_prose(prose, member.value);
}

}  // namespace

std::string key_of(const Value& id) { return fmt::format("{:014}", id.integer()); }

std::string prefix_of(const Value& id) { return key_of(id) + "/"; }

std::string text_prefix(std::string_view text) { return percent_encode(to_lower(text)) + "/"; }

Value find_record(const World& world, const Collection& collection, const Value& id) {
  return id.is_integer() ? world.find(collection, key_of(id)) : Value();
}

Value get_record(const World& world, const Collection& collection, const Value& id) {
  Value record = find_record(world, collection, id);
  if (record.is_null()) throw not_found();
  return record;
}

std::vector<Value> all_with(const World& world, const Collection& collection, std::string_view field,
                            const Value& value) {
  return records_under(world.index(collection, field), index_prefix(value));
}

Value first_with(const World& world, const Collection& collection, std::string_view field, const Value& value) {
  const Page page =
      read_page(world.index(collection, field), {.keys = KeyRange::starting_with(index_prefix(value)), .limit = 1});
  return page.records.empty() ? Value() : page.records.front();
}

Value next_id(Transaction& tx) { return first_id + tx.next("zendesk.id"); }

Value stamp(Time time) { return format_time(std::chrono::floor<std::chrono::seconds>(time)); }

Value api_url(std::string_view path) { return rest::service_url("zendesk", fmt::format("/api/v2/{}.json", path)); }

Value api_url(std::string_view kind, const Value& id) { return api_url(fmt::format("{}/{}", kind, id.integer())); }

Value pick(const Value& record, std::string_view names) {
  std::vector<Member> members;
  for (const std::string_view name : split(names, ' ')) members.push_back({name, record[name]});
  return Value::object(std::move(members));
}

Value prose_of(const std::vector<Value>& values) {
  std::string prose;
  for (const Value& value : values) add_prose(prose, value);
  return prose;
}

}  // namespace sandlot::zendesk
