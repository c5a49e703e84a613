#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/file_content.hpp"
#include "services/common/objects.hpp"
#include "services/common/one_call_tool.hpp"
#include "services/common/tool_arguments.hpp"
#include "services/google/drive/endpoints.hpp"
#include "services/google/drive/model.hpp"
#include "services/google/editors/content.hpp"

namespace sandlot::google::drive {
namespace {

using Impact = Operation::Impact;
using Type = Parameter::Type;

constexpr std::string_view file_fields =
    "id,name,mimeType,description,parents,modifiedTime,trashed,shared,webViewLink,owners(emailAddress)";
constexpr std::string_view permission_fields = "id,type,role,emailAddress,domain,permissionDetails(inherited)";
constexpr std::string_view comment_fields =
    "id,content,resolved,createdTime,author(displayName),replies(content,action,createdTime,author(displayName))";
constexpr std::size_t max_shown_characters = 50000;

std::string literal(std::string_view text) {
  return fmt::format("'{}'", replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'"));
}

Value list_of_one(const Value& item) { return only_if(!item.is_null(), Value::list({item})); }

/// The args of a call on the file that the tool names.
Value on_file(const ToolContext& context, std::string_view fields, std::vector<Member> more = {}) {
  more.push_back({"fileId", context.arguments["file_id"]});
  more.push_back({"fields", only_if(!fields.empty(), fields)});
  return compact(std::move(more));
}

Value media_of(const Value& content, std::string_view type) {
  return only_if(!content.is_null(), Value::object({{"mimeType", type}, {"content", content}}));
}

Value search_args(const ToolContext& context) {
  const Value& sent = context.arguments;
  std::vector<std::string> terms{"trashed = false"};
  if (!sent["text"].text().empty()) {
    terms.push_back(fmt::format("(name contains {0} or fullText contains {0})", literal(sent["text"].text())));
  }
  if (!sent["folder_id"].text().empty()) terms.push_back(literal(sent["folder_id"].text()) + " in parents");
  if (!sent["query"].text().empty()) terms.push_back(fmt::format("({})", sent["query"].text()));
  return compact({{"q", join(terms, " and ")},
                  {"corpora", only_if(sent["company_wide"].is_true(), "domain")},
                  {"pageSize", 50},
                  {"pageToken", sent["page_token"]},
                  {"fields", fmt::format("nextPageToken,files({})", file_fields)}});
}

Value read_file(ToolContext& context, const Value& args) {
  Value file = context.call("drive.files.get", args).body;
  const std::string_view type = file["mimeType"].text();
  if (!is_blob(file) && !editors::has_editor(type)) return file;
  const Value id = Value::object({{"fileId", file["id"]}});
  const Reply reply =
      is_blob(file) ? context.call("drive.files.get", id.with("alt", "media"))
                    : context.call("drive.files.export",
                                   id.with("mimeType", type == editors::document_type ? "text/markdown" : "text/csv"));
  const Value content = pack_bytes(reply.text.value_or(""))["content"];
  if (content.is_null()) return file.with("note", "Its content is not text.");
  const std::string_view shown = utf8::prefix(content.text(), max_shown_characters);
  return file.with(compact({{"content", shown}, {"truncated", only_if(shown.size() < content.text().size(), true)}}));
}

Value create_args(const ToolContext& context) {
  const Value& sent = context.arguments;
  const std::string_view kind = sent["kind"].is_null() ? "file" : sent["kind"].text();
  std::string_view source = kind == "spreadsheet" ? "text/csv" : "text/plain";
  if (const std::string_view named = type_for_name(sent["name"].text());
      kind == "file" && named != "application/octet-stream") {
    source = named;
  }
  return compact({{"name", sent["name"]},
                  {"mimeType", only_if(kind != "file", fmt::format("application/vnd.google-apps.{}", kind))},
                  {"parents", list_of_one(sent["folder_id"])},
                  {"media", media_of(sent["content"], source)},
                  {"fields", file_fields}});
}

Value update_args(const ToolContext& context) {
  const Value& sent = context.arguments;
  const Value file = context.world.find(files(), sent["file_id"].text());
  const std::string_view source = file["mimeType"] == editors::spreadsheet_type ? "text/csv" : "text/plain";
  return on_file(context, file_fields,
                 {{"name", sent["name"]},
                  {"description", sent["description"]},
                  {"trashed", sent["trashed"]},
                  {"addParents", list_of_one(sent["folder_id"])},
                  {"media", media_of(sent["content"], is_blob(file) ? "" : source)}});
}

Value copy_args(const ToolContext& context) {
  return on_file(context, file_fields,
                 {{"name", context.arguments["name"]}, {"parents", list_of_one(context.arguments["folder_id"])}});
}

Value share_args(const ToolContext& context) {
  const Value& sent = context.arguments;
  const Value& who = sent["with"];
  const std::string_view type = who == "anyone"                                  ? "anyone"
                                : who.text().find('@') == std::string_view::npos ? "domain"
                                                                                 : "user";
  if (type != "user" && is_meant(sent["message"])) throw bad_arguments("`message` is sent only to an email address");
  return on_file(context, permission_fields,
                 {{"type", type},
                  {"role", sent["role"]},
                  {"emailAddress", only_if(type == "user", who)},
                  {"domain", only_if(type == "domain", who)},
                  {"emailMessage", sent["message"]}});
}

}  // namespace

std::vector<Tool> tools() {
  const ToolParameter file{"file_id", Type::string, true, "The id of the file or folder"};
  const ToolParameter page{"page_token", Type::string, false, "The nextPageToken of the page before"};
  return {
      one_call_tool(
          "drive_search_files", "drive.files.list", Impact::reads,
          "Finds files and folders in Google Drive that are not in the trash. With no arguments, lists them all.",
          {{"text", Type::string, false, "Words in the name or the content"},
           {"folder_id", Type::string, false, "Only what is directly in this folder"},
           {"query", Type::string, false, "In Drive's query language, such as: modifiedTime > '2026-01-01T00:00:00'"},
           {"company_wide", Type::boolean, false, "Search what is shared with the whole company instead"},
           page},
          search_args),
      {.name = "drive_read_file",
       .description = "Reads a file in Google Drive: a document as Markdown, a spreadsheet's first sheet as CSV.",
       .parameters = {file},
       .operation = "drive.files.get",
       .impact = Impact::reads,
       .to_args = [](const ToolContext& context) { return on_file(context, file_fields); },
       .run = read_file},
      one_call_tool(
          "drive_create_file", "drive.files.create", Impact::writes,
          "Creates a file, document, spreadsheet or folder in Google Drive. Whoever can see its folder can see it.",
          {{"name", Type::string, true, "Its name"},
           {"kind", Type::string, false, "By default a plain file", {"file", "document", "spreadsheet", "folder"}},
           {"content", Type::string, false, "Its text; CSV for a spreadsheet"},
           {"folder_id", Type::string, false, "Where to put it; by default My Drive"}},
          create_args),
      one_call_tool("drive_update_file", "drive.files.update", Impact::destroys,
                    "Renames, describes, moves, overwrites, trashes or restores a file in Google Drive.",
                    {file,
                     {"name", Type::string, false, "A new name"},
                     {"description", Type::string, false, "A new description"},
                     {"folder_id", Type::string, false, "The folder to move it to"},
                     {"content", Type::string, false, "Text that replaces all of its content; CSV for a spreadsheet"},
                     {"trashed", Type::boolean, false, "Whether it is in the trash"}},
                    update_args),
      one_call_tool("drive_copy_file", "drive.files.copy", Impact::writes, "Copies a file in Google Drive.",
                    {file,
                     {"name", Type::string, false, "The copy's name"},
                     {"folder_id", Type::string, false, "Where to put it; by default beside the original"}},
                    copy_args),
      one_call_tool("drive_list_permissions", "drive.permissions.list", Impact::reads,
                    "Lists who has access to a file in Google Drive.", {file},
                    [](const ToolContext& context) {
                      return on_file(context, fmt::format("permissions({})", permission_fields));
                    }),
      one_call_tool("drive_share_file", "drive.permissions.create", Impact::writes,
                    "Shares a file in Google Drive, or a folder with all that is in it.",
                    {file,
                     {"with", Type::string, true, "An email address, a domain, or \"anyone\" for anyone with the link"},
                     {"role", Type::string, true, "What they may do", {"reader", "commenter", "writer"}},
                     {"message", Type::string, false, "For the email that tells a person of it"}},
                    share_args),
      one_call_tool("drive_unshare_file", "drive.permissions.delete", Impact::destroys,
                    "Takes back access to a file in Google Drive.",
                    {file, {"permission_id", Type::string, true, "From the list of its permissions"}},
                    [](const ToolContext& context) {
                      return on_file(context, {}, {{"permissionId", context.arguments["permission_id"]}});
                    }),
      one_call_tool("drive_list_comments", "drive.comments.list", Impact::reads,
                    "Lists the comments on a file in Google Drive.", {file, page},
                    [](const ToolContext& context) {
                      return on_file(context, fmt::format("nextPageToken,comments({})", comment_fields),
                                     {{"pageToken", context.arguments["page_token"]}});
                    }),
      one_call_tool("drive_add_comment", "drive.comments.create", Impact::writes, "Comments on a file in Google Drive.",
                    {file, {"text", Type::string, true, "The comment"}},
                    [](const ToolContext& context) {
                      return on_file(context, comment_fields, {{"content", context.arguments["text"]}});
                    }),
  };
}

}  // namespace sandlot::google::drive
