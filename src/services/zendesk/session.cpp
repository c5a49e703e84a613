#include "services/zendesk/session.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/outbox.hpp"
#include "services/zendesk/errors.hpp"

namespace sandlot::zendesk {

Value Session::save(const Collection& collection, const Value& record, Authorship authorship) const {
  std::vector<Member> members(record.members().begin(), record.members().end());
  const Value id = record["id"].is_null() ? next_id(tx) : record["id"];
  if (record["created_at"].is_null()) {
    members.insert(members.begin(), {"id", id});
    members.push_back({"created_at", stamp(now)});
  } else if (Value stored = find(collection, id); stored == compact(members)) {
    return stored;
  }
  members.push_back({"updated_at", stamp(now)});
  if (std::ranges::find(collection.indexes, "revision", &Index::name) != collection.indexes.end()) {
    members.push_back({"revision", next_revision()});
  }
  return tx.put(collection, key_of(id), compact(std::move(members)), authorship);
}

void Session::erase(const Collection& collection, const Value& record, Authorship authorship) const {
  tx.erase(collection, key_of(record["id"]), authorship);
}

Value Session::next_revision() const { return prefix_of(unix_seconds(now)) + key_of(tx.next("zendesk.revision")); }

void Session::announce(std::string_view type, const Value& id, const Value& event) const {
  if (!is_seeding) emit(tx, outbox(), type, compact({{"id", id}, {"actor_id", user["id"]}, {"event", event}}));
}

Session anyone(Context& context) {
  return {.tx = context.tx,
          .user = caller_of(context.tx.world(), context.actor, context.notes),
          .now = context.tx.now(),
          .takes_names = !context.actor.graded && !context.notes["http"].is_true()};
}

Session staff(Context& context) {
  Session session = anyone(context);
  if (!is_staff(session.user)) throw forbidden("this is for agents, and the caller is an end user");
  return session;
}

Session full_agent(Context& context) {
  Session session = staff(context);
  if (!is_full_agent(session.user)) throw forbidden("this is not for light agents");
  return session;
}

Session admin(Context& context) {
  Session session = anyone(context);
  require_admin(session);
  return session;
}

void require_admin(const Session& session) {
  if (!is_admin(session.user)) throw forbidden("this is for admins");
}

Value user_with_email(const World& world, std::string_view email) {
  for (const Value& identity : all_with(world, identities(), "value", trim(email))) {
    if (identity["type"] == "email") return find_record(world, users(), identity["user_id"]);
  }
  return {};
}

Value caller_of(const World& world, const Actor& actor, const Value& notes) {
  constexpr std::string_view suffix = "/token";
  Value holder = first_with(world, users(), "handle", actor.handle);
  if (notes["login"].is_null() || holder.is_null()) return holder;
  const std::string_view login = notes["login"].text();
  if (!login.ends_with(suffix)) return {};
  Value named = user_with_email(world, login.substr(0, login.size() - suffix.size()));
  if (named["id"] == holder["id"]) return holder;
  return only_if(is_staff(holder) && named["verified"].is_true(), named);
}

Value find_named(const World& world, std::string_view kind, std::string_view name) {
  if (kind == "user") {
    const Value user = first_with(world, users(), "handle", name);
    return user.is_null() ? user_with_email(world, name) : user;
  }
  if (kind == "ticket") return first_with(world, tickets(), "label", name);
  if (kind == "group") return first_with(world, groups(), "name", name);
  if (kind == "organization") return first_with(world, organizations(), "name", name);
  if (kind == "macro") return first_with(world, macros(), "title", name);
  if (kind == "view") return first_with(world, views(), "title", name);
  if (kind != "field") return {};
  for (const Value& field : records_under(world.records(ticket_fields()))) {
    if (equals_ignoring_case(field["title"].text(), name)) return field;
  }
  return {};
}

}  // namespace sandlot::zendesk
