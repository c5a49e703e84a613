#include <algorithm>
#include <cstdint>
#include <map>

#include "base/text.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

enum class Owner : std::uint8_t { ticket, user, organization };
enum class Edit : std::uint8_t { replace, add, remove };

Value owner_in_path(const Session& session, const Value& args, Owner owner) {
  if (owner == Owner::ticket) return get_ticket(session, args["ticket_id"]);
  return owner == Owner::user ? session.get(users(), args["user_id"])
                              : session.get(organizations(), args["organization_id"]);
}

template <Owner owner>
Reply list_own(Context& context) {
  return wrap("tags", owner_in_path(staff(context), context.args, owner)["tags"]);
}

template <Owner owner, Edit edit>
Reply change(Context& context) {
  const Session session = full_agent(context);
  const Value before = owner_in_path(session, context.args, owner);
  const Value& sent = context.args["tags"].is_null() ? context.args["query.tags"] : context.args["tags"];
  if (sent.is_null()) throw invalid_attribute("tags", "present");
  const Value tags = edit == Edit::remove ? tags_without(before["tags"], sent)
                                          : tags_with(edit == Edit::add ? before["tags"] : Value(), sent);
  const Value input = pick(context.args, "safe_update updated_stamp").with("tags", tags);
  const Value after = owner == Owner::ticket
                          ? update_ticket(session, before, input).ticket
                          : session.save(owner == Owner::user ? users() : organizations(), before.with("tags", tags));
  if (edit == Edit::remove) return rest::no_content();
  return rest::reply(edit == Edit::replace ? 201 : 200, wrap("tags", after["tags"]));
}

/// `{name, count}`, the most used first.
std::vector<Value> popular_tags(const Session& session) {
  std::map<std::string, std::int64_t> counts;
  for (const Value& ticket : tickets_for(session).all()) {
    for (const Value& tag : ticket["tags"].items()) ++counts[tag.string()];
  }
  std::vector<Value> tags;
  tags.reserve(counts.size());
  for (const auto& [name, count] : counts) tags.push_back(Value::object({{"name", name}, {"count", count}}));
  std::ranges::stable_sort(tags, {}, [](const Value& tag) { return -tag["count"].integer(); });
  return tags;
}

Reply list_all(Context& context) {
  return page_of(context, "tags", listing_of(popular_tags(staff(context))),
                 [](const World&, const Value& tag) { return tag; });
}

Reply count(Context& context) { return count_reply(context, popular_tags(staff(context)).size()); }

Reply autocomplete(Context& context) {
  constexpr std::size_t max_suggestions = 15;
  const Session session = staff(context);
  const std::string start = to_lower(context.args["name"].text());
  if (start.size() < 2) throw invalid_attribute("name", "at least 2 characters long");
  std::vector<Value> names;
  for (const Value& tag : popular_tags(session)) {
    if (tag["name"].text().starts_with(start) && names.size() < max_suggestions) names.push_back(tag["name"]);
  }
  return wrap("tags", Value::list(std::move(names)));
}

}  // namespace

Endpoints tag_endpoints() {
  using enum Owner;
  const std::vector tags{anything("tags").about("A list of tags")};
  const std::vector safely{tags[0], anything("safe_update"), text("updated_stamp")};
  return {
      {.name = "ListTags",
       .route = "GET /api/v2/tags",
       .summary = "Lists the tags of tickets, the most used first.",
       .query = paged(),
       .handle = list_all},
      {.name = "CountTags",
       .route = "GET /api/v2/tags/count",
       .summary = "Counts the tags of tickets.",
       .handle = count},
      {.name = "AutocompleteTags",
       .route = "GET /api/v2/autocomplete/tags",
       .summary = "Finds tags by their start.",
       .query = {text("name")},
       .handle = autocomplete},
      {.name = "ListResourceTags",
       .route = "GET /api/v2/tickets/{ticket_id}/tags",
       .summary = "Lists a ticket's tags.",
       .handle = list_own<ticket>},
      {.name = "SetTagsTicket",
       .route = "POST /api/v2/tickets/{ticket_id}/tags",
       .summary = "Replaces all of a ticket's tags.",
       .body = safely,
       .destroys = true,
       .handle = change<ticket, Edit::replace>},
      {.name = "PutTagsTicket",
       .route = "PUT /api/v2/tickets/{ticket_id}/tags",
       .summary = "Adds tags to a ticket.",
       .body = safely,
       .handle = change<ticket, Edit::add>},
      {.name = "DeleteTagsTicket",
       .route = "DELETE /api/v2/tickets/{ticket_id}/tags",
       .summary = "Removes tags from a ticket.",
       .body = safely,
       .handle = change<ticket, Edit::remove>},
      {.name = "ListUserTags",
       .route = "GET /api/v2/users/{user_id}/tags",
       .summary = "Lists a user's tags.",
       .is_auxiliary = true,
       .handle = list_own<user>},
      {.name = "SetUserTags",
       .route = "POST /api/v2/users/{user_id}/tags",
       .summary = "Replaces all of a user's tags.",
       .body = tags,
       .is_auxiliary = true,
       .destroys = true,
       .handle = change<user, Edit::replace>},
      {.name = "PutUserTags",
       .route = "PUT /api/v2/users/{user_id}/tags",
       .summary = "Adds tags to a user.",
       .body = tags,
       .is_auxiliary = true,
       .handle = change<user, Edit::add>},
      {.name = "DeleteUserTags",
       .route = "DELETE /api/v2/users/{user_id}/tags",
       .summary = "Removes tags from a user.",
       .body = tags,
       .is_auxiliary = true,
       .handle = change<user, Edit::remove>},
      {.name = "ListOrganizationTags",
       .route = "GET /api/v2/organizations/{organization_id}/tags",
       .summary = "Lists an organization's tags.",
       .is_auxiliary = true,
       .handle = list_own<organization>},
      {.name = "SetOrganizationTags",
       .route = "POST /api/v2/organizations/{organization_id}/tags",
       .summary = "Replaces all of an organization's tags.",
       .body = tags,
       .is_auxiliary = true,
       .destroys = true,
       .handle = change<organization, Edit::replace>},
      {.name = "AddOrganizationTags",
       .route = "PUT /api/v2/organizations/{organization_id}/tags",
       .summary = "Adds tags to an organization.",
       .body = tags,
       .is_auxiliary = true,
       .handle = change<organization, Edit::add>},
      {.name = "RemoveOrganizationTags",
       .route = "DELETE /api/v2/organizations/{organization_id}/tags",
       .summary = "Removes tags from an organization.",
       .body = tags,
       .is_auxiliary = true,
       .handle = change<organization, Edit::remove>},
  };
}

}  // namespace sandlot::zendesk
