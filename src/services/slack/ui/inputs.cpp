#include "services/slack/ui/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "services/slack/block_part.hpp"
#include "value/plain_text.hpp"

namespace sandlot::slack {
namespace {

struct InputKind {
  std::string_view types;
  std::string_view value_key;
  std::string_view initial_key;
};

constexpr auto input_kinds = std::to_array<InputKind>({
    {"plain_text_input email_text_input url_text_input number_input", "value", "initial_value"},
    {"rich_text_input", "rich_text_value", "initial_value"},
    {"static_select external_select radio_buttons overflow", "selected_option", "initial_option"},
    {"multi_static_select multi_external_select checkboxes", "selected_options", "initial_options"},
    {"users_select", "selected_user", "initial_user"},
    {"multi_users_select", "selected_users", "initial_users"},
    {"conversations_select", "selected_conversation", "initial_conversation"},
    {"multi_conversations_select", "selected_conversations", "initial_conversations"},
    {"channels_select", "selected_channel", "initial_channel"},
    {"multi_channels_select", "selected_channels", "initial_channels"},
    {"datepicker", "selected_date", "initial_date"},
    {"timepicker", "selected_time", "initial_time"},
    {"datetimepicker", "selected_date_time", "initial_date_time"},
    {"file_input", "files", ""},
});

InputKind kind_of(const Control& control) {
  const auto* kind =
      std::ranges::find_if(input_kinds, [&](const InputKind& each) { return is_listed(control.type(), each.types); });
  return kind != input_kinds.end() ? *kind : InputKind{};
}

/// An overflow menu keeps no choice.
std::vector<Control> inputs_in(const Value& blocks) {
  auto controls = controls_in(blocks);
  std::erase_if(controls, [](const Control& each) { return each.value_key().empty() || each.type() == "overflow"; });
  return controls;
}

const Value& entry_of(const Value& entries, const Control& control) {
  return entries[control.block["block_id"].text()][control.element["action_id"].text()];
}

void add_element(std::vector<Control>& controls, const Value& block, const Value& element) {
  if (element["type"] == "feedback_buttons") {
    for (const char* key : {"positive_button", "negative_button"})
      controls.push_back({block, element.with(element[key])});
  } else if (element.is_object() && element["type"] != "image") {
    controls.push_back({block, element});
  }
}

/// How many bytes at the start of the text are one emoji, as a code or as a symbol.
std::size_t emoji_length(std::string_view text) {
  if (text.starts_with("\xF0\x9F")) return 4;
  if (text.starts_with("\xE2") || text.starts_with("\xEF\xB8")) return 3;
  if (!text.starts_with(':')) return 0;
  const auto end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_+-", 1);
  return end != std::string_view::npos && end > 1 && text[end] == ':' ? end + 1 : 0;
}

std::string words_of(std::string_view label) {
  std::string words;
  while (!label.empty()) {
    const std::size_t skipped = emoji_length(label);
    if (skipped == 0) words += label.front();
    label.remove_prefix(std::clamp<std::size_t>(skipped, 1, label.size()));
  }
  return to_lower(trim(words));
}

Control find_input(const std::vector<Control>& inputs, std::string_view name) {
  std::vector<Control> found;
  const auto collect = [&](const auto& matches) {
    if (found.empty()) std::ranges::copy_if(inputs, std::back_inserter(found), matches);
  };
  collect([&](const Control& input) { return input.block["block_id"] == name; });
  collect([&](const Control& input) { return input.element["action_id"] == name; });
  collect([&](const Control& input) { return reads_as(input.label(), name); });
  if (found.size() == 1) return found.front();
  std::vector<std::string> names;
  std::ranges::transform(found.empty() ? inputs : found, std::back_inserter(names), &Control::describe);
  if (!found.empty()) throw Refusal("ambiguous_input", fmt::format("\"{}\" could be {}", name, join(names, " or ")));
  throw Refusal("input_not_found", fmt::format("no input is called \"{}\"; there {}", name,
                                               names.empty() ? "are none" : "are " + join(names, ", ")));
}

}  // namespace

std::string Control::label() const {
  for (const Value& text : {block["label"]["text"], element["text"]["text"], element["placeholder"]["text"]}) {
    if (text.is_string()) return text.string();
  }
  return {};
}

std::string Control::describe() const {
  const std::string name = label();
  return fmt::format("{} (action_id {})", name.empty() ? std::string(type()) : "\"" + name + "\"",
                     element["action_id"].text());
}

std::string_view Control::value_key() const { return kind_of(*this).value_key; }

std::vector<Control> controls_in(const Value& blocks) {
  std::vector<Control> controls;
  for (const Value& block : blocks.items()) {
    const std::string_view type = block["type"].text();
    if (type == "section") add_element(controls, block, block["accessory"]);
    if (type == "input") add_element(controls, block, block["element"]);
    if (is_listed(type, "actions context_actions card")) {
      for (const Value& element : block[type == "card" ? "actions" : "elements"].items()) {
        add_element(controls, block, element);
      }
    }
    if (is_listed(type, "container carousel")) {
      std::ranges::move(controls_in(block[type == "container" ? "child_blocks" : "elements"]),
                        std::back_inserter(controls));
    }
  }
  return controls;
}

std::vector<Value> options_of(const Value& element) {
  std::vector<Value> options;
  std::ranges::copy(element["options"].items(), std::back_inserter(options));
  for (const Value& group : element["option_groups"].items()) {
    std::ranges::copy(group["options"].items(), std::back_inserter(options));
  }
  return options;
}

Value find_option(const Value& element, const Value& named) {
  const std::string name = plain_text(named);
  const auto options = options_of(element);
  auto found = std::ranges::find_if(options, [&](const Value& option) { return option["value"] == name; });
  if (found == options.end()) {
    found = std::ranges::find_if(options,
                                 [&](const Value& option) { return reads_as(option["text"]["text"].text(), name); });
  }
  return found != options.end() ? *found : Value();
}

bool reads_as(std::string_view label, std::string_view name) {
  if (label == name) return !label.empty();
  // An emoji in the name is meant: it may be all that tells two labels apart.
  const std::string words = to_lower(trim(name));
  return !words.empty() && (words_of(label) == words || to_lower(trim(label)) == words);
}

bool is_date(std::string_view text) { return text.size() == 10 && parse_time(text); }

bool is_time_of_day(std::string_view text) {
  return text.size() == 5 && parse_time(fmt::format("2000-01-01T{}:00Z", text));
}

Value current_value(const Form& form, const Control& control) {
  const InputKind kind = kind_of(control);
  const Value& entry = entry_of(form.entries, control);
  Value value = entry.is_null() ? control.element[kind.initial_key] : entry[kind.value_key];
  const bool is_list = kind.value_key.ends_with('s');
  if (value.is_null() && entry.is_null() && control.element["default_to_current_conversation"].is_true()) {
    value = is_list && !form.channel_id.is_null() ? Value::list({form.channel_id}) : form.channel_id;
  }
  if (value == "") return {};
  return value.is_null() && is_list ? Value::list() : value;
}

Form with_entry(Form form, const Control& control, const Value& value) {
  const std::string_view block_id = control.block["block_id"].text();
  const Value entry = Value::object({{"type", control.type()}, {control.value_key(), value}});
  form.entries = form.entries.with(block_id, form.entries[block_id].with(control.element["action_id"].text(), entry));
  return form;
}

Form filled_in(const Context& context, Form form) {
  const Value& values = context.args["values"];
  if (!values.is_null() && !values.is_object()) {
    throw Refusal("invalid_input",
                  "`values` must be a map from each input's label, block_id or action_id to its value");
  }
  if (form.entries.is_null()) form.entries = Value::object();
  const auto inputs = inputs_in(form.blocks);
  for (const auto& [name, given] : values.members()) {
    const Control input = find_input(inputs, name.text());
    form = with_entry(std::move(form), input, typed_value(context, input, given));
  }
  return form;
}

void require_complete(const Form& form) {
  std::vector<std::string> missing;
  for (const Control& input : inputs_in(form.blocks)) {
    if (input.block["type"] != "input" || input.block["optional"].is_true()) continue;
    const Value value = current_value(form, input);
    if (value.is_null() || value == Value::list()) missing.push_back(input.describe());
  }
  if (!missing.empty()) throw Refusal("missing_input", "`values` must fill in " + join(missing, ", "));
}

Value kept_entries(const Value& blocks, const Value& entries) {
  Form kept{blocks, Value::object()};
  for (const Control& input : inputs_in(blocks)) {
    const Value& entry = entry_of(entries, input);
    if (entry["type"] == input.type()) kept = with_entry(std::move(kept), input, entry[input.value_key()]);
  }
  return kept.entries;
}

Value state_values(const Form& form) {
  Form whole{form.blocks, Value::object()};
  for (const Control& input : inputs_in(form.blocks))
    whole = with_entry(std::move(whole), input, current_value(form, input));
  return whole.entries;
}

}  // namespace sandlot::slack
