#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/slack/block_part.hpp"
#include "services/slack/canvases/canvases.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/files/access.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/records.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

constexpr std::size_t max_markdown_length = 1'048'576;
constexpr std::size_t max_section_types = 3;

/// `pointer` is where the content stands among the arguments.
std::string_view markdown_of(const Value& content, const char* pointer) {
  const Value& markdown = content["markdown"];
  if (content["type"] != "markdown" || !markdown.is_string() || utf8::length(markdown.text()) > max_markdown_length) {
    throw Refusal(Reason::invalid_argument, pointer);
  }
  return markdown.text();
}

Reply create_canvas(Context& context, bool is_channel_space) {
  const Value& args = context.args;
  Transaction& tx = context.tx;
  const Value user = caller(context);
  Value canvas = new_canvas(draw_id(tx, 'F'), user, args["title"].text(), tx.now());
  if (is_channel_space || !args["channel_id"].text().empty()) {
    const Value channel = require_joined_channel(tx.world(), args["channel_id"], user);
    if (is_channel_space && !channel_canvas(tx.world(), channel).is_null()) {
      throw Refusal("channel_canvas_already_exists", describe_channel(channel) + " has a canvas");
    }
    canvas = tabbed_in(canvas, channel).with("is_channel_space", is_channel_space);
  }
  const Value& content = args["document_content"];
  const std::string_view markdown = content.is_null() ? "" : markdown_of(content, "document_content");
  save_canvas(tx, canvas, new_sections(tx, canvas, markdown, "canvas_creation_failed"));
  return ok({{"canvas_id", canvas["id"]}});
}

/// The sections, from the first to before the second, whose place a change's content takes.
std::pair<std::size_t, std::size_t> target_of(const Value& change, const std::vector<Value>& sections) {
  const std::string_view operation = change["operation"].text();
  const Value& id = change["section_id"];
  if (id.is_null()) {
    if (operation == "insert_at_start") return {0, 0};
    if (operation == "insert_at_end") return {sections.size(), sections.size()};
    if (operation == "replace") return {0, sections.size()};
  }
  if (!id.is_string() || !is_listed(operation, "insert_before insert_after replace delete")) {
    throw Refusal(Reason::invalid_argument, "changes/0");
  }
  const auto found = std::ranges::find(sections, id, [](const Value& section) { return section["id"]; });
  if (found == sections.end()) {
    const std::string detail = fmt::format("the canvas has no section \"{}\"", id.text());
    throw Refusal("canvas_editing_failed", detail, Value::object({{"detail", detail}}));
  }
  const auto place = static_cast<std::size_t>(found - sections.begin());
  return {operation == "insert_after" ? place + 1 : place, operation == "insert_before" ? place : place + 1};
}

Reply edit(Context& context) {
  Transaction& tx = context.tx;
  const Value user = caller(context);
  const auto changes = context.args["changes"].items();
  if (changes.size() != 1) throw Refusal(Reason::invalid_argument, "changes");
  const Value& change = changes.front();
  Value canvas = require_canvas(context, user, FileAccess::write);
  const Value stored = sections_of(tx.world(), canvas);
  std::vector<Value> sections(stored.items().begin(), stored.items().end());

  if (change["operation"] == "rename") {
    const std::string_view title = trim(markdown_of(change["title_content"], "changes/0/title_content"));
    canvas = canvas.with("title", title.empty() ? "Untitled" : title);
  } else {
    const auto [start, end] = target_of(change, sections);
    const std::string_view markdown =
        change["operation"] == "delete" ? "" : markdown_of(change["document_content"], "changes/0/document_content");
    auto added = new_sections(tx, canvas, markdown, "canvas_editing_failed");
    if (!added.empty() && end > start && change["section_id"].is_string()) {
      added.front() = added.front().with("id", change["section_id"]);
    }
    const auto at = [&](std::size_t place) { return sections.begin() + static_cast<std::ptrdiff_t>(place); };
    sections.insert(sections.erase(at(start), at(end)), added.begin(), added.end());
  }
  save_canvas(tx, canvas.with("last_editor", user["id"]).with("updated", unix_seconds(tx.now())), sections);
  return ok();
}

Reply delete_canvas(Context& context) {
  const Value user = caller(context);
  const FileAccess needed = user["is_admin"].is_true() ? FileAccess::read : FileAccess::owner;
  erase_file(context.tx, require_canvas(context, user, needed));
  return ok();
}

Reply get_content(Context& context) {
  const Value& format = context.args["content_type"];
  if (!format.is_null() && !is_listed(format.text(), "markdown html"))
    throw Refusal(Reason::invalid_argument, "content_type");
  const Value canvas = require_canvas(context, caller(context), FileAccess::read);
  return ok({{"content", format == "html" ? Value(canvas_html(context.tx.world(), canvas)) : canvas["text"]}});
}

