#pragma once

#include <string>
#include <vector>

#include "catalog/definition.hpp"

/// The ledger's policy files: where worlds name them, and what `sandlot policy check` finds in them.
namespace sandlot {

/// `folded` is `own` laid over what it extends. If `own` names a policy's file, that file takes the path's place.
Node with_policy_of(const Node& folded, const Node& own, const Home& home);

/// The items of a list of steps or events, with the file in place of each path that `ledger.setPolicy` is given.
std::vector<Node> steps_with_policies(const Node& steps, const Home& home);

struct PolicyVerdict {
  Value id;
  Value mandates = Value::object();  ///< Their ids by name
  Value parties = Value::object();   ///< Likewise
  std::vector<Diagnostic> warnings;
  std::vector<std::string> codes;  ///< Of each warning
};

/// `world` may be null. Throws InvalidInput if the policy or the world is invalid.
PolicyVerdict check_policy(const Node& policy, const WorldDefinition* world);

}  // namespace sandlot
