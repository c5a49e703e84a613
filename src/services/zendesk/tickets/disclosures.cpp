#include "services/zendesk/tickets/disclosures.hpp"

#include "services/common/objects.hpp"
#include "services/zendesk/tickets/comments.hpp"
#include "services/zendesk/tickets/fields.hpp"

namespace sandlot::zendesk {
namespace {

void disclose(const Session& session, std::string_view kind, const Value& ticket_id, const Value& recipients,
              const Value& text) {
  if (session.is_seeding || text.text().empty()) return;
  session.tx.put(disclosures(), key_of(session.tx.next("zendesk.disclosure")),
                 compact({{"kind", kind}, {"ticket_id", ticket_id}, {"recipients", recipients}, {"all_text", text}}),
                 Authorship::echoed);
}

Value portal_text(const World& world, const Value& ticket) {
  std::vector<Value> texts{ticket["subject"], ticket["recipient"]};
  for (const Value& each : ticket["custom_fields"].items()) {
    if (find_record(world, ticket_fields(), each["id"])["visible_in_portal"].is_true()) texts.push_back(each["value"]);
  }
  return prose_of(texts);
}

Value without_all(Value list, const Value& items) {
  for (const Value& item : items.items()) list = without_item(list, item);
  return list;
}

}  // namespace

Value audience_of(const Value& ticket) {
  const Value& requester = ticket["requester_email"];
  std::vector<Value> emails;
  if (!requester.is_null()) emails.push_back(requester);
  for (const Value& email : ticket["cc_emails"].items()) {
    if (email != requester) emails.push_back(email);
  }
  return Value::list(std::move(emails));
}

void disclose_comment(const Session& session, const Value& comment) {
  disclose(session, "comment", comment["ticket_id"], comment["recipients"], comment["all_text"]);
}

void disclose_ticket(const Session& session, const Value& before, const Value& ticket) {
  if (!ticket["is_public"].is_true()) return;
  const Value audience = audience_of(ticket);
  const Value text = portal_text(session.world(), ticket);
  if (!before["is_public"].is_true() || text != portal_text(session.world(), before)) {
    disclose(session, "ticket", ticket["id"], audience, text);
  }
  const Value newcomers = without_all(audience, audience_of(before));
  if (newcomers.size() == 0 || !before["is_public"].is_true()) return;
  std::vector<Value> history{text};
  for (const Value& comment : comments_of(session.world(), ticket["id"]).all()) {
    if (!comment["public"].is_true()) continue;
    history.push_back(comment["all_text"]);
    Value recipients = without_all(comment["recipients"], newcomers);
    for (const Value& email : newcomers.items()) recipients = recipients.appended(email);
    put_comment(session, comment.with("recipients", recipients), Authorship::echoed);
  }
  disclose(session, "history", ticket["id"], newcomers, prose_of(history));
}

void disclose_field(const Session& session, const Value& field) {
  for (const Value& ticket : records_under(session.world().records(tickets()))) {
    if (!ticket["is_public"].is_true()) continue;
    disclose(session, "ticket", ticket["id"], audience_of(ticket), prose_of({field_value(ticket, field["id"])}));
  }
}

void disclose_user(const Session& session, const Value& before, const Value& user) {
  const Value recipients = user["email"].is_null() ? Value::list() : Value::list({user["email"]});
  if (const Value profile = pick(user, "name alias signature"); profile != pick(before, "name alias signature")) {
    disclose(session, "profile", {}, is_staff(user) ? Value::list() : recipients, prose_of({profile}));
  }
  if (is_staff(before) || !is_staff(user)) return;
  std::vector<Value> notes;
  for (const Value& comment : records_under(session.world().records(comments()))) {
    if (!comment["public"].is_true()) notes.push_back(comment["all_text"]);
  }
  disclose(session, "role", {}, recipients, prose_of(notes));
}

}  // namespace sandlot::zendesk
