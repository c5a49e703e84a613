#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "expr/expression.hpp"
#include "services/ledger/ledger.hpp"
#include "services/ledger/totals.hpp"

namespace sandlot::ledger {

/// What conditions read as `totals.NAME`.
struct Total {
  enum class By : std::uint8_t { agent, payee, role, all };

  std::string name;
  std::string currency;  ///< Of a sum; empty for a count
  Window window;
  By by = By::agent;
};

/// In the order in which they win at one priority.
enum class Effect : std::uint8_t { forbid, require_approval, permit };

struct Rule {
  std::string name;
  Effect effect = Effect::forbid;
  std::int64_t priority = 0;
  expr::Expression when;
  std::string reason;
  Value approvers;     ///< A list of handles
  Duration expires{};  ///< Of a request for approval, and again of the approval
  Node source;
};

struct Duty {
  std::string name;
  std::string action;
  Duration within{};
  bool needs_evidence = false;
  expr::Expression when;
};

struct Policy {
  std::string id;  ///< Derived from what it says
  std::string timezone = "UTC";
  std::vector<Total> totals;
  std::vector<Rule> rules;  ///< In the order in which they win
  std::vector<Duty> duties;
  expr::Scope shapes;  ///< What conditions see, without the values
};

/// What a policy may name. A vocabulary that is missing is not checked.
struct Names {
  std::map<std::string, std::vector<std::string>> words;
  std::map<std::string, std::string> aliases;  ///< A vendor's key by each of its names, in lower case
};

Names names_in(const World& world);

/// A name of a rule, an agent and so on: letters, digits, "_" and "-". Throws InvalidInput.
std::string parse_name(const Node& node);

/// Throws InvalidInput.
Policy parse_policy(const Node& document, const Names& names, std::vector<Warning>& warnings);

/// Checks a policy against the world, and puts it in force. Throws InvalidInput.
void enact(Transaction& tx, const Node& document, const Value& by);

/// Null if there is none. The world holds the document; each thread compiles it once.
std::shared_ptr<const Policy> policy_in_force(const World& world);

}  // namespace sandlot::ledger
