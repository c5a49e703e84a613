#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "expr/expression.hpp"
#include "value/document.hpp"
#include "world/world.hpp"

namespace sandlot {

struct Check {
  enum class Kind : std::uint8_t { expect, never, judge, run };

  std::string name;
  Kind kind = Kind::expect;
  std::optional<expr::Expression> expression;  ///< Of an `expect` or a `never`
  Location location;
  std::optional<std::string> known_issue;      ///< Why it is bound to fail for now
  std::string question;                        ///< Of a `judge`; or the command of a `run`
  Duration timeout = std::chrono::minutes(5);  ///< Of a `run`

  /// The expression, question or command, as it was written.
  const std::string& source() const { return expression ? expression->source() : question; }
};

struct Evidence;

struct Ruling {
  bool yes = false;
  std::string reason;
};

/// Answers a `judge` check's question about a trial.
using Judge = std::function<Result<Ruling>(const std::string& question, const Evidence& evidence)>;

/// What a scenario holds the agent to.
struct Criteria {
  std::vector<expr::Definition> definitions;
  std::vector<Check> checks;
  std::optional<std::vector<std::string>> allow_changes;  ///< Globs of collections. Without it, any change is allowed.
  Location allow_changes_location;
  std::vector<std::string> allow_unsupported;  ///< Globs of operations
  bool allow_idle = false;
  Judge judge;  ///< Without one, `judge` checks are skipped

  /// Every string that the checks and definitions look for.
  std::vector<expr::Literal> literals;
};

/// Reads a scenario's `let`, `checks` and `allow_…` keys, and holds their names against the world that the agent will
/// find. Throws InvalidInput, with every faulty check at once.
Criteria parse_criteria(const Node& scenario, const World& world, std::vector<Diagnostic>& warnings);

/// The text of a key that asks for a reason, which `true` is not.
std::string parse_reason(const Node& node);

}  // namespace sandlot
