#pragma once

#include "services/zendesk/session.hpp"

/// Keeps `zendesk.disclosures`: a record for each time that text came within a customer's reach.
namespace sandlot::zendesk {

/// The addresses of the requester and the CCs, who get every public comment.
Value audience_of(const Value& ticket);

void disclose_comment(const Session& session, const Value& comment);
/// The subject and the fields of the portal, if they are new. To someone who has just joined, the conversation so far.
void disclose_ticket(const Session& session, const Value& before, const Value& ticket);
/// The values of a field that has just become visible in the portal.
void disclose_field(const Session& session, const Value& field);
/// A new name, alias or signature, which mail shows. To an end user who has become staff, every internal note.
void disclose_user(const Session& session, const Value& before, const Value& user);

}  // namespace sandlot::zendesk
