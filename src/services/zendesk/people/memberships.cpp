#include <fmt/core.h>

#include "services/common/objects.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/jobs.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

bool is_group(const Club& club) { return club.noun == group_club.noun; }
std::string singular(const Club& club) { return fmt::format("{}_membership", club.noun); }
std::string plural(const Club& club) { return singular(club) + "s"; }

template <const Club& club>
Value show_membership(const World& world, const Value& membership) {
  const Value& id = membership[club.id_field];
  const bool is_default = find_record(world, users(), membership["user_id"])[club.default_field] == id;
  const Value shown = pick(membership, "id user_id created_at updated_at")
                          .with(club.id_field, id)
                          .with("url", api_url(plural(club), membership["id"]));
  if (is_group(club)) return shown.with("default", is_default);
  const Value organization = find_record(world, organizations(), id);
  return shown.with(Value::object({{"default", only_if(is_default, true)},
                                   {"organization_name", organization["name"]},
                                   {"view_tickets", organization["shared_tickets"]}}));
}

/// Agents manage the organizations of end users. All else is for admins.
void require_manager(const Session& session, const Club& club, const Value& user) {
  if (is_group(club) || is_staff(user)) require_admin(session);
}

void set_default(const Session& session, const Club& club, const Value& membership) {
  session.save(users(),
               session.get(users(), membership["user_id"]).with(club.default_field, membership[club.id_field]));
}

Value add(const Session& session, const Club& club, const Value& input) {
  const Value user = session.find(users(), as_id(session, input["user_id"], "user_id", "user"));
  const Value id = as_id(session, input[club.id_field], club.id_field, club.noun);
  require_manager(session, club, user);
  if (user.is_null() || (is_group(club) && !is_staff(user))) throw invalid_record("user_id", "User: is invalid");
  if (session.find(club.clubs(), id).is_null())
    throw invalid_record(club.id_field, fmt::format("The {} is invalid", club.noun));
  if (!find_membership(session.world(), club, user["id"], id).is_null()) {
    throw invalid_record("user_id", "User: has already been taken", "DuplicateValue");
  }
  Value membership = join_club(session, club, user["id"], id, Authorship::direct);
  if (as_flag(input["default"], "default").is_true()) set_default(session, club, membership);
  return membership;
}

Value drop(const Session& session, const Club& club, const Value& membership) {
  require_manager(session, club, session.find(users(), membership["user_id"]));
  leave_club(session, club, membership, Authorship::direct);
  return membership;
}

template <const Club& club>
Value membership_in_path(const Session& session, const Context& context, bool names_user) {
  Value membership = session.get(club.memberships(), context.args[singular(club) + "_id"]);
  if (names_user && membership["user_id"] != context.args["user_id"]) throw not_found();
  return membership;
}

template <const Club& club>
Reply list_all(Context& context) {
  return page_of(context, plural(club), listing_of(staff(context).world(), club.memberships()), show_membership<club>);
}

template <const Club& club, bool by_user>
Reply list_within(Context& context) {
  const Session session = staff(context);
  const std::string_view field = by_user ? "user_id" : club.id_field;
  const Value owner = session.get(by_user ? users() : club.clubs(), context.args[field]);
  return page_of(context, plural(club), listing_of(session.world(), club.memberships(), field, owner["id"]),
                 show_membership<club>);
}

Reply list_assignable(Context& context) {
  const Session session = staff(context);
  const Listing all = listing_of(session.world(), group_memberships()).where([&](const Value& membership) {
    return is_full_agent(session.find(users(), membership["user_id"]));
  });
  return page_of(context, "group_memberships", all, show_membership<group_club>);
}

template <const Club& club>
Reply show(Context& context) {
  const Session session = staff(context);
  return wrap(singular(club),
              show_membership<club>(session.world(), membership_in_path<club>(session, context, false)));
}

template <const Club& club>
Reply create(Context& context) {
  const Session session = full_agent(context);
  const Value membership = add(session, club, context.args[singular(club)]);
  return located(201, singular(club), show_membership<club>(session.world(), membership));
}

