#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/jira/jql/dates.hpp"
#include "services/jira/jql/syntax.hpp"
#include "services/jira/request.hpp"

/// The fields that JQL can ask about, and the functions that give values for them.
namespace sandlot::jira::jql {

using Values = std::vector<Value>;

/// Who asks, and when. Whatever is made from a Scope must not outlive it.
struct Scope {
  explicit Scope(const Viewer& asker);

  Viewer viewer;
  Calendar calendar;
  /// Whether the search index has caught up with a comment or a worklog. It has with all, if this is empty.
  std::function<bool(const Value& part)> is_indexed;
};

/// What a field's values are. It decides the operators and functions that go with the field.
enum class Domain : std::uint8_t {
  text,
  time,  ///< In microseconds
  day,   ///< "2026-01-05"
  number,
  duration,  ///< In seconds
  user,      ///< This and the next five: ids
  issue,
  project,
  version,
  component,
  sprint,
  issue_type,  ///< A name
  choice,      ///< Any other name
};

struct Subject {
  std::string id;  ///< The field's, where there is one
  Domain domain = Domain::choice;
  /// What an issue has. None if the field is empty.
  std::function<Values(const Value& issue)> read;
  /// What a word in a query stands for, as `read` would give it, or null for EMPTY. Nothing if Jira has no such value.
  /// Not for texts, times and numbers.
  std::function<std::optional<Values>(std::string_view word)> find;
  /// A number or a string by which a value sorts. Empty if the field cannot be sorted by. Issues and versions have
  /// their project and a "/" first.
  std::function<Value(const Value& held)> order;
  bool is_ranged = false;  ///< It takes `<` and the like
  bool descends = false;   ///< Unless ORDER BY says otherwise
  bool can_be_empty = true;
};

/// Nothing if Jira has no such field. Throws a Refusal for one that it has and Sandlot lacks.
std::optional<Subject> find_subject(const Scope& scope, std::string_view name);

/// The users with this account id, address or display name.
Values accounts_named(const World& world, std::string_view word);

struct Function {
  std::string_view name;
  Domain domain;  ///< `time` serves for days too
  bool gives_list;
  std::size_t least_arguments;
  std::size_t most_arguments;
  /// The error is Jira's message.
  Result<Values, std::string> (*call)(const Scope& scope, std::string_view name, const std::vector<Operand>& arguments);
};

/// Null if Jira has no such function. Throws a Refusal for one that it has and Sandlot lacks.
const Function* find_function(std::string_view name);

}  // namespace sandlot::jira::jql
