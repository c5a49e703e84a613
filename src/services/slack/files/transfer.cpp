#include "services/slack/files/transfer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/parameters.hpp"
#include "services/slack/canvases/canvases.hpp"
#include "services/slack/files/content.hpp"
#include "services/slack/files/files.hpp"
#include "services/slack/lists/lists.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

constexpr std::string_view upload_operation = "files.upload_url";
constexpr std::string_view download_operation = "files.url_private";
constexpr std::string_view public_operation = "files.permalink_public";

Reply receive(Context& context) {
  const Value& args = context.args;
  const Value ticket = context.tx.find(upload_tickets(), args["file"].text());
  if (ticket.is_null()) throw Refusal("file_not_found", "no upload is waiting at this URL");
  limit_file_size(args["size"].integer());
  std::vector<Member> sent;
  copy_members(sent, args, {"size", "content", "content_base64"});
  context.tx.put(upload_tickets(), args["file"], ticket.without("content").with(Value::object(std::move(sent))));
  Reply reply;
  reply.text = fmt::format("OK - {}", args["size"].integer());
  reply.headers.emplace_back("Content-Type", "text/plain; charset=utf-8");
  return reply;
}

Reply serve(const World& world, const Value& file) {
  Reply reply;
  std::string type = file["mimetype"].string();
  if (is_canvas(file)) {
    reply.text = canvas_html(world, file);
    type = "text/html";
  } else if (is_slack_list(file)) {
    reply.text = list_csv(world, file);
    type = "text/csv";
  } else {
    reply.text = unpack_bytes(world.find(file_contents(), file["id"].text()));
  }
  const bool is_utf8 = type.starts_with("text/") && (is_document(file) || file["text"].is_string());
  reply.headers = download_headers(file["name"].text(), is_utf8 ? type + "; charset=utf-8" : type);
  return reply;
}

Reply download(Context& context) {
  const World& world = context.tx.world();
  const Value file = visible_file(world, context.args["file"].text(), caller(context), "not_visible");
  if (is_remote(file)) throw Refusal("file_not_found", "Slack does not hold the bytes of a remote file");
  return serve(world, file);
}

Reply download_public(Context& context) {
  const Value file = context.tx.find(files(), context.args["file"].text());
  if (!file["public_url_shared"].is_true() || context.args["pub_secret"] != public_secret(file)) {
    throw Refusal("file_not_found", "no file has this public link");
  }
  return serve(context.tx.world(), file);
}

/// The body, or of a multipart one the first part that is a file.
std::string_view sent_bytes(const WireRequest& request) {
  if (request.parts.empty()) return request.bytes;
  const auto file = std::ranges::find_if(request.parts, [](const auto& part) { return !part.filename.empty(); });
  if (file != request.parts.end()) return file->bytes;
  return std::ranges::max_element(request.parts, {}, [](const auto& part) { return part.bytes.size(); })->bytes;
}

void decode_upload(const WireRequest& request, Call& call) {
  call.name = upload_operation;
  call.actor = Actor{.handle = std::string(agent_handle), .graded = true};
  const std::string_view bytes = sent_bytes(request);
  call.args = Value::object({{"file", request.segments.back()}, {"size", bytes.size()}})
                  .with(pack_bytes(request.scrub(std::string(bytes))));
  if (request.kind == WireRequest::Body::too_large) {
    call.rejection =
        Refusal(Reason::unsupported, fmt::format("Sandlot takes files of up to {} MiB", max_file_bytes >> 20U));
  } else if (request.method != "POST") {
    call.rejection = Refusal("method_not_allowed", "an upload URL takes a POST");
  } else if (request.kind == WireRequest::Body::multipart && !request.body_error.empty()) {
    call.rejection = Refusal("invalid_form_data", request.body_error);
  }
}

/// The second segment is TEAM-FILE, or TEAM-FILE-SECRET in a public link.
void decode_download(const WireRequest& request, Call& call) {
  auto key = split(request.segments.size() > 1 ? std::string_view(request.segments[1]) : "", '-');
  key.resize(3);
  const Value secret = request.path.starts_with(public_path) ? Value(key[2]) : request.query["pub_secret"];
  call.name = secret.is_null() ? download_operation : public_operation;
  call.args = compact({{"file", key[1]}, {"pub_secret", secret}});
  if (request.method != "GET" && request.method != "HEAD") {
    call.rejection = Refusal("method_not_allowed", "a file's URL takes a GET");
  } else if (call.had_credential && find_header(*request.headers, "Authorization").empty()) {
    call.rejection = Refusal(Reason::no_credential, "a file's URL takes its token only in the Authorization header");
  }
}

int status_of(std::string_view error) {
  if (error == "file_not_found" || error == "file_deleted") return 404;
  if (error == "method_not_allowed") return 405;
  const bool is_malformed =
      error == "missing_argument" || error == "invalid_form_data" || error.starts_with("sandlot_");
  return is_malformed ? 400 : 403;
}

}  // namespace

const Collection& upload_tickets() {
  static const Collection collection{.name = "slack.upload_tickets", .hidden = true};
  return collection;
}

bool decode_transfer(const WireRequest& request, Call& call) {
  if (request.path.starts_with(upload_path)) {
    decode_upload(request, call);
  } else if (request.path.starts_with(private_path) || request.path.starts_with(public_path)) {
    decode_download(request, call);
  } else {
    return false;
  }
  call.operation = call.service->find_operation(call.name);
  return true;
}

void finish_transfer(const Call& call, Reply& reply) {
  if (reply.error.empty() || reply.status != 200 || call.operation == nullptr) return;
  if (call.name == upload_operation || call.name == download_operation || call.name == public_operation) {
    reply.status = status_of(reply.error);
  }
}

std::vector<Operation> transfer_operations() {
  using namespace parameter;
  const Parameter file = required(text("file"));
  return {
      {.name = std::string(upload_operation),
       .route = std::string(upload_path) + "{file}",
       .summary = "Takes the bytes of a file whose upload has been started.",
       .parameters = {file, required(integer("size")), text("content"), text("content_base64")},
       .handle = receive},
      {.name = std::string(download_operation),
       .route = std::string(private_path) + "{team}-{file}/{name}",
       .summary = "Downloads a file, a canvas as HTML, or a list as CSV.",
       .parameters = {file},
       .scopes = {"files:read"},
       .impact = Operation::Impact::reads,
       .handle = download},
      {.name = std::string(public_operation),
       .route = std::string(public_path) + "{team}-{file}-{pub_secret}",
       .summary = "Downloads a file through its public link.",
       .parameters = {file, required(text("pub_secret"))},
       .is_public = true,
       .impact = Operation::Impact::reads,
       .handle = download_public},
  };
}

}  // namespace sandlot::slack
