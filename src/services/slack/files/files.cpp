#include "services/slack/files/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/paging.hpp"
#include "services/common/text_lists.hpp"
#include "services/slack/block_part.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/fields.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/lists/lists.hpp"
#include "services/slack/records.hpp"
#include "world/view.hpp"

namespace sandlot::slack {
namespace {

using expr::Field;
using expr::Shape;

std::vector<Field> shared_fields() {
  const Shape share =
      Shape::record("a share", {{"channel", channel_id_shape()}, {"ts", Shape::string()}, {"user", user_id_shape()}});
  std::vector<Field> fields{{"user", user_id_shape()},
                            {"author", Shape::string(vocabulary::actor)},
                            {"shares", Shape::list(share)},
                            {"channels", Shape::list(channel_id_shape())},
                            {"channel_names", Shape::list(Shape::string(vocabulary::channel_name))},
                            {"recipients", emails_shape()}};
  declare(fields, Shape::string(), {"id", "name", "title", "mode", "filetype", "mimetype", "text", "all_text"});
  declare(fields, Shape::integer(), {"created", "updated", "size"});
  declare(fields, Shape::boolean(), {"is_public", "is_dm"});
  return fields;
}

std::vector<Field> file_fields() {
  auto fields = shared_fields();
  declare(fields, Shape::string(), {"alt_txt", "external_id", "external_url"});
  declare(fields, Shape::boolean(), {"public_url_shared", "has_rich_preview"});
  const Shape comment = Shape::record("a comment", {{"id", Shape::string()},
                                                    {"user", user_id_shape()},
                                                    {"comment", Shape::string()},
                                                    {"created", Shape::integer()}});
  fields.push_back({"comments", Shape::list(comment)});
  return fields;
}

std::vector<Field> canvas_fields() {
  auto fields = shared_fields();
  fields.insert(fields.end(), {{"access", Shape::map(Shape::string())},
                               {"last_editor", user_id_shape()},
                               {"linked_channel_id", channel_id_shape()},
                               {"is_channel_space", Shape::boolean()}});
  return fields;
}

std::vector<Field> list_fields() {
  auto fields = shared_fields();
  fields.insert(fields.end(), {{"access", Shape::map(Shape::string())}, {"todo_mode", Shape::boolean()}});
  declare(fields, Shape::list({}), {"schema", "description_blocks"});
  return fields;
}

std::string tab_key(const Value& canvas) {
  const Value& channel = canvas["linked_channel_id"];
  return channel.is_null() ? "" : key_in(channel.text(), canvas["id"].text());
}

const Collection& collection_of(const Value& file) {
  return is_canvas(file) ? canvases() : is_slack_list(file) ? lists() : files();
}

/// The readable fields that say who can read the file.
Value audience_of(const World& world, const Value& file) {
  std::vector<Value> holders;
  std::vector<Value> emails;
  for (const Value& share : file["shares"].items()) holders.push_back(share["channel"]);
  for (const auto& [id, level] : file["access"].members()) {
    holders.push_back(world.find(channels(), id.text())["id"]);
    emails.push_back(world.find(users(), id.text())["email"]);
  }
  const Value places = distinct(holders);
  std::vector<Value> names;
  bool is_public = false;
  bool is_dm = false;
  for (const Value& id : places.items()) {
    const Value channel = world.find(channels(), id.text());
    is_public = is_public || !channel["is_private"].is_true();
    is_dm = is_dm || channel["is_dm"].is_true();
    if (!channel["is_dm"].is_true()) names.push_back(channel["name"]);
    std::ranges::copy(channel["member_emails"].items(), std::back_inserter(emails));
  }
  const Value owner = world.find(users(), file["user"].text());
  // Others may write in a document, and its owner then reads their words.
  if (is_document(file)) {
    emails.push_back(owner["email"]);
  } else {
    std::erase(emails, owner["email"]);
  }
  return Value::object({{"author", owner["handle"]},
                        {"channels", places},
                        {"channel_names", Value::list(std::move(names))},
                        {"recipients", distinct(emails)},
                        {"is_public", is_public},
                        {"is_dm", is_dm}});
}

FileAccess granted(const Value& file, const Value& id) {
  const Value& level = file["access"][id.text()];
  if (level.is_null()) return FileAccess::none;
  return level == "write" ? FileAccess::write : FileAccess::read;
}

/// `is_in(channel)` is whether the user is a member.
FileAccess access_with(const World& world, const Value& file, const Value& user, const auto& is_in) {
  if (file["user"] == user["id"]) return FileAccess::owner;
  FileAccess access = granted(file, user["id"]);
  for (const Value& id : file["channels"].items()) {
    const Value channel = world.find(channels(), id.text());
    if (is_in(channel)) {
      access = std::max({access, FileAccess::read, granted(file, id)});
    } else if (!user["is_bot"].is_true() && !channel["is_private"].is_true()) {
      access = std::max(access, FileAccess::read);
    }
  }
  return access;
}

}  // namespace

const Collection& files() {
  static const Collection collection{
      .name = "slack.files",
      .fields = file_fields(),
      .indexes = {{"external", [](const Value& file) { return file["external_id"].string(); }}},
      .headline = {"author", "channel_names", "all_text"}};
  return collection;
}

const Collection& canvases() {
  static const Collection collection{.name = "slack.canvases",
                                     .fields = canvas_fields(),
                                     .indexes = {{"tab", tab_key}},
                                     .headline = {"author", "channel_names", "all_text"}};
  return collection;
}

const Collection& lists() {
  static const Collection collection{
      .name = "slack.lists", .fields = list_fields(), .headline = {"author", "channel_names", "all_text"}};
  return collection;
}

const Collection& file_contents() {
  static const Collection collection{.name = "slack.file_contents", .hidden = true};
  return collection;
}

Value find_file(const World& world, std::string_view id) {
  for (const Collection* kind : {&files(), &canvases(), &lists()}) {
    if (Value file = world.find(*kind, id); !file.is_null()) return file;
  }
  return {};
}

bool was_deleted(const World& world, std::string_view id) {
  return world.find(file_contents(), id)["deleted"].is_true();
}

Value visible_file(const World& world, std::string_view id, const Value& user, const char* hidden_code) {
  if (was_deleted(world, id)) throw Refusal("file_deleted", fmt::format("the file {} has been deleted", id));
  Value file = find_file(world, id);
  if (file.is_null()) throw Refusal("file_not_found", fmt::format("\"{}\" is not the id of a file", id));
  if (!can_see_file(world, file, user)) {
    throw Refusal(hidden_code, fmt::format("the file {} is not shared with {}", id, user["handle"].text()));
  }
  return file;
}

FileAccess access_to(const World& world, const Value& file, const Value& user) {
  return access_with(world, file, user, [&](const Value& channel) { return is_member(channel, user); });
}

std::vector<Value> visible_files(const World& world, const Value& user) {
  std::map<std::string, bool> joined;
  const auto is_in = [&](const Value& channel) {
    const auto [known, is_new] = joined.try_emplace(channel["id"].string());
    if (is_new) known->second = is_member(channel, user);
    return known->second;
  };
  const PageQuery query{
      .wanted = [&](const Value& file) { return access_with(world, file, user, is_in) != FileAccess::none; }};
  std::vector<Value> found;
  for (const Collection* kind : {&files(), &canvases(), &lists()}) {
    std::ranges::move(read_page(world.records(*kind), query).records, std::back_inserter(found));
  }
  std::ranges::stable_sort(found, std::greater(), [](const Value& file) {
    return std::pair(file["created"].integer(), file["created_seq"].integer());
  });
  return found;
}

Value new_file(std::string_view id, const Value& owner, Time created) {
  return Value::object({{"id", id},
                        {"user", owner["id"]},
                        {"created", unix_seconds(created)},
                        {"updated", unix_seconds(created)},
                        {"shares", Value::list()}});
}

Value save_file(Transaction& tx, const Value& file, Authorship authorship) {
  return tx.put(collection_of(file), file["id"], file.with(audience_of(tx.world(), file)), authorship);
}

void erase_file(Transaction& tx, const Value& file) {
  for (const Value& item : items_of(tx.world(), file)) tx.erase(list_items(), item["id"].text());
  tx.erase(collection_of(file), file["id"].text());
  tx.put(file_contents(), file["id"], Value::object({{"deleted", true}}));
}

Value lines_of(const std::vector<Value>& texts) {
  std::string lines;
  for (auto text = texts.begin(); text != texts.end(); ++text) {
    if (text->text().empty() || std::find(texts.begin(), text, *text) != text) continue;
    lines.append(lines.empty() ? "" : "\n").append(text->text());
  }
  return lines;
}

std::optional<bool> is_in_family(const Value& file, std::string_view family) {
  if (is_listed(family, "canvas canvases spaces")) return is_canvas(file);
  if (family == "lists") return is_slack_list(file);
  if (family == "snippets") return file["mode"] == "snippet";
  if (family == "images") return file["mimetype"].text().starts_with("image/");
  if (family == "gdocs") return is_listed(file["filetype"].text(), "gdoc gsheet gpres gdraw");
  if (family == "zips") return file["filetype"] == "zip";
  if (family == "pdfs") return file["filetype"] == "pdf";
  if (family == "all") return true;
  return {};
}

bool is_in_period(const Value& file, const Value& args) {
  const auto bound = [&](const char* name, std::int64_t fallback) {
    const std::string_view text = args[name].text();
    if (text.empty() || text == "now") return fallback;
    const auto time = parse_ts(text);
    if (!time) throw Refusal(Reason::invalid_argument, name);
    return unix_seconds(*time);
  };
  const std::int64_t from = bound("ts_from", 0);
  const std::int64_t to = bound("ts_to", INT64_MAX);
  return from <= file["created"].integer() && file["created"].integer() <= to;
}

}  // namespace sandlot::slack
