#include "services/google/frame/seed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "services/google/core/accounts.hpp"
#include "services/google/core/settings.hpp"
#include "services/google/frame/scopes.hpp"

namespace sandlot::google {
namespace {

/// Of several that are as common, the first to get there.
std::string commonest_domain(const Blueprint& blueprint) {
  std::map<std::string, int> counts;
  std::string commonest = "acme.test";
  for (const Person& person : blueprint.people) {
    std::string domain = to_lower(person.email.substr(person.email.rfind('@') + 1));
    if (const int count = ++counts[domain]; count > counts[commonest]) commonest = std::move(domain);
  }
  return commonest;
}

std::string read_domain(const Node& node) {
  std::string domain = to_lower(node.text());
  if (domain.empty() || domain.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-") != std::string::npos) {
    node.fail(fmt::format("\"{}\" is not a domain", node.text()), "write it as in acme.test");
  }
  return domain;
}

Value read_scope_names(const Node& node) {
  std::vector<Value> scopes;
  for (const Node& item : node.one_or_more()) {
    const std::string scope = short_scope(item.text());
    if (!std::ranges::binary_search(known_scopes(), scope)) {
      item.fail(fmt::format("unknown scope \"{}\"", item.text()), suggest(scope, known_scopes()));
    }
    scopes.emplace_back(scope);
  }
  return Value::list(std::move(scopes));
}

}  // namespace

void seed(Transaction& tx, const Node& section, std::span<const Part> parts) {
  std::vector<std::string> keys{"domain", "acts_as", "scopes", "delegation"};
  for (const Part& part : parts) {
    if (part.seed != nullptr) keys.emplace_back(part.name);
  }
  section.allow_keys(keys);
  const Node domain = section["domain"];
  tx.put(settings(), "domain", domain ? read_domain(domain) : commonest_domain(tx.world().blueprint()));
  if (const Node person = section["acts_as"]) tx.put(settings(), "acts_as", read_account(tx.world(), person).handle);
  if (const Node scopes = section["scopes"]) tx.put(settings(), "scopes", read_scope_names(scopes));
  tx.put(settings(), "delegation", section["delegation"].boolean_or(false));
  for (const Part& part : parts) {
    if (part.seed != nullptr) part.seed(tx, section[part.name]);
  }
  tx.put(settings(), "seeded", true);
}

}  // namespace sandlot::google
