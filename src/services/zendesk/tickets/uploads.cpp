#include <fmt/core.h>

#include <chrono>
#include <set>

#include "base/percent.hpp"
#include "services/common/file_content.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/tickets/comments.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

constexpr std::chrono::minutes upload_lifetime{60};
constexpr std::size_t token_length = 25;

Value new_token(const Session& session) {
  const std::uint64_t high = session.tx.draw("zendesk.upload");
  return fmt::format("{:016x}{:016x}", high, session.tx.draw("zendesk.upload")).substr(0, token_length);
}

Time expiry_of(const std::vector<Value>& files) {
  return *parse_time(files.front()["created_at"].text()) + upload_lifetime;
}

/// None if the token is unknown, used or expired.
std::vector<Value> files_of(const Session& session, const Value& token) {
  std::vector<Value> files = all_with(session.world(), attachments(), "upload_token", token.text());
  if (!files.empty() && expiry_of(files) < session.now) files.clear();
  return files;
}

void read_file(const WireRequest& request, Call& call) {
  if (request.bytes.size() > max_file_bytes)
    throw Refusal(Reason::body_too_large, fmt::format("Sandlot takes files of up to {} MiB", max_file_bytes >> 20U));
  call.args = call.args.with(pack_bytes(request.scrub(std::string(request.bytes))));
}

Reply upload(Context& context) {
  const Session session = anyone(context);
  const Value& args = context.args;
  if (args["filename"].text().empty()) throw invalid_attribute("filename", "present");
  if (!args["token"].is_null() && files_of(session, args["token"]).empty()) throw not_found();
  const std::string bytes = unpack_bytes(args);
  if (bytes.empty()) throw failure(422, "AttachmentUnprocessable", "The attachment is empty");
  const std::string_view type = context.notes["media_type"].text();
  const Value file = add_upload(session, args["token"], args["filename"].text(),
                                type.empty() ? "application/octet-stream" : type, pack_bytes(bytes));
  const auto files = files_of(session, file["upload_token"]);
  return rest::reply(
      201, wrap("upload", Value::object({{"token", file["upload_token"]},
                                         {"expires_at", stamp(expiry_of(files))},
                                         {"attachment", show_attachment(session.world(), file)},
                                         {"attachments", show_all(session.world(), files, show_attachment)}})));
}

Reply remove(Context& context) {
  const Session session = anyone(context);
  const auto files = files_of(session, context.args["token"]);
  if (files.empty()) throw not_found();
  for (const Value& file : files) {
    session.erase(attachments(), file);
    session.erase(attachment_contents(), file);
  }
  return rest::no_content();
}

Reply show(Context& context) {
  const Session session = staff(context);
  const Value attachment = session.get(attachments(), context.args["attachment_id"]);
  if (!attachment["ticket_id"].is_null()) get_ticket(session, attachment["ticket_id"]);
  return wrap("attachment", show_attachment(session.world(), attachment));
}

Reply download(Context& context) {
  const World& world = context.tx.world();
  const Value attachment = first_with(world, attachments(), "download_token", context.args["token"]);
  if (attachment.is_null()) throw not_found();
  Reply reply;
  reply.headers = download_headers(attachment["file_name"].text(), attachment["content_type"].text());
  reply.text = unpack_bytes(find_record(world, attachment_contents(), attachment["id"]));
  return reply;
}

}  // namespace

Value add_upload(const Session& session, const Value& token, std::string_view name, std::string_view type,
                 const Value& content) {
  const Value upload_token = token.is_null() ? new_token(session) : token;
  Value attachment =
      session.save(attachments(), Value::object({{"file_name", name},
                                                 {"content_type", type},
                                                 {"size", unpack_bytes(content).size()},
                                                 {"upload_token", upload_token},
                                                 {"download_token", new_token(session)},
                                                 {"all_text", prose_of({name, readable_text(content)})}}));
  session.tx.put(attachment_contents(), key_of(attachment["id"]), content);
  return attachment;
}

std::vector<Value> claim_upload(const Session& session, const Value& token, const Value& ticket_id) {
  std::vector<Value> files = files_of(session, token);
  if (files.empty()) throw invalid_record("uploads", "Uploads: the token is invalid, used or expired");
  for (Value& file : files) {
    file = Value(session.save(attachments(), file.without("upload_token").with("ticket_id", ticket_id),
                              Authorship::derived)["id"]);
  }
  return files;
}

Value with_linked_files(const World& world, const Value& prose) {
  constexpr std::string_view marker = "/attachments/token/";
  const std::string_view text = prose.text();
  std::set<std::string_view> tokens;
  for (std::size_t at = text.find(marker); at != std::string_view::npos; at = text.find(marker, at + 1)) {
    tokens.insert(text.substr(at + marker.size(), token_length));
  }
  if (tokens.empty()) return prose;
  std::vector<Value> texts{prose};
  for (const std::string_view token : tokens) {
    texts.push_back(first_with(world, attachments(), "download_token", token)["all_text"]);
  }
  return prose_of(texts);
}

Value show_attachment(const World&, const Value& attachment) {
  const Value address =
      rest::service_url("zendesk", fmt::format("/attachments/token/{}/?name={}", attachment["download_token"].text(),
                                               percent_encode(attachment["file_name"].text())));
  return pick(attachment, "id file_name content_type size width height")
      .with(Value::object({{"url", api_url("attachments", attachment["id"])},
                           {"content_url", address},
                           {"mapped_content_url", address},
                           {"inline", false},
                           {"deleted", false},
                           {"malware_access_override", false},
                           {"malware_scan_result", "malware_not_found"},
                           {"thumbnails", Value::list()}}));
}

Endpoints upload_endpoints() {
  return {
      {.name = "UploadFiles",
       .route = "POST /api/v2/uploads",
       .summary = "Uploads a file. Its token goes in a comment's `uploads`, once and within an hour.",
       .query = {text("filename").required(), text("token"), flag("inline").unsupported()},
       .body = {text("content"), text("content_base64")},
       .gaps = "Images have no size and no thumbnail",
       .read_body = read_file,
       .handle = upload},
      {.name = "DeleteUpload",
       .route = "DELETE /api/v2/uploads/{token}",
       .summary = "Deletes an upload that no comment has used.",
       .handle = remove},
      {.name = "ShowAttachment",
       .route = "GET /api/v2/attachments/{attachment_id}",
       .summary = "Shows an attachment.",
       .handle = show},
      {.name = "DownloadAttachment",
       .route = "GET /attachments/token/{token}",
       .summary = "An attachment's bytes.",
       .query = {text("name")},
       .is_public = true,
       .is_auxiliary = true,
       .handle = download},
  };
}

}  // namespace sandlot::zendesk
