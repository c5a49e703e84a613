#include <algorithm>

#include "services/slack/channels.hpp"
#include "services/slack/fields.hpp"
#include "services/slack/files/files.hpp"
#include "services/slack/listing.hpp"
#include "services/slack/messages.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/people/people.hpp"
#include "services/slack/records.hpp"
#include "services/slack/users.hpp"
#include "world/view.hpp"

namespace sandlot::slack {
namespace {

/// The star that the call is about, as it would be stored.
Value named_star(const Context& context) {
  const Value& args = context.args;
  const Value user = caller(context);
  std::vector<Member> star{{"user", user["id"]}, {"author", user["handle"]}};
  if (!args["file_comment"].text().empty()) throw Refusal("file_comment_not_found", "Slack has retired file comments");
  if (!args["file"].text().empty()) {
    star.push_back({"file", visible_file(context.tx.world(), args["file"].text(), user)["id"]});
  } else if (args["channel"].text().empty()) {
    throw Refusal("no_item_specified", "give `channel` or `file`");
  } else {
    star.push_back({"channel", visible_channel(context, user)["id"]});
    if (!args["timestamp"].text().empty()) star.push_back({"ts", find_item(context).message["ts"]});
  }
  return Value::object(std::move(star));
}

std::string key_of(const Value& star) {
  return key_in(star["user"].text(),
                key_in(star[star["file"].is_null() ? "channel" : "file"].text(), star["ts"].text()));
}

Reply add(Context& context) {
  const Value star = named_star(context);
  if (!context.tx.find(stars(), key_of(star)).is_null()) throw Refusal("already_starred");
  context.tx.put(stars(), key_of(star), star.with("date_create", unix_seconds(context.tx.now())));
  return ok();
}

Reply remove(Context& context) {
  const std::string key = key_of(named_star(context));
  if (context.tx.find(stars(), key).is_null()) throw Refusal("not_starred");
  context.tx.erase(stars(), key);
  return ok();
}

/// Null if the item is gone, or the user may no longer see it.
Value render(const World& world, const Value& star, const Value& user) {
  if (star["file"].is_string()) {
    const Value file = find_file(world, star["file"].text());
    if (file.is_null() || !can_see_file(world, file, user)) return {};
    return Value::object(
        {{"type", "file"}, {"file", render_file(world, file, user)}, {"date_create", star["date_create"]}});
  }
  const Value channel = world.find(channels(), star["channel"].text());
  const Value message = world.find(messages(), star["ts"].text());
  if (!can_see(channel, user) || star["ts"] != message["ts"]) return {};
  const char* type = channel["is_im"].is_true() ? "im" : channel["is_private"].is_true() ? "group" : "channel";
  const Value item =
      message.is_null() ? Value::object({{"type", type}, {"channel", channel["id"]}}) : render_item(world, message);
  return item.with("date_create", star["date_create"]);
}

Reply list_stars(Context& context) {
  const World& world = context.tx.world();
  const Value user = caller(context);
  std::vector<Value> items =
      read_page(world.records(stars()), {.keys = KeyRange::starting_with(key_in(user["id"].text(), ""))}).records;
  std::ranges::sort(items, {}, [](const Value& star) { return -star["created_seq"].integer(); });
  for (Value& star : items) star = render(world, star, user);
  std::erase(items, Value());
  const Value reply = listing_reply(context.args, "items", items);
  const Value& paging = reply["paging"];
  if (paging.is_null()) return reply;
  return reply.with("paging", paging.without("count").with("per_page", paging["count"]).with("spill", 0));
}

std::vector<expr::Field> star_fields() {
  std::vector<expr::Field> fields{
      {"user", user_id_shape()}, {"author", expr::Shape::string(vocabulary::actor)}, {"channel", channel_id_shape()}};
  declare(fields, expr::Shape::string(), {"ts", "file"});
  declare(fields, expr::Shape::integer(), {"date_create"});
  return fields;
}

}  // namespace

const Collection& stars() {
  static const Collection collection{
      .name = "slack.stars", .fields = star_fields(), .headline = {"author", "channel", "ts", "file"}};
  return collection;
}

std::vector<Operation> star_operations() {
  using namespace parameter;
  const std::vector item{id_of("channel", "channel"), text("timestamp"), text("file"), text("file_comment")};
  return {
      {.name = "stars.add",
       .summary = "Saves a message, file or conversation for later.",
       .parameters = item,
       .scopes = {"stars:write"},
       .tier = "Tier 2",
       .handle = add},
      {.name = "stars.remove",
       .summary = "Removes an item from those that the caller has saved.",
       .parameters = item,
       .scopes = {"stars:write"},
       .tier = "Tier 2",
       .impact = Operation::Impact::destroys,
       .handle = remove},
      {.name = "stars.list",
       .summary = "Lists the caller's saved items, the latest first.",
       .parameters = {integer("count"), integer("page"), text("cursor"), integer("limit"), text("team_id")},
       .scopes = {"stars:read"},
       .tier = "Tier 3",
       .impact = Operation::Impact::reads,
       .handle = list_stars},
  };
}

}  // namespace sandlot::slack
