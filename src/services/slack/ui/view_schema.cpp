#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/slack/block_part.hpp"
#include "services/slack/blocks.hpp"
#include "services/slack/ui/inputs.hpp"
#include "services/slack/ui/views.hpp"
#include "value/json.hpp"

namespace sandlot::slack {
namespace {

using Part = BlockPart;

constexpr std::size_t max_view_blocks = 100;
constexpr std::size_t max_view_bytes = 250'000;
constexpr std::size_t max_label = 24;
constexpr std::int64_t max_input_length = 3000;
constexpr std::string_view message_only_blocks = "context_actions file markdown plan task_card";

void check_flag(const Part& flag) {
  if (flag && !flag.value().is_bool()) flag.fail("must provide a boolean");
}

void check_initial_option(const Part& initial, const Value& element) {
  const auto options = options_of(element);
  const auto is_it = [&](const Value& option) {
    return option["value"] == initial.value()["value"] && option["text"]["text"] == initial.value()["text"]["text"];
  };
  if (initial.object() && !options.empty() && std::ranges::none_of(options, is_it)) {
    initial.fail("must be one of the provided options");
  }
}

void check_text_input(const Part& input) {
  input["initial_value"].string(0, max_input_length);
  check_flag(input["multiline"]);
  for (const char* key : {"min_length", "max_length"}) {
    const Part limit = input[key];
    if (limit && !limit.value().is_integer()) limit.fail("must provide a number");
    if (limit.value().integer() > max_input_length) limit.fail(fmt::format("must be at most {}", max_input_length));
  }
}

/// What a person is to fill in must make sense, or no submission could follow from it.
void check_input(const Part& element) {
  const Value& type = element.value()["type"];
  check_initial_option(element["initial_option"], element.value());
  for (const Part& initial : element["initial_options"].list(1)) check_initial_option(initial, element.value());
  if (type == "plain_text_input") check_text_input(element);
  if (type == "number_input") {
    check_flag(element.require("is_decimal_allowed"));
    for (const char* key : {"initial_value", "min_value", "max_value"}) element[key].string(0);
  }
  if (const Part date = element["initial_date"]; date && !is_date(date.value().text()))
    date.fail("must be a valid date");
  if (const Part time = element["initial_time"]; time && !is_time_of_day(time.value().text())) {
    time.fail("must be a valid time");
  }
}

void check_view_block(const Part& block, const Part& view) {
  const std::string_view type = block.value()["type"].text();
  if (is_listed(type, message_only_blocks)) block["type"].fail(fmt::format("unsupported type: {}", type));
  if (type == "section") check_input(block["accessory"]);
  if (type == "actions") std::ranges::for_each(block["elements"].list(), check_input);
  if (type != "input") return;
  check_flag(block["optional"]);
  check_input(block["element"]);
  if (view.value()["type"] == "modal" && !view["submit"]) {
    view.fail("must define `submit` to use an input block in modals");
  }
}

std::vector<std::string> view_errors(const Value& sent, std::string_view type) {
  std::vector<std::string> errors;
  const Part view(sent, "/view", errors);
  if (!view.typed(type)) return errors;
  const std::string allowed =
      fmt::format("type blocks callback_id private_metadata external_id{}",
                  type == "modal" ? " title submit close clear_on_close notify_on_close submit_disabled" : "");
  for (const auto& [key, value] : sent.members()) {
    if (!value.is_null() && !is_listed(key.text(), allowed)) {
      view.fail(fmt::format("invalid additional property: {}", abbreviate(key.text(), 100)));
    }
  }
  if (type == "modal") view.require("title");
  for (const char* key : {"title", "submit", "close"}) view[key].plain_text(max_label);
  for (const char* key : {"clear_on_close", "notify_on_close", "submit_disabled"}) check_flag(view[key]);
  view["private_metadata"].string(0, 3000);
  view["callback_id"].string(0, 255);
  view["external_id"].string(0, 255);
  std::ranges::move(block_errors(view.require("blocks").value(), "/view/blocks", max_view_blocks),
                    std::back_inserter(errors));
  if (!errors.empty()) return errors;
  for (const Part& block : view["blocks"].list()) check_view_block(block, view);
  errors.erase(std::ranges::unique(errors).begin(), errors.end());
  return errors;
}

}  // namespace

Value read_view(const Value& sent, std::string_view type) {
  if (sent.is_null()) throw Refusal(Reason::missing_argument, "view");
  if (to_json(sent).size() > max_view_bytes) throw Refusal("view_too_large", "a view holds at most 250 kB");
  if (const auto errors = view_errors(sent, type); !errors.empty()) {
    std::vector<Value> messages;
    messages.reserve(errors.size());
    for (const std::string& error : errors) messages.emplace_back("[ERROR] " + error);
    throw Refusal("invalid_arguments", join(errors, "; "),
                  Value::object({{"response_metadata", Value::object({{"messages", Value::list(messages)}})}}));
  }
  std::vector<Member> definition{{"blocks", with_generated_ids(sent["blocks"])}};
  copy_members(definition, sent, {"type", "title", "submit", "close", "submit_disabled"});
  for (const char* key : {"callback_id", "private_metadata", "external_id"})
    definition.push_back({key, sent[key].text()});
  for (const char* key : {"clear_on_close", "notify_on_close"}) definition.push_back({key, sent[key].is_true()});
  return compact(std::move(definition));
}

}  // namespace sandlot::slack