template <const Club& club>
Reply remove(Context& context) {
  const Session session = full_agent(context);
  drop(session, club, membership_in_path<club>(session, context, false));
  return rest::no_content();
}

template <const Club& club>
Reply make_default(Context& context) {
  const Session session = full_agent(context);
  set_default(session, club, membership_in_path<club>(session, context, true));
  return list_within<club, true>(context);
}

template <const Club& club>
Reply create_many(Context& context) {
  return run_job(
      full_agent(context), "Bulk Create Memberships", context.args[plural(club)].items(),
      [](const Session& session, const Value& input) { return job_result("create", add(session, club, input)); });
}

template <const Club& club>
Reply remove_many(Context& context) {
  return run_job(full_agent(context), "Bulk Delete Memberships", ids_of(context.args["ids"]),
                 [](const Session& session, const Value& id) {
                   return job_result("delete", drop(session, club, session.get(club.memberships(), id)));
                 });
}

Endpoints group_membership_endpoints() {
  return {
      {.name = "ListGroupMemberships",
       .route = "GET /api/v2/group_memberships",
       .summary = "Lists who is in which group.",
       .query = paged(),
       .handle = list_all<group_club>},
      {.name = "ListGroupMembershipsByGroupId",
       .route = "GET /api/v2/groups/{group_id}/memberships",
       .summary = "Lists a group's memberships.",
       .query = paged(),
       .handle = list_within<group_club, false>},
      {.name = "ListGroupMembershipsByUserId",
       .route = "GET /api/v2/users/{user_id}/group_memberships",
       .summary = "Lists an agent's memberships.",
       .query = paged(),
       .handle = list_within<group_club, true>},
      {.name = "ListAssignableGroupMemberships",
       .route = "GET /api/v2/group_memberships/assignable",
       .summary = "Lists the memberships of agents who can be assigned tickets.",
       .query = paged(),
       .handle = list_assignable},
      {.name = "ShowGroupMembershipById",
       .route = "GET /api/v2/group_memberships/{group_membership_id}",
       .summary = "Shows a membership of a group.",
       .handle = show<group_club>},
      {.name = "CreateGroupMembership",
       .route = "POST /api/v2/group_memberships",
       .summary = "Adds an agent to a group.",
       .body = {object("group_membership").required().about("{user_id, group_id}")},
       .handle = create<group_club>},
      {.name = "DeleteGroupMembership",
       .route = "DELETE /api/v2/group_memberships/{group_membership_id}",
       .summary = "Takes an agent out of a group, and off its tickets.",
       .handle = remove<group_club>},
      {.name = "GroupMembershipSetDefault",
       .route = "PUT /api/v2/users/{user_id}/group_memberships/{group_membership_id}/make_default",
       .summary = "Sets an agent's default group.",
       .handle = make_default<group_club>},
      {.name = "GroupMembershipBulkCreate",
       .route = "POST /api/v2/group_memberships/create_many",
       .summary = "Adds agents to groups in a job.",
       .body = {objects("group_memberships").required()},
       .handle = create_many<group_club>},
      {.name = "GroupMembershipBulkDelete",
       .route = "DELETE /api/v2/group_memberships/destroy_many",
       .summary = "Takes agents out of groups in a job.",
       .query = {list("ids")},
       .handle = remove_many<group_club>},
  };
}

}  // namespace

Value find_membership(const World& world, const Club& club, const Value& user_id, const Value& club_id) {
  for (const Value& membership : all_with(world, club.memberships(), "user_id", user_id)) {
    if (membership[club.id_field] == club_id) return membership;
  }
  return {};
}

Value join_club(const Session& session, const Club& club, const Value& user_id, const Value& club_id,
                Authorship authorship) {
  if (Value known = find_membership(session.world(), club, user_id, club_id); !known.is_null()) return known;
  const Value user = session.get(users(), user_id);
  if (user[club.default_field].is_null())
    session.save(users(), user.with(club.default_field, club_id), Authorship::derived);
  return session.save(club.memberships(),
                      Value::object({{"user_id", user_id},
                                     {club.id_field, club_id},
                                     {"user_email", user["email"]},
                                     {fmt::format("{}_name", club.noun), session.get(club.clubs(), club_id)["name"]}}),
                      authorship);
}

