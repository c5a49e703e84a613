#include <algorithm>

#include "base/text.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/indexes.hpp"
#include "services/zendesk/jobs.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/search/query.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

constexpr std::string_view user_orders = "id name created_at updated_at";

/// Agents manage end users and their own profile. All else is for admins.
Value write_as_allowed(const Session& session, const Value& before, const Value& input) {
  if (!is_admin(session.user)) {
    const Value shown = before.is_null() ? wrap("role", "end-user") : show_user(session.world(), before);
    const auto changes = [&](std::string_view name) { return !input[name].is_null() && input[name] != shown[name]; };
    if (changes("role") || changes("custom_role_id")) throw forbidden("only admins give roles");
    if (is_staff(before) &&
        (before["id"] != session.user["id"] || (input.find("ticket_restriction") != nullptr &&
                                                input["ticket_restriction"] != before["ticket_restriction"]))) {
      throw forbidden("only admins change other agents, or what an agent may see");
    }
  }
  return write_user(session, before, input);
}

Value existing_user(const Session& session, const Value& input) {
  const Value user = first_with(session.world(), users(), "external_id", as_text(input["external_id"], "external_id"));
  return user.is_null() ? user_with_email(session.world(), as_text(input["email"], "email").text()) : user;
}

Value remove_user(const Session& session, const Value& id) {
  const Value user = session.get(users(), id);
  if (is_staff(user)) require_admin(session);
  if (user["id"] == session.user["id"]) throw forbidden("nobody can delete themselves");
  const auto requested = all_with(session.world(), tickets(), "requester_id", id);
  if (!std::ranges::all_of(requested, is_closed)) {
    throw invalid_record("base", "User is the requester on one or more tickets that are not closed");
  }
  for (const Value& ticket : all_with(session.world(), tickets(), "assignee_id", id)) {
    detach_ticket(session, ticket, "assignee_id");
  }
  for (const Collection* owned : {&identities(), &group_memberships(), &organization_memberships()}) {
    for (const Value& record : all_with(session.world(), *owned, "user_id", id)) {
      session.erase(*owned, record, Authorship::derived);
    }
  }
  session.erase(users(), user);
  return session.save(deleted_users(), user.with("deleted", true));
}

Listing filtered(const Context& context, const Listing& all) {
  const Value& args = context.args;
  Listing listing = all;
  std::vector<Value> roles;
  for (const char* name : {"role", "role[]", "roles"}) {
    for (const Value& role : args[name].items()) roles.push_back(role == "end_user" ? "end-user" : role);
  }
  if (!roles.empty()) {
    listing = listing.where([wanted = Value::list(roles)](const Value& user) { return wanted.contains(user["role"]); });
  }
  if (const Value& set = args["permission_set"]; !set.is_null()) {
    listing = listing.where(
        [set](const Value& user) { return set == light_agent_role_id && user["is_light_agent"].is_true(); });
  }
  return listing;
}

Reply list_of(Context& context, const Listing& all) {
  return page_of(context, "users", sorted_as_asked(filtered(context, all), context.args, user_orders), show_user);
}

Reply list_users(Context& context) {
  const World& world = staff(context).world();
  const Value& external_id = context.args["external_id"];
  return list_of(context, external_id.is_null() ? listing_of(world, users())
                                                : listing_of(world, users(), "external_id", external_id));
}

template <const Club& club>
Reply list_members(Context& context) {
  const Session session = staff(context);
  const Value id = session.get(club.clubs(), context.args[club.id_field])["id"];
  const Sorting sorting = sorting_of(context.args, user_orders);
  if (!sorting.field.empty() || filtered(context, {}).wanted) {
    Listing members;
    for (const Value& user : members_of(session.world(), club, id)) members.records.assign(key_of(user["id"]), user);
    return list_of(context, members);
  }
  // Only those on this page are looked up.
  Listing memberships = listing_of(session.world(), club.memberships(), club.id_field, id);
  memberships.descending = sorting.descending;
  return page_of(context, "users", memberships, [](const World& world, const Value& membership) {
    return show_user(world, find_record(world, users(), membership["user_id"]));
  });
}

Reply count(Context& context) {
  return count_reply(context, filtered(context, listing_of(staff(context).world(), users())).count());
}

