#include "base/text.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/jobs.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

Value remove_organization(const Session& session, const Value& id) {
  Value organization = session.get(organizations(), id);
  for (const Value& membership : all_with(session.world(), organization_memberships(), "organization_id", id)) {
    leave_club(session, organization_club, membership, Authorship::derived);
  }
  session.erase(organizations(), organization);
  for (const Value& ticket : all_with(session.world(), tickets(), "organization_id", id)) {
    detach_ticket(session, ticket, "organization_id");
  }
  return organization;
}

Reply listed(Context& context, const Listing& listing) {
  return page_of(context, "organizations", sorted_as_asked(listing, context.args, "id name created_at updated_at"),
                 show_organization);
}

Reply list_all(Context& context) { return listed(context, listing_of(staff(context).world(), organizations())); }

Reply list_for_user(Context& context) {
  const Session session = staff(context);
  const Value user = session.get(users(), context.args["user_id"]);
  return listed(context, listing_of(clubs_of(session.world(), organization_club, user["id"])));
}

Reply count(Context& context) { return count_reply(context, staff(context).world().records(organizations()).size()); }

Reply show(Context& context) {
  const Session session = staff(context);
  return wrap("organization",
              show_organization(session.world(), session.get(organizations(), context.args["organization_id"])));
}

Reply show_many(Context& context) {
  const Session session = staff(context);
  std::vector<Value> found;
  for (const Value& id : ids_named(session.world(), organizations(), context.args)) {
    if (Value each = session.find(organizations(), id); !each.is_null()) found.push_back(std::move(each));
  }
  return offset_page(context, "organizations", listing_of(found), show_organization);
}

Reply search_organizations(Context& context) {
  const World& world = staff(context).world();
  const bool by_name = !context.args["name"].is_null();
  if (by_name != context.args["external_id"].is_null()) {
    throw failure(400, "InvalidParameter", "Provide either external_id or name, and not both");
  }
  const char* field = by_name ? "name" : "external_id";
  return offset_page(context, "organizations", listing_of(world, organizations(), field, context.args[field]),
                     show_organization);
}

Reply autocomplete(Context& context) {
  std::string start = text_prefix(context.args["name"].text());
  start.pop_back();
  return offset_page(context, "organizations", {staff(context).world().index(organizations(), "name"), start},
                     show_organization);
}

Reply related(Context& context) {
  const Session session = staff(context);
  const Value id = session.get(organizations(), context.args["organization_id"])["id"];
  const auto count_in = [&](const Collection& collection) {
    return listing_of(session.world(), collection, "organization_id", id).count();
  };
  return wrap("organization_related", Value::object({{"tickets_count", count_in(tickets())},
                                                     {"users_count", count_in(organization_memberships())}}));
}

Reply written(const Session& session, const Value& before, const Value& input) {
  const Value organization = write_organization(session, before, input);
  return located(before.is_null() ? 201 : 200, "organization", show_organization(session.world(), organization));
}

Reply create(Context& context) { return written(admin(context), {}, context.args["organization"]); }

Reply update(Context& context) {
  const Session session = full_agent(context);
  const Value before = session.get(organizations(), context.args["organization_id"]);
  const Value shown = show_organization(session.world(), before);
  for (const auto& [name, value] : context.args["organization"].members()) {
    if (name != "notes" && value != shown[name.text()]) require_admin(session);
  }
  return written(session, before, context.args["organization"]);
}

Reply create_or_update(Context& context) {
  const Session session = admin(context);
  const Value& input = context.args["organization"];
  Value before = session.find(organizations(), as_integer(input["id"], "id"));
  if (before.is_null()) {
    before = first_with(session.world(), organizations(), "external_id", as_text(input["external_id"], "external_id"));
  }
  return written(session, before, input);
}

Reply remove(Context& context) {
  remove_organization(admin(context), context.args["organization_id"]);
  return rest::no_content();
}

Reply create_many(Context& context) {
  return run_job(admin(context), "Bulk Create Organizations", context.args["organizations"].items(),
                 [](const Session& session, const Value& input) {
                   return job_result("create", write_organization(session, {}, input));
                 });
}

Reply update_many(Context& context) {
  const Session caller = admin(context);
  return run_job(caller, "Bulk Update Organizations",
                 updates_named(caller.world(), organizations(), context.args, "organization", "organizations"),
                 [](const Session& session, const Value& input) {
                   return job_result("update",
                                     write_organization(session, session.get(organizations(), input["id"]), input));
                 });
}

Reply remove_many(Context& context) {
  const Session caller = admin(context);
  return run_job(
      caller, "Bulk Delete Organizations", ids_named(caller.world(), organizations(), context.args),
      [](const Session& session, const Value& id) { return job_result("delete", remove_organization(session, id)); });
}

}  // namespace

