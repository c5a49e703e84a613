#include "services/zendesk/visibility.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/records.hpp"
#include "services/zendesk/session.hpp"
#include "services/zendesk/tickets/readers.hpp"
#include "world/visibility.hpp"

namespace sandlot::zendesk {
namespace {

Readership staff_of(const World& world) {
  Readership staff;
  world.records(users()).for_each([&](const Value&, const Value& user) {
    if (is_staff(user) && !user["suspended"].is_true()) staff.people.merge(addresses_of(world, user["id"]));
  });
  staff.people.erase(agent_email);
  return staff;
}

/// What a customer says may go round the company, and what staff tell one customer they may tell another.
Sight ticket_sight(const World& world, const Value& ticket, const Value& comment) {
  Sight sight{.place = fmt::format("ticket {}", ticket["id"].integer()), .readers = staff_of(world)};
  if (comment["public"] == false) {
    sight.place = "an internal note on " + sight.place;
    return sight;
  }
  const bool is_answer = !comment.is_null() && is_staff(find_any_user(world, comment["author_id"]));
  sight.restriction = is_answer ? Restriction::unpublished : Restriction::company;
  // Of the ticket itself customers see only a part, which a disclosure holds.
  if (!comment.is_null()) sight.readers.people.merge(readers_of(world, ticket));
  return sight;
}

Sight sight(const World& world, const Collection& collection, const Value& record) {
  if (&collection == &audits()) return {.is_log = true};
  if (&collection == &disclosures()) {
    const Value& id = record["ticket_id"];
    Sight shown{.place = id.is_null() ? "Zendesk's portal" : fmt::format("ticket {}", id.integer()), .is_log = true};
    shown.readers.add(record["recipients"]);
    shown.readers.people.erase(agent_email);
    return shown;
  }
  if (&collection == &tickets()) return ticket_sight(world, record, {});
  if (&collection == &comments())
    return ticket_sight(world, find_record(world, tickets(), record["ticket_id"]), record);
  const bool is_about_customers = is_listed(collection.own_name(), "users organizations attachments");
  return {.place = collection.name,
          .readers = staff_of(world),
          .restriction = is_about_customers ? Restriction::company : Restriction::unpublished};
}

bool governs(const Change& change) {
  if (change.collection == &identities() || change.collection == &organization_memberships()) return true;
  return is_listed(change.collection->own_name(), "tickets users organizations") &&
         edits_any(change,
                   "requester_id email_cc_ids organization_id role suspended ticket_restriction shared_tickets");
}

}  // namespace

std::shared_ptr<const Visibility> visibility() {
  return std::make_shared<const Visibility>(Visibility{sight, governs});
}

}  // namespace sandlot::zendesk
