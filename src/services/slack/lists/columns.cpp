#include "services/slack/lists/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/slack/block_part.hpp"
#include "services/slack/blocks.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/prose.hpp"
#include "services/slack/records.hpp"
#include "value/json.hpp"
#include "value/plain_text.hpp"
#include "world/refusal.hpp"

namespace sandlot::slack {
namespace {

constexpr std::size_t max_columns = 30;

/// The key under which a cell of this column has its value; empty if there is no such type.
std::string_view input_of(const Value& column) {
  const std::string_view type = column["type"].text();
  if (is_listed(type, "text rich_text")) return "rich_text";
  if (is_listed(type, "select multi_select")) return "select";
  if (is_listed(type, "date due_date todo_due_date")) return "date";
  if (is_listed(type, "user assignee todo_assignee")) return "user";
  if (is_listed(type, "checkbox completed todo_completed")) return "checkbox";
  return is_listed(type, "number email phone channel rating link message attachment canvas vote") ? type : "";
}

Value find_in(const Value& list, std::string_view key, const Value& wanted) {
  const auto items = list.items();
  const auto found = std::ranges::find(items, wanted, [&](const Value& item) { return item[key]; });
  return found != items.end() ? *found : Value();
}

Value new_column(std::string_view id, std::string_view key, std::string_view name, std::string_view type) {
  return Value::object(
      {{"id", id}, {"key", key}, {"name", name}, {"type", type}, {"is_primary_column", type == "text"}});
}

/// The code for one of a cell's values, or null if it is valid.
const char* fault_in(const World& world, const Value& column, const Value& item) {
  const std::string_view input = input_of(column);
  const std::string_view text = item.text();
  const auto unless = [](bool is_valid, const char* code) { return is_valid ? nullptr : code; };
  if (input == "select")
    return unless(!find_in(column["options"]["choices"], "value", item).is_null(), "invalid_option_id");
  if (input == "date") return unless(text.size() == 10 && parse_time(text), "invalid_date");
  if (input == "user") return unless(!world.find(users(), text).is_null(), "user_not_found");
  if (input == "channel") return unless(!world.find(channels(), text).is_null(), "channel_not_found");
  if (input == "email") return unless(glob_matches("?*@?*.?*", text), "invalid_email");
  if (input == "phone")
    return unless(text.find_first_of("0123456789") != std::string_view::npos, "invalid_phone_number");
  if (input == "link") return unless(glob_matches("?*://?*", item["original_url"].text()), "invalid_link");
  if (input == "number") return unless(item.is_number(), "invalid_input_type");
  const Value& most = column["options"]["max"];
  return unless(item.is_integer() && item.integer() >= 0 && item.integer() <= (most.is_null() ? 5 : most.integer()),
                "invalid_input_type");
}

void check_values(const World& world, const Value& column, const Value& values) {
  const std::string_view key = column["key"].text();
  const std::string_view format = column["options"]["format"].text();
  const bool is_single = format.starts_with("single_") || is_listed(input_of(column), "number rating") ||
                         (column["type"] == "select" && format.empty());
  if (is_single && values.size() > 1) throw Refusal("over_cell_fields_limit", fmt::format("`{}` takes one value", key));
  for (const Value& item : values.items()) {
    if (const char* code = fault_in(world, column, item)) {
      throw Refusal(code, fmt::format("`{}` cannot hold {}", key, abbreviate(to_json(item), 100)));
    }
  }
}

/// Null for an empty cell.
Value read_field(const World& world, const Value& column, const Value& cell) {
  const std::string_view input = input_of(column);
  if (is_listed(input, "message attachment canvas vote")) {
    throw Refusal(Reason::unsupported, fmt::format("Sandlot cannot fill a column of type {}", input));
  }
  const Value& sent = cell[input];
  if (input == "checkbox" ? !sent.is_bool() : !sent.is_list()) {
    throw Refusal("invalid_input_type", fmt::format("a cell of `{}` needs `{}`", column["key"].text(), input));
  }
  const Value field = Value::object({{"key", column["key"]}, {"column_id", column["id"]}});
  if (input == "checkbox") return field.with("value", sent).with(input, sent);
  if (sent.size() == 0) return {};
  if (input == "rich_text") {
    const Value blocks = read_rich_text(sent, "invalid_text_block");
    return field.with("value", to_json(blocks)).with("text", read_prose(blocks).all_text).with(input, blocks);
  }
  check_values(world, column, sent);
  std::vector<std::string> texts;
  for (const Value& item : sent.items()) texts.push_back(plain_text(item));
  const Value& first = sent.items().front();
  return field.with("value", first.is_number() ? first : Value(join(texts, ","))).with(input, sent);
}

std::string value_text(const World& world, const Value& column, const Value& item) {
  const std::string_view input = input_of(column);
  if (input == "select") return find_in(column["options"]["choices"], "value", item)["label"].string();
  if (input == "user") return world.find(users(), item.text())["real_name"].string();
  if (input == "link") return std::string(trim(item["display_name"].string() + " " + item["original_url"].string()));
  return plain_text(item);
}

}  // namespace

Value read_schema(Transaction& tx, const Value& sent) {
  const auto next_id = [&] { return "Col" + draw_id(tx, 'C').substr(1); };
  if (sent.is_null()) return Value::list({new_column(next_id(), "name", "Name", "text")});
  if (sent.items().empty()) throw Refusal("invalid_schema", "`schema` must be a list of columns");
  if (sent.size() > max_columns)
    throw Refusal("over_column_maximum", fmt::format("a list has at most {} columns", max_columns));
  std::set<std::string> keys;
  std::vector<Value> columns;
  int primaries = 0;
  for (const Value& column : sent.items()) {
    if (column["key"].text().empty() || !column["name"].is_string() || !keys.insert(column["key"].string()).second) {
      throw Refusal("invalid_schema", "each column needs a `name`, and a `key` of its own");
    }
    if (input_of(column).empty()) {
      throw Refusal("invalid_column_type", fmt::format("\"{}\" is not a type of column", column["type"].text()));
    }
    const bool is_primary = column["is_primary_column"].is_true();
    if (is_primary && (column["type"] != "text" || ++primaries > 1)) {
      throw Refusal("invalid_primary_column", "a list has one primary column, of type text");
    }
    std::vector<Member> kept{{"id", next_id()}, {"is_primary_column", is_primary}};
    copy_members(kept, column, {"key", "name", "type", "options"});
    columns.push_back(compact(std::move(kept)));
  }
  return Value::list(std::move(columns));
}

Value with_todo_columns(const Value& schema, bool is_todo) {
  Value columns = schema;
  for (const Value& column : {new_column("Col00", "todo_completed", "Completed", "todo_completed"),
                              new_column("Col01", "todo_assignee", "Assignee", "todo_assignee"),
                              new_column("Col02", "todo_due_date", "Due Date", "todo_due_date")}) {
    columns = without_item(columns, column);
    if (is_todo) columns = columns.appended(column);
  }
  return columns;
}

Value with_cell(const World& world, const Value& schema, const Value& fields, const Value& cell) {
  const Value& id = cell["column_id"];
  if (id.is_null()) throw Refusal("column_id_not_provided", "each cell needs a `column_id`");
  const Value column = find_in(schema, "id", id);
  if (column.is_null()) throw Refusal("invalid_column_id", fmt::format("\"{}\" is not the id of a column", id.text()));
  const Value field = read_field(world, column, cell);
  const Value others = without_item(fields, find_in(fields, "column_id", id));
  return field.is_null() ? others : others.appended(field);
}

Value default_fields(const World& world, const Value& schema) {
  Value fields = Value::list();
  for (const Value& column : schema.items()) {
    const Value& preset = column["options"]["default_value_typed"];
    if (preset.size() > 0) fields = with_cell(world, schema, fields, preset.with("column_id", column["id"]));
  }
  return fields;
}

Value read_rich_text(const Value& sent, const char* code) {
  const auto is_rich_text = [](const Value& block) { return block["type"] == "rich_text"; };
  if (!sent.is_list() || !std::ranges::all_of(sent.items(), is_rich_text)) {
    throw Refusal(code, "this takes a list of rich_text blocks");
  }
  if (const auto errors = block_errors(sent, ""); !errors.empty()) throw Refusal(code, join(errors, "; "));
  return with_generated_ids(sent);
}

std::vector<std::string> cell_texts(const World& world, const Value& schema, const Value& fields) {
  std::vector<std::string> texts;
  for (const Value& column : schema.items()) {
    const Value field = find_in(fields, "column_id", column["id"]);
    const Value& values = field[input_of(column)];
    std::vector<std::string> pieces;
    if (values.is_bool()) {
      pieces.push_back(to_json(values));
    } else if (field["text"].is_string()) {
      pieces.push_back(field["text"].string());
    } else {
      for (const Value& item : values.items()) pieces.push_back(value_text(world, column, item));
    }
    texts.push_back(join(pieces, ", "));
  }
  return texts;
}

}  // namespace sandlot::slack
