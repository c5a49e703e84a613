#include <utility>

#include "services/common/objects.hpp"
#include "services/common/one_call_tool.hpp"
#include "services/google/editors/editors.hpp"

// Drive's tools create spreadsheets and documents, and read the latter.

namespace sandlot::google::editors {
namespace {

using Type = Parameter::Type;
using Impact = Operation::Impact;

Value range_args(const ToolContext& context) {
  const Value& sent = context.arguments;
  return compact({{"spreadsheetId", sent["spreadsheet_id"]}, {"range", sent["range"]}});
}

Value write_args(const ToolContext& context) {
  const Value& sent = context.arguments;
  return range_args(context).with(
      compact({{"values", sent["values"]}, {"valueInputOption", sent["as_typed"].is_true() ? "USER_ENTERED" : "RAW"}}));
}

Value append_rows_args(const ToolContext& context) {
  return write_args(context).with("insertDataOption", "INSERT_ROWS");
}

Value outline(const World&, const Value& spreadsheet) {
  std::vector<Value> sheets;
  sheets.reserve(spreadsheet["sheets"].size());
  for (const Value& sheet : spreadsheet["sheets"].items()) {
    sheets.push_back(sheet["properties"]["gridProperties"].with("title", sheet["properties"]["title"]));
  }
  return Value::object({{"title", spreadsheet["properties"]["title"]}, {"sheets", Value::list(std::move(sheets))}});
}

Value one_request(const ToolContext& context, std::string_view kind, const Value& request) {
  return compact({{"documentId", context.arguments["document_id"]},
                  {"requests", Value::list({Value::object({{kind, request}})})}});
}

Value append_text_args(const ToolContext& context) {
  return one_request(context, "insertText",
                     compact({{"text", context.arguments["text"]}, {"endOfSegmentLocation", Value::object()}}));
}

Value replace_args(const ToolContext& context) {
  const Value& sent = context.arguments;
  const Value wanted = compact({{"text", sent["find"]}, {"matchCase", true}});
  return one_request(context, "replaceAllText",
                     compact({{"containsText", wanted}, {"replaceText", sent["replacement"]}}));
}

Value replacements(const World&, const Value& reply) {
  return Value::object(
      {{"replaced", reply["replies"].items().front()["replaceAllText"]["occurrencesChanged"].integer()}});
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
      one_call_tool("sheets_describe", "sheets.spreadsheets.get", Impact::reads,
                    "Lists a spreadsheet's sheets and their sizes.", {id}, range_args, outline),
      one_call_tool("sheets_read", "sheets.spreadsheets.values.get", Impact::reads,
                    "Reads a range of a spreadsheet, as it is shown. A formula comes as its text.", {id, range},
                    range_args),
      one_call_tool("sheets_write", "sheets.spreadsheets.values.update", Impact::destroys,
                    "Overwrites a range of a spreadsheet.", {id, range, values, as_typed}, write_args),
      one_call_tool("sheets_append", "sheets.spreadsheets.values.append", Impact::writes,
                    "Adds rows below the table that is in a range of a spreadsheet.", {id, range, values, as_typed},
                    append_rows_args),
  };
}

std::vector<Tool> docs_tools() {
  const ToolParameter id{"document_id", Type::string, true, "The id of its file in Drive."};
  return {
      one_call_tool("docs_append", "docs.documents.batchUpdate", Impact::writes,
                    "Adds text at the end of a document. Start with a newline for a new paragraph.",
                    {id, {"text", Type::string, true, "Plain text."}}, append_text_args),
      one_call_tool("docs_replace", "docs.documents.batchUpdate", Impact::destroys,
                    "Replaces every occurrence of a text in a document.",
                    {id,
                     {"find", Type::string, true, "The exact text."},
                     {"replacement", Type::string, true, "What takes its place."}},
                    replace_args, replacements),
  };
}

}  // namespace sandlot::google::editors
