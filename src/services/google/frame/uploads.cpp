#include "services/google/frame/uploads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <utility>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/file_content.hpp"
#include "services/common/objects.hpp"
#include "services/common/rest/api.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/frame/multipart.hpp"
#include "services/google/frame/tokens.hpp"
#include "services/google/frame/vendor.hpp"

// An upload's id is "METHOD.SESSION.TOKEN": the opening request's method, the session's key, and the caller's token.

namespace sandlot::google {
namespace {

using Body = WireRequest::Body;
using Decode = std::function<void(const WireRequest&, Call&)>;

constexpr const char* start_name = "uploads.start";
constexpr const char* continue_name = "uploads.continue";
constexpr std::int64_t min_part_bytes = std::int64_t{256} << 10U;
constexpr Duration session_life = std::chrono::weeks(1);

Refusal bad_upload(std::string message) { return failure(400, "badContent", std::move(message)); }

Refusal too_large() { return unsupported(fmt::format("uploads of over {} MiB", max_upload_bytes >> 20U)); }

std::string header_of(const WireRequest& request, std::string_view name) {
  return request.scrub(utf8::repair(find_header(*request.headers, name)));
}

Value media_of(std::string_view type, std::string_view bytes) {
  return Value::object({{"mimeType", bare_type(type)}}).with(pack_bytes(bytes));
}

void route_to(Call& call, std::string_view name) {
  call.operation = call.service->find_operation(name);
  call.name = name;
}

/// False if the call has been turned away.
bool decode_metadata(WireRequest& request, std::string_view json, Call& call, const Decode& decode) {
  request.kind = trim(json).empty() ? Body::none : Body::other;
  request.bytes = json;
  decode(request, call);
  if (call.rejection) return false;
  const auto method = find_method(call.name);
  if (!method || !method->has_upload) throw bad_upload("Media cannot be uploaded to this method.");
  return true;
}

void decode_multipart(WireRequest& request, Call& call, const Decode& decode) {
  const std::vector<Entity> parts = read_parts(request, 2);
  if (parts.size() != 2) throw bad_upload("A multipart upload has two parts: the metadata, and then the media.");
  const auto& [headers, body] = parts[1];
  std::optional<std::string> bytes(body);
  if (equals_ignoring_case(find_header(headers, "Content-Transfer-Encoding"), "base64")) {
    std::erase_if(*bytes, [](char byte) { return byte == '\r' || byte == '\n'; });
    bytes = from_base64(*bytes);
  }
  if (!bytes) throw bad_upload("The media is not base64.");
  decode_metadata(request, parts[0].body, call, decode);
  const std::string type = request.scrub(utf8::repair(find_header(headers, "Content-Type")));
  call.args = call.args.with("media", media_of(type, request.scrub(std::move(*bytes))));
}

void decode_start(WireRequest& request, Call& call, const Decode& decode) {
  if (!decode_metadata(request, request.bytes, call, decode)) return;
  const std::string length = header_of(request, "X-Upload-Content-Length");
  const auto size = parse_decimal(length);
  if (!length.empty() && size < 0) throw bad_upload("X-Upload-Content-Length is not a number of bytes.");
  call.args = compact({{"operation", call.name},
                       {"args", call.args},
                       {"mimeType", header_of(request, "X-Upload-Content-Type")},
                       {"size", only_if(size.has_value(), size.value_or(0))}});
  const std::vector<std::string> tokens = credentials(request);
  call.notes = call.notes.with(Value::object({{"method", request.method},
                                              {"location", "/upload" + call.notes["path"].string()},
                                              {"token", tokens.empty() ? "" : request.scrub(tokens.front())}}));
  route_to(call, start_name);
}

/// From Content-Range: `{offset, size, total}`. A question about the upload's state has no offset.
Value read_range(const WireRequest& request) {
  const auto size = static_cast<std::int64_t>(request.bytes.size());
  const std::string_view header = trim(find_header(*request.headers, "Content-Range"));
  if (header.empty()) return Value::object({{"offset", 0}, {"size", size}, {"total", size}});
  const auto halves = split(header.substr(header.find(' ') + 1), '/');
  const auto total = halves.size() == 2 ? parse_decimal(halves[1]) : std::nullopt;
  if (!header.starts_with("bytes ") || halves.size() != 2 || (total < 0 && halves[1] != "*")) {
    throw bad_upload("Failed to parse Content-Range header.");
  }
  Value range = compact({{"size", size}, {"total", only_if(total.has_value(), total.value_or(0))}});
  if (halves[0] == "*" && size == 0) return range;
  const std::size_t dash = halves[0].find('-');
  const std::int64_t first = parse_decimal(halves[0].substr(0, dash)).value_or(-1);
  if (first > max_upload_bytes - size) throw too_large();
  if (first < 0 || parse_decimal(halves[0].substr(dash + 1)) != first + size - 1 || (total && first + size > *total)) {
    throw bad_upload(fmt::format("Invalid request. The body has {} byte(s), which Content-Range does not say.", size));
  }
  return range.with("offset", first);
}

void decode_part(WireRequest& request, std::string_view upload_id, Call& call, const Decode& decode) {
  const auto words = split(upload_id, '.');
  if (words.size() < 2) throw not_found("Not Found");
  const WireRequest sent = request;
  request.method = words[0];
  if (!decode_metadata(request, {}, call, decode)) return;
  const Value part = read_range(sent).with("session", words[1]).with("operation", call.name);
  const Value bytes = pack_bytes(request.scrub(std::string(sent.bytes)));
  call.notes = call.notes.with("upload", part.with("bytes", bytes).with("mimeType", sent.media_type));
  if (part["offset"].is_null() || part["total"] != part["offset"].integer() + part["size"].integer()) {
    call.args = part.with(bytes);
    route_to(call, continue_name);
  }
}

/// What a part adds to the bytes that have been received.
std::string new_bytes(const Value& session, const Value& part) {
  const std::string bytes = unpack_bytes(part["bytes"]);
  const std::int64_t overlap = std::max<std::int64_t>(session["received"].integer() - part["offset"].integer(), 0);
  return bytes.substr(std::min(static_cast<std::size_t>(overlap), bytes.size()));
}

Reply start(Context& context) {
  const Value& args = context.args;
  const auto method = find_method(args["operation"].text());
  if (!method || !context.notes["http"].is_true()) throw unsupported("a resumable upload that is not over HTTP");
  require_scope(context.actor, method->scopes);
  if (args["size"].integer() > max_upload_bytes) throw too_large();
  const std::string key = draw_id(context.tx, upload_sessions().name, 24, alphabet::url_safe);
  context.tx.put(upload_sessions(), key,
                 args.with(Value::object({{"actor", context.actor.handle},
                                          {"expires", unix_micros(context.tx.now() + session_life)},
                                          {"received", 0},
                                          {"parts", Value::list()}})));
  const std::string id = fmt::format("{}.{}.{}", context.notes["method"].text(), key, context.notes["token"].text());
  Reply reply = rest::no_content(200);
  reply.headers.emplace_back("Location",
                             rest::service_url("google", context.notes["location"].text()) +
                                 rest::query_string(Value::object({{"uploadType", "resumable"}, {"upload_id", id}})));
  return reply;
}

Reply carry_on(Context& context) {
  const Value& part = context.notes["upload"];
  Value session = context.tx.find(upload_sessions(), part["session"].text());
  if (session.is_null()) throw not_found("Not Found");
  if (!session["reply"].is_null()) return session["reply"];
  if (!part["offset"].is_null()) {
    if (part["size"].integer() < min_part_bytes) {
      throw bad_upload("Invalid request. Each part of an upload but the last must have at least 262144 bytes.");
    }
    const std::int64_t end = part["offset"].integer() + part["size"].integer();
    session = session.with("parts", session["parts"].appended(pack_bytes(new_bytes(session, part))))
                  .with("received", std::max(end, session["received"].integer()));
    context.tx.put(upload_sessions(), part["session"], session);
  } else if (part["total"] == session["received"]) {
    throw unsupported("ending an upload with \"Content-Range: bytes */SIZE\"");
  }
  Reply reply = rest::no_content(308);
  if (const std::int64_t received = session["received"].integer(); received > 0) {
    reply.headers.emplace_back("Range", fmt::format("bytes=0-{}", received - 1));
  }
  if (context.notes["headers"]["x-guploader-no-308"] == "yes") {
    reply.status = 200;
    reply.headers.emplace_back("X-HTTP-Status-Code-Override", "308");
  }
  return reply;
}

}  // namespace

const Collection& upload_sessions() {
  static const Collection collection{.name = "google.upload_sessions", .hidden = true};
  return collection;
}

std::vector<Operation> upload_operations() {
  return {{.name = start_name, .summary = "Opens a resumable upload.", .is_auxiliary = true, .handle = start},
          {.name = continue_name,
           .summary = "Takes a part of a resumable upload that is not its last, or tells how much has come.",
           .is_auxiliary = true,
           .handle = carry_on}};
}

bool is_upload(const WireRequest& request) {
  return request.path.starts_with("/upload/") || request.path.starts_with("/resumable/upload/");
}

void decode_upload(WireRequest request, Call& call, const Decode& decode) {
  if (request.kind == Body::too_large) {
    throw unsupported("over 16 MiB in one request; send it as resumable, with a smaller chunk size");
  }
  const bool is_resumable = request.segments.front() == "resumable";
  request.segments.erase(request.segments.begin(), request.segments.begin() + (is_resumable ? 2 : 1));
  const Value query = request.query;
  request.query = query.without("uploadType").without("upload_protocol").without("upload_id");
  std::string_view type = query[query["uploadType"].is_null() ? "upload_protocol" : "uploadType"].text();
  if (type.empty()) type = request.media_type == "multipart/related" ? "multipart" : "media";

  if (query["upload_id"].is_string()) {
    decode_part(request, query["upload_id"].text(), call, decode);
  } else if (!find_header(*request.headers, "X-Goog-Upload-Command").empty()) {
    throw unsupported("uploads by X-Goog-Upload-Command");
  } else if (is_resumable || type == "resumable") {
    decode_start(request, call, decode);
  } else if (type == "multipart") {
    decode_multipart(request, call, decode);
  } else if (type == "media" || type == "raw") {
    const Value media = media_of(request.media_type, request.scrub(std::string(request.bytes)));
    decode_metadata(request, {}, call, decode);
    call.args = call.args.with("media", media);
  } else {
    throw invalid("Invalid upload type: " + abbreviate(type, 100), "uploadType");
  }
}

std::string_view token_in_upload_id(const WireRequest& request) {
  const std::string_view id = request.query["upload_id"].text();
  const std::size_t second_dot = id.find('.', id.find('.') + 1);
  return second_dot != std::string_view::npos && is_upload(request) ? id.substr(second_dot + 1) : std::string_view();
}

Value with_earlier_parts(const World& world, const Call& call) {
  const Value& part = call.notes["upload"];
  if (part.is_null() || call.name == continue_name) return call.args;
  const Value session = world.find(upload_sessions(), part["session"].text());
  std::string bytes;
  for (const Value& earlier : session["parts"].items()) bytes += unpack_bytes(earlier);
  bytes += new_bytes(session, part);
  const Value& type = session["mimeType"] == "" ? part["mimeType"] : session["mimeType"];
  return call.args.with(session["args"]).with("media", media_of(type.text(), bytes));
}

void admit_upload(const World& world, const Call& call, const Actor& actor) {
  const Value& part = call.notes["upload"];
  if (part.is_null()) return;
  const Value session = world.find(upload_sessions(), part["session"].text());
  if (session["actor"] != actor.handle || session["operation"] != part["operation"] ||
      from_unix_micros(session["expires"].integer()) <= world.now()) {
    throw not_found("Not Found");
  }
  if (!session["reply"].is_null()) return;
  const std::int64_t received = session["received"].integer();
  if (part["offset"].integer() > received) {
    throw bad_upload(fmt::format("Invalid request. The upload offset is {} byte(s), but only {} have been received.",
                                 part["offset"].integer(), received));
  }
  const Value& total = part["total"];
  if (!total.is_null() && (total.integer() < received || (!session["size"].is_null() && total != session["size"]))) {
    throw bad_upload("Invalid request. The size in Content-Range is not that of the upload.");
  }
}

Reply finish_upload(Context& context, const std::function<Reply(Context&)>& handle) {
  const Value& key = context.notes["upload"]["session"];
  const Value session = context.tx.find(upload_sessions(), key.text());
  if (!session["reply"].is_null()) return session["reply"];
  Reply reply = handle(context);
  context.tx.put(upload_sessions(), key, session.without("parts").with("reply", reply.body));
  return reply;
}

}  // namespace sandlot::google
