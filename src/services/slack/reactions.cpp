#include "services/slack/reactions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/listing.hpp"
#include "services/slack/messages.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/records.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

constexpr std::size_t max_emoji_per_message = 50;
constexpr std::size_t max_reactions_per_user = 23;

/// A workspace can add emoji of its own, so only the form of a name is certain to be wrong.
std::string emoji_name(std::string_view sent) {
  constexpr std::string_view tone_marker = "::skin-tone-";
  std::string name = to_lower(sent);
  std::string_view base = name;
  if (base.size() > tone_marker.size() && base.substr(0, base.size() - 1).ends_with(tone_marker) &&
      base.back() >= '2' && base.back() <= '6') {
    base.remove_suffix(tone_marker.size() + 1);
  }
  if (base.empty() || base.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-+'") != std::string_view::npos) {
    throw Refusal("invalid_name", fmt::format("\"{}\" is not an emoji's name without its colons", sent));
  }
  return name;
}

std::string reaction_key(const Value& ts, std::string_view name, const Value& user_id) {
  return key_in(ts.text(), key_in(name, user_id.text()));
}

/// It steps from emoji to emoji, however many people have used each.
void limit_reactions(const World& world, const Value& ts, std::string_view name, const Value& user) {
  std::size_t other_emoji = 0;
  std::size_t own = 0;
  PageQuery next{.keys = KeyRange::starting_with(key_in(ts.text(), "")), .limit = 1};
  for (Page page; !(page = read_page(world.records(reactions()), next)).records.empty();) {
    const std::string_view used = page.records.front()["name"].text();
    if (used != name) ++other_emoji;
    if (!world.find(reactions(), reaction_key(ts, used, user["id"])).is_null()) ++own;
    next.keys.low = KeyRange::starting_with(reaction_key(ts, used, "")).high;
  }
  if (other_emoji >= max_emoji_per_message) {
    throw Refusal("too_many_emoji", fmt::format("a message takes {} different emoji", max_emoji_per_message));
  }
  if (own >= max_reactions_per_user) {
    throw Refusal("too_many_reactions", fmt::format("a user can react {} times to a message", max_reactions_per_user));
  }
}

Reply add(Context& context) {
  const auto [user, channel, message] = find_item(context);
  require_unarchived(channel);
  add_reaction(context.tx, channel, message, user, context.args["name"].text());
  return ok();
}

Reply remove(Context& context) {
  const auto [user, channel, message] = find_item(context);
  const std::string key = reaction_key(message["ts"], emoji_name(context.args["name"].text()), user["id"]);
  if (context.tx.find(reactions(), key).is_null()) throw Refusal("no_reaction", "the caller has no such reaction");
  context.tx.erase(reactions(), key);
  return ok();
}

Reply get(Context& context) { return ok().with(render_item(context.tx.world(), find_item(context).message)); }

/// The messages that a user has reacted to and the viewer can read, the latest reaction first.
std::vector<Value> messages_reacted_to(const World& world, const Value& reactor, const Value& viewer) {
  const auto wanted = [&](const Value& reaction) {
    const Value channel = world.find(channels(), reaction["channel"].text());
    return viewer["is_bot"].is_true() ? is_member(channel, viewer) : can_see(channel, viewer);
  };
  const PageQuery query{.keys = KeyRange::starting_with(key_in(reactor["id"].text(), "")),
                        .order = PageQuery::Order::descending,
                        .wanted = wanted};
  std::vector<Value> found = read_page(world.index(reactions(), "user"), query).records;
  std::ranges::stable_sort(found, std::greater(),
                           [](const Value& reaction) { return reaction["created_seq"].integer(); });
  std::set<std::string> seen;
  std::vector<Value> reacted_to;
  for (const Value& reaction : found) {
    if (seen.insert(reaction["ts"].string()).second)
      reacted_to.push_back(world.find(messages(), reaction["ts"].text()));
  }
  return reacted_to;
}

