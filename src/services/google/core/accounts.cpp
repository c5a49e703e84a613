#include "services/google/core/accounts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <utility>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/google/core/settings.hpp"

namespace sandlot::google {
namespace {

std::string id_of(std::string_view handle) { return fmt::format("1{:020}", stable_hash(handle)); }

Account account_for(const Person& person) {
  return {person.handle, person.name, to_lower(person.email), person.timezone.empty() ? "UTC" : person.timezone,
          id_of(person.handle)};
}

Account agents_own(const World& world) {
  return {std::string(agent_handle), "Agent", "agent@" + domain_of(world), "UTC", id_of(agent_handle)};
}

}  // namespace

const Collection& settings() {
  static const Collection collection{.name = "google.settings", .hidden = true};
  return collection;
}

std::vector<Account> accounts(const World& world) {
  std::vector<Account> all;
  all.reserve(world.blueprint().people.size() + 1);
  std::ranges::transform(world.blueprint().people, std::back_inserter(all), account_for);
  all.push_back(agents_own(world));
  return all;
}

std::optional<Account> find_account(const World& world, std::string_view name) {
  for (const Person& person : world.blueprint().people) {
    if (person.handle == name || equals_ignoring_case(person.email, name)) return account_for(person);
  }
  if (name == agent_handle || equals_ignoring_case(name, "agent@" + domain_of(world))) return agents_own(world);
  return {};
}

Account account_of(const World& world, std::string_view handle) {
  const Value principal = handle == agent_handle ? world.find(settings(), "acts_as") : Value(handle);
  const Person* person = world.blueprint().find_person(principal.text());
  return person != nullptr ? account_for(*person) : agents_own(world);
}

Account read_account(const World& world, const Node& name) {
  const std::string text = name.text();
  if (auto account = find_account(world, text)) return std::move(*account);
  std::vector<std::string> known;
  for (const Account& each : accounts(world)) {
    known.push_back(text.find('@') == std::string::npos ? each.handle : each.email);
  }
  name.fail(fmt::format("unknown person \"{}\"", text), suggest(text, known));
}

std::string read_address(const World& world, const Node& name) {
  const std::string text = name.text();
  const std::size_t sign = text.find('@');
  const bool is_address = sign != std::string::npos && sign > 0 && sign + 1 < text.size();
  return is_address ? to_lower(text) : read_account(world, name).email;
}

std::string domain_of(const World& world) { return world.find(settings(), "domain").string(); }

bool is_external(const World& world, std::string_view email) {
  const std::size_t sign = email.rfind('@');
  return sign == std::string_view::npos || !equals_ignoring_case(email.substr(sign + 1), domain_of(world));
}

}  // namespace sandlot::google
