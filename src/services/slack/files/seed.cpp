#include "services/slack/files/seed.hpp"

#include <fmt/core.h>

#include "base/encoding.hpp"
#include "services/common/objects.hpp"
#include "services/slack/canvases/canvases.hpp"
#include "services/slack/files/content.hpp"
#include "services/slack/files/files.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/records.hpp"
#include "services/slack/seed.hpp"

namespace sandlot::slack {
namespace {

Value text_if_given(const Node& node) { return node ? Value(node.text()) : Value(); }

Time read_time(const Transaction& tx, const Node& node) {
  return tx.now() - (node["ago"] ? node["ago"].duration() : Duration(std::chrono::hours{1}));
}

/// The `id` that the node sets, or else one made from the name, which other files may have too.
std::string read_file_id(Transaction& tx, const Node& node, const std::string& name) {
  const auto is_taken = [&](const std::string& id) { return !find_file(tx.world(), id).is_null(); };
  if (node["id"]) return read_id(node, "F", name, is_taken);
  std::string id = id_from_name('F', name);
  while (is_taken(id)) id = id_from_name('F', fmt::format("{} {}", name, tx.next("slack.namesake " + name) + 1));
  return id;
}

Value read_comments(const World& world, const Node& list, const Value& file) {
  std::vector<Value> comments;
  for (const Node& node : list.items()) {
    node.allow_keys({"as", "text"});
    comments.push_back(Value::object({{"id", fmt::format("Fc{}{:04}", file["id"].text().substr(1), comments.size())},
                                      {"user", seeded_user(world, node.require("as"))["id"]},
                                      {"comment", node.require("text").text()},
                                      {"created", file["created"]}}));
  }
  return Value::list(std::move(comments));
}

Value seed_file(Transaction& tx, const Node& node, const Value& owner, Time at) {
  const std::string name = node.require("name").text();
  if (name.empty()) node["name"].fail("a file needs a name");
  if (static_cast<bool>(node["content"]) == static_cast<bool>(node["content_base64"])) {
    node.fail("a file needs either `content` or `content_base64`");
  }
  if (!from_base64(node["content_base64"].text_or(""))) node["content_base64"].fail("this is not base64");
  Value file = new_file(read_file_id(tx, node, name), owner, at);
  if (node["comments"]) file = file.with("comments", read_comments(tx.world(), node["comments"], file));
  std::vector<Member> upload{{"filename", name}};
  for (const char* key : {"title", "alt_txt", "content", "content_base64"})
    upload.push_back({key, text_if_given(node[key])});
  try {
    return add_upload(tx, file, compact(std::move(upload)));
  } catch (const Refusal& refusal) {
    node.fail(refusal.detail);
  }
}

/// The keys are people's handles, or channels' names after "#".
Value read_access(const World& world, const Node& node) {
  static const std::vector<std::string> levels{"read", "write"};
  Value access = Value::object();
  for (const Node& grant : node.members()) {
    const std::string name = grant.key().text();
    const Value holder =
        name.starts_with('#') ? find_by(world, channels(), "name", name.substr(1)) : seeded_user(world, grant.key());
    if (holder.is_null()) grant.key().fail(fmt::format("there is no channel {}", name));
    access = access.with(holder["id"].text(), levels[grant.choice("level of access", levels)]);
  }
  return access;
}

void seed_canvas(Transaction& tx, const Node& node, const Value& channel) {
  node.allow_keys({"as", "title", "markdown", "access", "ago", "id"});
  const std::string title = node["title"].text_or("");
  const Value owner = seeded_user(tx.world(), node.require("as"));
  const std::string id = read_file_id(tx, node, title + channel["name"].string());
  Value canvas = new_canvas(id, owner, title, read_time(tx, node));
  if (!channel.is_null()) canvas = tabbed_in(canvas, channel).with("is_channel_space", true);
  canvas = canvas.with("access", canvas["access"].with(read_access(tx.world(), node["access"])));
  try {
    save_canvas(tx, canvas, new_sections(tx, canvas, node["markdown"].text_or(""), "canvas_creation_failed"));
  } catch (const Refusal& refusal) {
    node["markdown"].fail("Slack would refuse this canvas", refusal.detail);
  }
}

}  // namespace

void seed_files(Transaction& tx, const Node& section) {
  for (const Node& node : section["files"].items()) {
    node.allow_keys({"as", "ago", "name", "title", "alt_txt", "content", "content_base64", "comments", "id"});
    seed_file(tx, node, seeded_user(tx.world(), node.require("as")), read_time(tx, node));
  }
  for (const Node& node : section["canvases"].items()) seed_canvas(tx, node, {});
  for (const Node& node : section["channels"].members()) {
    if (node["canvas"]) seed_canvas(tx, node["canvas"], find_by(tx.world(), channels(), "name", node.key().text()));
  }
}

Value seed_attached_files(Transaction& tx, const Node& list, const Value& owner, Time at) {
  Value ids;
  for (const Node& node : list.items()) {
    node.allow_keys({"name", "title", "alt_txt", "content", "content_base64", "comments", "id"});
    ids = ids.appended(seed_file(tx, node, owner, at)["id"]);
  }
  return ids;
}

}  // namespace sandlot::slack
