#include "world/visibility.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"

namespace sandlot {

void Readership::add(const Value& addresses) {
  if (!addresses.text().empty()) people.insert(to_lower(addresses.text()));
  for (const Value& address : addresses.items()) add(address);
}

void Readership::add(const Readership& others) {
  people.insert(others.people.begin(), others.people.end());
  domains.insert(others.domains.begin(), others.domains.end());
  is_public = is_public || others.is_public;
}

bool Readership::includes(const std::string& person) const {
  return is_public || people.contains(person) || domains.contains(std::string(address_domain(person)));
}

Readership Readership::without(const Readership& others) const {
  if (others.is_public) return {};
  Readership rest = *this;
  std::erase_if(rest.people, [&](const std::string& person) { return others.includes(person); });
  std::erase_if(rest.domains, [&](const std::string& domain) { return others.domains.contains(domain); });
  return rest;
}

std::string_view address_domain(std::string_view address) {
  const std::size_t sign = address.rfind('@');
  return sign == std::string_view::npos ? std::string_view() : address.substr(sign + 1);
}

std::string company_domain(const Blueprint& blueprint) {
  std::map<std::string_view, int> counts;
  std::string_view commonest;
  for (const Person& person : blueprint.people) {
    const std::string_view domain = address_domain(person.email);
    if (const int count = ++counts[domain]; count > counts[commonest]) commonest = domain;
  }
  return std::string(commonest);
}

Sight company_sight(const World& world, const Collection& collection) {
  Sight sight{.place = collection.name, .restriction = Restriction::unpublished};
  const std::string domain = company_domain(world.blueprint());
  for (const Person& person : world.blueprint().people) {
    if (address_domain(person.email) == domain) sight.readers.people.insert(person.email);
  }
  if (sight.readers.empty()) sight.readers.people.insert("the users of " + std::string(collection.service_name()));
  return sight;
}

bool edits_any(const Change& change, std::string_view fields) {
  if (change.before.is_null() || change.after.is_null()) return false;
  return std::ranges::any_of(split(fields, ' '),
                             [&](std::string_view field) { return change.before[field] != change.after[field]; });
}

}  // namespace sandlot
