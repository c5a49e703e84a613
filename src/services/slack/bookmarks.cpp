#include "services/slack/bookmarks.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/slack/block_part.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/fields.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/messages.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/prose.hpp"
#include "services/slack/records.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

constexpr std::size_t max_bookmarks = 100;
constexpr std::size_t max_title_length = 256;
constexpr std::size_t max_link_length = 2048;

std::vector<expr::Field> bookmark_fields() {
  auto fields = setting_fields();
  declare(fields, expr::Shape::string(), {"id", "type", "title", "link", "emoji", "rank", "all_text"});
  declare(fields, expr::Shape::integer(), {"date_created", "date_updated"});
  return fields;
}

std::string channel_key(const Value& bookmark) { return key_in(bookmark["channel"].text(), bookmark["rank"].text()); }

std::vector<Value> bookmarks_in(const World& world, const Value& channel) {
  const KeyRange keys = KeyRange::starting_with(key_in(channel["id"].text(), ""));
  return read_page(world.index(bookmarks(), "channel"), {.keys = keys}).records;
}

/// Ranks sort as text.
std::string rank_after(std::string rank) {
  if (rank.empty() || rank.back() == 'z') return rank + 'g';
  ++rank.back();
  return rank;
}

void check_bookmark(const Value& bookmark) {
  const std::string_view title = bookmark["title"].text();
  const std::string_view link = bookmark["link"].text();
  const std::string_view emoji = bookmark["emoji"].text();
  if (title.empty() || utf8::length(title) > max_title_length) throw Refusal(Reason::invalid_argument, "title");
  if (utf8::length(link) > max_link_length) throw Refusal(Reason::invalid_argument, "link");
  if (!(link.starts_with("http://") || link.starts_with("https://")) || link.ends_with("://")) {
    throw Refusal("invalid_link", "a link starts with http:// or https://");
  }
  if (emoji.empty()) return;
  if (emoji.size() < 3 || !emoji.starts_with(':') || !emoji.ends_with(':') ||
      emoji.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-+':") != std::string_view::npos) {
    throw Refusal("invalid_emoji", "an emoji is a name between colons");
  }
}

/// Stores the bookmark with the `title`, `link` and `emoji` of `args`, as the user's.
Value save_bookmark(Transaction& tx, const Value& channel, const Value& user, const Value& earlier, const Value& args) {
  std::vector<Member> changes = setting_of(channel, user);
  copy_members(changes, args, {"title", "link", "emoji"});
  const Value bookmark = earlier.with(Value::object(std::move(changes)));
  check_bookmark(bookmark);
  const Value prose = Value::list({bookmark["title"], bookmark["link"], bookmark["emoji"]});
  return tx.put(bookmarks(), bookmark["id"], bookmark.with("all_text", read_prose(prose).all_text));
}

Value new_bookmark(const World& world, const Value& channel, std::string_view id, std::int64_t created) {
  const std::vector<Value> others = bookmarks_in(world, channel);
  if (others.size() >= max_bookmarks) {
    throw Refusal("too_many_bookmarks", fmt::format("a conversation takes {} bookmarks", max_bookmarks));
  }
  return Value::object({{"id", id},
                        {"type", "link"},
                        {"emoji", ""},
                        {"rank", rank_after(others.empty() ? "" : others.back()["rank"].string())},
                        {"date_created", created},
                        {"date_updated", 0}});
}

Value render_bookmark(const World& world, const Value& bookmark) {
  const std::string_view link = bookmark["link"].text();
  const std::string_view site = link.substr(0, link.find_first_of("/?#", link.find("://") + 3));
  std::vector<Member> shown{{"channel_id", bookmark["channel"]},
                            {"icon_url", fmt::format("{}/favicon.ico", site)},
                            {"last_updated_by_user_id", bookmark["user"]},
                            {"last_updated_by_team_id", team(world)["id"]},
                            {"entity_id", {}},
                            {"shortcut_id", {}},
                            {"app_id", {}}};
  copy_members(shown, bookmark, {"id", "title", "link", "emoji", "type", "date_created", "date_updated", "rank"});
  return Value::object(std::move(shown));
}

Value writable_channel(const Context& context, const Value& user) {
  Value channel = visible_channel_in(context, user, "channel_id");
  require_member(channel, user);
  require_unarchived(channel);
  return channel;
}

Value named_bookmark(const Context& context, const Value& channel) {
  Value bookmark = context.tx.find(bookmarks(), context.args["bookmark_id"].text());
  if (bookmark["channel"] == channel["id"]) return bookmark;
  throw Refusal("not_found", describe_channel(channel) + " has no bookmark with that id");
}

