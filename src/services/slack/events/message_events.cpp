#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "services/common/objects.hpp"
#include "services/common/uuid.hpp"
#include "services/slack/assistant.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/events/audience.hpp"
#include "services/slack/messages.hpp"
#include "services/slack/pins.hpp"
#include "services/slack/prose.hpp"
#include "services/slack/records.hpp"

namespace sandlot::slack {
namespace {

/// People's clients name each message that they send. Apps use the name to spot a repeat.
Value client_msg_id(const Value& message) {
  if (message["bot_id"].is_string() || is_notice(message)) return {};
  return uuid_of(message["ts"].text(), 'a');
}

Value shown(const World& world, const Value& message) {
  return render_message(world, message).without("reactions").with(compact({{"client_msg_id", client_msg_id(message)}}));
}

/// A person who speaks to the app lets it search on their behalf.
Value addressed(const World& world, const Value& message) {
  const Value event = shown(world, message);
  return message["bot_id"].is_string() ? event : event.with("action_token", action_token(message));
}

void tell_in(Audience& audience, const Value& channel, const Value& event) {
  constexpr std::array subscriptions{"message.channels", "message.groups", "message.mpim", "message.im"};
  constexpr std::array types{"channel", "group", "mpim", "im"};
  const auto type = static_cast<std::size_t>(type_of(channel));
  audience.tell_under(
      subscriptions.at(type),
      event.with("channel", channel["id"]).with("event_ts", event["ts"]).with("channel_type", types.at(type)));
}

/// An event that clients do not show as a message of its own.
Value hidden_event(const Audience& audience, std::string_view subtype, const Value& previous) {
  return Value::object({{"type", "message"},
                        {"subtype", subtype},
                        {"hidden", true},
                        {"ts", audience.moment()},
                        {"previous_message", shown(audience.world(), previous)}});
}

/// A thread's summary and a pin change the record too, but are no edits.
bool is_edit(const Change& change) {
  return std::ranges::any_of(std::array{"text", "blocks", "attachments", "metadata", "subtype", "edited"},
                             [&](const char* key) { return change.before[key] != change.after[key]; });
}

bool mentions_bot(const Audience& audience, const Value& message) {
  if (message.is_null() || is_notice(message)) return false;
  const Prose prose = read_prose(Value::list({message["text"], message["blocks"]}));
  return std::ranges::find(prose.mentioned, audience.bot_user_id().text()) != prose.mentioned.end();
}

void tell_of_metadata(Audience& audience, const Change& change) {
  const Value& previous = change.before["metadata"];
  const Value& metadata = change.after["metadata"];
  if (previous == metadata) return;
  const Value& message = change.after.is_null() ? change.before : change.after;
  const std::string_view deed = previous.is_null() ? "posted" : metadata.is_null() ? "deleted" : "updated";
  audience.tell(fmt::format("message_metadata_{}", deed),
                {{"app_id", app(audience.world())["profile"]["app_id"]},
                 {"bot_id", message["bot_id"]},
                 {"user_id", message["user"]},
                 {"team_id", team(audience.world())["id"]},
                 {"channel_id", message["channel"]},
                 {"metadata", metadata},
                 {"previous_metadata", previous},
                 {"message_ts", message["ts"]},
                 {"deleted_ts", only_if(metadata.is_null(), audience.moment())}});
}

}  // namespace

void tell_of_message(Audience& audience, const Change& change) {
  const World& world = audience.world();
  const Value& message = change.after.is_null() ? change.before : change.after;
  const Value channel = audience.joined_channel(message["channel"]);
  if (channel.is_null() || message["is_ephemeral"].is_true() || message["subtype"] == "assistant_app_thread") return;
  const bool is_mentioned = mentions_bot(audience, change.after) && !mentions_bot(audience, change.before);

  const Value remains = change.after.is_null() ? world.find(tombstones(), change.key.text()) : change.after;
  if (change.before.is_null()) {
    tell_in(audience, channel,
            channel["is_im"].is_true() || is_mentioned ? addressed(world, message) : shown(world, message));
  } else if (remains.is_null()) {
    tell_in(audience, channel, hidden_event(audience, "message_deleted", message).with("deleted_ts", message["ts"]));
  } else if (is_edit(change)) {
    tell_in(audience, channel,
            hidden_event(audience, "message_changed", change.before).with("message", shown(world, remains)));
  }

  if (!channel["is_im"].is_true() && is_mentioned) {
    const Value mention = addressed(world, message).with("type", "app_mention").with("channel", channel["id"]);
    audience.tell_under("app_mention", change.before.is_null() ? mention.with("event_ts", message["ts"]) : mention);
  }
  tell_of_metadata(audience, change);
}

void tell_of_pin(Audience& audience, const Change& change) {
  const World& world = audience.world();
  const bool is_added = change.before.is_null();
  const Value& pin = is_added ? change.after : change.before;
  const Value message = world.find(messages(), pin["ts"].text());
  const Value channel = audience.joined_channel(pin["channel"]);
  if (message.is_null() || channel.is_null()) return;
  const std::size_t count = pins_in(world, channel).size();
  audience.tell(
      is_added ? "pin_added" : "pin_removed",
      {{"user", audience.actor_id()},
       {"channel_id", channel["id"]},
       {"item", render_pin(world, pin)},
       {"item_user", message["user"]},
       {"pin_count", count},
       {"pinned_info",
        Value::object({{"channel", channel["id"]}, {"pinned_by", pin["user"]}, {"pinned_ts", pin["created"]}})},
       {"has_pins", only_if(!is_added, count > 0)}});
}

void tell_of_reaction(Audience& audience, const Change& change) {
  const Value& reaction = change.after.is_null() ? change.before : change.after;
  const Value message = audience.world().find(messages(), reaction["ts"].text());
  // Those of a deleted message go with it, untold.
  if (message.is_null() || audience.joined_channel(reaction["channel"]).is_null()) return;
  audience.tell(change.after.is_null() ? "reaction_removed" : "reaction_added",
                {{"user", reaction["user"]},
                 {"reaction", reaction["name"]},
                 {"item", Value::object({{"type", "message"}, {"channel", message["channel"]}, {"ts", message["ts"]}})},
                 {"item_user", message["user"]}});
}

}  // namespace sandlot::slack
