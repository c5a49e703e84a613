#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "services/common/rest/api.hpp"

/// What every handler needs: who asks and in which version, refusals, times and pages.
namespace sandlot::jira {

/// For whom something is looked up and shown.
struct Viewer {
  const World& world;
  Value user;       ///< Null for an anonymous caller
  int version = 3;  ///< Of the API: 2 has wiki markup where 3 has ADF

  /// The address of a path below /rest/api/VERSION.
  std::string url(std::string_view path) const;
};

/// Who changes something, and when. Its `world` follows the transaction.
struct Editor : Viewer {
  Transaction& tx;
  Time now;
  bool names_version = true;  ///< False over MCP and in steps, where rich text may take either form
  bool is_scripted = false;   ///< A step or a world's file, which may name people by handle or address
};

Viewer viewer_of(const Context& context);
Editor editor_of(const Context& context);

/// The address of a path below the site's root.
std::string site_url(std::string_view path);

/// To throw: one entry of `errorMessages`.
Refusal problem(int status, std::string_view message);
/// To throw: a 400 with `errors`.
Refusal field_problem(std::string_view field, std::string_view message);
Refusal field_problems(const Value& errors);
/// `{errorMessages, errors}` of a refusal that one of these made.
Value error_collection(const Refusal& refusal);

/// "2026-01-05T09:00:00.000+0000", from a stored time. Null stays null.
Value show_time(const Value& stored);
/// Reads that form, with or without the fraction and the offset's colon.
std::optional<Time> read_time(std::string_view text);
/// Whether it is a day such as "2026-01-05".
bool is_date(std::string_view text);

/// The words of a parameter that is a list, a string with commas, or a list of those.
std::vector<std::string> words_of(const Value& parameter);
/// Whether an `expand` parameter names this, or something below it.
bool expands(const Value& expand, std::string_view name);
bool contains_ignoring_case(std::string_view text, std::string_view part);

struct Ordering {
  std::string by;  ///< Empty if none was asked for
  bool is_descending = false;
};
/// Reads an `orderBy` such as "-name". `choices` has spaces between them.
Ordering ordering_of(const Value& parameter, std::string_view choices);
void sort_by(std::vector<Value>& records, const Ordering& order, const std::function<std::string(const Value&)>& key);

using Show = std::function<Value(const Value&)>;
Value show_all(std::span<const Value> records, const Show& show);

/// The part of a list that `startAt` and `maxResults` ask for.
struct Slice {
  Slice(const Value& args, std::int64_t default_size, std::int64_t largest_size);

  Value of(std::span<const Value> records, const Show& show) const;
  /// `{startAt, maxResults, total, NAME}`.
  Value page(std::string_view name, std::span<const Value> records, const Show& show) const;
  /// `{self, nextPage, maxResults, startAt, total, isLast, values}`.
  Value page_bean(const Context& context, std::span<const Value> records, const Show& show) const;

  std::int64_t start;
  std::int64_t size;
};

}  // namespace sandlot::jira
