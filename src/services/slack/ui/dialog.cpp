#include "services/slack/ui/dialog.hpp"

#include <fmt/core.h>

#include <set>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/slack/block_part.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/records.hpp"
#include "services/slack/ui/inputs.hpp"
#include "services/slack/ui/ui.hpp"
#include "services/slack/ui/views.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

constexpr std::size_t max_elements = 10;
constexpr std::size_t max_options = 100;

std::size_t max_value_length(const Value& element) { return element["type"] == "textarea" ? 3000 : 150; }

std::string_view data_source(const Value& element) {
  return element["data_source"].is_null() ? "static" : element["data_source"].text();
}

class Validator {
 public:
  std::vector<std::string> check(const Value& dialog) && {
    field(dialog, "The", "title", 24, true);
    field(dialog, "The", "callback_id", 255, true);
    field(dialog, "The", "submit_label", 48);
    field(dialog, "The", "state", 3000);
    const Value& elements = dialog["elements"];
    if (elements.items().empty()) errors_.emplace_back("The field `elements` has to include at least one element");
    if (elements.size() > max_elements)
      errors_.emplace_back("The field `elements` cannot include more than ten elements");
    if (!errors_.empty()) return std::move(errors_);
    for (std::size_t at = 0; at < elements.size(); ++at) element(elements.items()[at], fmt::format("Element {}", at));
    return std::move(errors_);
  }

 private:
  void field(const Value& owner, std::string_view subject, const char* key, std::size_t most, bool required = false) {
    const std::size_t length = utf8::length(owner[key].text());
    if (required && length == 0) errors_.push_back(fmt::format("{} field `{}` is required", subject, key));
    if (length > most)
      errors_.push_back(fmt::format("{} field `{}` cannot be longer than {} characters", subject, key, most));
  }

  void element(const Value& element, const std::string& subject) {
    if (!is_listed(element["type"].text(), "text textarea select"))
      errors_.push_back(subject + " has an invalid `type`");
    if (!names_.insert(element["name"].string()).second) errors_.push_back(subject + " has a repeated name");
    if (!element["subtype"].is_null() && !is_listed(element["subtype"].text(), "email number tel url")) {
      errors_.push_back(subject + " has an invalid `subtype`");
    }
    field(element, subject, "name", 300, true);
    field(element, subject, "label", 48, true);
    field(element, subject, "hint", 150);
    field(element, subject, "placeholder", 150);
    field(element, subject, "value", max_value_length(element));
    if (element["type"] == "select") menu(element, subject);
  }

  void menu(const Value& element, const std::string& subject) {
    if (!is_listed(data_source(element), "static users channels conversations external")) {
      errors_.push_back(subject + " has an invalid `data_source`");
    }
    if (data_source(element) != "static") return;
    const auto options = options_of(element);
    if (options.empty()) errors_.push_back(subject + " field `options` must have at least one option");
    if (element["options"].size() > max_options) {
      errors_.push_back(subject + " field `options` must have fewer than 100 options");
      return;
    }
    for (const Value& option : options) {
      for (const char* key : {"label", "value"}) field(option, subject + " `options` item", key, 75, true);
    }
  }

  std::vector<std::string> errors_;
  std::set<std::string> names_;
};

Value plain_text(const Value& text) {
  return only_if(!text.is_null(), Value::object({{"type", "plain_text"}, {"text", text}}));
}

Value as_menu(const Value& element) {
  const std::string_view source = data_source(element);
  Value menu = Value::object({{"type", fmt::format("{}_select", source)}});
  if (source == "external") return menu;
  if (source != "static")
    return menu.with(fmt::format("initial_{}", source.substr(0, source.size() - 1)), element["value"]);
  std::vector<Value> options;
  for (const Value& option : options_of(element)) {
    options.push_back(Value::object({{"text", plain_text(option["label"])}, {"value", option["value"]}}));
  }
  const Value listed = menu.with("options", Value::list(std::move(options)));
  return element["value"].is_null() ? listed : listed.with("initial_option", find_option(listed, element["value"]));
}

Value as_text_input(const Value& element) {
  return compact({{"type", "plain_text_input"},
                  {"multiline", element["type"] == "textarea"},
                  {"initial_value", element["value"]},
                  {"min_length", element["min_length"]},
                  {"max_length", element["max_length"].is_null() ? max_value_length(element) : element["max_length"]}});
}

Value as_definition(const Value& dialog) {
  std::vector<Value> blocks;
  for (const Value& element : dialog["elements"].items()) {
    const Value common = compact({{"action_id", element["name"]}, {"placeholder", plain_text(element["placeholder"])}});
    blocks.push_back(
        compact({{"type", "input"},
                 {"block_id", element["name"]},
                 {"label", plain_text(element["label"])},
                 {"hint", plain_text(element["hint"])},
                 {"optional", element["optional"].is_true() || element["optional"] == "true"},
                 {"element", common.with(element["type"] == "select" ? as_menu(element) : as_text_input(element))}}));
  }
  return Value::object({{"type", "dialog"},
                        {"title", plain_text(dialog["title"])},
                        {"submit", plain_text(dialog["submit_label"].is_null() ? "Submit" : dialog["submit_label"])},
                        {"blocks", Value::list(std::move(blocks))},
                        {"callback_id", dialog["callback_id"]},
                        {"private_metadata", dialog["state"].text()},
                        {"notify_on_close", dialog["notify_on_cancel"].is_true()}});
}

Reply open(Context& context) {
  caller(context);
  const Value& dialog = context.args["dialog"];
  if (dialog.is_null()) throw Refusal("missing_dialog");
  if (context.args["trigger_id"].text().empty()) throw Refusal("missing_trigger");
  if (const auto errors = Validator().check(dialog); !errors.empty()) {
    throw Refusal("validation_errors", join(errors, "; "),
                  Value::object({{"response_metadata", Value::object({{"messages", Value::list_of(errors)}})}}));
  }
  const Scene scene = exchange_trigger(context, {"invalid_trigger", "trigger_exchanged", "trigger_expired"});
  open_modal(context.tx, scene, as_definition(dialog));
  return ok();
}

Value submission_of(const Value& view) {
  std::vector<Member> submission;
  for (const Control& control : controls_in(view["blocks"])) {
    const Value value = current_value(form_of(view), control);
    submission.push_back({control.block["block_id"], value.is_object() ? value["value"] : value});
  }
  return Value::object(std::move(submission));
}

}  // namespace

Value dialog_payload(Transaction& tx, std::string_view type, const Value& user, const Value& view) {
  const Value channel = tx.find(channels(), view["channel"].text());
  const Value url = channel.is_null() ? Value() : response_url(issue_hook(tx, {user, channel}));
  return interaction_payload(tx.world(), type, user,
                             {{"callback_id", view["callback_id"]},
                              {"state", view["private_metadata"]},
                              {"submission", only_if(type == "dialog_submission", submission_of(view))},
                              {"channel", payload_channel(channel)},
                              {"action_ts", action_ts(tx.world())},
                              {"response_url", url}});
}

Value dialog_errors(const Value& errors) {
  std::vector<Member> by_name;
  for (const Value& error : errors.items()) by_name.push_back({error["name"].text(), error["error"]});
  return Value::object(std::move(by_name));
}

std::vector<Operation> dialog_operations() {
  using namespace parameter;
  return {{.name = "dialog.open",
           .summary = "Opens a legacy dialog for the person whose interaction gave the `trigger_id`.",
           .parameters = {json("dialog", "validation_errors"), text("trigger_id")},
           .tier = "Tier 4",
           .handle = open}};
}

}  // namespace sandlot::slack
