#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/slack/block_part.hpp"
#include "services/slack/blocks.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/content.hpp"
#include "services/slack/messages.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/records.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

Value rich_text(const Value& text) { return only_if(!text.text().empty(), rich_text_block(text)); }

/// The list with `changes` laid over the first item that `is_it`, or else added to it.
Value upsert(const Value& list, const Value& changes, auto is_it) {
  std::vector<Value> items(list.items().begin(), list.items().end());
  const auto found = std::ranges::find_if(items, is_it);
  if (found == items.end()) return list.appended(changes);
  *found = found->with(changes);
  return Value::list(std::move(items));
}

void check_chunk(const BlockPart& chunk) {
  if (!chunk.typed("markdown_text task_update plan_update blocks")) return;
  const Value& type = chunk.value()["type"];
  if (type == "markdown_text") chunk.require("text").string(0);
  if (type == "plan_update") chunk.require("title").string(1);
  if (type == "blocks") chunk.require("blocks").list(1);
  if (type != "task_update") return;
  chunk.require("id").string(1);
  chunk.require("title").string(1);
  chunk.require("status").one_of("pending in_progress complete error");
  chunk["details"].string(0);
  chunk["output"].string(0);
  for (const BlockPart& source : chunk["sources"].list()) {
    if (!source.typed("url")) continue;
    source.require("url").string(1);
    source.require("text").string(1);
  }
}

/// `markdown_text` counts as one chunk.
Value read_chunks(const Value& args) {
  const Value& chunks = args["chunks"];
  std::vector<std::string> errors;
  for (const BlockPart& chunk : BlockPart(chunks, "/chunks", errors).list()) check_chunk(chunk);
  if (!errors.empty()) throw schema_refusal("invalid_chunks", errors);
  if (args["markdown_text"].text().empty()) return chunks;
  if (chunks.size() > 0) {
    throw Refusal("cannot_provide_both_markdown_text_and_chunks", "put the text in a chunk of its own");
  }
  return Value::list({Value::object({{"type", "markdown_text"}, {"text", args["markdown_text"]}})});
}

/// A message's content as chunks build it up. Its `text` is all of its markdown.
class Stream {
 public:
  Stream(const Value& content, const Value& display_mode)
      : content_(content),
        text_(content["text"].text()),
        blocks_(content["blocks"]),
        is_plan_(display_mode == "plan") {}

  void add_chunks(const Value& chunks) {
    for (const Value& chunk : chunks.items()) {
      if (chunk["type"] == "markdown_text") add_text(chunk["text"].text());
      if (chunk["type"] == "task_update") update_task(chunk);
      if (chunk["type"] == "plan_update") update_plan(Value::object({{"title", chunk["title"]}}));
      if (chunk["type"] == "blocks") add_blocks(chunk["blocks"]);
    }
  }

  void add_blocks(const Value& sent) {
    const Value checked = read_blocks(sent);
    for (std::size_t at = 0; at < checked.size(); ++at) {
      // Made-up ids would repeat those of earlier chunks, so they are made again for the whole message.
      const Value& block = checked.items()[at];
      blocks_ = blocks_.appended(sent.items()[at]["block_id"].is_null() ? block.without("block_id") : block);
    }
    in_text_ = in_text_ && checked.size() == 0;
  }

  Value content() const {
    const Value text = text_;
    limit_text(text, max_markdown_length);
    if (blocks_.size() > max_blocks) {
      throw Refusal("msg_blocks_too_many", fmt::format("a message has at most {} blocks", max_blocks));
    }
    const Value content = content_.with("text", text);
    return blocks_.size() > 0 ? content.with("blocks", with_generated_ids(blocks_)) : content;
  }

 private:
  void add_text(std::string_view text) {
    if (text.empty()) return;
    std::vector<Value> blocks(blocks_.items().begin(), blocks_.items().end());
    if (!in_text_ || blocks.empty() || blocks.back()["type"] != "markdown") {
      blocks.push_back(Value::object({{"type", "markdown"}}));
    }
    blocks.back() = blocks.back().with("text", blocks.back()["text"].string().append(text));
    blocks_ = Value::list(std::move(blocks));
    text_ += text;
    in_text_ = true;
  }

  static bool is_plan(const Value& block) { return block["type"] == "plan"; }

  void update_plan(const Value& changes) { blocks_ = upsert(blocks_, changes.with("type", "plan"), is_plan); }

  void update_task(const Value& chunk) {
    std::vector<Member> card{{"type", "task_card"},
                             {"task_id", chunk["id"]},
                             {"details", rich_text(chunk["details"])},
                             {"output", rich_text(chunk["output"])}};
    copy_members(card, chunk, {"title", "status", "sources", "icon", "hide_title"});
    const auto is_it = [&](const Value& task) { return task["task_id"] == chunk["id"]; };
    if (!is_plan_) {
      blocks_ = upsert(blocks_, compact(std::move(card)), is_it);
      return;
    }
    const auto blocks = blocks_.items();
    const auto plan = std::ranges::find_if(blocks, is_plan);
    const Value tasks = plan == blocks.end() ? Value() : (*plan)["tasks"];
    update_plan(Value::object({{"tasks", upsert(tasks, compact(std::move(card)), is_it)}}));
  }

  Value content_;
  std::string text_;
  Value blocks_;
  bool is_plan_;
  bool in_text_ = true;  ///< Whether more text may join the last block
};

