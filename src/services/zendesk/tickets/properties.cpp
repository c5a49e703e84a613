#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/zendesk/attributes.hpp"
#include "services/zendesk/errors.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/tickets/fields.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

constexpr std::size_t max_subject_length = 255;
constexpr std::size_t max_email_ccs = 48;

/// `id` if it is null or that of a record.
Value existing(const Session& session, const Collection& collection, const Value& id, std::string_view field,
               std::string_view label) {
  if (id.is_null() || !session.find(collection, id).is_null()) return id;
  throw invalid_record(field, fmt::format("{}: is invalid", label));
}

Value user_in(const Session& session, const Value& id, std::string_view field, std::string_view label) {
  return existing(session, users(), as_id(session, id, field, "user"), field, label);
}

Value with_choice(const Value& ticket, const Value& input, std::string_view field, std::string_view label,
                  std::string_view words) {
  if (input.find(field) == nullptr) return ticket;
  const std::string word = to_lower(as_text(input[field], field).text());
  if (word.empty()) return field == "status" ? ticket : ticket.without(field);
  if (!is_listed(word, words))
    throw invalid_record(field, fmt::format("{}: {} is not valid", label, abbreviate(word, 50)));
  return ticket.with(field, word);
}

Value with_requester(const Session& session, Value ticket, const Value& input) {
  const Value former = ticket["requester_id"];
  const Value& requester = input["requester"];
  if (const Value id = user_in(session, input["requester_id"], "requester", "Requester"); !id.is_null()) {
    ticket = ticket.with("requester_id", id);
  } else if (requester.is_string() || !as_object(requester, "requester")["email"].is_null()) {
    const Value& email = requester.is_string() ? requester : requester["email"];
    ticket = ticket.with("requester_id", user_for_email(session, email, requester["name"])["id"]);
  } else if (!requester["id"].is_null()) {
    ticket = ticket.with("requester_id", user_in(session, requester["id"], "requester", "Requester"));
  } else if (!requester.is_null()) {
    ticket = ticket.with("requester_id", write_user(session, {}, pick(requester, "name"))["id"]);
  } else if (former.is_null()) {
    ticket = ticket.with("requester_id", session.user["id"]);
  }
  if (ticket["requester_id"] == former) return ticket;
  const Value user = session.find(users(), ticket["requester_id"]);
  if (user.is_null()) throw invalid_record("requester", "Requester: cannot be blank", "BlankValue");
  if (user["suspended"].is_true())
    throw invalid_record("requester", fmt::format("Requester: {} is suspended.", user["name"].text()));
  return ticket.with("organization_id", user["organization_id"]);
}

Value with_organization(const Session& session, const Value& before, const Value& ticket, const Value& input) {
  const Value id = as_id(session, input["organization_id"], "organization_id", "organization");
  if (id.is_null() || id == before["organization_id"]) return ticket;
  if (find_membership(session.world(), organization_club, ticket["requester_id"], id).is_null()) {
    throw invalid_record("organization_id", "Organization: is not one of the requester's");
  }
  return ticket.with("organization_id", id);
}

/// An assignee is always a member of the ticket's group. Whichever of the two was not asked for gives way.
Value with_assignment(const Session& session, const Value& before, const Value& ticket, const Value& input) {
  Value group = before["group_id"];
  Value assignee = before["assignee_id"];
  if (const Value* id = input.find("group_id")) {
    group = existing(session, groups(), as_id(session, *id, "group_id", "group"), "group", "Group");
  }
  if (const Value* id = input.find("assignee_id")) assignee = user_in(session, *id, "assignee", "Assignee");
  if (const Value email = as_text(input["assignee_email"], "assignee_email"); !email.text().empty()) {
    assignee = user_with_email(session.world(), email.text())["id"];
    if (assignee.is_null()) throw invalid_record("assignee", "Assignee: is invalid");
  }
  const bool moves = group != before["group_id"];
  const bool is_member = !find_membership(session.world(), group_club, assignee, group).is_null();
  if (!assignee.is_null() && assignee != before["assignee_id"]) {
    const Value user = session.get(users(), assignee);
    if (!is_full_agent(user) || user["suspended"].is_true())
      throw invalid_record("assignee", "Assignee: must be an agent");
    if (!is_member && ((moves && !group.is_null()) || user["default_group_id"].is_null())) {
      throw invalid_record("assignee", "Assignee: must be a member of the ticket's group");
    }
    if (!is_member) group = user["default_group_id"];
  } else if (moves && !is_member) {
    assignee = {};
  }
  if (before.is_null() && group.is_null()) group = session.find(organizations(), ticket["organization_id"])["group_id"];
  return ticket.with("group_id", group).with("assignee_id", assignee);
}

Value with_member(const Value& ticket, std::string_view field, const Value& id) {
  return id.is_null() || ticket[field].contains(id) ? ticket : ticket.with(field, ticket[field].appended(id));
}

/// An id, an address, or `{name, email}`. Agents become followers, and end users CCs.
Value with_collaborator(const Session& session, const Value& ticket, const Value& item) {
  const Value& email = item.is_object() ? item["email"] : item;
  const Value user =
      email.text().find('@') != std::string_view::npos
          ? user_for_email(session, email, item["name"])
          : session.find(users(), as_id(session, item.is_object() ? item["id"] : item, "collaborators", "user"));
  return with_member(ticket, is_staff(user) ? "follower_ids" : "email_cc_ids", user["id"]);
}

