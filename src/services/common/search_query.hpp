#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sandlot {

/// One part of what is typed into a search box: `word`, `"a phrase"`, `-word`, `in:place` or `-label:"two words"`.
struct QueryTerm {
  bool negated = false;
  std::string qualifier;  ///< In lower case and without its colon; empty for plain text
  std::string value;      ///< Without its quotes
  bool quoted = false;
};

/// For a search whose vendor names no limit. Each word costs time for every record, so a query of over 32 KiB is
/// refused as unsupported.
void require_short_query(std::string_view query);

/// The terms of a query, in order. Any text is a query: a quote that is left open runs to the end, and curly quotes
/// count as straight ones. A qualifier is ASCII letters, "_" and "-"; the service decides whether it knows it.
std::vector<QueryTerm> split_query(std::string_view query);

}  // namespace sandlot
