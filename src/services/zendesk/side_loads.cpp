#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <set>

#include "base/text.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/tickets/comments.hpp"
#include "services/zendesk/tickets/tickets.hpp"
#include "services/zendesk/wire.hpp"

namespace sandlot::zendesk {
namespace {

/// Zendesk passes over a name that it does not know. These it knows.
constexpr std::string_view missing_side_loads =
    "metric_sets metric_events dates sharing_agreements ticket_forms brands slas custom_statuses roles abilities "
    "open_ticket_count app_installation categories permissions usage_1h usage_24h usage_7d usage_30d";

std::span<const Value> each_of(const Value& value) { return value.is_list() ? value.items() : std::span(&value, 1); }

std::set<std::int64_t> ids_in(const Value& records, std::string_view fields) {
  std::set<std::int64_t> ids;
  const auto names = split(fields, ' ');
  for (const Value& record : each_of(records)) {
    for (const std::string_view name : names) {
      for (const Value& id : each_of(record[name])) ids.insert(id.integer());
    }
  }
  return ids;
}

Value load(const World& world, const Collection& collection, const std::set<std::int64_t>& ids, const Show& show) {
  std::vector<Value> found;
  for (const std::int64_t id : ids) {
    if (Value record = find_record(world, collection, id); !record.is_null()) found.push_back(std::move(record));
  }
  return show_all(world, found, show);
}

/// What each of these users or tickets owns.
std::vector<Value> gather(const Value& owners, const std::function<std::vector<Value>(const Value& id)>& owned) {
  std::vector<Value> all;
  for (const Value& owner : each_of(owners)) std::ranges::move(owned(owner["id"]), std::back_inserter(all));
  return all;
}

Value with_counts(const World& world, const Value& records, std::string_view name) {
  const auto counted = [&](const Value& ticket) {
    if (ticket.find("has_incidents") == nullptr) return ticket;
    if (name == "comment_count") return ticket.with(name, comments_of(world, ticket["id"]).count());
    return ticket.with("incident_count", listing_of(world, tickets(), "problem_id", ticket["id"]).count());
  };
  if (!records.is_list()) return counted(records);
  std::vector<Value> all;
  std::ranges::transform(records.items(), std::back_inserter(all), counted);
  return Value::list(std::move(all));
}

Value show_name(const World&, const Value& record) {
  const Value shown = pick(record, "id name");
  return record["role"].is_null() ? shown : shown.with("agent", is_staff(record));
}

/// Null if these records have no such thing. An end user learns only names.
Value side_load(const Session& session, std::string_view name, const Value& records) {
  const World& world = session.world();
  const bool is_insider = is_staff(session.user);
  if (name == "users") {
    return load(world, users(),
                ids_in(records, "requester_id submitter_id assignee_id author_id user_id collaborator_ids"),
                is_insider ? show_user : show_name);
  }
  if (name == "organizations")
    return load(world, organizations(), ids_in(records, "organization_id"), is_insider ? show_organization : show_name);
  if (!is_insider) return {};
  if (name == "groups") {
    auto ids = ids_in(records, "group_id");
    const auto memberships =
        gather(records, [&](const Value& id) { return all_with(world, group_memberships(), "user_id", id); });
    ids.merge(ids_in(Value::list(memberships), "group_id"));
    return load(world, groups(), ids, show_group);
  }
  if (name == "tickets") return load(world, tickets(), ids_in(records, "ticket_id"), show_ticket);
  if (name == "identities") {
    return show_all(world,
                    gather(records, [&](const Value& id) { return all_with(world, identities(), "user_id", id); }),
                    show_identity);
  }
  if (name != "last_audits") return {};
  const auto last_audit = [&](const Value& id) {
    return read_page(world.records(audits()), {KeyRange::starting_with(prefix_of(id)), 1, PageQuery::Order::descending})
        .records;
  };
  return show_all(world, gather(records, last_audit), show_audit);
}

}  // namespace

Value with_side_loads(Context& context, const Value& body) {
  const std::string_view include = context.args["include"].text();
  if (include.empty() || body.size() == 0) return body;
  const Session session = anyone(context);
  const std::string_view main = body.members().front().key.text();
  // A search asks for "tickets(users,groups)".
  const std::string names = replace_all(replace_all(include, "(", "(,"), ")", "");
  const auto pieces = split(names, ',');
  Value loaded = body;
  for (const std::string_view piece : std::set(pieces.begin(), pieces.end())) {
    const std::string_view name = trim(piece);
    if (is_listed(name, missing_side_loads)) throw unsupported(fmt::format("the side-load `{}`", name));
    if (is_listed(name, "comment_count incident_counts")) {
      loaded = loaded.with(main, with_counts(session.world(), loaded[main], name));
    } else if (loaded.find(name) == nullptr) {
      const Value records = side_load(session, name, body[main]);
      if (!records.is_null()) loaded = loaded.with(name, records);
    }
  }
  return loaded;
}

}  // namespace sandlot::zendesk
