#include "services/jira/visibility.hpp"

#include "services/jira/audiences.hpp"
#include "services/jira/records.hpp"
#include "services/jira/texts.hpp"
#include "services/jira/users.hpp"
#include "world/visibility.hpp"

namespace sandlot::jira {
namespace {

Readership readers_among(const Value& emails) {
  Readership readers;
  readers.add(emails);
  readers.people.erase(agent_email);
  return readers;
}

std::string place_of(const Collection& collection, const Value& record) {
  if (&collection == &issues() || &collection == &projects()) return record["key"].string();
  return record["issue_key"].is_null() ? collection.name : record["issue_key"].string();
}

Sight sight(const World& world, const Collection& collection, const Value& record) {
  if (&collection == &texts()) {
    // Each repeats a record of another collection, unless it is of what an issue's fields used to say.
    if (record["source"] != changelog().name) return {.is_log = true};
    return {.place = place_of(collection, record), .readers = readers_among(record["visible_to"]), .is_log = true};
  }
  const Readership everyone = readers_among(emails_of_all(world, [](const Value&) { return true; }));
  const Value audience = audience_of(world, collection, record);
  Sight shown{.place = place_of(collection, record),
              .readers = audience.is_null() ? everyone : readers_among(audience)};
  if (everyone.without(shown.readers).empty()) shown.restriction = Restriction::unpublished;
  return shown;
}

bool governs(const Change& change) { return change.collection != &issues() && edits_any(change, "visible_to"); }

}  // namespace

std::shared_ptr<const Visibility> visibility() {
  return std::make_shared<const Visibility>(Visibility{sight, governs});
}

}  // namespace sandlot::jira