Value write_organization(const Session& session, const Value& before, const Value& input) {
  refuse_unsupported(input, "organization_fields");
  Value record = before.is_null() ? Value::object({{"shared_tickets", false},
                                                   {"shared_comments", false},
                                                   {"domain_names", Value::list()},
                                                   {"tags", Value::list()}})
                                  : before;
  record =
      with_flags(with_texts(record, input, "name external_id details notes"), input, "shared_tickets shared_comments");
  for (const char* name : {"domain_names", "tags"}) {
    if (input.find(name) != nullptr) record = record.with(name, as_tags(input[name]));
  }
  if (const Value* group = input.find("group_id")) {
    const Value id = as_id(session, *group, "group_id", "group");
    if (!id.is_null() && session.find(groups(), id).is_null()) throw invalid_record("group_id", "Group: is invalid");
    record = record.with("group_id", id);
  }
  require_text(record, "name", "Name");
  require_unique(session, organizations(), record, "name", "Name");
  require_unique(session, organizations(), record, "external_id", "External");
  record = session.save(organizations(), record.with("all_text", prose_of({pick(record, "name details notes")})));
  if (before.is_null()) session.announce("organization.created", record["id"]);
  return record;
}

Value show_organization(const World&, const Value& organization) {
  return pick(organization,
              "id name shared_tickets shared_comments external_id created_at updated_at domain_names details notes "
              "group_id tags")
      .with("url", api_url("organizations", organization["id"]))
      .with("organization_fields", Value::object());
}

Endpoints organization_endpoints() {
  const std::vector several{list("ids").identifies("organization"), list("external_ids")};
  const std::vector one{
      object("organization").required().about("{name, domain_names, details, notes, tags, group_id…}")};
  return {
      {.name = "ListOrganizations",
       .route = "GET /api/v2/organizations",
       .summary = "Lists organizations.",
       .query = paged_and_sorted(),
       .handle = list_all},
      {.name = "ListUserOrganizations",
       .route = "GET /api/v2/users/{user_id}/organizations",
       .summary = "Lists a user's organizations.",
       .query = paged_and_sorted(),
       .is_auxiliary = true,
       .handle = list_for_user},
      {.name = "CountOrganizations",
       .route = "GET /api/v2/organizations/count",
       .summary = "Counts organizations.",
       .handle = count},
      {.name = "ShowOrganization",
       .route = "GET /api/v2/organizations/{organization_id}",
       .summary = "Shows an organization.",
       .handle = show},
      {.name = "ShowManyOrganizations",
       .route = "GET /api/v2/organizations/show_many",
       .summary = "Shows up to 100 organizations.",
       .query = several,
       .handle = show_many},
      {.name = "SearchOrganizations",
       .route = "GET /api/v2/organizations/search",
       .summary = "Finds an organization by its whole name or external id.",
       .query = {text("name"), text("external_id")},
       .handle = search_organizations},
      {.name = "AutocompleteOrganizations",
       .route = "GET /api/v2/organizations/autocomplete",
       .summary = "Finds organizations by the start of their name.",
       .query =
           paged_by_offset({text("name").required(), text("field_id").unsupported(), text("source").unsupported()}),
       .handle = autocomplete},
      {.name = "OrganizationRelated",
       .route = "GET /api/v2/organizations/{organization_id}/related",
       .summary = "Counts an organization's users and tickets.",
       .handle = related},
      {.name = "CreateOrganization",
       .route = "POST /api/v2/organizations",
       .summary = "Creates an organization.",
       .body = one,
       .gaps = "Organization fields",
       .handle = create},
      {.name = "UpdateOrganization",
       .route = "PUT /api/v2/organizations/{organization_id}",
       .summary = "Changes an organization. Agents can change only its notes.",
       .body = one,
       .gaps = "Organization fields",
       .destroys = true,
       .handle = update},
      {.name = "CreateOrUpdateOrganization",
       .route = "POST /api/v2/organizations/create_or_update",
       .summary = "Changes the organization with this id or external id, or creates one.",
       .body = one,
       .destroys = true,
       .handle = create_or_update},
      {.name = "DeleteOrganization",
       .route = "DELETE /api/v2/organizations/{organization_id}",
       .summary = "Deletes an organization.",
       .handle = remove},
      {.name = "CreateManyOrganizations",
       .route = "POST /api/v2/organizations/create_many",
       .summary = "Creates up to 100 organizations in a job.",
       .body = {objects("organizations").required()},
       .handle = create_many},
      {.name = "UpdateManyOrganizations",
       .route = "PUT /api/v2/organizations/update_many",
       .summary = "Changes up to 100 organizations in a job.",
       .query = several,
       .body = {object("organization"), objects("organizations")},
       .destroys = true,
       .handle = update_many},
      {.name = "DeleteManyOrganizations",
       .route = "DELETE /api/v2/organizations/destroy_many",
       .summary = "Deletes up to 100 organizations in a job.",
       .query = several,
       .handle = remove_many},
  };
}

}  // namespace sandlot::zendesk
