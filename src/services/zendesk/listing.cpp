#include "services/zendesk/listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/paging.hpp"
#include "services/common/rest/api.hpp"
#include "services/zendesk/errors.hpp"
#include "services/zendesk/indexes.hpp"
#include "services/zendesk/records.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

constexpr std::int64_t max_page_size = 100;
constexpr std::int64_t max_offset = 10'000;

/// Calls `visit(key, record)` for those that come after the key `from`, or for all, as long as it returns true.
void walk(const Listing& listing, bool descending, const std::string& from, const auto& visit) {
  const auto step = [&](const Value& key, const Value& record) {
    if (!key.text().starts_with(listing.prefix)) return false;
    if (key.text() == from || (listing.wanted && !listing.wanted(record))) return true;
    return visit(key, record);
  };
  const std::string start = !from.empty() ? from : descending ? listing.prefix + "\xff" : listing.prefix;
  if (descending) {
    listing.records.descend(std::string_view(start), step);
  } else {
    listing.records.ascend(std::string_view(start), step);
  }
}

Refusal bad_paging(std::string description) {
  return failure(400, "InvalidPaginationParameter", std::move(description));
}

std::string position_in(const Value& cursor, std::string_view name, std::string_view parameter) {
  if (cursor.text().empty()) return {};
  const auto position = decode_cursor(name, cursor.text());
  if (!position) throw bad_paging(fmt::format("{} is not a valid cursor", parameter));
  return *position;
}

}  // namespace

std::vector<Value> Listing::all() const {
  std::vector<Value> found;
  walk(*this, descending, {}, [&](const Value&, const Value& record) {
    found.push_back(record);
    return true;
  });
  return found;
}

std::size_t Listing::count() const { return prefix.empty() && !wanted ? records.size() : all().size(); }

Listing Listing::where(Wanted also) const {
  Listing narrower = *this;
  if (!also) return narrower;
  narrower.wanted = [first = wanted, second = std::move(also)](const Value& record) {
    return (!first || first(record)) && second(record);
  };
  return narrower;
}

Listing Listing::sorted(const SortKey& key, bool is_descending) const {
  Listing ordered{.descending = is_descending};
  for (const Value& record : all()) ordered.records.assign(sorted_key(key(record), record), record);
  return ordered;
}

Listing listing_of(const World& world, const Collection& collection) { return {world.records(collection)}; }

Listing listing_of(const World& world, const Collection& collection, std::string_view field, const Value& value) {
  return {world.index(collection, field), index_prefix(value)};
}

Listing listing_of(const std::vector<Value>& records) {
  Listing listing;
  for (const Value& record : records) listing.records.assign(key_of(listing.records.size()), record);
  return listing;
}

Sorting sorting_of(const Value& args, std::string_view fields) {
  Sorting sorting{args["sort_by"].string(), equals_ignoring_case(args["sort_order"].text(), "desc")};
  if (const std::string_view sort = args["sort"].text(); !sort.empty()) {
    sorting = {std::string(sort.substr(sort.starts_with('-') ? 1 : 0)), sort.starts_with('-')};
  }
  if (!sorting.field.empty() && !is_listed(sorting.field, fields)) {
    throw bad_paging(fmt::format("sort is not valid: it must be one of {}", replace_all(fields, " ", ", ")));
  }
  return sorting;
}

std::string sort_key(const Value& value) {
  return value.is_integer() ? key_of(value) : abbreviate(to_lower(value.text()), 100);
}

Listing sorted_as_asked(const Listing& listing, const Value& args, std::string_view fields) {
  const Sorting sorting = sorting_of(args, fields);
  if (sorting.field.empty() || sorting.field == "id") {
    return {listing.records, listing.prefix, listing.wanted, sorting.descending};
  }
  const std::string field = sorting.field == "alphabetical" ? "title" : sorting.field;
  return listing.sorted([&](const Value& record) { return sort_key(record[field]); }, sorting.descending);
}

Value show_all(const World& world, const std::vector<Value>& records, const Show& show) {
  std::vector<Value> shown;
  shown.reserve(records.size());
  for (const Value& record : records) shown.push_back(show(world, record));
  return Value::list(std::move(shown));
}

