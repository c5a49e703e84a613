#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "services/jira/jql/plan.hpp"
#include "value/document.hpp"

/// Running JQL. With `search_lag`, a search sees each issue as it was that long ago.
namespace sandlot::jira {

/// Hidden. For each issue that changed lately, the versions that the index may still have.
const Collection& stale_issues();
void seed_search_lag(Transaction& tx, const Node& lag);
/// `before` is null for a new issue.
void note_for_index(Transaction& tx, const Value& before, const Value& after);

/// Refuses bad syntax with Jira's error.
jql::Query parse_jql(std::string_view text);

class Search {
 public:
  struct Options {
    bool lags = false;
    Value reconciled;             ///< Ids, as numbers, of issues that are seen as they are now
    bool allows_unknown = false;  ///< A value that does not exist matches nothing, and is no error
  };

  struct Hits {
    std::vector<Value> issues;  ///< As they are now
    Value next;                 ///< Where the next page starts; null after the last
  };

  /// Refuses a query that names what does not exist.
  Search(const Viewer& viewer, const jql::Query& query, Options options);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  const jql::Plan& plan() const { return plan_; }
  /// Whether the viewer may see the issue, and it is a match.
  bool finds(const Value& issue) const;
  /// Whether it finds any issue of the project with this id.
  bool finds_any_in(const Value& project_id) const;
  /// Those of these that it finds, in the query's order.
  std::vector<Value> among(const std::vector<Value>& issues) const { return sorted_page(issues, SIZE_MAX, {}).issues; }
  /// In the query's order, and otherwise newest first. By creation, key or rank, it stops as soon as the page is full.
  Hits page(std::size_t limit = SIZE_MAX, const Value& from = {}) const;

 private:
  Value indexed(const Value& issue) const;
  std::vector<Value> candidates() const;
  Hits sorted_page(const std::vector<Value>& issues, std::size_t limit, const Value& from) const;

  jql::Scope scope_;
  Value reconciled_;
  Time indexed_until_ = Time::max();
  jql::Plan plan_;
};

}  // namespace sandlot::jira
