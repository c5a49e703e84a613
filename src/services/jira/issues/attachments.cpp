#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/file_content.hpp"
#include "services/common/objects.hpp"
#include "services/jira/endpoints.hpp"
#include "services/jira/hooks.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/parts.hpp"
#include "services/jira/records.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

constexpr std::size_t max_attachments = 2000;
constexpr std::size_t max_files_at_once = 60;

/// Most clients call every upload a stream of bytes, so Jira goes by the name.
std::string media_type_of(std::string_view filename, std::string_view claimed) {
  static const Value by_extension = Value::object({{"txt", "text/plain"},
                                                   {"log", "text/plain"},
                                                   {"md", "text/markdown"},
                                                   {"csv", "text/csv"},
                                                   {"html", "text/html"},
                                                   {"json", "application/json"},
                                                   {"xml", "application/xml"},
                                                   {"pdf", "application/pdf"},
                                                   {"zip", "application/zip"},
                                                   {"png", "image/png"},
                                                   {"jpg", "image/jpeg"},
                                                   {"jpeg", "image/jpeg"},
                                                   {"gif", "image/gif"}});
  constexpr std::string_view unknown = "application/octet-stream";
  const bool is_printable = std::ranges::all_of(claimed, [](char c) { return c >= ' ' && c <= '~'; });
  if (!claimed.empty() && claimed != unknown && is_printable) return std::string(claimed);
  const Value& known = by_extension[to_lower(filename.substr(filename.rfind('.') + 1))];
  return std::string(known.is_null() ? unknown : known.text());
}

void read_files(const WireRequest& request, Call& call) {
  const auto clean = [&](const std::string& text) { return request.scrub(utf8::repair(text)); };
  std::vector<Value> files;
  for (const WireRequest::Part& part : request.parts) {
    if (part.name != "file" || part.filename.empty()) continue;
    files.push_back(Value::object({{"filename", clean(part.filename)}, {"mimeType", clean(part.media_type)}})
                        .with(pack_bytes(request.scrub(part.bytes))));
  }
  call.args = call.args.with("files", Value::list(std::move(files)));
  if (request.kind != WireRequest::Body::multipart) throw Refusal(rest::code::wrong_media_type, request.media_type);
  if (!is_listed(to_lower(find_header(*request.headers, "X-Atlassian-Token")), "no-check nocheck")) {
    throw problem(403, "XSRF check failed");
  }
  if (!request.body_error.empty()) throw problem(400, request.body_error);
}

Reply add(Context& context) {
  const Editor editor = editor_of(context);
  const Value issue = visible_issue(editor, context.args["issueIdOrKey"]);
  const auto files = context.args["files"].items();
  if (files.size() > max_files_at_once) throw problem(413, "No more than 60 files can be uploaded at once.");
  return show_all(files, [&](const Value& file) {
    return show_attachment(editor,
                           add_attachment(editor, find_issue(editor.world, issue["id"]), file["filename"].text(),
                                          file["mimeType"].text(), unpack_bytes(file)));
  });
}

Value visible_attachment(const Viewer& viewer, const Value& id) {
  Value attachment = find_by_id(viewer.world, attachments(), id);
  if (attachment.is_null()) throw problem(404, fmt::format("The attachment with id '{}' does not exist", id.text()));
  if (!can_see(viewer, find_issue(viewer.world, attachment["issue_id"]))) {
    throw problem(403, fmt::format("You do not have permission to view attachment with id: {}", id.text()));
  }
  return attachment;
}

Reply get(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value attachment = visible_attachment(viewer, context.args["id"]);
  return show_attachment(viewer, attachment)
      .with("id", id_number(attachment["id"]))
      .with("properties", Value::object());
}

/// Cuts a download to what a header such as "bytes=0-99" or "bytes=-100" asks for.
void cut_to_range(Reply& reply, std::string_view range) {
  constexpr std::string_view unit = "bytes=";
  const auto ends = split(range.substr(std::min(unit.size(), range.size())), '-');
  const auto first = ends.size() == 2 ? parse_decimal(ends[0]) : std::nullopt;
  const auto last = ends.size() == 2 ? parse_decimal(ends[1]) : std::nullopt;
  if (!range.starts_with(unit) || (!first && !last)) throw problem(400, "The Range header is malformed.");
  const std::int64_t size = std::ssize(*reply.text);
  const std::int64_t from = first ? *first : std::max<std::int64_t>(size - *last, 0);
  const std::int64_t to = first && last ? std::min(*last, size - 1) : size - 1;
  if (from > to) throw problem(416, "The range is outside the attachment.");
  reply.status = 206;
  reply.text = reply.text->substr(static_cast<std::size_t>(from), static_cast<std::size_t>(to - from + 1));
  reply.headers.emplace_back("Content-Range", fmt::format("bytes {}-{}/{}", from, to, size));
}

