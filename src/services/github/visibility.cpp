#include "services/github/visibility.hpp"

#include <set>
#include <utility>

#include "base/text.hpp"
#include "services/common/paging.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "world/visibility.hpp"

namespace sandlot::github {
namespace {

/// In lower case.
using Logins = std::set<std::string>;

/// A profile's address is its owner's to change, so a person goes by the one that the world gives them.
Readership readers_among(const World& world, Logins logins) {
  Readership readers;
  logins.erase(std::string(agent_handle));
  for (const Person& person : world.blueprint().people) {
    if (logins.erase(person.handle) > 0) readers.people.insert(person.email);
  }
  for (const std::string& login : logins) readers.people.insert(login + " on GitHub");
  return readers;
}

std::vector<Value> memberships_of(const World& world, const Value& organization) {
  if (organization.is_null()) return {};
  return records_under(world.records(memberships()), key_in(organization["id"].integer()));
}

/// Whoever is invited has only to accept.
Sight repository_sight(const World& world, const Value& repository) {
  const std::string place = repository["full_name"].string();
  if (repository["private"] == false || repository.is_null())
    return {.place = place, .readers = {.is_public = !repository.is_null()}};
  Logins logins;
  for (const std::string& login : logins_with(world, repository, Role::read)) logins.insert(to_lower(login));
  for (const Value& invited : records_under(world.records(collaborators()), key_in(repository["id"].integer())))
    logins.insert(to_lower(invited["user"].text()));
  const Value organization = find_organization(world, repository["owner"].text());
  for (const Value& membership : memberships_of(world, organization)) {
    if (membership["role"] == "admin" || organization["default_repository_permission"] != "none")
      logins.insert(to_lower(membership["user"].text()));
  }
  return {.place = place, .readers = readers_among(world, std::move(logins))};
}

Sight sight(const World& world, const Collection& collection, const Value& record) {
  if (collection.own_name() == "texts") return {.is_log = true};  // Each repeats a record of another collection
  if (&collection == &repositories()) return repository_sight(world, record);
  if (record["repo_id"].is_integer())
    return repository_sight(world, repository_by_id(world, record["repo_id"].integer()));
  if (record["org"].is_null()) return {.place = collection.name, .readers = {.is_public = true}};  // Profiles and gists
  Logins members;
  for (const Value& membership : memberships_of(world, find_organization(world, record["org"].text())))
    members.insert(to_lower(membership["user"].text()));
  return {.place = "the organization " + record["org"].string(),
          .readers = readers_among(world, std::move(members)),
          .restriction = Restriction::unpublished};
}

Value likeness(const Collection& collection, const Value& record) {
  if (&collection == &repositories()) return {};
  return Value::object({{"repo_id", record["repo_id"]}, {"org", record["org"]}});
}

bool governs(const Change& change) {
  const std::string_view kind = change.collection->own_name();
  if (is_listed(kind, "collaborators memberships team_memberships team_repositories")) return true;
  return is_listed(kind, "repositories organizations teams") &&
         edits_any(change, "private owner default_repository_permission parent_id");
}

}  // namespace

std::shared_ptr<const Visibility> visibility() {
  return std::make_shared<const Visibility>(Visibility{sight, governs, likeness});
}

}  // namespace sandlot::github
