#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/common/rest/api.hpp"
#include "services/ledger/records.hpp"

namespace sandlot::ledger {

using Endpoints = std::vector<rest::Endpoint>;

Endpoints agent_plane_endpoints();
Endpoints receipt_endpoints();
Endpoints usage_endpoints();
Endpoints spending_endpoints();
Endpoints approval_endpoints();
Endpoints token_endpoints();
/// What only operators may do.
Endpoints operator_endpoints();

TimerAction approval_timer();
std::vector<ServiceReport> reports();
void seed(Transaction& tx, const Node& section);

/// Each creates or changes one entry, from a world file or from a call. They pass over keys that they do not
/// know, and throw InvalidInput.
Value set_vendor(Transaction& tx, const Node& payee, const Node& fields);
Value set_rail(Transaction& tx, const Node& name, const Node& fields);
Value set_mandate(Transaction& tx, const Node& name, const Node& fields);
/// The node's text, if the collection has that key. Throws InvalidInput.
std::string require_key(const World& world, const Collection& collection, const Node& node, std::string_view noun);

/// The agent for which a call acts: its token's. Only an operator may name another, in `agent`.
Value acting_agent(const Context& context);
/// For whoever has no credential of the agent's. So `agent` is a script here, and counts.
bool is_operator(const World& world, std::string_view handle);
/// Refuses a credential of the agent's, and a person who is no operator.
void require_operator(const Context& context);
/// Whether the caller may know of a record: an agent of its own, and a person of any.
bool may_see(const Context& context, const Value& record);
/// The intent that a call names in `transaction`, if the caller may see it.
Value require_intent(const Context& context);
/// Likewise, the hold or payment that it names in `noun`, by its id or by the transaction that made it.
Value require_subject(const Context& context, const Collection& collection, std::string_view noun);

std::string token_prefix(const Actor& actor);
std::optional<Actor> token_actor(const World& world, Actor asked);
void admit(const World& world, const Call& call, const Actor& actor);
Variables environment(const Access& access);

/// The nil id. As an intent's pin, it stands for the policy in force.
inline constexpr const char* any_policy = "pol_00000000000000000000000000";
inline constexpr const char* spend_scope = "spend";
inline constexpr const char* renew_scope = "renew";

}  // namespace sandlot::ledger
