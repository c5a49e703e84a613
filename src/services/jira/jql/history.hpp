#pragma once

#include <functional>

#include "services/jira/jql/subjects.hpp"

/// WAS and CHANGED, which read an issue's changelog.
namespace sandlot::jira::jql {

bool has_history(const Subject& subject);

/// Each of the tests accepts anything if it is empty.
struct HistoryQuestion {
  using Test = std::function<bool(const Values&)>;

  Test from;
  Test to;  ///< For WAS, the value that the field had
  Test by;
  Time earliest = Time::min();
  Time latest = Time::max();
};

bool was(const World& world, const Subject& subject, const HistoryQuestion& question, const Value& issue);
bool changed(const World& world, const Subject& subject, const HistoryQuestion& question, const Value& issue);

}  // namespace sandlot::jira::jql
