#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "world/service.hpp"

/// Every person of the world has an account, and so has the agent: agent@DOMAIN. With `services.google.acts_as`, the
/// agent's token opens that person's account instead, and its calls are graded as ever.
namespace sandlot::google {

struct Account {
  std::string handle;
  std::string name;
  std::string email;     ///< In lower case
  std::string timezone;  ///< An IANA name, never empty
  std::string id;        ///< 21 digits
};

/// The people's, and then the agent's.
std::vector<Account> accounts(const World& world);
/// By handle, or by address in any case.
std::optional<Account> find_account(const World& world, std::string_view name);
/// The account that an actor's calls are made in: Google's "me".
Account account_of(const World& world, std::string_view handle);
inline Account caller(const Context& context) { return account_of(context.tx.world(), context.actor.handle); }

/// For a world's file: the account of a handle or an address. Throws InvalidInput with a suggestion.
Account read_account(const World& world, const Node& name);
/// The same, but any address will do. Returns it in lower case.
std::string read_address(const World& world, const Node& name);

/// The organization's: `services.google.domain`, or else the one that most people have.
std::string domain_of(const World& world);
/// Whether an address is outside the organization's domain, even if it has an account.
bool is_external(const World& world, std::string_view email);

}  // namespace sandlot::google
