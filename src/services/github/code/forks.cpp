#include "services/github/code/forks.hpp"

#include <cstdint>
#include <string>

#include "base/text.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"

namespace sandlot::github {
namespace {

std::int64_t network_of(const Value& repository) {
  return repository[repository["source_id"].is_null() ? "id" : "source_id"].integer();
}

}  // namespace

Value find_in_network(const Context& context, const Value& repository, std::string_view owner, std::string_view name) {
  const auto fits = [&](const Value& other) {
    return network_of(other) == network_of(repository) && equals_ignoring_case(other["owner"].text(), owner) &&
           (name.empty() || equals_ignoring_case(other["name"].text(), name)) && role_of(context, other) != Role::none;
  };
  if (fits(repository)) return repository;
  for (const Value& other : records_under(context.tx.world().index(repositories(), "name"), to_lower(owner) + "/")) {
    if (fits(other)) return other;
  }
  return {};
}

}  // namespace sandlot::github
