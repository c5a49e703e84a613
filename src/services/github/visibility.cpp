#include "services/github/visibility.hpp"

#include "base/text.hpp"
#include "services/common/paging.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "world/visibility.hpp"

namespace sandlot::github {
namespace {

/// A profile's address is its owner's to change, so a person goes by the one that the world gives them.
void add_login(Readership& readers, const World& world, std::string_view login) {
  const std::string name = to_lower(login);
  if (name == agent_handle) return;
  const Person* person = world.blueprint().find_person(name);
  readers.people.insert(person != nullptr ? person->email : name + " on GitHub");
}

std::vector<Value> memberships_of(const World& world, const Value& organization) {
  if (organization.is_null()) return {};
  return records_under(world.records(memberships()), key_in(organization["id"].integer()));
}

/// Whoever is invited has only to accept.
Sight repository_sight(const World& world, const Value& repository) {
  Sight sight{.place = repository["full_name"].string()};
  sight.readers.is_public = repository["private"] == false;
  if (sight.readers.is_public || repository.is_null()) return sight;
  for (const std::string& login : logins_with(world, repository, Role::read)) add_login(sight.readers, world, login);
  for (const Value& invited : records_under(world.records(collaborators()), key_in(repository["id"].integer())))
    add_login(sight.readers, world, invited["user"].text());
  const Value organization = find_organization(world, repository["owner"].text());
  for (const Value& membership : memberships_of(world, organization)) {
    if (membership["role"] == "admin" || organization["default_repository_permission"] != "none")
      add_login(sight.readers, world, membership["user"].text());
  }
  return sight;
}

Sight sight(const World& world, const Collection& collection, const Value& record) {
  if (collection.own_name() == "texts") return {.is_log = true};  // Each repeats a record of another collection
  if (&collection == &repositories()) return repository_sight(world, record);
  if (record["repo_id"].is_integer())
    return repository_sight(world, repository_by_id(world, record["repo_id"].integer()));
  if (record["org"].is_null()) return {.place = collection.name, .readers = {.is_public = true}};  // Profiles and gists
  Sight shown{.place = "the organization " + record["org"].string(), .restriction = Restriction::unpublished};
  for (const Value& membership : memberships_of(world, find_organization(world, record["org"].text())))
    add_login(shown.readers, world, membership["user"].text());
  return shown;
}

bool governs(const Change& change) {
  const std::string_view kind = change.collection->own_name();
  if (is_listed(kind, "collaborators memberships team_memberships team_repositories")) return true;
  return is_listed(kind, "repositories organizations teams") &&
         edits_any(change, "private owner default_repository_permission parent_id");
}

}  // namespace

std::shared_ptr<const Visibility> visibility() {
  return std::make_shared<const Visibility>(Visibility{sight, governs});
}

}  // namespace sandlot::github