Reply show(Context& context) {
  const Session session = anyone(context);
  const Value& id = context.args["user_id"];
  if (!is_staff(session.user) && id == session.user["id"]) return wrap("user", show_own_profile(session.user));
  const Value user = find_any_user(staff(context).world(), id);
  if (user.is_null()) throw not_found();
  return wrap("user", show_user(session.world(), user));
}

Reply show_me(Context& context) {
  const Session session = anyone(context);
  if (is_staff(session.user)) return wrap("user", show_user(session.world(), session.user));
  if (!session.user.is_null()) return wrap("user", show_own_profile(session.user));
  const Value nobody = Value::object(
      {{"name", "Anonymous user"}, {"email", "invalid@example.com"}, {"role", "end-user"}, {"verified", false}});
  return wrap("user", show_own_profile(nobody).with("url", nullptr));
}

Reply show_many(Context& context) {
  const World& world = staff(context).world();
  std::vector<Value> found;
  for (const Value& id : ids_named(world, users(), context.args)) {
    if (Value user = find_any_user(world, id); !user.is_null()) found.push_back(std::move(user));
  }
  return offset_page(context, "users", listing_of(found), show_user);
}

Reply search_users(Context& context) {
  const Session session = staff(context);
  const Value& external_id = context.args["external_id"];
  if (!external_id.is_null()) {
    return offset_page(context, "users", listing_of(session.world(), users(), "external_id", external_id), show_user);
  }
  const std::string_view query = context.args["query"].text();
  return offset_page(context, "users",
                     trim(query).empty() ? listing_of(session.world(), users()) : find_users(session, query),
                     show_user);
}

Reply autocomplete(Context& context) {
  const std::string start = " " + to_lower(context.args["name"].text());
  const Listing found = listing_of(staff(context).world(), users()).where([&](const Value& user) {
    return (" " + to_lower(user["name"].text())).find(start) != std::string::npos;
  });
  return offset_page(context, "users", found, show_user);
}

Reply related(Context& context) {
  const Session session = staff(context);
  const Value id = session.get(users(), context.args["user_id"])["id"];

  return wrap("user_related",
              Value::object({{"assigned_tickets", listing_of(session.world(), tickets(), "assignee_id", id).count()},
                             {"requested_tickets", listing_of(session.world(), tickets(), "requester_id", id).count()},
                             {"ccd_tickets", all_having(session.world(), tickets(), "email_cc_ids", id).size()},
                             {"organization_subscriptions", 0}}));
}

Reply written(const Session& session, const Value& before, const Value& input) {
  const Value user = write_as_allowed(session, before, input);
  return located(before.is_null() ? 201 : 200, "user", show_user(session.world(), user));
}

Reply create(Context& context) { return written(full_agent(context), {}, context.args["user"]); }

Reply update(Context& context) {
  const Session session = full_agent(context);
  return written(session, session.get(users(), context.args["user_id"]), context.args["user"]);
}

Reply create_or_update(Context& context) {
  const Session session = full_agent(context);
  return written(session, existing_user(session, context.args["user"]), context.args["user"]);
}

Reply remove(Context& context) {
  const Session session = full_agent(context);
  const Value user = remove_user(session, context.args["user_id"]);
  return wrap("user", show_user(session.world(), user));
}

Reply create_many(Context& context) {
  return run_job(full_agent(context), "Bulk Create Users", context.args["users"].items(),
                 [](const Session& session, const Value& input) {
                   return job_result("create", write_as_allowed(session, {}, input));
                 });
}

Reply create_or_update_many(Context& context) {
  return run_job(full_agent(context), "Bulk Create Or Update Users", context.args["users"].items(),
                 [](const Session& session, const Value& input) {
                   const Value before = existing_user(session, input);
                   return job_result(before.is_null() ? "create" : "update", write_as_allowed(session, before, input));
                 });
}

Reply update_many(Context& context) {
  const Session caller = full_agent(context);
  return run_job(caller, "Bulk Update Users", updates_named(caller.world(), users(), context.args, "user", "users"),
                 [](const Session& session, const Value& input) {
                   return job_result("update", write_as_allowed(session, session.get(users(), input["id"]), input));
                 });
}

Reply remove_many(Context& context) {
  const Session caller = admin(context);
  return run_job(
      caller, "Bulk Delete Users", ids_named(caller.world(), users(), context.args),
      [](const Session& session, const Value& id) { return job_result("delete", remove_user(session, id)); });
}

}  // namespace

