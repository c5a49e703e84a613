#include <fmt/core.h>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/events/envelope.hpp"
#include "services/slack/markup.hpp"
#include "services/slack/membership.hpp"
#include "services/slack/messages.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/records.hpp"
#include "services/slack/ui/screen.hpp"
#include "services/slack/ui/ui.hpp"
#include "services/slack/ui/views.hpp"

namespace sandlot::slack {
namespace {

bool is_command_name(std::string_view name) {
  return name.size() > 1 && name.starts_with('/') && name.find_first_of(" \t\n") == std::string_view::npos;
}

/// The settings of the command or shortcut. An app that declares none of a kind is taken to have them all.
Value require_declared(const World& world, std::string_view kind, std::string_view name) {
  if (!app(world)["scopes"].contains("commands")) {
    throw Refusal(fmt::format("unknown_{}", kind), "the app has none, for it lacks the scope `commands`");
  }
  const Value declared = world.find(workspace(), fmt::format("{}s", kind));
  if (declared.is_null() || !declared[name].is_null()) return declared[name];
  std::vector<std::string> names;
  for (const Member& member : declared.members()) names.push_back(member.key.string());
  throw Refusal(fmt::format("unknown_{}", kind), fmt::format("the app has no {} \"{}\"; {}", kind, name,
                                                             names.empty() ? "it has none" : suggest(name, names)));
}

/// The direct message between the user and the app, which is opened if need be.
Value app_dm(Transaction& tx, const Value& user) { return open_dm(tx, user["id"], bot_user(tx.world())["id"]); }

/// As for a command with "escape" set: "@omar" becomes "<@U…|omar>".
std::string escaped(const World& world, const Value& typed) {
  std::string text = link_names(world, typed, Linking::names).string();
  for (auto start = text.find('<'); start != std::string::npos; start = text.find('<', start + 1)) {
    const auto end = text.find('>', start);
    if (end == std::string::npos || end < start + 3) continue;
    const Value named =
        world.find(text[start + 1] == '@' ? users() : channels(), text.substr(start + 2, end - start - 2));
    if (!named.is_null()) text.insert(end, "|" + named["name"].string());
  }
  return text;
}

Reply run_command(Context& context) {
  Transaction& tx = context.tx;
  const Value user = person(context);
  const Value& command = context.args["command"];
  if (!is_command_name(command.text())) {
    throw Refusal("invalid_arguments", "`command` is one word such as /deploy; what follows it goes in `text`");
  }
  const Value settings = require_declared(tx.world(), "command", command.text());
  const Value channel = context.args["channel"].is_null() ? app_dm(tx, user) : posting_channel(context, user);
  const Value typed = trim(context.args["text"].text());
  const Value text =
      settings["escape"].is_true() ? escaped(tx.world(), typed) : link_names(tx.world(), typed, Linking::brackets);
  const Value hook = issue_hook(tx, {user, channel});
  const Value trigger = issue_trigger(tx, {user, channel});
  const Value payload = Value::object({{"token", verification_token},
                                       {"team_id", team(tx.world())["id"]},
                                       {"team_domain", team(tx.world())["domain"]},
                                       {"channel_id", channel["id"]},
                                       {"channel_name", payload_channel(channel)["name"]},
                                       {"user_id", user["id"]},
                                       {"user_name", user["name"]},
                                       {"command", command},
                                       {"text", text},
                                       {"api_app_id", app(tx.world())["profile"]["app_id"]},
                                       {"is_enterprise_install", "false"},
                                       {"response_url", response_url(hook)},
                                       {"trigger_id", trigger}});
  const std::string line = fmt::format("{} {}", command.text(), text.text());
  send_payload(tx, payload, answered_by("ack.command", {{"hook", hook}, {"command", trim(line)}}));
  return ok({{"channel", channel["id"]}});
}

Reply run_shortcut(Context& context) {
  Transaction& tx = context.tx;
  const Value& args = context.args;
  const Value user = person(context);
  require_declared(tx.world(), "shortcut", args["callback_id"].text());
  std::vector<Member> own{{"callback_id", args["callback_id"]}, {"action_ts", action_ts(tx.world())}};
  if (args["channel"].is_null() && args["ts"].is_null() && args["text"].is_null()) {
    own.push_back({"trigger_id", issue_trigger(tx, {user})});
    send_payload(tx, interaction_payload(tx.world(), "shortcut", user, std::move(own)));
    return ok();
  }
  const Value message = find_message(
      context, user, [](const Value& each) { return !each["is_ephemeral"].is_true() && !is_notice(each); });
  if (message.is_null()) throw Refusal("message_not_found", user["handle"].string() + " sees no such message");
  const Scene scene{user, tx.find(channels(), message["channel"].text())};
  own.insert(own.end(), {{"channel", payload_channel(scene.channel)},
                         {"message_ts", message["ts"]},
                         {"message", render_message(tx.world(), message)},
                         {"response_url", response_url(issue_hook(tx, scene))},
                         {"trigger_id", issue_trigger(tx, scene)}});
  send_payload(tx, interaction_payload(tx.world(), "message_action", user, std::move(own)));
  return ok({{"channel", message["channel"]}, {"ts", message["ts"]}});
}

Reply open_home(Context& context) {
  Transaction& tx = context.tx;
  const Value user = person(context);
  const Value tab = context.args["tab"].is_null() ? "home" : context.args["tab"];
  if (tab != "home" && tab != "messages") throw Refusal("invalid_arguments", "`tab` is home or messages");
  const Value channel = app_dm(tx, user);
  const Value home = only_if(tab == "home", home_of(tx.world(), user));
  send_event(tx, compact({{"type", "app_home_opened"},
                          {"user", user["id"]},
                          {"channel", channel["id"]},
                          {"tab", tab},
                          {"view", home.is_null() ? home : render_view(tx.world(), home)}}));
  return ok({{"channel", channel["id"]}});
}

Value read_commands(const Node& node) {
  std::vector<Member> commands;
  const auto add = [&](const Node& name, const Node& settings) {
    if (!is_command_name(name.text())) name.fail("a command's name is one word that starts with \"/\"");
    settings.allow_keys({"escape"});
    commands.push_back({name.text(), Value::object({{"escape", settings["escape"].boolean_or(false)}})});
  };
  if (node.value().is_object()) {
    for (const Node& member : node.members()) add(member.key(), member);
  } else {
    for (const Node& item : node.one_or_more()) add(item, {});
  }
  return Value::object(std::move(commands));
}

}  // namespace

void seed_entry_points(Transaction& tx, const Node& app_section) {
  if (const Node commands = app_section["commands"]) tx.put(workspace(), "commands", read_commands(commands));
  if (const Node shortcuts = app_section["shortcuts"]) {
    std::vector<Member> ids;
    for (const Node& id : shortcuts.one_or_more()) ids.push_back({id.text(), true});
    tx.put(workspace(), "shortcuts", Value::object(std::move(ids)));
  }
}

std::vector<Operation> entry_point_operations() {
  using namespace parameter;
  const Parameter channel = id_of("channel", "channel");
  return {
      {.name = "ui.command",
       .summary = "A person runs one of the app's slash commands.",
       .parameters = {required(text("command")), text("text"), channel},
       .handle = run_command},
      {.name = "ui.shortcut",
       .summary = "A person runs a global shortcut, or one on a message.",
       .parameters = {required(text("callback_id")), channel, text("ts"), text("text")},
       .handle = run_shortcut},
      {.name = "ui.open_home",
       .summary = "A person opens a tab of the app's App Home.",
       .parameters = {text("tab")},
       .handle = open_home},
  };
}

}  // namespace sandlot::slack
