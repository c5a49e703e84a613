#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/common/html.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/drive/endpoints.hpp"
#include "services/google/drive/render.hpp"
#include "services/google/drive/store.hpp"

/// Comments and replies are kept alike, and one handler serves both wherever the path tells which is meant.
namespace sandlot::google::drive {
namespace {

using namespace rest::input;

constexpr std::size_t max_content_bytes = 4096;

/// Of the comments and replies that a query finds, the first ones. Their ids are of one length, and rise.
std::vector<Value> read_remarks(const Context& context, const PageQuery& query) {
  const World& world = context.tx.world();
  std::vector<Value> all = sandlot::read_page(world.records(comments()), query).records;
  if (context.args["includeDeleted"].is_true()) {
    for (Value& gone : sandlot::read_page(world.records(deleted_comments()), query).records)
      all.push_back(std::move(gone));
  }
  std::ranges::sort(all, {}, [](const Value& remark) { return remark["id"].text(); });
  return all;
}

Value render(const Context& context, const Session& session, const Value& remark) {
  const bool is_reply = remark["is_reply"].is_true();
  const Value author = render_user(session, remark["author"].text());
  std::vector<Member> members{{"kind", is_reply ? "drive#reply" : "drive#comment"},
                              {"author", author.without("emailAddress").without("permissionId")},
                              {"deleted", remark["deleted"].is_true()}};
  copy_members(members, remark,
               {"id", "createdTime", "modifiedTime", "content", "anchor", "quotedFileContent", "resolved", "action"});
  if (remark["content"].is_string()) {
    members.push_back({"htmlContent", replace_all(escape_html(remark["content"].text()), "\n", "<br>")});
  }
  if (remark["mentionedEmailAddresses"].size() > 0) copy_members(members, remark, {"mentionedEmailAddresses"});
  if (!is_reply) {
    std::vector<Value> replies = read_remarks(context, {.keys = KeyRange::starting_with(comment_key(remark) + "/")});
    for (Value& reply : replies) reply = render(context, session, reply);
    members.push_back({"replies", Value::list(std::move(replies))});
  }
  return Value::object(std::move(members));
}

Value find_remark(const Context& context, const std::string& prefix, std::string_view parameter) {
  const std::string id = context.args[parameter].string();
  Value remark = context.tx.find(comments(), prefix + id);
  if (remark.is_null() && context.args["includeDeleted"].is_true()) {
    remark = context.tx.find(deleted_comments(), prefix + id);
  }
  if (remark["id"] == id) return remark;
  throw at(
      not_found(fmt::format("{} not found: {}.", parameter == "replyId" ? "Reply" : "Comment", abbreviate(id, 200))),
      parameter);
}

Value find_comment(const Context& context, const Value& file) {
  return find_remark(context, key_below(file), "commentId");
}

/// The comment or the reply that the path ends in.
template <bool IsReply>
Value find_target(const Context& context, const Value& file) {
  const Value comment = find_comment(context, file);
  return IsReply ? find_remark(context, comment_key(comment) + "/", "replyId") : comment;
}

const Value& read_content(const Value& args) {
  const Value& content = args["content"];
  if (trim(content.text()).empty())
    throw at(failure(400, "required", "Comment content is required."), "content", "other");
  if (content.text().size() > max_content_bytes) {
    throw forbidden("Comment content is limited to 4096 bytes in UTF-8 encoding.", "commentLengthLimitExceeded");
  }
  return content;
}

Reply create_comment(Context& context) {
  const Session session = session_of(context);
  const Value file = open_file(context, Use::change, Role::commenter).file;
  if (is_folder(file) || is_shortcut(file)) throw insufficient_permissions();
  const Value& sent = context.args["quotedFileContent"];
  std::vector<Member> quoted;
  for (const std::string_view name : {"mimeType", "value"}) {
    if (sent[name].is_null()) continue;
    if (!sent[name].is_string()) throw invalid(fmt::format("Invalid value at 'quotedFileContent.{}' (string)", name));
    quoted.push_back({name, sent[name]});
  }
  const Value comment = compact({{"content", read_content(context.args)},
                                 {"anchor", context.args["anchor"]},
                                 {"quotedFileContent", only_if(sent.is_object(), Value::object(std::move(quoted)))}});
  return render(context, session, save_comment(session, file, comment));
}

Reply create_reply(Context& context) {
  const Session session = session_of(context);
  const Value& args = context.args;
  const Value file = open_file(context, Use::change, Role::commenter).file;
  const bool only_acts = args["action"].is_string() && args["content"].text().empty();
  const Value reply = compact({{"commentId", find_comment(context, file)["id"]},
                               {"content", only_acts ? Value("") : read_content(args)},
                               {"action", args["action"]}});
  return render(context, session, save_comment(session, file, reply));
}

template <bool IsReply>
Reply get(Context& context) {
  return render(context, session_of(context), find_target<IsReply>(context, open_file(context, Use::read).file));
}

template <bool IsReply>
Reply update(Context& context) {
  const Session session = session_of(context);
  const Value file = open_file(context, Use::change, Role::commenter).file;
  const Value remark = find_target<IsReply>(context, file);
  if (remark["author"].text() != session.me.email) throw insufficient_permissions();
  return render(context, session, save_comment(session, file, remark.with("content", read_content(context.args))));
}

void bury(Transaction& tx, const Value& remark, Authorship authorship) {
  std::vector<Member> stone{{"deleted", true}, {"modifiedTime", format_millis(tx.now())}};
  copy_members(stone, remark, {"id", "fileId", "commentId", "is_reply", "author", "createdTime"});
  tx.put(deleted_comments(), comment_key(remark), Value::object(std::move(stone)));
  tx.erase(comments(), comment_key(remark), authorship);
}

template <bool IsReply>
Reply remove(Context& context) {
  const Opened opened = open_file(context, Use::change, Role::commenter);
  const Value remark = find_target<IsReply>(context, opened.file);
  if (remark["author"].text() != caller(context).email && opened.role != Role::owner) throw insufficient_permissions();
  for (const Value& reply : records_under(context.tx.world().records(comments()), comment_key(remark) + "/")) {
    bury(context.tx, reply, Authorship::echoed);
  }
  bury(context.tx, remark, Authorship::direct);
  return rest::no_content();
}

/// The call's page of those whose keys start with `prefix`.
Value page_of(const Context& context, std::string_view kind, std::string_view member, const std::string& prefix,
              std::function<bool(const Value& remark)> is_wanted) {
  const Session session = session_of(context);
  const std::size_t size = strict_page_size(context, "pageSize", 20, 100);
  PageQuery query{.keys = KeyRange::starting_with(prefix), .limit = size + 1, .wanted = std::move(is_wanted)};
  query.keys.low += page_position(context, kind);
  const Value page = page_by_id(context, kind, member, read_remarks(context, query), size);
  std::vector<Value> shown;
  for (const Value& remark : page[member].items()) shown.push_back(render(context, session, remark));
  return page.with(member, Value::list(std::move(shown)));
}

Reply list_comments(Context& context) {
  const Value file = open_file(context, Use::read).file;
  const auto since = time_argument(context.args, "startModifiedTime");
  return page_of(context, "drive#commentList", "comments", key_below(file), [&](const Value& remark) {
    return !remark["is_reply"].is_true() && (!since || parse_time(remark["modifiedTime"].text()) >= since);
  });
}

Reply list_replies(Context& context) {
  const Value comment = find_comment(context, open_file(context, Use::read).file);
  return page_of(context, "drive#replyList", "replies", comment_key(comment) + "/", {});
}

}  // namespace

Endpoints comment_endpoints() {
  const rest::Input content = text("content").nullable();
  // As in Drive, the times are passed over, and an update takes nothing but `content`.
  const std::vector<rest::Input> comment{content, text("anchor").nullable(), object("quotedFileContent").nullable(),
                                         text("createdTime"), text("modifiedTime")};
  const std::vector<rest::Input> reply{content, text("action").nullable().one_of("resolve reopen"), text("createdTime"),
                                       text("modifiedTime")};
  const rest::Input deleted = flag("includeDeleted");
  return {
      {.name = "drive.comments.create",
       .route = "POST /drive/v3/files/{fileId}/comments",
       .summary = "Comments on a file. It needs `fields`.",
       .body = comment,
       .gaps = "Sends no email",
       .handle = create_comment},
      {.name = "drive.comments.list",
       .route = "GET /drive/v3/files/{fileId}/comments",
       .summary = "Lists a file's comments with their replies. It needs `fields`.",
       .query = {deleted, integer("pageSize"), text("pageToken"), text("startModifiedTime")},
       .handle = list_comments},
      {.name = "drive.comments.get",
       .route = "GET /drive/v3/files/{fileId}/comments/{commentId}",
       .summary = "Gets a comment. It needs `fields`.",
       .query = {deleted},
       .handle = get<false>},
      {.name = "drive.comments.update",
       .route = "PATCH /drive/v3/files/{fileId}/comments/{commentId}",
       .summary = "Rewrites one of the caller's comments. It needs `fields`.",
       .body = comment,
       .destroys = true,
       .handle = update<false>},
      {.name = "drive.comments.delete",
       .route = "DELETE /drive/v3/files/{fileId}/comments/{commentId}",
       .summary = "Deletes a comment and its replies.",
       .handle = remove<false>},
      {.name = "drive.replies.create",
       .route = "POST /drive/v3/files/{fileId}/comments/{commentId}/replies",
       .summary = "Replies to a comment, or resolves or reopens it. It needs `fields`.",
       .body = reply,
       .gaps = "Sends no email",
       .handle = create_reply},
      {.name = "drive.replies.list",
       .route = "GET /drive/v3/files/{fileId}/comments/{commentId}/replies",
       .summary = "Lists a comment's replies. It needs `fields`.",
       .query = {deleted, integer("pageSize"), text("pageToken")},
       .handle = list_replies},
      {.name = "drive.replies.get",
       .route = "GET /drive/v3/files/{fileId}/comments/{commentId}/replies/{replyId}",
       .summary = "Gets a reply. It needs `fields`.",
       .query = {deleted},
       .handle = get<true>},
      {.name = "drive.replies.update",
       .route = "PATCH /drive/v3/files/{fileId}/comments/{commentId}/replies/{replyId}",
       .summary = "Rewrites one of the caller's replies. It needs `fields`.",
       .body = reply,
       .destroys = true,
       .handle = update<true>},
      {.name = "drive.replies.delete",
       .route = "DELETE /drive/v3/files/{fileId}/comments/{commentId}/replies/{replyId}",
       .summary = "Deletes a reply.",
       .handle = remove<true>},
  };
}

}  // namespace sandlot::google::drive