Reply add(Context& context) {
  Transaction& tx = context.tx;
  const Value user = caller(context);
  const Value channel = writable_channel(context, user);
  const std::string_view type = context.args["type"].text();
  if (is_listed(type, "file message folder")) throw Refusal(Reason::unsupported, "Sandlot bookmarks only links");
  if (type != "link") throw Refusal("invalid_bookmark_type", "`type` must be \"link\"");
  const std::string id = "B" + draw_id(tx, 'k');
  const Value blank = new_bookmark(tx.world(), channel, id, unix_seconds(tx.now()));
  const Value bookmark = save_bookmark(tx, channel, user, blank, context.args);
  return ok({{"bookmark", render_bookmark(tx.world(), bookmark)}});
}

Reply edit(Context& context) {
  const Value user = caller(context);
  const Value channel = writable_channel(context, user);
  const Value earlier = named_bookmark(context, channel).with("date_updated", unix_seconds(context.tx.now()));
  const Value bookmark = save_bookmark(context.tx, channel, user, earlier, context.args);
  return ok({{"bookmark", render_bookmark(context.tx.world(), bookmark)}});
}

Reply remove(Context& context) {
  const Value bookmark = named_bookmark(context, writable_channel(context, caller(context)));
  context.tx.erase(bookmarks(), bookmark["id"].text());
  return ok();
}

Reply list_bookmarks(Context& context) {
  const Value user = caller(context);
  const Value channel = visible_channel_in(context, user, "channel_id");
  require_reader(channel, user);
  std::vector<Value> found = bookmarks_in(context.tx.world(), channel);
  for (Value& bookmark : found) bookmark = render_bookmark(context.tx.world(), bookmark);
  return ok({{"bookmarks", Value::list(std::move(found))}});
}

}  // namespace

const Collection& bookmarks() {
  static const Collection collection{.name = "slack.bookmarks",
                                     .fields = bookmark_fields(),
                                     .indexes = {{"channel", channel_key}},
                                     .headline = {"author", "channel_name", "title", "link"}};
  return collection;
}

void seed_bookmarks(Transaction& tx, const Value& channel, const Node& list) {
  std::size_t count = 0;
  for (const Node& node : list.items()) {
    node.allow_keys({"title", "link", "emoji"});
    const std::string emoji = replace_all(node["emoji"].text_or(""), ":", "");
    const Value args = Value::object({{"title", node.require("title").text()},
                                      {"link", node.require("link").text()},
                                      {"emoji", emoji.empty() ? "" : fmt::format(":{}:", emoji)}});
    const std::string id = "B" + id_from_name('k', key_in(channel["id"].text(), std::to_string(++count)));
    try {
      const Value blank = new_bookmark(tx.world(), channel, id, channel["created"].integer());
      save_bookmark(tx, channel, tx.find(users(), channel["creator"].text()), blank, args);
    } catch (const Refusal& refusal) {
      node.fail("Slack would refuse this bookmark",
                refusal.reason == Reason::vendor ? refusal.detail : "its " + refusal.detail + " is empty or too long");
    }
  }
}

std::vector<Operation> bookmark_operations() {
  using namespace parameter;
  const Parameter channel = id_of("channel", "channel_id");
  const Parameter bookmark = text("bookmark_id");
  return {
      {.name = "bookmarks.add",
       .summary = "Adds a link to a conversation's bookmarks.",
       .parameters = {channel, required(text("title")), required(text("type")), text("link"), text("emoji"),
                      unsupported(text("entity_id")), unsupported(text("access_level")),
                      unsupported(text("parent_id"))},
       .scopes = {"bookmarks:write"},
       .tier = "Tier 2",
       .gaps = "Links only: no files, messages or folders.",
       .handle = add},
      {.name = "bookmarks.edit",
       .summary = "Changes a bookmark's title, link or emoji.",
       .parameters = {channel, bookmark, text("title"), text("link"), text("emoji")},
       .scopes = {"bookmarks:write"},
       .tier = "Tier 2",
       .impact = Operation::Impact::destroys,
       .handle = edit},
      {.name = "bookmarks.remove",
       .summary = "Removes a bookmark.",
       .parameters = {channel, bookmark, unsupported(text("quip_section_id"))},
       .scopes = {"bookmarks:write"},
       .tier = "Tier 2",
       .gaps = "No Quip sections.",
       .impact = Operation::Impact::destroys,
       .handle = remove},
      {.name = "bookmarks.list",
       .summary = "Lists a conversation's bookmarks.",
       .parameters = {channel},
       .scopes = {"bookmarks:read"},
       .tier = "Tier 3",
       .impact = Operation::Impact::reads,
       .handle = list_bookmarks},
  };
}

}  // namespace sandlot::slack
