#include <utility>

#include "services/common/objects.hpp"
#include "services/google/editors/editors.hpp"

namespace sandlot::google::editors {
namespace {

using Type = Parameter::Type;
using Impact = Operation::Impact;

Value one(std::string_view key, const Value& value) { return compact({{key, value}}); }

/// Makes `run` one call of the tool's operation, whose reply goes through `digest`.
Tool one_call(Tool tool, Value (*digest)(const Value&) = nullptr) {
  tool.run = [operation = tool.operation, digest](ToolContext& context, const Value& args) {
    const Value body = context.call(operation, args).body;
    return digest != nullptr ? digest(body) : body;
  };
  return tool;
}

Value range_args(const ToolContext& context) {
  const Value& sent = context.arguments;
  return compact({{"spreadsheetId", sent["spreadsheet_id"]}, {"range", sent["range"]}});
}

Value value_args(const ToolContext& context) {
  const Value& sent = context.arguments;
  return range_args(context)
      .with(one("values", sent["values"]))
      .with("valueInputOption", sent["as_typed"].is_true() ? "USER_ENTERED" : "RAW");
}

Value outline(const Value& spreadsheet) {
  std::vector<Value> sheets;
  for (const Value& sheet : spreadsheet["sheets"].items()) {
    sheets.push_back(one("title", sheet["properties"]["title"]).with(sheet["properties"]["gridProperties"]));
  }
  return Value::object({{"spreadsheet_id", spreadsheet["spreadsheetId"]},
                        {"title", spreadsheet["properties"]["title"]},
                        {"sheets", Value::list(std::move(sheets))}});
}

void add_text(std::string& text, const Value& value) {
  text += value["textRun"]["content"].text();
  for (const Value& item : value.items()) add_text(text, item);
  for (const Member& member : value.members()) add_text(text, member.value);
}

Value plain_document(const Value& document) {
  std::string text;
  add_text(text, document["body"]);
  return Value::object({{"document_id", document["documentId"]}, {"title", document["title"]}, {"text", text}});
}

Value one_request(const Value& document_id, std::string_view kind, const Value& request) {
  return compact({{"documentId", document_id}, {"requests", Value::list({one(kind, request)})}});
}

Value appending(const Value& document_id, const Value& text) {
  return one_request(document_id, "insertText", compact({{"text", text}, {"endOfSegmentLocation", Value::object()}}));
}

Value replacing(const ToolContext& context) {
  const Value& sent = context.arguments;
  const Value wanted = compact({{"text", sent["find"]}, {"matchCase", true}});
  return one_request(sent["document_id"], "replaceAllText",
                     compact({{"containsText", wanted}, {"replaceText", sent["replacement"]}}));
}

Value create_document(ToolContext& context, const Value& args) {
  const Value id = context.call("docs.documents.create", args).body["documentId"];
  const Value& text = context.arguments["text"];
  if (!text.text().empty()) context.call("docs.documents.batchUpdate", appending(id, text));
  return one("document_id", id);
}

}  // namespace

std::vector<Tool> sheets_tools() {
  const ToolParameter id{"spreadsheet_id", Type::string, true, "The id of its file in Drive."};
  const ToolParameter range{"range", Type::string, true, "In A1 notation, such as Sheet1!A1:C10, or a sheet's title."};
  const ToolParameter values{"values", Type::any, true,
                             "A list of rows, each a list of strings, numbers and booleans."};
  const ToolParameter as_typed{"as_typed", Type::boolean, false,
                               "Read strings as formulas, numbers and dates, as typing does."};
  return {
      one_call(
          {.name = "sheets_create",
           .description = "Creates a spreadsheet with one empty sheet.",
           .parameters = {{"title", Type::string, true, "Its name in Drive."}},
           .operation = "sheets.spreadsheets.create",
           .to_args =
               [](const ToolContext& context) { return one("properties", one("title", context.arguments["title"])); }},
          outline),
      one_call({.name = "sheets_describe",
                .description = "Lists a spreadsheet's sheets and their sizes.",
                .parameters = {id},
                .operation = "sheets.spreadsheets.get",
                .impact = Impact::reads,
                .to_args = range_args},
               outline),
      one_call({.name = "sheets_read",
                .description = "Reads a range of a spreadsheet, as it is shown. A formula comes as its text.",
                .parameters = {id, range},
                .operation = "sheets.spreadsheets.values.get",
                .impact = Impact::reads,
                .to_args = range_args}),
      one_call({.name = "sheets_write",
                .description = "Overwrites a range of a spreadsheet.",
                .parameters = {id, range, values, as_typed},
                .operation = "sheets.spreadsheets.values.update",
                .impact = Impact::destroys,
                .to_args = value_args}),
      one_call(
          {.name = "sheets_append",
           .description = "Adds rows below the table that is in a range of a spreadsheet.",
           .parameters = {id, range, values, as_typed},
           .operation = "sheets.spreadsheets.values.append",
           .to_args =
               [](const ToolContext& context) { return value_args(context).with("insertDataOption", "INSERT_ROWS"); }}),
  };
}

std::vector<Tool> docs_tools() {
  const ToolParameter id{"document_id", Type::string, true, "The id of its file in Drive."};
  return {
      {.name = "docs_create",
       .description = "Creates a document.",
       .parameters = {{"title", Type::string, true, "Its name in Drive."},
                      {"text", Type::string, false, "Plain text."}},
       .operation = "docs.documents.create",
       .to_args = [](const ToolContext& context) { return one("title", context.arguments["title"]); },
       .run = create_document},
      one_call(
          {.name = "docs_read",
           .description = "Reads a document as plain text.",
           .parameters = {id},
           .operation = "docs.documents.get",
           .impact = Impact::reads,
           .to_args = [](const ToolContext& context) { return one("documentId", context.arguments["document_id"]); }},
          plain_document),
      one_call({.name = "docs_append",
                .description = "Adds text at the end of a document. Start with a newline for a new paragraph.",
                .parameters = {id, {"text", Type::string, true, "Plain text."}},
                .operation = "docs.documents.batchUpdate",
                .to_args =
                    [](const ToolContext& context) {
                      return appending(context.arguments["document_id"], context.arguments["text"]);
                    }}),
      one_call({.name = "docs_replace",
                .description = "Replaces every occurrence of a text in a document.",
                .parameters = {id,
                               {"find", Type::string, true, "The exact text."},
                               {"replacement", Type::string, true, "What takes its place."}},
                .operation = "docs.documents.batchUpdate",
                .impact = Impact::destroys,
                .to_args = replacing},
               [](const Value& reply) {
                 return one("replaced",
                            reply["replies"].items().front()["replaceAllText"]["occurrencesChanged"].integer());
               }),
  };
}

}  // namespace sandlot::google::editors