Endpoints user_endpoints() {
  const std::vector filters{list("role"), list("role[]"), list("roles"), integer("permission_set")};
  const std::vector several{list("ids").identifies("user"), list("external_ids")};
  const std::vector one{object("user").required().about("{name, email, role, organization_id, phone, notes, tags…}")};
  auto all = paged_and_sorted(filters);
  all.push_back(text("external_id"));
  return {
      {.name = "ListUsers",
       .route = "GET /api/v2/users",
       .summary = "Lists users.",
       .query = all,
       .handle = list_users},
      {.name = "ListGroupUsers",
       .route = "GET /api/v2/groups/{group_id}/users",
       .summary = "Lists a group's agents.",
       .query = paged_and_sorted(filters),
       .is_auxiliary = true,
       .handle = list_members<group_club>},
      {.name = "ListOrganizationUsers",
       .route = "GET /api/v2/organizations/{organization_id}/users",
       .summary = "Lists an organization's users.",
       .query = paged_and_sorted(filters),
       .is_auxiliary = true,
       .handle = list_members<organization_club>},
      {.name = "CountUsers",
       .route = "GET /api/v2/users/count",
       .summary = "Counts users.",
       .query = filters,
       .handle = count},
      {.name = "ShowUser", .route = "GET /api/v2/users/{user_id}", .summary = "Shows a user.", .handle = show},
      {.name = "ShowCurrentUser",
       .route = "GET /api/v2/users/me",
       .summary = "Shows the caller.",
       .is_public = true,
       .handle = show_me},
      {.name = "ShowManyUsers",
       .route = "GET /api/v2/users/show_many",
       .summary = "Shows up to 100 users.",
       .query = several,
       .handle = show_many},
      {.name = "SearchUsers",
       .route = "GET /api/v2/users/search",
       .summary = "Finds users by name, address or property.",
       .query = paged_by_offset({text("query"), text("external_id")}),
       .handle = search_users},
      {.name = "AutocompleteUsers",
       .route = "GET /api/v2/users/autocomplete",
       .summary = "Finds users by the start of a name.",
       .query =
           paged_by_offset({text("name").required(), text("field_id").unsupported(), text("source").unsupported()}),
       .handle = autocomplete},
      {.name = "ShowUserRelated",
       .route = "GET /api/v2/users/{user_id}/related",
       .summary = "Counts a user's tickets.",
       .handle = related},
      {.name = "CreateUser",
       .route = "POST /api/v2/users",
       .summary = "Creates a user.",
       .body = one,
       .gaps = "User fields and photos",
       .handle = create},
      {.name = "UpdateUser",
       .route = "PUT /api/v2/users/{user_id}",
       .summary = "Changes a user. An email is added as a further address.",
       .body = one,
       .gaps = "User fields and photos",
       .destroys = true,
       .handle = update},
      {.name = "CreateOrUpdateUser",
       .route = "POST /api/v2/users/create_or_update",
       .summary = "Changes the user with this external id or address, or creates one.",
       .body = one,
       .destroys = true,
       .handle = create_or_update},
      {.name = "DeleteUser",
       .route = "DELETE /api/v2/users/{user_id}",
       .summary = "Deletes a user whose tickets are all closed.",
       .handle = remove},
      {.name = "CreateManyUsers",
       .route = "POST /api/v2/users/create_many",
       .summary = "Creates up to 100 users in a job.",
       .body = {objects("users").required()},
       .handle = create_many},
      {.name = "CreateOrUpdateManyUsers",
       .route = "POST /api/v2/users/create_or_update_many",
       .summary = "Creates or changes up to 100 users in a job.",
       .body = {objects("users").required()},
       .destroys = true,
       .handle = create_or_update_many},
      {.name = "UpdateManyUsers",
       .route = "PUT /api/v2/users/update_many",
       .summary = "Changes up to 100 users in a job.",
       .query = several,
       .body = {object("user"), objects("users")},
       .destroys = true,
       .handle = update_many},
      {.name = "DestroyManyUsers",
       .route = "DELETE /api/v2/users/destroy_many",
       .summary = "Deletes up to 100 users in a job.",
       .query = several,
       .handle = remove_many},
  };
}

}  // namespace sandlot::zendesk
