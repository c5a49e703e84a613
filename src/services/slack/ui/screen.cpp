#include "services/slack/ui/screen.hpp"

#include <utility>

#include "base/text.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/records.hpp"
#include "services/slack/ui/views.hpp"

namespace sandlot::slack {
namespace {

bool has_text(const Value& surface, const Value& args) {
  return args["text"].is_null() ||
         to_lower(surface["all_text"].text()).find(to_lower(args["text"].text())) != std::string::npos;
}

bool is_shown_to(const World& world, const Value& message, const Value& user) {
  const Value channel = world.find(channels(), message["channel"].text());
  if (!can_see(channel, user) || channel["is_archived"].is_true()) return false;
  return !message["is_ephemeral"].is_true() || message["recipients"].contains(user["email"]);
}

}  // namespace

Value find_message(const Context& context, const Value& user, const Choice& is_chosen) {
  const World& world = context.tx.world();
  const Value& args = context.args;
  const Value channel = args["channel"].is_null() ? Value() : visible_channel(context, user);
  Value found;
  const std::string_view newest = args["ts"].is_null() ? "~" : args["ts"].text();
  world.records(messages()).descend(newest, [&](const Value& ts, const Value& message) {
    if (!args["ts"].is_null() && args["ts"] != ts) return false;
    if ((channel.is_null() || message["channel"] == channel["id"]) && is_shown_to(world, message, user) &&
        has_text(message, args) && is_chosen(message)) {
      found = message;
    }
    return found.is_null();
  });
  return found;
}

Value find_surface(const Context& context, const Value& user, const Choice& is_chosen) {
  const Value& args = context.args;
  const Value& wanted = args["surface"];
  if (!wanted.is_null() && !is_listed(wanted.text(), "message modal home")) {
    throw Refusal("invalid_arguments", "`surface` is message, modal or home");
  }

  const auto counts = [&](const Value& view) {
    return !view.is_null() && args["channel"].is_null() && args["ts"].is_null() && has_text(view, args) &&
           (wanted.is_null() || wanted == view["type"]);
  };
  const auto stack = modal_stack(context.tx.world(), user);
  if (!stack.empty() && counts(stack.back()) && is_chosen(stack.back())) return stack.back();

  const Value home = home_of(context.tx.world(), user);
  bool is_home_due = counts(home);
  const auto chooses_home = [&] { return std::exchange(is_home_due, false) && is_chosen(home); };
  Value found;
  const auto try_message = [&](const Value& message) {
    if (message["created_seq"].integer() < home["created_seq"].integer() && chooses_home()) {
      found = home;
    } else if (is_chosen(message)) {
      found = message;
    }
    return !found.is_null();
  };
  if (wanted.is_null() || wanted == "message") find_message(context, user, try_message);
  return found.is_null() && chooses_home() ? home : found;
}

}  // namespace sandlot::slack