/// In a channel, one person watches the message grow.
void check_recipient(const Context& context, const Value& channel) {
  const Value& user_id = context.args["recipient_user_id"];
  const Value& team_id = context.args["recipient_team_id"];
  if (!channel["is_im"].is_true()) {
    if (team_id.text().empty()) throw Refusal("missing_recipient_team_id", "a stream to a channel needs it");
    if (user_id.text().empty()) throw Refusal("missing_recipient_user_id", "a stream to a channel needs it");
  }
  if (!user_id.text().empty() && context.tx.find(users(), user_id.text()).is_null()) {
    throw Refusal("user_not_found", "`recipient_user_id` must be a user's id");
  }
  if (!team_id.text().empty() && team_id != team(context.tx.world())["id"]) {
    throw Refusal("team_not_found", "`recipient_team_id` must be this workspace's id");
  }
}

Reply start_stream(Context& context) {
  const Value& args = context.args;
  const Value author = caller(context);
  const Value channel = posting_channel(context, author);
  const Value parent = thread_head(context.tx.world(), channel, args["thread_ts"]);
  if (parent.is_null() && (!channel["is_im"].is_true() || !args["thread_ts"].text().empty())) {
    throw Refusal("invalid_thread_ts", "a stream answers a message: `thread_ts` must be that message's ts");
  }
  check_recipient(context, channel);
  const Value mode = args["task_display_mode"].text().empty() ? Value("timeline") : args["task_display_mode"];
  if (!is_listed(mode.text(), "timeline plan")) throw Refusal(Reason::invalid_argument, "task_display_mode");

  Stream stream(with_persona(Value::object(), context), mode);
  stream.add_chunks(read_chunks(args));
  const Value state = Value::object({{"streaming_state", "in_progress"}, {"task_display_mode", mode}});
  const Value message = add_message(
      context.tx, {.channel = channel, .author = author, .content = stream.content(), .parent = parent, .extra = state},
      context.tx.now());
  return ok({{"channel", channel["id"]}, {"ts", message["ts"]}});
}

Item open_stream(const Context& context) {
  const Value user = caller(context);
  const Value channel = visible_channel(context, user);
  const Value message = require_message(context.tx.world(), channel, context.args["ts"]);
  require_unarchived(channel);
  if (!has_scope(context.actor, "chat:write.public")) require_member(channel, user);
  if (message["user"] != user["id"]) throw Refusal("message_not_owned_by_app", "the message is someone else's");
  if (!is_streaming(message)) {
    throw Refusal("message_not_in_streaming_state", "the stream has been stopped, or the message never was one");
  }
  return {user, channel, message};
}

Reply append_stream(Context& context) {
  const auto [user, channel, message] = open_stream(context);
  const Value chunks = read_chunks(context.args);
  if (chunks.size() == 0) throw Refusal("no_text", "give `markdown_text` or `chunks`");
  Stream stream(content_of(message), message["task_display_mode"]);
  stream.add_chunks(chunks);
  revise_message(context.tx, channel, message, stream.content());
  return ok({{"channel", channel["id"]}, {"ts", message["ts"]}});
}

Reply stop_stream(Context& context) {
  const Value& args = context.args;
  const auto [user, channel, message] = open_stream(context);
  const Value metadata = args["metadata"].is_null() ? Value() : read_metadata(args["metadata"]);
  Stream stream(content_of(message).with(compact({{"metadata", metadata}})), message["task_display_mode"]);
  stream.add_chunks(read_chunks(args));
  stream.add_blocks(args["blocks"]);
  const Value finished =
      revise_message(context.tx, channel, message.with("streaming_state", "completed"), stream.content());
  return ok(
      {{"channel", channel["id"]}, {"ts", message["ts"]}, {"message", render_message(context.tx.world(), finished)}});
}

}  // namespace

std::vector<Operation> streaming_operations() {
  using namespace parameter;
  const Parameter channel = required(id_of("channel", "channel"));
  const Parameter chunks = json("chunks", "invalid_chunks");
  return {
      {.name = "chat.startStream",
       .summary = "Starts a reply that grows as text is appended to it.",
       .parameters = {channel, text("thread_ts"), text("markdown_text"), chunks, id_of("user", "recipient_user_id"),
                      text("recipient_team_id"), text("task_display_mode"), text("username"), text("icon_emoji"),
                      text("icon_url")},
       .scopes = {"chat:write"},
       .tier = "Tier 2",
       .gaps = "A stream never times out, and people cannot stop one.",
       .handle = start_stream},
      {.name = "chat.appendStream",
       .summary = "Adds text, tasks or blocks to a streamed message.",
       .parameters = {channel, required(text("ts")), text("markdown_text"), chunks},
       .scopes = {"chat:write"},
       .tier = "Tier 4",
       .handle = append_stream},
      {.name = "chat.stopStream",
       .summary = "Finishes a streamed message.",
       .parameters = {channel, required(text("ts")), text("markdown_text"), chunks,
                      json("blocks", "invalid_blocks_format"), json("metadata", "invalid_metadata_format"),
                      unsupported(text("session_status"))},
       .scopes = {"chat:write"},
       .tier = "Tier 2",
       .gaps = "No agent sessions.",
       .handle = stop_stream},
  };
}

}  // namespace sandlot::slack
