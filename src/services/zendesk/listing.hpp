#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "services/common/rest/input.hpp"
#include "world/service.hpp"

/// Lists, in pages by offset (`page`, `per_page`) or by cursor (`page[size]`, `page[after]`, `page[before]`).
namespace sandlot::zendesk {

using Show = std::function<Value(const World&, const Value& record)>;
using Wanted = std::function<bool(const Value& record)>;
/// Texts that sort as the records should.
using SortKey = std::function<std::string(const Value& record)>;

struct Listing {
  Records records;
  std::string prefix;  ///< Of the keys that belong to it
  Wanted wanted;       ///< All, if empty
  bool descending = false;

  std::vector<Value> all() const;
  std::size_t count() const;
  /// With those that are also wanted by this.
  Listing where(Wanted also) const;
  /// Records that tie stay in the order of their ids.
  Listing sorted(const SortKey& key, bool is_descending) const;
};

Listing listing_of(const World& world, const Collection& collection);
/// Those whose indexed `field` is `value`.
Listing listing_of(const World& world, const Collection& collection, std::string_view field, const Value& value);
/// In the order given.
Listing listing_of(const std::vector<Value>& records);

/// What `sort`, or `sort_by` and `sort_order`, ask for.
struct Sorting {
  std::string field;  ///< Empty for the default
  bool descending = false;
};
/// Refuses a field that is not among these, which have spaces between them.
Sorting sorting_of(const Value& args, std::string_view fields);
/// The listing in the order asked for, by fields of its records.
Listing sorted_as_asked(const Listing& listing, const Value& args, std::string_view fields);
/// For a text or a whole number.
std::string sort_key(const Value& value);

/// One page under `name`, by cursor if that is asked for.
Value page_of(const Context& context, std::string_view name, const Listing& listing, const Show& show);
Value offset_page(const Context& context, std::string_view name, const Listing& listing, const Show& show);
Value cursor_page(const Context& context, std::string_view name, const Listing& listing, const Show& show,
                  std::size_t max_size = 100);
Value show_all(const World& world, const std::vector<Value>& records, const Show& show);
/// `{count: {value, refreshed_at}}`.
Value count_reply(const Context& context, std::size_t count);

/// These inputs, and those of paging.
std::vector<rest::Input> paged(std::vector<rest::Input> inputs = {});
std::vector<rest::Input> paged_by_offset(std::vector<rest::Input> inputs = {});
/// And those of `sorting_of`.
std::vector<rest::Input> paged_and_sorted(std::vector<rest::Input> inputs = {});

}  // namespace sandlot::zendesk
