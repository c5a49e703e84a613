#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/slack/block_part.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/listing.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/people/people.hpp"
#include "services/slack/records.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

void require_admin(const Context& context) {
  if (!caller(context)["is_admin"].is_true()) throw Refusal("no_permission", "this takes an admin's token");
}

Reply billable_info(Context& context) {
  require_admin(context);
  const Value& args = context.args;
  const auto is_person = [](const Value& user) { return user["email"].is_string(); };
  const Page page = args["user"].text().empty() ? read_page(context.tx.world().records(users()),
                                                            {.keys = {.low = cursor_position(args, "user")},
                                                             .limit = page_size(args, SIZE_MAX, 1000),
                                                             .wanted = is_person})
                                                : Page{{user_or_caller(context)}};
  std::vector<Member> shown;
  shown.reserve(page.records.size());
  for (const Value& user : page.records) {
    shown.push_back({user["id"], Value::object({{"billing_active", is_person(user) && user["deleted"] == false}})});
  }
  return ok(
      {{"billable_info", Value::object(std::move(shown))}, {"response_metadata", next_cursor("user", page.next_key)}});
}

struct Visits {
  Time first;
  Time last;
  std::int64_t count = 0;
};

/// An access is a call or a step in the journal.
Reply access_logs(Context& context) {
  require_admin(context);
  const Value& args = context.args;
  const World& world = context.tx.world();
  if (team_settings(world)["plan"] == "free") throw Refusal("paid_only", "access logs need a paid plan");
  if (args["count"].integer() > 1000 || args["page"].integer() > 100) throw Refusal("over_pagination_limit");
  if (args["limit"].integer() < 0 || args["limit"].integer() > 1000) throw Refusal("invalid_limit");
  const std::string_view before = args["before"].text();
  const auto end = before.empty() || before == "now" ? world.now() : parse_ts(before);
  if (!end) throw Refusal(Reason::invalid_argument, "before");

  std::map<std::string, Visits> by_handle;
  world.for_each_entry_after(0, [&](const Entry& entry) {
    const bool is_access = entry.kind == Entry::Kind::call || entry.kind == Entry::Kind::step;
    if (!is_access || !entry.op.text().starts_with("slack.") || unix_seconds(entry.at) > unix_seconds(*end)) return;
    Visits& visits = by_handle.try_emplace(entry.actor.string(), Visits{entry.at}).first->second;
    visits.last = entry.at;
    ++visits.count;
  });
  std::vector<Value> logins;
  for (const auto& [handle, visits] : by_handle) {
    const Value user = find_by(world, users(), "handle", handle);
    if (user.is_null()) continue;
    logins.push_back(Value::object({{"user_id", user["id"]},
                                    {"username", user["name"]},
                                    {"date_first", unix_seconds(visits.first)},
                                    {"date_last", unix_seconds(visits.last)},
                                    {"count", visits.count},
                                    {"ip", "127.0.0.1"},
                                    {"user_agent", ""},
                                    {"isp", ""},
                                    {"country", ""},
                                    {"region", ""}}));
  }
  std::ranges::stable_sort(logins, {}, [](const Value& login) { return -login["date_last"].integer(); });
  return listing_reply(args, "logins", logins);
}

Reply integration_logs(Context& context) {
  require_admin(context);
  const Value& args = context.args;
  const std::string_view change = args["change_type"].text();
  if (!change.empty() && !is_listed(change, "added removed enabled disabled updated")) {
    throw Refusal(Reason::invalid_argument, "change_type");
  }
  const auto wanted = [&](const Value& log) {
    const auto fits = [&](const char* filter, const char* field) {
      return args[filter].text().empty() || args[filter] == log[field];
    };
    return fits("app_id", "app_id") && fits("change_type", "change_type") && fits("service_id", "service_id") &&
           fits("user", "user_id");
  };
  const Page logs =
      read_page(context.tx.world().records(app_log()), {.order = PageQuery::Order::descending, .wanted = wanted});
  return listing_reply(args.without("limit").without("cursor"), "logs", logs.records);
}

}  // namespace

const Collection& app_log() {
  static const Collection collection{.name = "slack.app_log", .hidden = true};
  return collection;
}

void log_app_change(Transaction& tx, const Value& user, std::string_view change, std::string_view scopes) {
  const Value bot = app(tx.world())["profile"];
  tx.put(app_log(), fmt::format("{:012}", tx.next("slack.app_log")),
         Value::object({{"user_id", user["id"]},
                        {"user_name", user["name"]},
                        {"date", std::to_string(unix_seconds(tx.now()))},
                        {"change_type", change},
                        {"app_type", bot["name"]},
                        {"app_id", bot["app_id"]},
                        {"scope", scopes}}));
}

std::vector<Operation> team_log_operations() {
  using namespace parameter;
  using enum Operation::Impact;
  return {
      {.name = "team.billableInfo",
       .summary = "Tells which people the workspace pays for.",
       .parameters = {text("cursor"), integer("limit"), id_of("user", "user"), text("team_id")},
       .scopes = {"admin"},
       .tier = "Tier 2",
       .gaps = "Everyone who is not deactivated is billed.",
       .impact = reads,
       .handle = billable_info},
      {.name = "team.accessLogs",
       .summary = "Tells how often, and when, each user has used the workspace.",
       .parameters = {text("before"), integer("count"), integer("page"), text("cursor"),
                      integer("limit", "invalid_limit"), text("team_id")},
       .scopes = {"admin"},
       .tier = "Tier 2",
       .gaps = "It starts with the world, and knows no addresses or devices.",
       .impact = reads,
       .handle = access_logs},
      {.name = "team.integrationLogs",
       .summary = "Lists the times that the app was installed or removed.",
       .parameters = {text("app_id"), text("change_type"), integer("count"), integer("page"), text("service_id"),
                      text("team_id"), id_of("user", "user")},
       .scopes = {"admin"},
       .tier = "Tier 2",
       .gaps = "It starts with the world.",
       .impact = reads,
       .handle = integration_logs},
  };
}

}  // namespace sandlot::slack
