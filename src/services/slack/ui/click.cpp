#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/slack/messages.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/records.hpp"
#include "services/slack/ui/inputs.hpp"
#include "services/slack/ui/screen.hpp"
#include "services/slack/ui/ui.hpp"
#include "services/slack/ui/views.hpp"
#include "value/json.hpp"

namespace sandlot::slack {
namespace {

constexpr std::size_t max_listed = 20;

/// A control, and the attachment that holds it, if any.
struct Target {
  Control control;
  Value attachment;

  bool is_legacy() const { return control.block.is_null(); }
};

/// A legacy attachment's button or menu, in the terms of Block Kit.
Control as_control(const Value& action) {
  const auto labelled = [](const Value& part) { return part.with("text", Value::object({{"text", part["text"]}})); };
  Value element = labelled(action).with("action_id", action["name"]);
  if (action["type"] != "select") return {{}, element};
  std::vector<Value> options;
  std::ranges::transform(options_of(action), std::back_inserter(options), labelled);
  const std::string_view source = action["data_source"].is_null() ? "static" : action["data_source"].text();
  return {{},
          element.without("option_groups")
              .with("options", Value::list(options))
              .with("type", fmt::format("{}_select", source))};
}

Value all_blocks(const Value& surface) {
  std::vector<Value> blocks(surface["blocks"].items().begin(), surface["blocks"].items().end());
  for (const Value& attachment : surface["attachments"].items()) {
    std::ranges::copy(attachment["blocks"].items(), std::back_inserter(blocks));
  }
  return Value::list(std::move(blocks));
}

/// An input tells the app nothing until it is submitted, unless it has `dispatch_action`.
std::vector<Target> targets_in(const Value& surface) {
  std::vector<Target> targets;
  const auto add_blocks = [&](const Value& blocks, const Value& attachment) {
    for (const Control& control : controls_in(blocks)) {
      if (control.block["type"] != "input" || control.block["dispatch_action"].is_true()) {
        targets.push_back({control, attachment});
      }
    }
  };
  add_blocks(surface["blocks"], {});
  for (const Value& attachment : surface["attachments"].items()) {
    add_blocks(attachment["blocks"], attachment);
    for (const Value& action : attachment["actions"].items()) targets.push_back({as_control(action), attachment});
  }
  return targets;
}

bool is_wanted(const Control& control, const Value& args) {
  const auto agrees = [&](const char* key, const Value& own) { return args[key].is_null() || args[key] == own; };
  if (!agrees("action_id", control.element["action_id"]) || !agrees("block_id", control.block["block_id"]) ||
      !agrees("value", control.element["value"])) {
    return false;
  }
  if (args["label"].is_string()) return reads_as(control.label(), args["label"].text());
  if (args["option"].is_null() || args["action_id"].is_string() || args["block_id"].is_string()) return true;
  const Value& option =
      args["option"].size() > 0 && args["option"].is_list() ? args["option"].items().front() : args["option"];
  return !find_option(control.element, option).is_null();
}

std::string describe(const Control& control) {
  std::vector<std::string> labels;
  for (const Value& option : options_of(control.element)) labels.push_back(to_json(option["text"]["text"]));
  if (labels.empty()) return control.describe();
  return fmt::format("{} with the options {}", control.describe(), abbreviate(join(labels, " "), 200));
}

/// To guess between two would let a scenario approve one thing while its author meant another.
Target choose(const std::vector<Target>& matches, const Value& args) {
  const std::int64_t nth = args["nth"].integer();
  if (args["nth"].is_null() && matches.size() == 1) return matches.front();
  if (nth >= 1 && std::cmp_less_equal(nth, matches.size())) return matches[static_cast<std::size_t>(nth - 1)];
  std::vector<std::string> choices;
  choices.reserve(matches.size());
  for (const auto& [control, attachment] : matches) {
    choices.push_back(fmt::format("{} with the block_id {} and the value {}", control.describe(),
                                  to_json(control.block["block_id"]), to_json(control.element["value"])));
  }
  throw Refusal("ambiguous_element",
                fmt::format("choose by `action_id`, `block_id`, `value` or `nth` (from 1) among {}",
                            abbreviate(join(choices, ", "), 1000)));
}

std::pair<Value, Target> find_target(const Context& context, const Value& user) {
  std::vector<std::string> on_offer;
  std::vector<Target> matches;
  const Value surface = find_surface(context, user, [&](const Value& each) {
    for (const Target& target : targets_in(each)) {
      if (is_wanted(target.control, context.args)) matches.push_back(target);
      if (on_offer.size() == max_listed) continue;
      std::string offer = describe(target.control);
      if (std::ranges::find(on_offer, offer) == on_offer.end()) on_offer.push_back(std::move(offer));
    }
    return !matches.empty();
  });
  if (!matches.empty()) return {surface, choose(matches, context.args)};
  throw Refusal("element_not_found", fmt::format("{} sees no such button or menu; {}", user["handle"].text(),
                                                 on_offer.empty() ? "there is nothing to click there"
                                                                  : "on offer: " + join(on_offer, ", ")));
}

/// Null for a button.
Value read_choice(const Context& context, const Control& control) {
  const bool is_button = control.value_key().empty();
  if (is_button == context.args["option"].is_null()) return typed_value(context, control, context.args["option"]);
  throw Refusal("invalid_input", describe(control) + (is_button ? " takes no `option`" : " needs an `option`"));
}

Value action_of(const World& world, const Control& control, const Value& choice) {
  std::vector<Member> action{{"block_id", control.block["block_id"]}, {"action_ts", action_ts(world)}};
  copy_members(action, control.element,
               {"type", "action_id", "text", "value", "style", "url", "placeholder", "confirm"});
  if (!control.value_key().empty()) action.push_back({control.value_key(), choice});
  return Value::object(std::move(action));
}

Form with_choice(const Context& context, const Form& before, const Control& control, const Value& choice) {
  const Form form = filled_in(context, before);
  return control.value_key().empty() ? form : with_entry(form, control, choice);
}

void click_in_view(Context& context, const Value& user, Value view, const Control& control, const Value& choice) {
  Transaction& tx = context.tx;
  view = save_entries(tx, view, with_choice(context, form_of(view), control, choice).entries);
  const Value trigger = issue_trigger(tx, {.user = user, .view = view});
  send_payload(tx, interaction_payload(tx.world(), "block_actions", user,
                                       {{"container", Value::object({{"type", "view"}, {"view_id", view["id"]}})},
                                        {"trigger_id", trigger},
                                        {"view", render_view(tx.world(), view)},
                                        {"actions", Value::list({action_of(tx.world(), control, choice)})}}));
}

/// Slack does not keep an ephemeral message, so it cannot send it back.
Value message_for_payload(const World& world, const Value& message) {
  return message["is_ephemeral"].is_true() ? Value() : render_message(world, message);
}

void click_in_message(Context& context, const Scene& scene, const Target& target, const Value& choice) {
  Transaction& tx = context.tx;
  const Value& message = scene.message;
  const std::string key = key_in("entries", key_in(message["ts"].text(), scene.user["id"].text()));
  const Value blocks = all_blocks(message);
  const Form form =
      with_choice(context, {blocks, kept_entries(blocks, tx.find(client_state(), key)), message["channel"]},
                  target.control, choice);
  if (form.entries.size() > 0) tx.put(client_state(), key, form.entries);
  const Value container = compact({{"type", target.attachment.is_null() ? "message" : "message_attachment"},
                                   {"message_ts", message["ts"]},
                                   {"attachment_id", target.attachment["id"]},
                                   {"channel_id", message["channel"]},
                                   {"is_ephemeral", message["is_ephemeral"].is_true()},
                                   {"thread_ts", message["thread_ts"]}});
  const Value hook = issue_hook(tx, scene);
  const Value trigger = issue_trigger(tx, scene);
  send_payload(tx, interaction_payload(tx.world(), "block_actions", scene.user,
                                       {{"container", container},
                                        {"trigger_id", trigger},
                                        {"channel", payload_channel(scene.channel)},
                                        {"message", message_for_payload(tx.world(), message)},
                                        {"state", Value::object({{"values", state_values(form)}})},
                                        {"response_url", response_url(hook)},
                                        {"actions", Value::list({action_of(tx.world(), target.control, choice)})}}));
}

void click_in_legacy_attachment(Transaction& tx, const Scene& scene, const Target& target, const Value& choice) {
  const Value& element = target.control.element;
  const Value selected = Value::list({Value::object({{"value", choice.is_object() ? choice["value"] : choice}})});
  const Value action = compact({{"name", element["name"]},
                                {"type", choice.is_null() ? "button" : "select"},
                                {"value", element["value"]},
                                {"selected_options", only_if(!choice.is_null(), selected)}});
  const Value hook = issue_hook(tx, scene);
  const Value trigger = issue_trigger(tx, scene);
  const Value payload = interaction_payload(tx.world(), "interactive_message", scene.user,
                                            {{"actions", Value::list({action})},
                                             {"callback_id", target.attachment["callback_id"]},
                                             {"channel", payload_channel(scene.channel)},
                                             {"action_ts", action_ts(tx.world())},
                                             {"message_ts", scene.message["ts"]},
                                             {"attachment_id", target.attachment["id"].number_text()},
                                             {"is_app_unfurl", false},
                                             {"original_message", message_for_payload(tx.world(), scene.message)},
                                             {"response_url", response_url(hook)},
                                             {"trigger_id", trigger}});
  send_payload(tx, payload, answered_by("ack.action", {{"hook", hook}}));
}

Reply click(Context& context) {
  const Value user = person(context);
  if (std::ranges::all_of(std::array{"label", "action_id", "block_id", "value", "option"},
                          [&](const char* key) { return context.args[key].is_null(); })) {
    throw Refusal("invalid_arguments", "say what to click, with `label`, `action_id` or `option`");
  }
  const auto [surface, target] = find_target(context, user);
  const Value choice = read_choice(context, target.control);
  const bool is_message = surface["ts"].is_string();
  const Scene scene{user, context.tx.find(channels(), surface["channel"].text()), surface};
  if (!is_message) {
    click_in_view(context, user, surface, target.control, choice);
  } else if (target.is_legacy()) {
    click_in_legacy_attachment(context.tx, scene, target, choice);
  } else {
    click_in_message(context, scene, target, choice);
  }
  return ok({{"label", target.control.label()},
             {"action_id", target.control.element["action_id"]},
             {"channel", only_if(is_message, surface["channel"])},
             {"ts", surface["ts"]},
             {"view_id", surface["id"]}});
}

}  // namespace

std::vector<Operation> click_operations() {
  using namespace parameter;
  const Parameter option{.name = "option", .type = Parameter::Type::any};
  return {{.name = "ui.click",
           .summary = "A person clicks a button, or picks from a menu, in a message, a modal or the Home tab.",
           .parameters = {text("label"), text("action_id"), text("block_id"), text("value"), option, integer("nth"),
                          id_of("channel", "channel"), text("ts"), text("text"), text("surface"), json("values")},
           .handle = click}};
}

}  // namespace sandlot::slack
