#include <fmt/core.h>

#include <algorithm>

#include "services/slack/channels.hpp"
#include "services/slack/membership.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/records.hpp"
#include "services/slack/ui/dialog.hpp"
#include "services/slack/ui/inputs.hpp"
#include "services/slack/ui/ui.hpp"
#include "services/slack/ui/views.hpp"

namespace sandlot::slack {
namespace {

std::vector<Value> require_stack(const World& world, const Value& user) {
  auto stack = modal_stack(world, user);
  if (stack.empty()) throw Refusal("no_open_modal", user["handle"].string() + " has no modal open");
  return stack;
}

/// The conversation that a menu's value stands for. A user stands for the direct message with them.
Value chosen_conversation(Transaction& tx, const Value& user, const Value& id) {
  if (Value channel = tx.find(channels(), id.text()); !channel.is_null()) return channel;
  return open_dm(tx, user["id"], id);
}

Value issue_response_urls(Transaction& tx, const Value& user, const Form& form) {
  std::vector<Value> urls;
  for (const Control& control : controls_in(form.blocks)) {
    if (!control.element["response_url_enabled"].is_true()) continue;
    const Value chosen = current_value(form, control);
    if (!chosen.is_string()) continue;
    const Value channel = chosen_conversation(tx, user, chosen);
    urls.push_back(Value::object({{"block_id", control.block["block_id"]},
                                  {"action_id", control.element["action_id"]},
                                  {"channel_id", channel["id"]},
                                  {"response_url", response_url(issue_hook(tx, {user, channel}))}}));
  }
  return Value::list(std::move(urls));
}

/// The modal stays open until the app's acknowledgement says what becomes of it.
Reply submit(Context& context) {
  Transaction& tx = context.tx;
  const Value user = person(context);
  Value view = require_stack(tx.world(), user).back();
  if (view["submit"].is_null() || view["submit_disabled"].is_true()) {
    throw Refusal("no_submit_button",
                  fmt::format("the modal \"{}\" cannot be submitted", view["title"]["text"].text()));
  }
  const Form form = filled_in(context, form_of(view));
  require_complete(form);
  view = save_entries(tx, view, form.entries);
  const Value answers = answered_by("ack.view", {{"view_id", view["id"]}}, true);
  if (view["type"] == "dialog") {
    send_payload(tx, dialog_payload(tx, "dialog_submission", user, view), answers);
  } else {
    const Value urls = issue_response_urls(tx, user, form);
    const Value trigger = issue_trigger(tx, {.user = user, .view = view});
    const Value payload = interaction_payload(
        tx.world(), "view_submission", user,
        {{"trigger_id", trigger}, {"view", render_view(tx.world(), view)}, {"response_urls", urls}});
    send_payload(tx, payload, answers);
  }
  return ok({{"view_id", view["id"]}});
}

/// Cancel takes one view away, and the modal's X takes all. The app then hears of the first view.
Reply close(Context& context) {
  Transaction& tx = context.tx;
  const Value user = person(context);
  const auto stack = require_stack(tx.world(), user);
  const bool clears = context.args["all"].is_true() || stack.back()["clear_on_close"].is_true();
  const Value& view = clears ? stack.front() : stack.back();
  close_modals_from(tx, view);
  if (view["notify_on_close"].is_true()) {
    send_payload(tx, view["type"] == "dialog"
                         ? dialog_payload(tx, "dialog_cancellation", user, view)
                         : interaction_payload(tx.world(), "view_closed", user,
                                               {{"view", render_view(tx.world(), view)}, {"is_cleared", clears}}));
  }
  return ok({{"view_id", view["id"]}});
}

void reject(Transaction& tx, const Value& view, const Value& errors) {
  if (!errors.is_object() || errors.size() == 0) {
    throw Refusal("invalid_arguments", "`errors` must map the block_id of an input to a message");
  }
  const auto controls = controls_in(view["blocks"]);
  for (const Member& error : errors.members()) {
    const auto is_its = [&](const Control& control) {
      return control.block["type"] == "input" && control.block["block_id"] == error.key;
    };
    if (error.value.is_string() && std::ranges::any_of(controls, is_its)) continue;
    throw Refusal(
        "invalid_arguments",
        fmt::format("an error is a string under the block_id of an input, and \"{}\" is not", error.key.text()));
  }
  show_errors(tx, view, errors);
}

Reply acknowledge(Context& context) {
  Transaction& tx = context.tx;
  const Value& args = context.args;
  const Value view = tx.find(views(), args["view_id"].text());
  const Value& action = args["response_action"];
  const bool closes = action.is_null() && args["errors"].is_null();
  if (view.is_null()) {
    if (closes || action == "clear") return ok();
    throw Refusal("not_found", "the view has closed");
  }
  const Value user = tx.find(users(), view["user"].text());
  if (closes) {
    close_modals_from(tx, view);
  } else if (view["type"] == "dialog") {
    reject(tx, view, dialog_errors(args["errors"]));
  } else if (action == "errors") {
    reject(tx, view, args["errors"]);
  } else if (action == "update") {
    update_view(tx, view, read_view(args["view"], "modal"));
  } else if (action == "push") {
    push_modal(tx, user, read_view(args["view"], "modal"));
  } else if (action == "clear") {
    close_modals_from(tx, tx.find(views(), view["root_view_id"].text()));
  } else {
    throw Refusal("invalid_arguments", "`response_action` is errors, update, push or clear");
  }
  return ok();
}

}  // namespace

std::vector<Operation> modal_operations() {
  using namespace parameter;
  return {
      {.name = "ui.submit",
       .summary = "A person fills in their open modal and submits it.",
       .parameters = {json("values")},
       .handle = submit},
      {.name = "ui.close",
       .summary = "A person cancels the top view of their modal, or closes all of it.",
       .parameters = {flag("all")},
       .handle = close},
      {.name = "ack.view",
       .summary = "The app's acknowledgement of a submission, which closes the view unless it says otherwise.",
       .parameters = {required(text("view_id")), text("response_action"), json("errors"), json("view")},
       .handle = acknowledge},
  };
}

}  // namespace sandlot::slack
