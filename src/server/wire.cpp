#include "server/wire.hpp"

#include <map>
#include <vector>

#include "base/utf8.hpp"
#include "net/form.hpp"
#include "value/json.hpp"

namespace sandlot::server {
namespace {

using Body = WireRequest::Body;

bool is_latin1(std::string_view charset) { return charset == "iso-8859-1" || charset == "latin1"; }

bool is_utf8(std::string_view bytes, std::string_view charset) { return !is_latin1(charset) && utf8::is_valid(bytes); }

std::string to_utf8(std::string_view bytes, std::string_view charset) {
  if (!is_latin1(charset)) return utf8::repair(bytes);
  std::string text;
  text.reserve(bytes.size());
  for (const char byte : bytes) utf8::append(text, static_cast<unsigned char>(byte));
  return text;
}

Value text_value(std::string_view bytes, std::string_view charset) {
  return is_utf8(bytes, charset) ? Value(bytes) : Value(to_utf8(bytes, charset));
}

Value gather_repeats(const std::vector<Member>& members) {
  std::map<std::string_view, std::vector<Value>> by_name;
  for (const Member& member : members) by_name[member.key.text()].push_back(member.value);
  std::vector<Member> gathered;
  for (const Member& member : members) {
    if (auto found = by_name.extract(member.key.text())) {
      gathered.push_back(
          {member.key, found.mapped().size() == 1 ? member.value : Value::list(std::move(found.mapped()))});
    }
  }
  return Value::object(std::move(gathered));
}

Value fields_value(const std::vector<net::FormField>& fields, std::string_view charset) {
  std::vector<Member> members;
  members.reserve(fields.size());
  for (const net::FormField& field : fields) {
    const std::string own = field.content_type.empty() ? "" : net::parse_media_type(field.content_type).charset;
    members.push_back({text_value(field.name, charset), text_value(field.value, own.empty() ? charset : own)});
  }
  Value object = Value::object(members);
  return object.size() == members.size() ? object : gather_repeats(members);
}

void decode_body(std::string_view body, const net::MediaType& media, WireRequest& wire) {
  if (media.type == "application/json" || media.type.ends_with("+json")) {
    wire.kind = Body::json;
    // The error's offset is left out, because it depends on the length of any URL of ours before it.
    if (auto json = is_utf8(body, media.charset) ? parse_json(body) : parse_json(to_utf8(body, media.charset))) {
      wire.body = std::move(*json);
    } else {
      wire.body_error = json.error().message;
    }
  } else if (media.type == "application/x-www-form-urlencoded") {
    wire.kind = Body::form;
    wire.body = fields_value(net::parse_form(body), media.charset);
  } else if (media.type == "multipart/form-data") {
    wire.kind = Body::multipart;
    if (auto parts = net::parse_multipart(body, media.boundary)) {
      wire.body = fields_value(*parts, media.charset);
      for (net::FormField& part : *parts) {
        wire.parts.push_back({to_utf8(part.name, media.charset), to_utf8(part.filename, media.charset),
                              utf8::repair(net::parse_media_type(part.content_type).type), std::move(part.value)});
      }
    } else {
      wire.body_error = utf8::repair(parts.error().message);
    }
  } else {
    wire.kind = Body::other;
    wire.body = text_value(body, media.charset);
  }
}

std::vector<std::string> decode_segments(std::string_view path) {
  std::vector<std::string> segments;
  for (const std::string_view segment : split(path.substr(path.starts_with('/') ? 1 : 0), '/')) {
    segments.push_back(utf8::repair(net::percent_decode(segment)));
  }
  return segments;
}

}  // namespace

Value decode_query(std::string_view query) { return fields_value(net::parse_form(query), {}); }

WireRequest decode_request(const net::Request& request, std::string_view path) {
  const net::MediaType media = net::parse_media_type(find_header(request.headers, "Content-Type"));
  WireRequest wire{.method = request.method,
                   .path = utf8::repair(net::percent_decode(path)),
                   .headers = &request.headers,
                   .query = decode_query(request.query),
                   .media_type = utf8::repair(media.type),
                   .charset = utf8::repair(media.charset),
                   .segments = decode_segments(path),
                   .bytes = request.body};
  if (request.body_too_large) {
    wire.kind = Body::too_large;
  } else if (!request.body.empty()) {
    decode_body(request.body, media, wire);
  }
  return wire;
}

}  // namespace sandlot::server