Reply download(Context& context) {
  const Value attachment = visible_attachment(viewer_of(context), context.args["id"]);
  Reply reply;
  // The bytes are only at an address that the redirect names.
  if (context.args["redirect"] != false && context.notes["http"].is_true()) {
    reply = rest::no_content(303);
    reply.headers.emplace_back("Location", rest::own_url("jira", context, Value::object({{"redirect", false}})));
    return reply;
  }
  reply.text = unpack_bytes(context.tx.find(attachment_contents(), id_key(attachment["id"])));
  reply.headers = download_headers(attachment["filename"].text(), attachment["mimeType"].text());
  if (const Value& range = context.notes["headers"]["range"]; !range.is_null()) cut_to_range(reply, range.text());
  return reply;
}

Reply remove(Context& context) {
  const Editor editor = editor_of(context);
  const Value attachment = visible_attachment(editor, context.args["id"]);
  const Value issue = find_issue(editor.world, attachment["issue_id"]);
  require_own_or_all(editor, issue, attachment, "DELETE", "ATTACHMENTS", 403);
  editor.tx.erase(attachments(), id_key(attachment["id"]));
  editor.tx.erase(attachment_contents(), id_key(attachment["id"]));
  on_write(editor, attachments(), attachment, {});
  touch_issue(
      editor, issue,
      {change_item("Attachment", attachment["id"], attachment["filename"], {}, {}).with("fieldId", "attachment")});
  return rest::no_content();
}

Reply limits(Context&) { return Value::object({{"enabled", true}, {"uploadLimit", max_file_bytes}}); }

}  // namespace

Value add_attachment(const Editor& editor, const Value& issue, std::string_view filename, std::string_view media_type,
                     std::string_view bytes) {
  require_permission(editor, issue, "CREATE_ATTACHMENTS", 403,
                     "You do not have permission to create attachments for this issue.");
  if (filename.empty()) throw problem(400, "An attachment needs a filename.");
  if (bytes.size() > max_file_bytes)
    throw Refusal(Reason::body_too_large, "The file exceeds the maximum attachment size.");
  check_room(parts_of(editor.world, attachments(), issue).size(), max_attachments, "attachments");
  const Value packed = pack_bytes(bytes);
  const Value own = Value::object({{"filename", filename},
                                   {"mimeType", media_type_of(filename, media_type)},
                                   {"size", bytes.size()},
                                   {"visible_to", issue["visible_to"]},
                                   {"all_text", fmt::format("{}\n{}", filename, readable_text(packed))}});
  Value attachment = put_record(editor.tx, attachments(), new_part(editor, attachments(), issue).with(own));
  editor.tx.put(attachment_contents(), id_key(attachment["id"]), packed);
  on_write(editor, attachments(), {}, attachment);
  touch_issue(editor, issue,
              {change_item("Attachment", {}, {}, attachment["id"], filename).with("fieldId", "attachment")});
  return attachment;
}

Value show_attachment(const Viewer& viewer, const Value& attachment) {
  const std::string id = attachment["id"].string();
  return Value::object({{"self", viewer.url("/attachment/" + id)},
                        {"id", id},
                        {"filename", attachment["filename"]},
                        {"author", show_account(viewer, attachment["author_id"])},
                        {"created", show_time(attachment["created"])},
                        {"size", attachment["size"]},
                        {"mimeType", attachment["mimeType"]},
                        {"content", viewer.url("/attachment/content/" + id)}});
}

Endpoints attachment_endpoints() {
  using namespace rest::input;
  return {
      {.name = "addAttachment",
       .route = "POST /rest/api/3/issue/{issueIdOrKey}/attachments",
       .summary = "Attaches files to an issue.",
       .body = {objects("files").required().about("Each has a filename, and content or content_base64.")},
       .gaps = "Images get no thumbnails.",
       .read_body = read_files,
       .handle = add},
      {.name = "getAttachment",
       .route = "GET /rest/api/3/attachment/{id}",
       .summary = "Describes an attachment.",
       .handle = get},
      {.name = "getAttachmentContent",
       .route = "GET /rest/api/3/attachment/content/{id}",
       .summary = "Downloads an attachment.",
       .query = {flag("redirect")},
       .handle = download},
      {.name = "removeAttachment",
       .route = "DELETE /rest/api/3/attachment/{id}",
       .summary = "Deletes an attachment.",
       .handle = remove},
      {.name = "getAttachmentMeta",
       .route = "GET /rest/api/3/attachment/meta",
       .summary = "Gets the largest size of an attachment.",
       .handle = limits},
  };
}

}  // namespace sandlot::jira
