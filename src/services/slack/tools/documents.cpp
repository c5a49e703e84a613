#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/common/tool_arguments.hpp"
#include "services/slack/canvases/canvases.hpp"
#include "services/slack/files/files.hpp"
#include "services/slack/records.hpp"
#include "services/slack/tools/tools.hpp"

namespace sandlot::slack::tools {
namespace {

using Impact = Operation::Impact;

constexpr std::size_t max_shown_characters = 100'000;

Value shown_file(const ToolContext& context, const Value& file) {
  const bool is_canvas = file["filetype"] == "quip";
  return compact({{"id", file["id"]},
                  {"title", file["title"]},
                  {"name", only_if(!is_canvas, file["name"])},
                  {"type", is_canvas ? Value("canvas") : file["filetype"]},
                  {"size", only_if(!is_canvas, file["size"])},
                  {"user", file["user"]},
                  {"user_name", user_name(context, file["user"])},
                  {"created", format_time(Time{std::chrono::seconds(file["created"].integer())})},
                  {"permalink", file["permalink"]}});
}

Value list_args(const ToolContext& context) {
  const Value& type = context.arguments["type"];
  return with_channel_id(context).without("type").with(
      compact({{"types", only_if(!type.is_null(), Value::list({type}))}}));
}

Value list_files(ToolContext& context, const Value& args) {
  const Value reply = context.call("files.list", args).body;
  const std::int64_t page = reply["paging"]["page"].integer();
  return shown_page(reply, "files", [&](const Value& file) { return shown_file(context, file); })
      .with(compact({{"next_page", only_if(page < reply["paging"]["pages"].integer(), page + 1)}}));
}

auto file_args(const char* parameter) {
  return [parameter](const ToolContext& context) { return compact({{"file", context.arguments[parameter]}}); };
}

/// Whoever may call files.info on a file may also download it.
Value read(ToolContext& context, const Value& args) {
  const Value described = context.call("files.info", args).body["file"];
  const Value shown = shown_file(context, described);
  const Value file = find_file(context.world, described["id"].text());
  if (is_canvas(file)) {
    const Value stored = sections_of(context.world, file);
    std::vector<Value> sections;
    for (const Value& section : stored.items()) {
      sections.push_back(Value::object({{"section_id", section["id"]}, {"markdown", section["markdown"]}}));
    }
    return shown.with("sections", Value::list(std::move(sections)));
  }
  if (!file["text"].is_string()) return shown.with("note", "This file has no text to show.");
  const std::string_view content = utf8::prefix(file["text"].text(), max_shown_characters);
  return shown.with(
      compact({{"content", content}, {"is_truncated", only_if(content.size() < file["text"].text().size(), true)}}));
}

Value share_args(const ToolContext& context) {
  if (context.arguments["content"] == "") throw bad_arguments("`content` is empty: Slack takes no empty file");
  for (const char* name : {"comment", "thread_ts"}) require_companion(context.arguments, name, "channel");
  const Value id = place_id(context, context.arguments["channel"]);
  const bool is_conversation = !context.world.find(channels(), id.text()).is_null();
  return compact({{"channel_id", only_if(is_conversation, id)},
                  {"channels", only_if(!is_conversation && !id.is_null(), Value::list({id}))},
                  {"thread_ts", context.arguments["thread_ts"]},
                  {"initial_comment", context.arguments["comment"]}});
}

Value upload(ToolContext& context, const Value& args) {
  const Value given = context.arguments;
  const std::size_t size = given["content"].text().size();
  const Value id =
      context.call("files.getUploadURLExternal", Value::object({{"filename", given["filename"]}, {"length", size}}))
          .body["file_id"];
  context.call("files.upload_url", Value::object({{"file", id}, {"size", size}, {"content", given["content"]}}));
  const Value item = compact({{"id", id}, {"title", given["title"]}});
  const Value reply = context.call("files.completeUploadExternal", args.with("files", Value::list({item}))).body;
  return shown_file(context, reply["files"].items().front());
}

Value markdown(const Value& text) {
  return only_if(!text.is_null(), Value::object({{"type", "markdown"}, {"markdown", text}}));
}

Value create_args(const ToolContext& context) {
  const Value& given = context.arguments;
  return compact({{"title", given["title"]},
                  {"document_content", markdown(given["markdown"])},
                  {"channel_id", place_id(context, given["channel"])}});
}

Value create_canvas(ToolContext& context, const Value& args) {
  const Value id = context.call("canvases.create", args).body["canvas_id"];
  return Value::object(
      {{"canvas_id", id}, {"permalink", file_permalink(context.world, find_file(context.world, id.text()))}});
}

Value edit_args(const ToolContext& context) {
  const Value& given = context.arguments;
  const Value& action = given["action"];
  const bool has_section = !given["section_id"].is_null();
  if (action == "delete" ? !has_section : given["markdown"].is_null()) {
    throw bad_arguments(action == "delete" ? "`section_id` is required to delete" : "`markdown` is required");
  }
  if (action == "delete" && is_meant(given["markdown"])) throw bad_arguments("`markdown` is not for the action delete");
  Value operation = action;
  if (action == "append") operation = has_section ? "insert_after" : "insert_at_end";
  if (action == "prepend") operation = has_section ? "insert_before" : "insert_at_start";
  const Value change = compact({{"operation", operation},
                                {"section_id", given["section_id"]},
                                {"document_content", markdown(given["markdown"])}});
  return compact({{"canvas_id", given["canvas_id"]}, {"changes", Value::list({change})}});
}

Value edit_canvas(ToolContext& context, const Value& args) {
  context.call("canvases.edit", args);
  return Value::object({{"canvas_id", args["canvas_id"]}, {"edited", true}});
}

}  // namespace

std::vector<Tool> document_tools() {
  const ToolParameter canvas = required(text("canvas_id", "From list_files or create_canvas."));
  return {
      {.name = "list_files",
       .description = "Lists the Slack files and canvases that you can see, newest first.",
       .parameters = {channel(),
                      one_of("type", {"canvas", "snippets", "images", "pdfs", "zips"}, "Only files of this type."),
                      page()},
       .operation = "files.list",
       .impact = Impact::reads,
       .to_args = list_args,
       .run = list_files},
      {.name = "read_file",
       .description = "Reads a text file that was shared in Slack. Of any other file it gives the name, type and size.",
       .parameters = {required(text("file_id", "From list_files, or from a message's `files`."))},
       .operation = "files.info",
       .impact = Impact::reads,
       .to_args = file_args("file_id"),
       .run = read},
      {.name = "upload_file",
       .description = "Uploads text as a Slack file, and shares it in a channel or with a person. Without `channel`, "
                      "only you can see it.",
       .parameters = {required(text("filename", R"(With its extension: "errors.log".)")),
                      required(text("content", "The file's text.")), place(),
                      text("title", "By default the file's name."), text("comment", "A message to post with it."),
                      text("thread_ts", "To share it in a thread: the `ts` of its first message.")},
       .operation = "files.completeUploadExternal",
       .to_args = share_args,
       .run = upload},
      {.name = "create_canvas",
       .description = "Creates a Slack canvas, which is a document. With `channel` it is a tab of that channel, whose "
                      "members can read and edit it; without, only you can see it.",
       .parameters = {required(text("title", "Its title.")),
                      required(text("markdown", "Its content in standard Markdown, without the title.")), channel()},
       .operation = "canvases.create",
       .to_args = create_args,
       .run = create_canvas},
      {.name = "read_canvas",
       .description = "Reads a Slack canvas as Markdown, section by section.",
       .parameters = {canvas},
       .operation = "files.info",
       .impact = Impact::reads,
       .to_args = file_args("canvas_id"),
       .run = read},
      {.name = "edit_canvas",
       .description = "Adds to a Slack canvas, or replaces or deletes a section of it. `replace` without `section_id` "
                      "replaces the whole canvas.",
       .parameters = {canvas, required(one_of("action", {"append", "prepend", "replace", "delete"}, "What to do.")),
                      text("markdown", "The new content, unless you are deleting."),
                      text("section_id", "From read_canvas: the section to act on, instead of the whole canvas.")},
       .operation = "canvases.edit",
       .impact = Impact::destroys,
       .to_args = edit_args,
       .run = edit_canvas},
  };
}

}  // namespace sandlot::slack::tools
