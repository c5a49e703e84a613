#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/one_call_tool.hpp"
#include "services/common/tool_arguments.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/tickets/tickets.hpp"
#include "services/zendesk/wire.hpp"

namespace sandlot::zendesk {
namespace {

using Type = Parameter::Type;
using Impact = Operation::Impact;

Value without_nulls(const Value& record) { return compact({record.members().begin(), record.members().end()}); }

std::vector<std::string> choices(std::string_view words) {
  const auto all = split(words, ' ');
  return {all.begin(), all.end()};
}

/// Without what is unset or of no use to a model, and with people's names beside their ids.
Value brief(const World& world, const Value& record) {
  std::vector<Member> members;
  for (const auto& [key, value] : record.members()) {
    const bool is_noise =
        key.text().starts_with("raw_") ||
        is_listed(key.text(),
                  "url html_body plain_body scoped_body fields via metadata generated_timestamp allow_channelback "
                  "allow_attachments from_messaging_channel collaborator_ids audit_id facets previous_page");
    if (is_noise || value.is_null() || value == Value::list()) continue;
    members.push_back({key, value});
    if (!is_listed(key.text(), "requester_id assignee_id author_id")) continue;
    const Value user = find_any_user(world, value);
    members.push_back({key.text().substr(0, key.text().size() - 3), without_nulls(pick(user, "name email role"))});
  }
  return Value::object(std::move(members));
}

Value digest(const World& world, const Value& body) {
  std::vector<Member> members;
  for (const auto& [key, value] : body.members()) {
    if (key == "audit" || key == "facets" || key == "previous_page") continue;
    std::vector<Value> items;
    for (const Value& item : value.items()) items.push_back(item.is_object() ? brief(world, item) : item);
    if (key == "next_page") {
      members.push_back({"has_more", !value.is_null()});
    } else {
      members.push_back({key, value.is_list()     ? Value::list(std::move(items))
                              : value.is_object() ? brief(world, value)
                                                  : value});
    }
  }
  return Value::object(std::move(members));
}

Value as_given(const ToolContext& context) { return without_nulls(context.arguments); }

/// A tool that is one call.
Tool tool(const char* name, const char* operation, Impact impact, const char* description,
          std::vector<ToolParameter> parameters, Value (*to_args)(const ToolContext&) = as_given) {
  return one_call_tool(name, operation, impact, description, std::move(parameters), to_args, digest);
}

Value new_ticket(const ToolContext& context) {
  const Value sent = as_given(context);
  Value ticket = sent.with("comment", compact({{"body", sent["description"]}, {"public", sent["public"]}}));
  require_companion(sent, "requester_name", "requester_email");
  refuse_both(sent, "requester_id", "requester_email");
  refuse_both(sent, "assignee_id", "assignee_email");
  if (!sent["requester_email"].is_null()) {
    ticket = ticket.with("requester", compact({{"email", sent["requester_email"]}, {"name", sent["requester_name"]}}));
  }
  for (const char* name : {"description", "public", "requester_email", "requester_name"}) ticket = ticket.without(name);
  return wrap("ticket", ticket);
}

Value ticket_changes(const ToolContext& context) {
  refuse_both(context.arguments, "assignee_id", "assignee_email");
  return compact({{"ticket_id", context.arguments["ticket_id"]}, {"ticket", as_given(context).without("ticket_id")}});
}

Value new_comment(const ToolContext& context) {
  const Value& sent = context.arguments;
  if (trim(sent["comment"].text()).empty()) throw bad_arguments("`comment` is blank");
  const Value comment = compact({{"body", sent["comment"]}, {"public", sent["public"]}});
  return compact(
      {{"ticket_id", sent["ticket_id"]}, {"ticket", compact({{"comment", comment}, {"status", sent["status"]}})}});
}

/// These, and the properties that both creating and updating set.
std::vector<ToolParameter> and_properties(std::vector<ToolParameter> parameters) {
  parameters.insert(parameters.end(),
                    {{"status", Type::string, false, "Solving needs an assignee. Closed is final.", choices(statuses)},
                     {"priority", Type::string, false, "How urgent it is.", choices(priorities)},
                     {"type", Type::string, false, "The kind of ticket.", choices(ticket_types)},
                     {"assignee_id", Type::integer, false, "The agent who works on it."},
                     {"assignee_email", Type::string, false, "The same, by address."},
                     {"group_id", Type::integer, false, "The group that works on it."},
                     {"requester_id", Type::integer, false, "The customer."},
                     {"tags", Type::list, false, "Replaces all of its tags."},
                     {"custom_fields", Type::json, false, "Each is {id, value}; see list_ticket_fields."}});
  return parameters;
}

std::string_view advice(std::string_view code) {
  if (code == "RecordNotFound") return "Look the id up with search.";
  if (code == "UpdateConflict") return "The ticket has changed. Read it again first.";
  return code == "invalid" ? "A query is like: type:ticket status<solved tags:billing refund" : "";
}

}  // namespace

Toolset toolset() {
  const ToolParameter ticket_id{"ticket_id", Type::integer, true, "The ticket's number."};
  const ToolParameter page{"page", Type::integer, false, "From 1; ask for the next while has_more is true."};
  const ToolParameter per_page{"per_page", Type::integer, false, "At most 100."};
  const ToolParameter order{"sort_order", Type::string, false, "The direction.", {"asc", "desc"}};
  const ToolParameter is_public{
      "public", Type::boolean, false,
      "true is mailed to the requester and the CCs; false is an internal note. Without it, the "
      "comment is like the ticket's first, which is normally public."};
  Toolset set{.withheld = {"DownloadAttachment"}, .advice = advice};
  set.tools = {
      tool("search", "ListSearchResults", Impact::reads, "Searches tickets, users, organizations and groups.",
           {{"query", Type::string, true,
             "Words and keywords: type:ticket status<solved priority>=high tags:billing assignee:me requester:a@b.test "
             "created>2days"},
            {"sort_by", Type::string, false, "What to sort by.",
             choices("created_at updated_at priority status ticket_type")},
            order,
            page,
            per_page}),
      tool("get_tickets", "ListTickets", Impact::reads, "Lists tickets of every status.",
           {{"sort_by", Type::string, false, "What to sort by.", choices("id created_at updated_at priority status")},
            order,
            page,
            per_page}),
      tool("get_ticket", "ShowTicket", Impact::reads, "Shows a ticket, without its comments.", {ticket_id}),
      tool("get_ticket_comments", "ListTicketComments", Impact::reads,
           "Lists a ticket's conversation. Comments with public: false are internal notes, which the customer cannot "
           "see.",
           {ticket_id, page, per_page}),
      tool("create_ticket", "CreateTicket", Impact::writes, "Creates a ticket.",
           and_properties(
               {{"subject", Type::string, true, "The customer sees it."},
                {"description", Type::string, true, "The first comment."},
                {"public", Type::boolean, false, "false keeps the ticket from the requester. The default is true."},
                {"requester_email", Type::string, false, "The customer, who is created if need be."},
                {"requester_name", Type::string, false, "For a new customer."}}),
           new_ticket),
      tool("update_ticket", "UpdateTicket", Impact::destroys, "Changes a ticket's properties.",
           and_properties({ticket_id, {"subject", Type::string, false, "The customer sees it."}}), ticket_changes),
      tool("create_ticket_comment", "UpdateTicket", Impact::writes,
           "Replies to the customer, or adds an internal note. Neither can be taken back.",
           {ticket_id,
            {"comment", Type::string, true, "The text."},
            is_public,
            {"status", Type::string, false, "The status to leave the ticket in.", choices("open pending hold solved")}},
           new_comment),
      tool("add_ticket_tags", "PutTagsTicket", Impact::writes, "Adds tags to a ticket, and keeps those that it has.",
           {ticket_id, {"tags", Type::list, true, "The tags to add."}}),
      tool("get_user", "ShowUser", Impact::reads, "Shows a customer or an agent.",
           {{"user_id", Type::integer, true, "The user's id."}}),
      tool("get_current_user", "ShowCurrentUser", Impact::reads, "Shows who you are in Zendesk.", {}),
      tool("get_organization", "ShowOrganization", Impact::reads, "Shows a customer's organization.",
           {{"organization_id", Type::integer, true, "The organization's id."}}),
      tool("list_groups", "ListGroups", Impact::reads, "Lists the groups that tickets can be assigned to.", {page}),
      tool("list_ticket_fields", "ListTicketFields", Impact::reads, "Lists the fields of tickets, with their options.",
           {page}),
      tool("list_views", "ListActiveViews", Impact::reads, "Lists the queues of tickets.", {page}),
      tool("get_view_tickets", "ListTicketsFromView", Impact::reads, "Lists the tickets in a queue.",
           {{"view_id", Type::integer, true, "From list_views."}, page, per_page}),
      tool("list_macros", "ListActiveMacros", Impact::reads, "Lists prepared replies and changes.", {page}),
      tool("preview_macro", "ShowTicketAfterChanges", Impact::reads,
           "Shows a ticket as a macro would leave it. It changes nothing: follow it with update_ticket and "
           "create_ticket_comment.",
           {ticket_id, {"macro_id", Type::integer, true, "From list_macros."}}),
  };
  return set;
}

}  // namespace sandlot::zendesk