/// `{user_id or user_email, user_name, action}`. As in Zendesk, one that names nobody, or an end user as a follower, is
/// passed over.
Value with_subscriber(const Session& session, const Value& ticket, std::string_view field, const Value& item) {
  const bool is_cc = field == "email_cc_ids";
  const Value& action = as_object(item, is_cc ? "email_ccs" : "followers")["action"];
  if (!action.is_null() && action != "put" && action != "delete") throw invalid_attribute("action", "put or delete");
  const Value email = as_text(item["user_email"], "user_email");
  Value user = session.find(users(), as_id(session, item["user_id"], "user_id", "user"));
  if (user.is_null()) user = user_with_email(session.world(), email.text());
  if (action == "delete") return ticket.with(field, without_item(ticket[field], user["id"]));
  if (user.is_null() && is_cc && !email.is_null()) user = user_for_email(session, email, item["user_name"]);
  return is_cc || is_staff(user) ? with_member(ticket, field, user["id"]) : ticket;
}

Value with_audience(const Session& session, Value ticket, const Value& input) {
  const Value sent = pick(
      input, "collaborator_ids collaborators additional_collaborators email_cc_ids email_ccs follower_ids followers");
  if (std::ranges::all_of(sent.members(), &Value::is_null, &Member::value)) return ticket;
  for (const Member& each : sent.members()) require_at_most_100(each.value);
  // A client may send back the whole ticket that it read.
  const Value current = show_ticket(session.world(), ticket);
  const auto replaces = [&](std::string_view name) { return !input[name].is_null() && input[name] != current[name]; };
  if (replaces("collaborator_ids") || replaces("collaborators")) {
    ticket = ticket.with("email_cc_ids", Value::list()).with("follower_ids", Value::list());
  }
  for (const char* name : {"collaborator_ids", "collaborators", "additional_collaborators"}) {
    if (!replaces(name)) continue;
    for (const Value& item : as_list(input[name], name)) ticket = with_collaborator(session, ticket, item);
  }
  for (const auto& [field, changes] :
       {std::pair("email_cc_ids", "email_ccs"), std::pair("follower_ids", "followers")}) {
    if (replaces(field)) {
      ticket = ticket.with(field, Value::list());
      for (const Value& id : as_list(input[field], field)) {
        ticket = with_subscriber(session, ticket, field, Value::object({{"user_id", id}}));
      }
    }
    for (const Value& item : as_list(input[changes], changes)) ticket = with_subscriber(session, ticket, field, item);
  }
  if (ticket["email_cc_ids"].size() > max_email_ccs)
    throw invalid_record("base", "A ticket can have at most 48 email CCs");
  return ticket;
}

Value with_problem(const Session& session, Value ticket, const Value& input) {
  if (const Value* due = input.find("due_at")) ticket = ticket.with("due_at", as_time(*due, "due_at"));
  if (ticket["type"] != "task") ticket = ticket.without("due_at");
  if (ticket["type"] != "incident") return ticket.without("problem_id");
  if (input.find("problem_id") == nullptr) return ticket;
  const Value id = as_id(session, input["problem_id"], "problem_id", "ticket");
  if (!id.is_null() && id != ticket["problem_id"] &&
      (id == ticket["id"] || session.find(tickets(), id)["type"] != "problem")) {
    throw invalid_record("problem_id", "Problem: is invalid");
  }
  return ticket.with("problem_id", id);
}

Value with_tags(const Value& ticket, const Value& input) {
  const Value tags = input["tags"].is_null() ? ticket["tags"] : input["tags"];
  return ticket.with("tags", tags_without(tags_with(tags, input["additional_tags"]), input["remove_tags"]));
}

}  // namespace

Value with_properties(const Session& session, const Value& before, const Value& input) {
  refuse_unsupported(
      input, "custom_status_id sharing_agreement_ids attribute_value_ids brand_id ticket_form_id voice_comment via_id");
  Value ticket = before.is_null() ? Value::object({{"status", "new"},
                                                   {"tags", Value::list()},
                                                   {"email_cc_ids", Value::list()},
                                                   {"follower_ids", Value::list()},
                                                   {"custom_fields", Value::list()}})
                                  : before;
  ticket = with_texts(ticket, input, "subject external_id recipient");
  if (input.find("subject") == nullptr && !input["raw_subject"].is_null()) {
    ticket = ticket.with("subject", as_text(input["raw_subject"], "raw_subject"));
  }
  if (ticket["subject"].is_string())
    ticket = ticket.with("subject", utf8::prefix(ticket["subject"].text(), max_subject_length));
  ticket = with_choice(ticket, input, "status", "Status", statuses);
  ticket = with_choice(ticket, input, "priority", "Priority", priorities);
  ticket = with_choice(ticket, input, "type", "Type", ticket_types);
  ticket = with_organization(session, before, with_requester(session, ticket, input), input);
  ticket = with_audience(session, with_assignment(session, before, ticket, input), input);
  ticket = with_tags(with_problem(session, ticket, input), input);
  ticket = with_custom_fields(session, before, ticket,
                              input["custom_fields"].is_null() ? input["fields"] : input["custom_fields"]);
  return compact({ticket.members().begin(), ticket.members().end()});
}

}  // namespace sandlot::zendesk
