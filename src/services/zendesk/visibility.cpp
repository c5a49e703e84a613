#include "services/zendesk/visibility.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/records.hpp"
#include "services/zendesk/session.hpp"
#include "services/zendesk/tickets/disclosures.hpp"
#include "services/zendesk/tickets/readers.hpp"
#include "world/visibility.hpp"

namespace sandlot::zendesk {
namespace {

Readership staff_of(const World& world) {
  Readership staff;
  world.index(users(), "staff").for_each([&](const Value&, const Value& user) {
    if (!user["suspended"].is_true()) staff.people.merge(addresses_of(world, user["id"]));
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
  if (!comment.is_null()) {
    sight.readers.people.merge(readers_of(world, ticket));
  } else if (ticket["is_public"].is_true()) {
    sight.outer_text = portal_text(world, ticket).string();
    sight.outer_readers.people = readers_of(world, ticket);
  }
  return sight;
}

/// Of what staff keep on a user or an organization, its own people know the name and how to reach it.
Sight customer_sight(const World& world, const Collection& collection, const Value& record) {
  Sight sight{.place = collection.name,
              .readers = staff_of(world),
              .restriction = Restriction::company,
              .outer_text = prose_of({pick(record, "name email phone domain_names")}).string()};
  const auto members =
      &collection == &users() ? std::vector{record} : members_of(world, organization_club, record["id"]);
  for (const Value& user : members) sight.outer_readers.people.merge(addresses_of(world, user["id"]));
  if (is_staff(record)) sight.restriction = Restriction::unpublished;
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
  if (&collection == &users() || &collection == &organizations()) return customer_sight(world, collection, record);
  // Comments repeat what is in their attachments.
  return {.place = collection.name, .readers = staff_of(world), .restriction = Restriction::unpublished};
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