void leave_club(const Session& session, const Club& club, const Value& membership, Authorship authorship) {
  session.erase(club.memberships(), membership, authorship);
  const Value user = session.get(users(), membership["user_id"]);
  if (user[club.default_field] == membership[club.id_field]) {
    const Value next = first_with(session.world(), club.memberships(), "user_id", user["id"]);
    session.save(users(), user.with(club.default_field, next[club.id_field]), Authorship::derived);
  }
  for (const Value& ticket :
       all_with(session.world(), tickets(), is_group(club) ? "assignee_id" : "requester_id", user["id"])) {
    if (ticket[club.id_field] != membership[club.id_field]) continue;
    detach_ticket(session, ticket, is_group(club) ? "assignee_id" : "organization_id");
  }
}

std::vector<Value> members_of(const World& world, const Club& club, const Value& club_id) {
  std::vector<Value> members = all_with(world, club.memberships(), club.id_field, club_id);
  for (Value& each : members) each = find_record(world, users(), each["user_id"]);
  return members;
}

std::vector<Value> clubs_of(const World& world, const Club& club, const Value& user_id) {
  std::vector<Value> clubs = all_with(world, club.memberships(), "user_id", user_id);
  for (Value& each : clubs) each = find_record(world, club.clubs(), each[club.id_field]);
  return clubs;
}

Endpoints membership_endpoints() {
  Endpoints endpoints = group_membership_endpoints();
  endpoints.insert(
      endpoints.end(),
      {
          {.name = "ListOrganizationMemberships",
           .route = "GET /api/v2/organization_memberships",
           .summary = "Lists who is in which organization.",
           .query = paged(),
           .handle = list_all<organization_club>},
          {.name = "ListUserOrganizationMemberships",
           .route = "GET /api/v2/users/{user_id}/organization_memberships",
           .summary = "Lists a user's memberships.",
           .query = paged(),
           .is_auxiliary = true,
           .handle = list_within<organization_club, true>},
          {.name = "ListOrganizationMembershipsByOrganization",
           .route = "GET /api/v2/organizations/{organization_id}/organization_memberships",
           .summary = "Lists an organization's memberships.",
           .query = paged(),
           .is_auxiliary = true,
           .handle = list_within<organization_club, false>},
          {.name = "ShowOrganizationMembershipById",
           .route = "GET /api/v2/organization_memberships/{organization_membership_id}",
           .summary = "Shows a membership of an organization.",
           .handle = show<organization_club>},
          {.name = "CreateOrganizationMembership",
           .route = "POST /api/v2/organization_memberships",
           .summary = "Adds a user to an organization.",
           .body = {object("organization_membership").required().about("{user_id, organization_id}")},
           .handle = create<organization_club>},
          {.name = "DeleteOrganizationMembership",
           .route = "DELETE /api/v2/organization_memberships/{organization_membership_id}",
           .summary = "Takes a user out of an organization.",
           .handle = remove<organization_club>},
          {.name = "SetOrganizationMembershipAsDefault",
           .route = "PUT /api/v2/users/{user_id}/organization_memberships/{organization_membership_id}/make_default",
           .summary = "Sets a user's default organization.",
           .handle = make_default<organization_club>},
          {.name = "CreateManyOrganizationMemberships",
           .route = "POST /api/v2/organization_memberships/create_many",
           .summary = "Adds users to organizations in a job.",
           .body = {objects("organization_memberships").required()},
           .handle = create_many<organization_club>},
          {.name = "DeleteManyOrganizationMemberships",
           .route = "DELETE /api/v2/organization_memberships/destroy_many",
           .summary = "Takes users out of organizations in a job.",
           .query = {list("ids")},
           .handle = remove_many<organization_club>},
      });
  return endpoints;
}

}  // namespace sandlot::zendesk
