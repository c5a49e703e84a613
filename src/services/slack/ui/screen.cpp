#include "services/slack/ui/screen.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "services/slack/block_part.hpp"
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

std::vector<Value> messages_before(const Context& context, const Value& user) {
  const World& world = context.tx.world();
  const Value& args = context.args;
  const Value channel = args["channel"].is_null() ? Value() : visible_channel(context, user);
  std::vector<Value> found;
  world.records(messages()).descend(std::string_view("~"), [&](const Value& ts, const Value& message) {
    if ((args["ts"].is_null() || args["ts"] == ts) && (channel.is_null() || message["channel"] == channel["id"]) &&
        is_shown_to(world, message, user) && has_text(message, args)) {
      found.push_back(message);
    }
    return true;
  });
  return found;
}

std::vector<Value> surfaces_of(const Context& context, const Value& user) {
  const Value& args = context.args;
  const Value& wanted = args["surface"];
  if (!wanted.is_null() && !is_listed(wanted.text(), "message modal home")) {
    throw Refusal("invalid_arguments", "`surface` is message, modal or home");
  }
  std::vector<Value> surfaces;
  if (wanted.is_null() || wanted == "message") surfaces = messages_before(context, user);
  const auto counts = [&](const Value& view) {
    return !view.is_null() && args["channel"].is_null() && args["ts"].is_null() && has_text(view, args) &&
           (wanted.is_null() || wanted == view["type"]);
  };
  if (const Value home = home_of(context.tx.world(), user); counts(home)) {
    const auto is_older = [&](const Value& message) {
      return message["created_seq"].integer() < home["created_seq"].integer();
    };
    surfaces.insert(std::ranges::find_if(surfaces, is_older), home);
  }
  if (const auto stack = modal_stack(context.tx.world(), user); !stack.empty() && counts(stack.back())) {
    surfaces.insert(surfaces.begin(), stack.back());
  }
  return surfaces;
}

}  // namespace sandlot::slack