/// Pages by `limit` and `cursor`, or else by `count` and `page`.
Reply list_reactions(Context& context) {
  const Value& args = context.args;
  const World& world = context.tx.world();
  const Value viewer = caller(context);
  const Value reactor = args["user"].text().empty() ? viewer : world.find(users(), args["user"].text());
  if (reactor.is_null()) throw Refusal("user_not_found", "`user` must be a user's id");
  const std::vector<Value> found = messages_reacted_to(world, reactor, viewer);
  const Slice slice = requested_slice(args, "reaction", std::ssize(found));
  std::vector<Value> items;
  for (const Value& message : slice.of<Value>(found)) items.push_back(render_item(world, message));
  return ok({{"items", Value::list(std::move(items))},
             {"paging", only_if(!pages_by_cursor(args), slice.paging())},
             {"response_metadata", next_cursor("reaction", slice.next_position())}});
}

}  // namespace

std::vector<Value> reactions_to(const World& world, const Value& message) {
  return records_under(world.records(reactions()), key_in(message["ts"].text(), ""));
}

void add_reaction(Transaction& tx, const Value& channel, const Value& message, const Value& user,
                  std::string_view emoji) {
  const std::string name = emoji_name(emoji);
  const std::string key = reaction_key(message["ts"], name, user["id"]);
  if (!tx.find(reactions(), key).is_null()) {
    throw Refusal("already_reacted", fmt::format("{} has already reacted with {}", user["handle"].text(), name));
  }
  limit_reactions(tx.world(), message["ts"], name, user);
  std::vector<Member> record = setting_of(channel, user);
  record.insert(record.end(), {{"name", name}, {"ts", message["ts"]}});
  tx.put(reactions(), key, Value::object(std::move(record)));
}

void remove_reactions(Transaction& tx, const Value& message) {
  for (const Value& reaction : reactions_to(tx.world(), message)) {
    tx.erase(reactions(), reaction_key(message["ts"], reaction["name"].text(), reaction["user"]), Authorship::derived);
  }
}

Value render_reactions(const World& world, const Value& message) {
  std::vector<Value> present = reactions_to(world, message);
  if (present.empty()) return {};
  std::ranges::stable_sort(present, {}, [](const Value& reaction) { return reaction["created_seq"].integer(); });
  std::vector<Value> groups;
  std::vector<std::vector<Value>> reactors;
  for (const Value& reaction : present) {
    const auto place = static_cast<std::size_t>(std::ranges::find(groups, reaction["name"]) - groups.begin());
    if (place == groups.size()) groups.push_back(reaction["name"]);
    reactors.resize(groups.size());
    reactors[place].push_back(reaction["user"]);
  }
  for (std::size_t place = 0; place < groups.size(); ++place) {
    const Value ids = Value::list(std::move(reactors[place]));
    groups[place] = Value::object({{"name", groups[place]}, {"users", ids}, {"count", ids.size()}});
  }
  return Value::list(std::move(groups));
}

std::vector<Operation> reaction_operations() {
  using namespace parameter;
  return {
      {.name = "reactions.add",
       .summary = "Reacts to a message with an emoji.",
       .parameters = {required(id_of("channel", "channel")), required(text("timestamp")), required(text("name"))},
       .scopes = {"reactions:write"},
       .tier = "Tier 3",
       .gaps = "Any well-formed name counts as an emoji, and aliases count as different ones.",
       .handle = add},
      {.name = "reactions.remove",
       .summary = "Takes back one of the caller's reactions.",
       .parameters = {id_of("channel", "channel"), text("timestamp"), required(text("name")), unsupported(text("file")),
                      unsupported(text("file_comment"))},
       .scopes = {"reactions:write"},
       .tier = "Tier 2",
       .gaps = "Messages only, not files.",
       .impact = Operation::Impact::destroys,
       .handle = remove},
      {.name = "reactions.get",
       .summary = "Gets a message with all its reactions.",
       .parameters = {id_of("channel", "channel"), text("timestamp"), flag("full"), unsupported(text("file")),
                      unsupported(text("file_comment"))},
       .scopes = {"reactions:read"},
       .tier = "Tier 3",
       .gaps = "Messages only, not files.",
       .impact = Operation::Impact::reads,
       .handle = get},
      {.name = "reactions.list",
       .summary = "Lists the messages that a user has reacted to, the latest reaction first.",
       .parameters = {id_of("user", "user"), flag("full"), integer("count"), integer("page"), text("cursor"),
                      integer("limit"), text("team_id")},
       .scopes = {"reactions:read"},
       .tier = "Tier 2",
       .gaps = "Messages only, not files.",
       .impact = Operation::Impact::reads,
       .handle = list_reactions},
  };
}

}  // namespace sandlot::slack
