#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/percent.hpp"
#include "base/text.hpp"
#include "services/openapi/list/compare.hpp"
#include "services/openapi/list/window.hpp"

namespace sandlot::openapi {
namespace list {
namespace {

/// Above any list's length, and small enough to multiply.
constexpr std::int64_t far = 2'000'000'000;

const Value& asked_for(const Listing& listing, Purpose purpose, const Value& query) {
  static const Value nothing;
  const auto& option = listing.option(purpose);
  return option && option->in(query) != "" ? option->in(query) : nothing;
}

std::optional<std::int64_t> number_in(const std::optional<Option>& option, const Value& query) {
  if (!option || text_of(option->in(query)).empty()) return std::nullopt;
  const auto number = whole_number(option->in(query));
  if (!number) throw refuse::invalid(option->name, fmt::format("{} must be a whole number", option->name));
  return std::clamp(*number, -far, far);
}

std::optional<std::int64_t> size_of(const Listing& listing, const Value& query) {
  auto size = number_in(listing.option(Purpose::size), query);
  for (const Option& other : listing.other_sizes) {
    if (!size) size = number_in(other, query);
  }
  if (!size || *size <= 0) size = listing.default_size;
  if (size) size = std::min({*size, listing.max_size.value_or(far), far});
  return size;
}

/// Nothing if the request names neither a page nor an offset.
std::optional<std::int64_t> offset_of(const Listing& listing, const Value& query, std::optional<std::int64_t> size) {
  const auto page = number_in(listing.option(Purpose::page), query);
  const auto offset = number_in(listing.option(Purpose::offset), query);
  const auto cursor = listing.cursor_is_offset ? number_in(listing.option(Purpose::cursor), query) : std::nullopt;
  if (!page && !offset && !cursor) return std::nullopt;
  const auto beyond = [](std::optional<std::int64_t> number, std::int64_t first) {
    return std::max<std::int64_t>(number.value_or(first) - first, 0);
  };
  return (beyond(page, listing.first_page) * size.value_or(far)) + beyond(offset, listing.first_offset) +
         beyond(cursor, 0);
}

/// The query with the filters and the order of its cursor, where it does not repeat them.
Value whole_query(const Listing& listing, const Value& sent) {
  for (const Purpose purpose : {Purpose::cursor, Purpose::after, Purpose::before}) {
    const Value& value = asked_for(listing, purpose, sent);
    if (const auto cursor = value.is_string() ? read_cursor(value.text()) : std::nullopt)
      return cursor->query.with(sent);
  }
  return sent;
}

struct Bounds {
  std::optional<Position> after;
  std::optional<Position> before;
};

/// Each parameter takes a cursor or a record's id.
Bounds bounds_of(const Listing& listing, const Sequence& sequence, const Order& order, const Value& sent) {
  Bounds bounds;
  for (const Purpose purpose : {Purpose::cursor, Purpose::after, Purpose::before}) {
    const Value& value = asked_for(listing, purpose, sent);
    if (value.is_null() || (purpose == Purpose::cursor && (listing.cursor_is_offset || value == "*"))) continue;
    const auto cursor = read_cursor(value.text());
    const auto position = cursor ? cursor->position : sequence.find(listing.id_field, value);
    if (!position || position->sort_keys.size() != order.keys.size()) {
      const std::string& name = listing.option(purpose)->name;
      throw refuse::invalid(name,
                            fmt::format("{} is no {} of this list", name, listing.cursors_are_ids ? "id" : "cursor"));
    }
    const bool is_directed = purpose != Purpose::cursor && listing.option(Purpose::before);
    const bool is_before = is_directed ? purpose == Purpose::before : cursor && cursor->leads_backwards;
    (is_before ? bounds.before : bounds.after) = position;
  }
  return bounds;
}

void fill(Window& window, const Bounds& bounds) {
  const Sequence& sequence = window.sequence;
  window.went_backwards = bounds.before && !bounds.after;
  const auto& from = window.went_backwards ? bounds.before : bounds.after;
  bool has_more = false;
  const auto take = [&](const Row& row) {
    if (bounds.after && bounds.before && !sequence.precedes(row.position, *bounds.before)) return false;
    has_more = std::ssize(window.rows) == window.size;
    if (!has_more) window.rows.push_back(row);
    return !has_more;
  };
  bool has_passed_any = sequence.walk(from, window.went_backwards, take, window.offset.value_or(0)) > 0;
  if (from && !window.rows.empty()) {
    sequence.walk(window.rows.front().position, !window.went_backwards, [&](const Row&) {
      has_passed_any = true;
      return false;
    });
  }
  if (window.went_backwards) std::ranges::reverse(window.rows);
  window.has_next = window.went_backwards ? has_passed_any : has_more;
  window.has_prev = window.went_backwards ? has_more : has_passed_any;
}

std::string header_list(const std::vector<std::string>& names) {
  std::vector<std::string> safe;
  for (const std::string& name : names) {
    const bool is_plain = std::ranges::all_of(name, [](char c) { return c > ' ' && c < '\x7f' && c != ','; });
    if (safe.size() < 20) safe.push_back((is_plain ? name : percent_encode(name)).substr(0, 200));
  }
  return join(safe, ", ");
}

}  // namespace
}  // namespace list

Value with_leads(Value body, const ListPage& page) {
  for (const auto& [path, value] : page.leads) {
    if (body.is_object()) body = list::with_path(body, path, value);
  }
  return body;
}

ListPage find_page(const Listing& listing, const Candidates& candidates, const Input& input, std::string_view url) {
  const Value query = list::whole_query(listing, input.query);
  std::vector<std::string> ignored;
  for (const list::Option& option : listing.ignored) {
    if (!option.in(query).is_null()) ignored.push_back(option.name);
  }
  const list::Matcher matcher(listing, query, ignored);
  const list::Order order = list::order_of(listing, query, ignored);
  const list::Sequence sequence(candidates, matcher, order);
  const list::Bounds bounds = list::bounds_of(listing, sequence, order, input.query);

  list::Window window{.listing = listing, .sequence = sequence, .query = query, .size = list::size_of(listing, query)};
  if (!bounds.after && !bounds.before) {
    const auto offset = list::offset_of(listing, input.query, window.size);
    window.offset = offset.value_or(0);
    window.is_by_number = offset || !listing.has_cursor();
  }
  list::fill(window, bounds);

  ListPage page;
  for (const list::Row& row : window.rows) page.records.push_back(row.record);
  list::describe_window(window, input.query, url, page);
  if (!ignored.empty()) page.headers.emplace_back("Sandlot-Ignored", list::header_list(ignored));
  return page;
}

}  // namespace sandlot::openapi
