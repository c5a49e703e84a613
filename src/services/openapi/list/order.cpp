#include "services/openapi/list/order.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/openapi/list/compare.hpp"

namespace sandlot::openapi::list {
namespace {

constexpr std::size_t max_terms = 8;
constexpr std::size_t max_term_length = 200;

/// Removes a word of direction from either end of the term.
std::optional<bool> take_direction(Words& words) {
  for (const bool at_end : {true, false}) {
    if (words.empty()) break;
    const auto word = at_end ? words.end() - 1 : words.begin();
    auto descends = is_descending(*word);
    if (is_listed(*word, "newest latest recent recently most")) descends = true;
    if (is_listed(*word, "oldest earliest least")) descends = false;
    if (!descends) continue;
    words.erase(word);
    return descends;
  }
  return std::nullopt;
}

bool is_creation(const Words& words) {
  return words.empty() ||
         (has_any(words, "created creation") && std::ranges::all_of(words, [](const std::string& word) {
            return is_listed(word, "created creation at on date time");
          }));
}

std::optional<bool> direction_of(const Option& option, const Value& value) {
  if (value.is_null()) return std::nullopt;
  if (value.is_bool()) return value.is_true() != mentions(option.name, "asc");
  return value == -1 || value == 1 ? value == -1 : is_descending(value.text());
}

std::string terms_of(const Value& value) {
  std::vector<std::string> terms;
  for (const Value& item : value.items()) terms.push_back(text_of(item));
  for (const Member& member : value.members()) terms.push_back(member.key.string() + ":" + text_of(member.value));
  return terms.empty() ? text_of(value) : join(terms, ",");
}

bool is_offered(const Option& option, std::string_view text) {
  const Words words = words_of(text);
  return !element_of(option.schema).choices.empty() || (!words.empty() && mentions(option.description, words.front()));
}

}  // namespace

std::optional<bool> is_descending(std::string_view word) {
  const std::string name = squash(word);
  if (is_listed(name, "desc descending descend")) return true;
  return is_listed(name, "asc ascending ascend") ? std::optional(false) : std::nullopt;
}

std::optional<Order> parse_order(std::string_view text, const Fields& fields, bool descends) {
  Order order{.newest_first = descends};
  const auto terms = split(text, ',');
  if (terms.size() > max_terms) return std::nullopt;
  for (const std::string_view term : terms) {
    if (term.size() > max_term_length) return std::nullopt;
    Words words = words_of(term);
    const bool is_field = fields.exactly(squash(words)).has_value();
    auto direction = is_field ? std::nullopt : take_direction(words);
    if (trim(term).starts_with('-')) direction = true;
    if (term.starts_with('+')) direction = false;
    if (words.empty() && direction && !order.keys.empty()) {
      order.keys.back().descends = *direction;  // "name,desc"
    } else if (auto field = fields.find_ordered(words)) {
      order.keys.push_back({std::move(*field), direction.value_or(descends)});
    } else if (is_creation(words)) {
      order.newest_first = direction.value_or(descends);
      return order;
    } else {
      return std::nullopt;
    }
  }
  order.newest_first = order.keys.front().descends;
  return order;
}

Order order_of(const Listing& listing, const Value& query, std::vector<std::string>& ignored) {
  const auto& sort = listing.option(Purpose::sort);
  const auto& direction = listing.option(Purpose::direction);
  std::optional<bool> asked_direction;
  bool descends = false;
  if (direction) {
    asked_direction = direction_of(*direction, direction->in(query));
    if (!asked_direction && !text_of(direction->in(query)).empty()) ignored.push_back(direction->name);
    descends = asked_direction.value_or(direction_of(*direction, direction->keyword("default")).value_or(false));
  }
  if (const std::string text = sort ? terms_of(sort->in(query)) : ""; !trim(text).empty()) {
    if (auto order = parse_order(text, listing.fields, descends)) return *order;
    if (!is_offered(*sort, text)) {
      throw refuse::invalid(
          sort->name, fmt::format("{} cannot be \"{}\": there is no such field", sort->name, abbreviate(text, 60)));
    }
    ignored.push_back(sort->name);
  }
  std::string text = listing.default_order;
  if (sort && !listing.is_order_fixed && !sort->keyword("default").is_null()) text = terms_of(sort->keyword("default"));
  Order order = parse_order(text, listing.fields, descends).value_or(Order{.newest_first = descends});
  // Records are kept in the order of their creation, so a plain list need not sort them all.
  if (Words words = words_of(text); !listing.is_order_fixed) {
    take_direction(words);
    if (is_creation(words)) order.keys.clear();
  }
  if (asked_direction) {
    order.newest_first = *asked_direction;
    if (!order.keys.empty()) order.keys.front().descends = *asked_direction;
  }
  return order;
}

}  // namespace sandlot::openapi::list
