#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "services/jira/jql/subjects.hpp"
#include "services/jira/jql/syntax.hpp"

namespace sandlot::jira::jql {

struct Ordering {
  Subject subject;
  bool descends = false;
};

/// A query with its names looked up. It can be run only if it has neither errors nor unknown values.
struct Plan {
  std::vector<std::string> errors;
  std::vector<std::string> unknown_values;  ///< Messages, which a lenient caller takes as warnings

  std::function<bool(const Value& issue)> matches;
  std::vector<Ordering> order;

  // What every match has, as far as the query shows it. They spare a search from looking at all issues.

  std::optional<Values> ids;
  std::optional<Values> project_ids;
  std::optional<Values> parent_ids;
};

Plan make_plan(const Scope& scope, const Query& query);

/// Orders numbers by value and strings by their bytes, and puts null last.
int compare(const Value& left, const Value& right);

}  // namespace sandlot::jira::jql
