#include "services/slack/files/shares.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/files/files.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/membership.hpp"
#include "services/slack/records.hpp"

namespace sandlot::slack {
namespace {

constexpr std::size_t max_places = 100;
/// Each message repeats the text of its files.
constexpr std::size_t max_shared_text_bytes = std::size_t{128} << 20U;

/// Adds whatever might be a file's id in the workspace's URLs.
void find_links(std::string_view text, std::vector<std::string>& ids) {
  constexpr std::string_view id_letters = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  for (auto at = text.find(base_url_placeholder); at != std::string_view::npos; at = text.find(base_url_placeholder)) {
    text.remove_prefix(at + base_url_placeholder.size());
    if (!text.starts_with("/slack/files") && !text.starts_with("/slack/docs/") && !text.starts_with("/slack/lists/"))
      continue;
    // The id follows that of the team or the owner.
    const std::string_view head = text.substr(0, 80);
    const auto start = std::min(head.find("/F"), head.find("-F"));
    if (start == std::string_view::npos) continue;
    const std::string_view rest = head.substr(start + 1);
    ids.emplace_back(rest.substr(0, rest.find_first_not_of(id_letters)));
  }
}

void find_images(const Value& part, std::vector<std::string>& ids) {
  for (const Value& item : part.items()) find_images(item, ids);
  for (const auto& [key, value] : part.members()) {
    if (key == "slack_file") ids.push_back(value["id"].string());
    find_images(value, ids);
  }
}

/// A link gives away a canvas or a list only if its owner posts it.
Value with_linked_files(const World& world, const Value& message, const std::vector<std::string>& linked) {
  const Value author = world.find(users(), message["user"].text());
  Value ids = message["files"];
  for (const std::string& id : linked) {
    const Value file = find_file(world, id);
    if (file.is_null() || ids.contains(file["id"])) continue;
    if (access_to(world, file, author) >= (is_document(file) ? FileAccess::owner : FileAccess::read)) {
      ids = ids.appended(file["id"]);
    }
  }
  return ids;
}

Value share_of(const Value& message) {
  return Value::object({{"channel", message["channel"]}, {"ts", message["ts"]}, {"user", message["user"]}});
}

void unshare(Transaction& tx, const Value& message, const Value& id) {
  const Value file = find_file(tx.world(), id.text());
  if (file.is_null()) return;
  save_file(tx, file.with("shares", without_item(file["shares"], share_of(message))), Authorship::derived);
}

}  // namespace

Value store_message(Transaction& tx, const Value& message, Authorship authorship) {
  std::vector<std::string> linked;
  find_links(message["all_text"].text(), linked);
  find_images(message["blocks"], linked);
  find_images(message["attachments"], linked);
  const Value& ts = message["ts"];
  if (linked.empty() && message["files"].is_null()) return tx.put(messages(), ts, message, authorship);

  const Value ids = with_linked_files(tx.world(), message, linked);
  const Value earlier = tx.find(messages(), ts.text());
  for (const Value& id : earlier["files"].items()) {
    if (!ids.contains(id)) unshare(tx, earlier, id);
  }
  std::vector<Value> texts{message["all_text"]};
  for (const Value& id : ids.items()) {
    const Value file = find_file(tx.world(), id.text());
    texts.push_back(file["all_text"]);
    if (file.is_null() || message["is_ephemeral"].is_true() || file["shares"].contains(share_of(message))) continue;
    save_file(tx, file.with("shares", file["shares"].appended(share_of(message))), Authorship::echoed);
  }
  if (ids.size() == 0) return tx.put(messages(), ts, message.without("files"), authorship);
  return tx.put(messages(), ts, message.with("files", ids).with("all_text", lines_of(texts)), authorship);
}

void unshare_files(Transaction& tx, const Value& message) {
  for (const Value& id : message["files"].items()) unshare(tx, message, id);
}

Value with_files(const World& world, const Value& message, const Value& ids, const Value& user) {
  Value own = Value::list();
  for (const Value& id : ids.items()) {
    if (!own.contains(id)) own = own.appended(visible_file(world, id.text(), user)["id"]);
  }
  return message.with("files", own);
}

Value render_message_files(const World& world, const Value& message) {
  std::vector<Value> shown;
  for (const Value& id : message["files"].items()) {
    const Value file = find_file(world, id.text());
    shown.push_back(file.is_null() ? Value::object({{"id", id}, {"mode", "tombstone"}}) : render_file(world, file));
  }
  return shown.empty() ? Value() : Value::list(std::move(shown));
}

Value sharing_channel(Transaction& tx, const Value& user, const Value& id) {
  if (const Value other = tx.find(users(), id.text()); !other.is_null() && !other["deleted"].is_true()) {
    return open_dm(tx, user["id"], id);
  }
  Value channel = tx.find(channels(), id.text());
  if (channel.is_null() || !can_see(channel, user)) {
    throw Refusal("channel_not_found", fmt::format("\"{}\" is not the id of a conversation that {} can see", id.text(),
                                                   user["handle"].text()));
  }
  if (channel["is_archived"].is_true()) {
    throw Refusal("posting_to_channel_denied", describe_channel(channel) + " is archived");
  }
  require_member(channel, user);
  return channel;
}

Value share_in(Transaction& tx, Draft draft, const Value& places, const Value& thread_ts) {
  if (places.size() > max_places) {
    throw Refusal("channels_limit_exceeded", fmt::format("one call shares in at most {} conversations", max_places));
  }
  std::size_t text_bytes = 0;
  for (const Value& id : draft.files.items()) text_bytes += find_file(tx.world(), id.text())["all_text"].text().size();
  if (text_bytes * places.size() > max_shared_text_bytes) {
    throw Refusal(Reason::unsupported,
                  fmt::format("Sandlot shares at most {} MiB of text in one call, counted once for "
                              "each conversation",
                              max_shared_text_bytes >> 20U));
  }
  Value done = Value::list();
  Value message;
  for (const Value& place : places.items()) {
    draft.channel = sharing_channel(tx, draft.author, place);
    if (done.contains(draft.channel["id"])) continue;
    done = done.appended(draft.channel["id"]);
    draft.parent = thread_head(tx.world(), draft.channel, thread_ts);
    message = add_message(tx, draft, tx.now());
  }
  return message;
}

}  // namespace sandlot::slack
