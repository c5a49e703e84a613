#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

Reply listed(Context& context, const Listing& listing) {
  return page_of(context, "groups", sorted_as_asked(listing, context.args, "id name created_at updated_at"),
                 show_group);
}

Reply list_all(Context& context) { return listed(context, listing_of(staff(context).world(), groups())); }

Reply list_for_user(Context& context) {
  const Session session = staff(context);
  const Value user = session.get(users(), context.args["user_id"]);
  return listed(context, listing_of(clubs_of(session.world(), group_club, user["id"])));
}

Reply count(Context& context) { return count_reply(context, staff(context).world().records(groups()).size()); }

Reply show(Context& context) {
  const Session session = staff(context);
  return wrap("group", show_group(session.world(), session.get(groups(), context.args["group_id"])));
}

Reply create(Context& context) {
  const Session session = admin(context);
  return located(201, "group", show_group(session.world(), write_group(session, {}, context.args["group"])));
}

Reply update(Context& context) {
  const Session session = admin(context);
  const Value group = write_group(session, session.get(groups(), context.args["group_id"]), context.args["group"]);
  return wrap("group", show_group(session.world(), group));
}

Reply remove(Context& context) {
  const Session session = admin(context);
  const Value group = session.get(groups(), context.args["group_id"]);
  if (group["default"].is_true()) throw invalid_record("base", "The default group cannot be deleted");
  for (const Value& membership : all_with(session.world(), group_memberships(), "group_id", group["id"])) {
    leave_club(session, group_club, membership, Authorship::derived);
  }
  session.erase(groups(), group);
  const auto in_group = [&](const Value& record) { return record["group_id"] == group["id"]; };
  for (const Value& ticket : listing_of(session.world(), tickets()).where(in_group).all()) {
    detach_ticket(session, ticket.without("assignee_id"), "group_id");
  }
  for (const Value& organization : listing_of(session.world(), organizations()).where(in_group).all()) {
    session.save(organizations(), organization.without("group_id"), Authorship::derived);
  }
  return rest::no_content();
}

}  // namespace

Value default_group(const World& world) {
  Value first;
  world.records(groups()).ascend(std::string_view(), [&](const Value&, const Value& group) {
    first = group;
    return false;
  });
  return first;
}

Value write_group(const Session& session, const Value& before, const Value& input) {
  if (as_flag(input["is_public"], "is_public") == false) throw unsupported("private groups");
  const bool is_first = session.world().records(groups()).empty();
  Value group =
      before.is_null() ? Value::object({{"description", ""}, {"default", is_first}, {"is_public", true}}) : before;
  if (as_flag(input["default"], "default").is_true() && !group["default"].is_true()) {
    throw unsupported("changing the default group");
  }
  group = with_texts(group, input, "name description");
  require_text(group, "name", "Name");
  return session.save(groups(), group.with("all_text", prose_of({pick(group, "name description")})));
}

Value show_group(const World&, const Value& group) {
  return pick(group, "id is_public name description default created_at updated_at")
      .with("url", api_url("groups", group["id"]))
      .with("deleted", false);
}

Endpoints group_endpoints() {
  const std::vector one{object("group").required().about("{name, description}")};
  return {
      {.name = "ListGroups",
       .route = "GET /api/v2/groups",
       .summary = "Lists groups of agents.",
       .query = paged_and_sorted({flag("exclude_deleted")}),
       .gaps = "Deleted groups are never listed",
       .handle = list_all},
      {.name = "ListAssignableGroups",
       .route = "GET /api/v2/groups/assignable",
       .summary = "Lists the groups that tickets can be assigned to.",
       .query = paged_and_sorted(),
       .handle = list_all},
      {.name = "ListUserGroups",
       .route = "GET /api/v2/users/{user_id}/groups",
       .summary = "Lists an agent's groups.",
       .query = paged_and_sorted(),
       .is_auxiliary = true,
       .handle = list_for_user},
      {.name = "CountGroups", .route = "GET /api/v2/groups/count", .summary = "Counts groups.", .handle = count},
      {.name = "ShowGroupById", .route = "GET /api/v2/groups/{group_id}", .summary = "Shows a group.", .handle = show},
      {.name = "CreateGroup",
       .route = "POST /api/v2/groups",
       .summary = "Creates a group.",
       .body = one,
       .gaps = "Private groups",
       .handle = create},
      {.name = "UpdateGroup",
       .route = "PUT /api/v2/groups/{group_id}",
       .summary = "Changes a group.",
       .body = one,
       .gaps = "Private groups",
       .destroys = true,
       .handle = update},
      {.name = "DeleteGroup",
       .route = "DELETE /api/v2/groups/{group_id}",
       .summary = "Deletes a group, and unassigns its tickets.",
       .handle = remove},
  };
}

}  // namespace sandlot::zendesk