void check_criteria(const Value& criteria) {
  const Value& types = criteria["section_types"];
  const Value& text = criteria["contains_text"];
  const bool has_good_types = types.is_list() && types.size() > 0 && types.size() <= max_section_types;
  if ((types.is_null() && text.is_null()) || !(types.is_null() || has_good_types) ||
      !(text.is_null() || text.is_string())) {
    throw Refusal(Reason::invalid_argument, "criteria");
  }
  for (const Value& type : types.items()) {
    if (is_listed(type.text(), "any_header h1 h2 h3 list table blockquote horizontal_line user_mention")) continue;
    if (is_listed(type.text(),
                  "callout chart citation flexbox canvas_unfurl file_unfurl message_unfurl user_unfurl "
                  "sfdc_record_mention sfdc_record_unfurl")) {
      throw Refusal(Reason::unsupported, fmt::format("Sandlot's canvases have no sections of type {}", type.text()));
    }
    throw Refusal(Reason::invalid_argument, "criteria/section_types");
  }
}

bool is_of_type(const Value& section, const Value& type) {
  if (type == "any_header") return is_listed(section["type"].text(), "h1 h2 h3");
  if (type == "user_mention") return section["markdown"].text().find("![](@") != std::string_view::npos;
  return section["type"] == type;
}

Reply look_up_sections(Context& context) {
  const World& world = context.tx.world();
  const Value user = caller(context);
  const Value& criteria = context.args["criteria"];
  check_criteria(criteria);
  if (was_deleted(world, context.args["canvas_id"].text()))
    throw Refusal("canvas_deleted", "the canvas has been deleted");
  const Value sections = sections_of(world, require_canvas(context, user, FileAccess::read));
  const auto types = criteria["section_types"].items();
  const std::string text = to_lower(criteria["contains_text"].text());
  std::vector<Value> found;
  for (const Value& section : sections.items()) {
    if (!types.empty() && std::ranges::none_of(types, [&](const Value& type) { return is_of_type(section, type); }))
      continue;
    if (to_lower(section["text"].text()).find(text) == std::string::npos) continue;
    found.push_back(Value::object({{"id", section["id"]}}));
  }
  return ok({{"sections", Value::list(std::move(found))}});
}

}  // namespace

std::vector<Operation> canvas_operations() {
  using namespace parameter;
  using enum Operation::Impact;
  const Parameter canvas = required(text("canvas_id"));
  const std::string gaps = "No callouts, columns or unfurls.";
  return {
      {.name = "canvases.create",
       .summary = "Creates a canvas from markdown, by itself or as a tab of a channel.",
       .parameters = {text("title"), json("document_content"), id_of("channel", "channel_id")},
       .scopes = {"canvases:write"},
       .tier = "Tier 2",
       .gaps = gaps,
       .handle = [](Context& context) { return create_canvas(context, false); }},
      {.name = "conversations.canvases.create",
       .summary = "Creates a channel's own canvas.",
       .parameters = {required(id_of("channel", "channel_id")), text("title"), json("document_content")},
       .scopes = {"canvases:write"},
       .tier = "Tier 2",
       .gaps = gaps,
       .handle = [](Context& context) { return create_canvas(context, true); }},
      {.name = "canvases.edit",
       .summary = "Inserts, replaces or deletes a canvas's content, or renames it.",
       .parameters = {canvas, required(json("changes"))},
       .scopes = {"canvases:write"},
       .tier = "Tier 3",
       .gaps = gaps,
       .impact = destroys,
       .handle = edit},
      {.name = "canvases.delete",
       .summary = "Deletes a canvas.",
       .parameters = {canvas},
       .scopes = {"canvases:write"},
       .tier = "Tier 3",
       .impact = destroys,
       .handle = delete_canvas},
      {.name = "canvases.getContent",
       .summary = "Reads a whole canvas, as markdown or as HTML.",
       .parameters = {canvas, text("content_type")},
       .scopes = {"canvases:read"},
       .tier = "Tier 3",
       .gaps = "Its rate limit is taken to be that of `canvases.sections.lookup`.",
       .impact = reads,
       .handle = get_content},
      {.name = "canvases.sections.lookup",
       .summary = "Finds the ids of a canvas's sections by their type and text.",
       .parameters = {canvas, required(json("criteria"))},
       .scopes = {"canvases:read"},
       .tier = "Tier 3",
       .gaps = "A table or a quote is one section, with no `child_section_ids`.",
       .impact = reads,
       .handle = look_up_sections},
      {.name = "canvases.access.set",
       .summary = "Lets a channel or a user read, edit or own a canvas.",
       .parameters = {canvas, required(text("access_level")), ids_of("channel", "channel_ids"),
                      ids_of("user", "user_ids")},
       .scopes = {"canvases:write"},
       .tier = "Tier 3",
       .impact = destroys,
       .handle = [](Context& context) { return set_access(context, canvases(), context.args["canvas_id"]); }},
      {.name = "canvases.access.delete",
       .summary = "Takes away a channel's or a user's access to a canvas.",
       .parameters = {canvas, ids_of("channel", "channel_ids"), ids_of("user", "user_ids")},
       .scopes = {"canvases:write"},
       .tier = "Tier 3",
       .impact = destroys,
       .handle = [](Context& context) { return delete_access(context, canvases(), context.args["canvas_id"]); }},
  };
}

}  // namespace sandlot::slack
