#pragma once

#include "services/zendesk/session.hpp"

/// Keeps `zendesk.disclosures`: a record for each time that text came within a customer's reach.
namespace sandlot::zendesk {

/// The addresses of the requester and the CCs, who get every public comment.
Value audience_of(const Value& ticket);
/// What the portal shows of a ticket, beside its comments.
Value portal_text(const World& world, const Value& ticket);

/// A public comment to the ticket's readers.
void disclose_comment(const Session& session, const Value& ticket, const Value& comment);
/// What the portal shows of a ticket, if it is new. To someone who has just joined, the conversation so far.
void disclose_ticket(const Session& session, const Value& before, const Value& ticket);
/// What a call's changes to people, organizations and fields have disclosed, and all that it wrote to outsiders who
/// have been made staff. `before` is the world as it found it.
void disclose_changes(const Session& session, const World& before);

}  // namespace sandlot::zendesk
