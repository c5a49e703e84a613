#include <fmt/core.h>

#include <algorithm>

#include "services/common/objects.hpp"
#include "services/slack/block_part.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/files/content.hpp"
#include "services/slack/files/files.hpp"
#include "services/slack/listing.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/records.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

constexpr std::size_t default_count = 100;
constexpr std::size_t max_count = 1000;

Value render_comments(std::span<const Value> comments) {
  std::vector<Value> shown;
  for (const Value& comment : comments)
    shown.push_back(comment.with("timestamp", comment["created"]).with("is_intro", false));
  return Value::list(std::move(shown));
}

/// By number if the call has `count` or `page`, and otherwise by cursor.
Value page_of_comments(const Value& file, const Value& args) {
  const auto all = file["comments"].items();
  if (!args["count"].is_null() || !args["page"].is_null()) {
    const Slice slice = numbered_slice(args, std::ssize(all));
    return Value::object({{"comments", render_comments(slice.of(all))}, {"paging", slice.paging()}});
  }
  const std::string position = cursor_position(args, "comment");
  const auto first = std::ranges::find_if(all, [&](const Value& comment) { return comment["id"].text() >= position; });
  const std::span<const Value> rest(first, all.end());
  const std::size_t size = std::min(page_size(args, default_count, max_count), rest.size());
  return Value::object(
      {{"comments", render_comments(rest.first(size))},
       {"response_metadata", next_cursor("comment", size < rest.size() ? rest[size]["id"].text() : "")}});
}

Reply info(Context& context) {
  const World& world = context.tx.world();
  const Value user = caller(context);
  const Value file = visible_file(world, context.args["file"].text(), user, "not_visible");
  const bool is_snippet = file["mode"] == "snippet";
  return ok({{"file", render_file(world, file, user)},
             {"content", only_if(is_snippet, file["text"])},
             {"is_truncated", only_if(is_snippet, false)}})
      .with(page_of_comments(file, context.args));
}

bool is_of_type(const Value& file, const Value& type) {
  if (const auto is_in = is_in_family(file, type.text())) return *is_in;
  throw Refusal("unknown_type", fmt::format("\"{}\" is not a type of file", type.text()));
}

bool passes_filters(const Value& file, const Value& args) {
  const auto types = args["types"].items();
  const auto matches = std::ranges::count_if(types, [&](const Value& type) { return is_of_type(file, type); });
  return is_in_period(file, args) && (types.empty() || matches > 0) &&
         (args["user"].text().empty() || file["user"] == args["user"]) &&
         (args["channel"].text().empty() || file["channels"].contains(args["channel"]));
}

Reply list_files(Context& context) {
  const Value& args = context.args;
  const World& world = context.tx.world();
  const Value user = caller(context);
  if (!args["user"].text().empty() && world.find(users(), args["user"].text()).is_null()) {
    throw Refusal("user_not_found", "`user` must be a user's id");
  }
  if (!args["channel"].text().empty()) visible_channel(context, user);
  // A bad filter is refused even if there is no file to try it on.
  passes_filters({}, args);
  std::vector<Value> found = visible_files(world, user);
  std::erase_if(found, [&](const Value& file) { return !passes_filters(file, args); });
  const Slice slice = numbered_slice(args, std::ssize(found));
  std::vector<Value> shown;
  for (const Value& file : slice.of<Value>(found)) shown.push_back(render_file(world, file, user).without("shares"));
  return ok({{"files", Value::list(std::move(shown))}, {"paging", slice.paging()}});
}

bool controls(const Value& user, const Value& record) {
  return record["user"] == user["id"] || user["is_admin"].is_true();
}

Reply delete_file(Context& context) {
  const Value user = caller(context);
  const Value file = visible_file(context.tx.world(), context.args["file"].text(), user);
  if (!controls(user, file)) throw Refusal("cant_delete_file", "only a file's owner, or an admin, can delete it");
  erase_file(context.tx, file);
  return ok();
}

Reply delete_comment(Context& context) {
  const Value user = caller(context);
  Value file = visible_file(context.tx.world(), context.args["file"].text(), user);
  const auto comments = file["comments"].items();
  const auto comment = std::ranges::find(comments, context.args["id"], [](const Value& each) { return each["id"]; });
  if (comment == comments.end()) throw Refusal("comment_not_found", "the file has no comment with this `id`");
  if (!controls(user, *comment)) throw Refusal("cant_delete", "only a comment's author, or an admin, can delete it");
  file = file.with("comments", without_item(file["comments"], *comment));
  save_file(context.tx, file.with("all_text", file_prose(context.tx.world(), file)));
  return ok();
}

Reply set_public_link(Context& context, bool is_shared) {
  const Value user = caller(context);
  if (is_shared && user["is_bot"].is_true())
    throw Refusal("not_allowed_token_type", "this method takes a user's token");
  Value file = visible_file(context.tx.world(), context.args["file"].text(), user);
  if (!controls(user, file)) throw Refusal("not_allowed", "only a file's owner, or an admin, controls its public link");
  if (!is_document(file) && !is_remote(file)) {
    file = save_file(context.tx, file.with("public_url_shared", is_shared));
  } else if (is_shared) {
    throw Refusal("public_file_type_not_allowed", "only an uploaded file has a public link");
  }
  return ok({{"file", render_file(context.tx.world(), file, user)}});
}

}  // namespace

std::vector<Operation> file_operations() {
  using namespace parameter;
  using enum Operation::Impact;
  const Parameter file = required(text("file"));
  return {
      {.name = "files.info",
       .summary = "Gets a file or a canvas, with where it is shared and the content of a snippet.",
       .parameters = {file, integer("count"), integer("page"), text("cursor"), integer("limit")},
       .scopes = {"files:read"},
       .tier = "Tier 4",
       .gaps = "No thumbnails, image sizes or highlighted HTML.",
       .impact = reads,
       .handle = info},
      {.name = "files.list",
       .summary = "Lists the files and canvases that the caller can see, newest first.",
       .parameters = {id_of("channel", "channel"), id_of("user", "user"), list("types"), text("ts_from"), text("ts_to"),
                      integer("count"), integer("page"), flag("show_files_hidden_by_limit"), text("team_id")},
       .scopes = {"files:read"},
       .tier = "Tier 3",
       .impact = reads,
       .handle = list_files},
      {.name = "files.delete",
       .summary = "Deletes a file.",
       .parameters = {file},
       .scopes = {"files:write"},
       .tier = "Tier 3",
       .impact = destroys,
       .handle = delete_file},
      {.name = "files.comments.delete",
       .summary = "Deletes one of a file's old-style comments.",
       .parameters = {file, required(text("id"))},
       .scopes = {"files:write"},
       .tier = "Tier 2",
       .impact = destroys,
       .handle = delete_comment},
      {.name = "files.sharedPublicURL",
       .summary = "Lets anyone who has a file's public link download it.",
       .parameters = {file},
       .scopes = {"files:write"},
       .tier = "Tier 3",
       .handle = [](Context& context) { return set_public_link(context, true); }},
      {.name = "files.revokePublicURL",
       .summary = "Turns off a file's public link.",
       .parameters = {file},
       .scopes = {"files:write"},
       .tier = "Tier 3",
       .impact = destroys,
       .handle = [](Context& context) { return set_public_link(context, false); }},
  };
}

}  // namespace sandlot::slack
