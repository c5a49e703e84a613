#include "services/slack/blocks.hpp"

#include <fmt/core.h>

#include <set>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/slack/block_part.hpp"
#include "value/json.hpp"

namespace sandlot::slack {
namespace {

using Part = BlockPart;

constexpr std::size_t max_id = 255;
constexpr std::size_t max_url = 3000;

constexpr std::string_view block_types =
    "actions alert auth_provider call card carousel container context context_actions data_table data_visualization "
    "divider file header image input layout markdown plan rich_text section table task_card video";
constexpr std::string_view pickers =
    "channels_select checkboxes conversations_select datepicker datetimepicker external_select multi_channels_select "
    "multi_conversations_select multi_external_select multi_static_select multi_users_select radio_buttons "
    "rich_text_input static_select timepicker users_select";
constexpr std::string_view buttons = "button overflow workflow_button";
constexpr std::string_view text_inputs = "email_text_input file_input number_input plain_text_input url_text_input";

void check_block(const Part& block);

void check_image(const Part& image) {
  image.require("alt_text").string(0, 2000);
  image.require_either("image_url", "slack_file");
  image["image_url"].string(1, max_url);
}

void check_options(const Part& options, std::size_t most, std::size_t label, std::string_view label_types) {
  for (const Part& option : options.list(1, most)) {
    if (!option.object()) continue;
    option.require("text").text(label, label_types);
    option["value"].string(0, 150);
    option["description"].text(150);
    option["url"].string(0, max_url);
  }
}

void check_static_select(const Part& select) {
  select.require_either("options", "option_groups");
  check_options(select["options"], 100, 75, "plain_text");
  for (const Part& group : select["option_groups"].list(1, 100)) {
    if (!group.object()) continue;
    group.require("label").plain_text(75);
    check_options(group.require("options"), 100, 75, "plain_text");
  }
}

void check_confirm(const Part& dialog) {
  if (!dialog.object()) return;
  dialog["title"].plain_text(100);
  dialog["text"].text(300);
  dialog["confirm"].plain_text(30);
  dialog["deny"].plain_text(30);
}

void check_button(const Part& button) {
  button.require("text").plain_text(75);
  button["value"].string(0, 2000);
  button["url"].string(0, max_url);
  button["style"].one_of("primary danger");
}

void check_element(const Part& element, std::string_view allowed_types) {
  if (!element.typed(allowed_types)) return;
  const std::string_view type = element.value()["type"].text();
  element["action_id"].string(0, max_id);
  element["placeholder"].plain_text(150);
  check_confirm(element["confirm"]);
  if (type == "image") check_image(element);
  if (type == "plain_text" || type == "mrkdwn") element.text(3000);
  if (type == "button" || type == "workflow_button") check_button(element);
  if (type == "static_select" || type == "multi_static_select") check_static_select(element);
  if (type == "overflow") check_options(element.require("options"), 5, 75, "plain_text");
  if (type == "checkboxes" || type == "radio_buttons") {
    check_options(element.require("options"), 10, 150, "plain_text mrkdwn");
  }
}

void check_unique(const std::vector<Part>& parts, std::string_view key) {
  std::set<std::string> seen;
  for (const Part& part : parts) {
    const std::string id = part.value()[key].string();
    if (!id.empty() && !seen.insert(id).second) part[key].fail(fmt::format("`{}` \"{}\" already exists", key, id));
  }
}

void check_elements(const Part& block, std::size_t most, std::string_view allowed_types) {
  const auto elements = block.require("elements").list(1, most);
  for (const Part& element : elements) check_element(element, allowed_types);
  check_unique(elements, "action_id");
}

void check_blocks(const Part& list, std::size_t most) {
  const auto blocks = list.list(0, most);
  for (const Part& block : blocks) check_block(block);
  check_unique(blocks, "block_id");
}

void check_section(const Part& section) {
  section.require_either("text", "fields");
  section["text"].text(3000);
  for (const Part& field : section["fields"].list(0, 10)) field.text(2000);
  check_element(section["accessory"], fmt::format("image {} {}", buttons, pickers));
}

/// Slack keeps adding kinds of runs, so those that are not known pass.
void check_run(const Part& run) {
  if (!run.object()) return;
  run.require("type").string(1);
  const std::string_view type = run.value()["type"].text();
  if (type == "text") run.require("text").string(1);
  if (type == "link") run.require("url").string(1);
  if (type == "emoji") run.require("name").string(1);
  if (type == "broadcast") run.require("range").one_of("here channel everyone");
  if (is_listed(type, "user channel usergroup")) run.require(fmt::format("{}_id", type)).string(1);
  if (is_listed(type, "mrkdwn plain_text")) run["type"].fail(fmt::format("unsupported type: {}", type));
}

void check_rich_text(const Part& parent, std::string_view allowed_types) {
  for (const Part& part : parent.require("elements").list()) {
    if (!part.typed(allowed_types)) continue;
    if (part.value()["type"] == "rich_text_list") {
      part.require("style").one_of("bullet ordered");
      check_rich_text(part, "rich_text_section");
    } else {
      for (const Part& run : part.require("elements").list()) check_run(run);
    }
  }
}

void check_rows(const Part& table, std::size_t most) {
  for (const Part& row : table.require("rows").list(1, most)) {
    for (const Part& cell : row.list(0, 20)) {
      if (cell.object() && cell.require("type").value() == "rich_text") check_block(cell);
    }
  }
}

void check_video(const Part& video) {
  for (const char* key : {"alt_text", "video_url", "thumbnail_url"}) video.require(key).string(1);
  video.require("title").plain_text(200);
}

/// The newest kinds of block are checked for their type alone.
void check_block(const Part& block) {
  if (!block.typed(block_types)) return;
  const std::string_view type = block.value()["type"].text();
  block["block_id"].string(0, max_id);
  if (type == "section") check_section(block);
  if (type == "header") block.require("text").plain_text(150);
  if (type == "markdown") block.require("text").string(1, 12'000);
  if (type == "actions") check_elements(block, 25, fmt::format("{} {}", buttons, pickers));
  if (type == "context") check_elements(block, 10, "image mrkdwn plain_text");
  if (type == "context_actions") check_elements(block, 5, "feedback_buttons icon_button");
  if (type == "rich_text") {
    check_rich_text(block, "rich_text_section rich_text_list rich_text_quote rich_text_preformatted");
  }
  if (type == "image") {
    check_image(block);
    block["title"].plain_text(2000);
  }
  if (type == "input") {
    block.require("label").plain_text(2000);
    block["hint"].plain_text(2000);
    check_element(block.require("element"), fmt::format("{} {}", text_inputs, pickers));
  }
  if (type == "table") check_rows(block, 100);
  if (type == "data_table") check_rows(block, 201);
  if (type == "video") check_video(block);
  if (type == "file") block.require("external_id").string(1);
  if (type == "call") block.require("call_id").string(1);
  if (type == "container") check_blocks(block.require("child_blocks"), 10);
  if (type == "carousel") check_blocks(block.require("elements"), 10);
}

/// The id follows from the object and its place, so it is the same on every run.
Value with_id(const Value& object, std::string_view key, std::string_view place) {
  if (!object[key].text().empty()) return object;
  return object.with(key, to_base64(sha256(fmt::format("{} {}", place, to_json(object)))).substr(0, 5));
}

Value with_action_id(const Value& element, std::string_view place) {
  return element["type"] == "image" ? element : with_id(element, "action_id", place);
}

Value with_action_ids(Value block) {
  const std::string place = block["block_id"].string();
  if (block["type"] == "input") return block.with("element", with_action_id(block["element"], place));
  if (block["type"] == "section" && block["accessory"].is_object()) {
    return block.with("accessory", with_action_id(block["accessory"], place));
  }
  if (block["type"] != "actions" && block["type"] != "context_actions") return block;
  std::vector<Value> elements;
  for (const Value& element : block["elements"].items()) {
    elements.push_back(with_action_id(element, fmt::format("{} {}", place, elements.size())));
  }
  return block.with("elements", Value::list(std::move(elements)));
}

}  // namespace

std::vector<std::string> block_errors(const Value& blocks, const std::string& pointer, std::size_t most) {
  std::vector<std::string> errors;
  check_blocks(Part(blocks, pointer, errors), most);
  return errors;
}

Value with_generated_ids(const Value& blocks) {
  std::vector<Value> named;
  for (const Value& block : blocks.items()) {
    named.push_back(with_action_ids(with_id(block, "block_id", std::to_string(named.size()))));
  }
  return Value::list(std::move(named));
}

}  // namespace sandlot::slack
