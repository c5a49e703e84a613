#include "services/common/search_query.hpp"

#include "base/scan.hpp"
#include "base/text.hpp"
#include "world/refusal.hpp"

namespace sandlot {
namespace {

constexpr std::string_view spaces = " \t\r\n";

std::string take_until(std::string_view& text, std::string_view any_of) {
  const std::string_view taken = text.substr(0, text.find_first_of(any_of));
  text.remove_prefix(taken.size());
  return std::string(taken);
}

std::string take_qualifier(std::string_view& text) {
  const auto end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-");
  if (end == 0 || end == std::string_view::npos || text[end] != ':') return {};
  std::string qualifier = to_lower(text.substr(0, end));
  text.remove_prefix(end + 1);
  return qualifier;
}

}  // namespace

void require_short_query(std::string_view query) {
  constexpr std::size_t max_bytes = std::size_t{32} << 10U;
  if (query.size() > max_bytes) throw Refusal(Reason::unsupported, "Sandlot does not search by a query of over 32 KiB");
}

std::vector<QueryTerm> split_query(std::string_view query) {
  const std::string straightened = replace_all(replace_all(query, "“", "\""), "”", "\"");
  std::string_view rest = straightened;
  std::vector<QueryTerm> terms;
  while (!rest.empty()) {
    if (scan::take(rest, spaces)) continue;
    QueryTerm& term = terms.emplace_back();
    term.negated = scan::take(rest, "-");
    term.qualifier = take_qualifier(rest);
    term.quoted = scan::take(rest, "\"");
    term.value = take_until(rest, term.quoted ? "\"" : spaces);
    if (term.quoted) scan::take(rest, "\"");
  }
  return terms;
}

}  // namespace sandlot
