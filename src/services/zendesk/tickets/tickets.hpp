#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "services/zendesk/listing.hpp"
#include "services/zendesk/session.hpp"

/// Tickets. Whatever the route, they change through `create_ticket` and `update_ticket`.
namespace sandlot::zendesk {

/// Each in rising order.
inline constexpr std::string_view statuses = "new open pending hold solved closed";
inline constexpr std::string_view priorities = "low normal high urgent";
inline constexpr std::string_view ticket_types = "question incident problem task";
/// The place of a word among those, from 1; 0 if it is none of them.
std::int64_t rank_in(std::string_view words, std::string_view word);

inline bool is_closed(const Value& ticket) { return ticket["status"] == "closed"; }
void require_not_closed(const Value& ticket);

struct TicketWrite {
  Value ticket;
  Value audit;  ///< Not stored, and without events, if nothing changed
};

/// `sent` is the `ticket` of a request. `label` is a world file's name for it.
TicketWrite create_ticket(const Session& session, const Value& sent, const Value& label = {});
TicketWrite update_ticket(const Session& session, const Value& before, const Value& input);
/// Unsets an assignee, a group or an organization that is gone. A closed ticket keeps it.
void detach_ticket(const Session& session, const Value& ticket, std::string_view field);

/// The ticket with the properties that `input` sets, each checked by itself.
Value with_properties(const Session& session, const Value& before, const Value& input);
/// Stores a ticket with its readable fields, an audit, and the `draft` of a comment unless that is null. It applies no
/// rule.
TicketWrite commit_ticket(const Session& session, const Value& before, Value ticket, const Value& draft,
                          const Value& input = {}, Authorship authorship = Authorship::direct);

/// What a `ticket_restriction` leaves an agent; empty if that is everything.
Wanted access_of(const Session& session);
/// Refuses a ticket that is missing, or closed to this agent.
Value get_ticket(const Session& session, const Value& id);
Listing tickets_for(const Session& session);

/// For the fields that `ticket_orders` names.
inline constexpr std::string_view ticket_orders =
    "id nice_id created_at created updated_at updated status priority type ticket_type subject due_date assignee "
    "assignee.name requester requester.name group organization";
SortKey ticket_sort_key(const World& world, std::string field);
Listing sorted_tickets(const World& world, const Listing& listing, const Sorting& sorting);

Value show_ticket(const World& world, const Value& ticket);
Value show_audit(const World& world, const Value& audit);
Value show_via(const Value& record);

/// `zendesk.ui.email`: mail from a customer, for steps.
Operation email_operation();

}  // namespace sandlot::zendesk
