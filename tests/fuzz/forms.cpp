// An input is a Content-Type on one line, and then a body. It also serves as a query, a path and the fields of a form.

#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "net/form.hpp"
#include "server/wire.hpp"
#include "support/target.hpp"
#include "value/json.hpp"

namespace sandlot::fuzz {
namespace {

using Fields = std::vector<net::FormField>;

Value shown(const Fields& fields) {
  std::vector<Value> all;
  all.reserve(fields.size());
  for (const net::FormField& field : fields) all.push_back(Value::list({field.name, field.value, field.filename}));
  return Value::list(std::move(all));
}

/// `to_json` repairs what is not UTF-8, and so changes it.
void require_text(const Value& value) {
  require_same(value, parse_json(to_json(value), 2 * max_nesting).value_or("no JSON"), "a decoded request is UTF-8");
}

void decode(std::string_view type, std::string_view body) {
  const net::Request request{.method = "POST",
                             .query = std::string(body),
                             .headers = {{"Content-Type", std::string(type)}},
                             .body = std::string(body)};
  const WireRequest wire = server::decode_request(request, "/" + std::string(type));
  require_text(Value::list({wire.path, wire.query, wire.body, wire.body_error, wire.media_type, wire.charset}));
  require_text(Value::list_of(wire.segments));
  for (const WireRequest::Part& part : wire.parts) {
    require_text(Value::list({part.name, part.filename, part.media_type}));
    require(body.find(part.bytes) != std::string_view::npos, "a part's bytes are some of the body's");
  }
}

void write_and_read_form(const Fields& fields) {
  std::string text;
  for (const net::FormField& field : fields)
    text += fmt::format("{}={}&", percent_encode(field.name), replace_all(percent_encode(field.value), "%20", "+"));
  require_same(shown(fields), shown(net::parse_form(text)), "a form reads back");
}

void write_and_read_multipart(const Fields& fields, std::string_view line_end, std::string_view boundary) {
  Fields written;
  std::string body;
  for (const auto& [name, value, filename, type] : fields) {
    if (name.empty() || name.find_first_of("\r\n") != std::string::npos) continue;
    written.push_back({name, value, name});
    body +=
        fmt::format("--{1}{0}Content-Disposition: form-data; name=\"{2}\"; filename*=UTF-8''{3}{0}{0}{4}{0}", line_end,
                    boundary, replace_all(replace_all(name, "\\", "\\\\"), "\"", "\\\""), percent_encode(name), value);
  }
  const auto read = net::parse_multipart(fmt::format("{}--{}--{}", body, boundary, line_end), boundary);
  require_same(shown(written), read ? shown(*read) : Value(read.error().message), "a multipart body reads back");
}

}  // namespace

void try_input(std::string_view input) {
  const std::string_view type = input.substr(0, input.find('\n'));
  const std::string_view body = input.substr(std::min(type.size() + 1, input.size()));
  decode(type, body);
  const Fields fields = net::parse_form(body);
  write_and_read_form(fields);
  write_and_read_multipart(fields, input.size() % 2 == 0 ? "\r\n" : "\n", to_hex(sha256(input)));
  require(from_base64(to_base64(body)) == body && from_base64(to_base64url(body)) == body, "Base64 reads back");
  if (const auto bytes = from_base64(body)) require(bytes->size() <= body.size(), "Base64 decodes to no more");
  require(utf8::is_valid(printable(body)) && utf8::is_valid(utf8::repair(body)), "repaired text is UTF-8");
}

}  // namespace sandlot::fuzz
