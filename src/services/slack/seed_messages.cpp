#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "base/hash.hpp"
#include "services/common/objects.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/content.hpp"
#include "services/slack/files/seed.hpp"
#include "services/slack/messages.hpp"
#include "services/slack/pins.hpp"
#include "services/slack/reactions.hpp"
#include "services/slack/records.hpp"
#include "services/slack/seed.hpp"

namespace sandlot::slack {
namespace {

/// The first time whose `ts` has ten digits.
constexpr Time earliest_ts{std::chrono::seconds{1'000'000'000}};
constexpr std::chrono::hours default_age{1};

struct Planned {
  Value channel;
  Node node;
  Time at;
  std::optional<std::size_t> parent;  ///< Its place in the plan
  Value ts;                           ///< Once it is posted
};

/// A message without `ago` follows straight after the one before it.
Time read_time(const Node& message, Time now, Time previous) {
  const Node ago = message["ago"];
  if (!ago) return previous;
  const Time at = now - ago.duration();
  if (at < earliest_ts) ago.fail("a message cannot be older than " + format_time(earliest_ts));
  return at;
}

void plan_history(std::vector<Planned>& plan, const SeededHistory& history, Time now) {
  Time at = now - default_age;
  for (const Node& message : history.messages.items()) {
    message.allow_keys({"as", "text", "blocks", "attachments", "ago", "reactions", "pinned_by", "files", "replies"});
    at = read_time(message, now, at);
    const std::size_t parent = plan.size();
    plan.push_back({history.channel, message, at});
    for (const Node& reply : message["replies"].items()) {
      reply.allow_keys({"as", "text", "blocks", "attachments", "ago", "reactions", "pinned_by", "files", "broadcast"});
      const Time replied = read_time(reply, now, plan.back().at);
      if (replied < at) reply["ago"].fail("a reply cannot be older than the message that it answers");
      plan.push_back({history.channel, reply, replied, parent});
    }
  }
}

/// Real timestamps have a fraction. It depends on the second alone, so it changes no order.
Time with_fraction(Time at, Time now) {
  const auto second = std::chrono::floor<std::chrono::seconds>(at);
  if (second + std::chrono::seconds{1} > now) return at;
  return second + Duration{stable_hash(std::to_string(unix_seconds(at))) % 900'000};
}

Value read_seeded_content(const World& world, const Node& node) {
  const Value args = compact({{"text", only_if(static_cast<bool>(node["text"]), node["text"].text_or(""))},
                              {"blocks", node["blocks"].value()},
                              {"attachments", node["attachments"].value()},
                              {"link_names", true}});
  try {
    return read_content(world, args, Value::object({{"files", node["files"].value()}}));
  } catch (const Refusal& refusal) {
    const Node culprit = node[refusal.code.find("attachments") != std::string::npos ? "attachments" : "blocks"];
    culprit.fail("Slack would refuse this message: " + refusal.code, refusal.detail);
  }
}

/// A user in a conversation, for the functions that write records.
struct Voice {
  Value channel;  ///< Its `member_emails` are this user's recipients
  Value user;     ///< Without the `email` that would be taken out of those
};

/// All that one person has written in a conversation shares one list of recipients, which may have thousands.
class Voices {
 public:
  const Voice& of(const World& world, const Value& channel, const Node& handle) {
    Voice& voice = known_[key_in(channel["id"].text(), handle.text())];
    if (!voice.user.is_null()) return voice;
    const Value user = seeded_user(world, handle);
    // The members of a channel may have changed since, but those of a direct message never do.
    if (channel["is_dm"].is_true() && !is_member(channel, user)) {
      handle.fail(fmt::format("{} is not in this direct message", handle.text()));
    }
    voice = {channel.with("member_emails", without_item(channel["member_emails"], user["email"])),
             user.without("email")};
    return voice;
  }

 private:
  std::unordered_map<std::string, Voice> known_;
};

void seed_reactions(Transaction& tx, Voices& voices, const Planned& planned, const Value& message) {
  for (const Node& emoji : planned.node["reactions"].members()) {
    for (const Node& handle : emoji.one_or_more()) {
      const auto& [channel, user] = voices.of(tx.world(), planned.channel, handle);
      try {
        add_reaction(tx, channel, message, user, emoji.key().text());
      } catch (const Refusal& refusal) {
        emoji.key().fail("Slack would refuse this reaction: " + refusal.code, refusal.detail);
      }
    }
  }
}

void seed_pin(Transaction& tx, Voices& voices, const Planned& planned, const Value& message) {
  const Node handle = planned.node["pinned_by"];
  if (!handle) return;
  const auto& [channel, user] = voices.of(tx.world(), planned.channel, handle);
  try {
    add_pin(tx, channel, message, user, planned.at);
  } catch (const Refusal& refusal) {
    handle.fail("Slack would refuse this pin: " + refusal.code, refusal.detail);
  }
}

Value post(Transaction& tx, Voices& voices, const Planned& planned, const Value& thread_ts) {
  const Node& node = planned.node;
  const auto& [channel, author] = voices.of(tx.world(), planned.channel, node.require("as"));
  const Draft draft{.channel = channel,
                    .author = author,
                    .content = read_seeded_content(tx.world(), node),
                    .parent = thread_head(tx.world(), planned.channel, thread_ts),
                    .broadcast = node["broadcast"].boolean_or(false),
                    .files = seed_attached_files(tx, node["files"], author, planned.at)};
  const Value message = add_message(tx, draft, with_fraction(planned.at, tx.now()));
  seed_reactions(tx, voices, planned, message);
  seed_pin(tx, voices, planned, message);
  return message["ts"];
}

}  // namespace

void seed_messages(Transaction& tx, const std::vector<SeededHistory>& histories) {
  std::vector<Planned> plan;
  for (const SeededHistory& history : histories) plan_history(plan, history, tx.now());
  std::vector<std::size_t> order(plan.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t place) { return plan[place].at; });
  Voices voices;
  for (const std::size_t place : order) {
    Planned& planned = plan[place];
    planned.ts = post(tx, voices, planned, planned.parent ? plan[*planned.parent].ts : Value());
  }
}

}  // namespace sandlot::slack