Value offset_page(const Context& context, std::string_view name, const Listing& listing, const Show& show) {
  const std::int64_t asked = context.args["per_page"].integer();
  const std::int64_t size = asked > 0 ? std::min(asked, max_page_size) : max_page_size;
  const std::int64_t page = std::max<std::int64_t>(context.args["page"].integer(), 1);
  if (page > max_offset / max_page_size) {
    throw failure(400, "InvalidPaginationDepth",
                  "Pagination requests using Offset Pagination are limited to the first 100 pages and 10,000 "
                  "resources. Use Cursor Pagination instead.");
  }
  std::vector<Value> records;
  std::int64_t passed = 0;
  walk(listing, listing.descending, {}, [&](const Value&, const Value& record) {
    if (passed >= (page - 1) * size) records.push_back(record);
    return ++passed < page * size;
  });
  const std::size_t count = listing.count();
  const auto link = [&](bool exists, std::int64_t number) {
    return exists ? Value(rest::own_url("zendesk", context, Value::object({{"page", std::to_string(number)}})))
                  : Value();
  };
  return Value::object({{name, show_all(context.tx.world(), records, show)},
                        {"next_page", link(std::cmp_greater(count, page * size), page + 1)},
                        {"previous_page", link(page > 1, page - 1)},
                        {"count", count}});
}

Value cursor_page(const Context& context, std::string_view name, const Listing& listing, const Show& show,
                  std::size_t max_size) {
  const Value& asked = context.args["page[size]"];
  if (!asked.is_null() && asked.integer() < 1) throw bad_paging("page[size] must be a positive integer");
  const std::size_t size =
      std::min(static_cast<std::size_t>(asked.is_null() ? max_page_size : asked.integer()), max_size);
  const std::string after = position_in(context.args["page[after]"], name, "page[after]");
  const std::string before = position_in(context.args["page[before]"], name, "page[before]");
  if (!after.empty() && !before.empty()) throw bad_paging("page[before] and page[after] cannot be used together");

  const bool backwards = !before.empty();
  std::vector<Value> keys;
  std::vector<Value> records;
  bool has_more = false;
  walk(listing, listing.descending != backwards, backwards ? before : after,
       [&](const Value& key, const Value& record) {
         has_more = records.size() == size;
         if (has_more) return false;
         keys.push_back(key);
         records.push_back(record);
         return true;
       });
  if (backwards) {
    std::ranges::reverse(keys);
    std::ranges::reverse(records);
  }
  const Value first = keys.empty() ? Value() : Value(encode_cursor(name, keys.front().text()));
  const Value last = keys.empty() ? Value() : Value(encode_cursor(name, keys.back().text()));
  const auto link = [&](bool exists, const Value& to_after, const Value& to_before) -> Value {
    if (!exists || keys.empty()) return {};
    return rest::own_url("zendesk", context, Value::object({{"page[after]", to_after}, {"page[before]", to_before}}));
  };
  return Value::object(
      {{name, show_all(context.tx.world(), records, show)},
       {"meta", Value::object({{"has_more", has_more}, {"after_cursor", last}, {"before_cursor", first}})},
       {"links", Value::object({{"prev", link(backwards ? has_more : !after.empty(), {}, first)},
                                {"next", link(backwards || has_more, last, {})}})}});
}

Value page_of(const Context& context, std::string_view name, const Listing& listing, const Show& show) {
  for (const char* parameter : {"page[size]", "page[after]", "page[before]"}) {
    if (!context.args[parameter].is_null()) return cursor_page(context, name, listing, show);
  }
  return offset_page(context, name, listing, show);
}

Value count_reply(const Context& context, std::size_t count) {
  return Value::object({{"count", Value::object({{"value", count}, {"refreshed_at", stamp(context.tx.now())}})}});
}

std::vector<rest::Input> paged_by_offset(std::vector<rest::Input> inputs) {
  inputs.insert(inputs.end(), {integer("page"), integer("per_page")});
  return inputs;
}

std::vector<rest::Input> paged(std::vector<rest::Input> inputs) {
  inputs.insert(inputs.end(), {integer("page[size]"), text("page[after]"), text("page[before]")});
  return paged_by_offset(std::move(inputs));
}

std::vector<rest::Input> paged_and_sorted(std::vector<rest::Input> inputs) {
  inputs.insert(inputs.end(), {text("sort"), text("sort_by"), text("sort_order").one_of("asc desc ASC DESC")});
  return paged(std::move(inputs));
}

}  // namespace sandlot::zendesk
