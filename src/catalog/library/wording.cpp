#include "catalog/library/wording.hpp"

#include <fmt/core.h>

#include <vector>

#include "base/text.hpp"
#include "catalog/library/blanks.hpp"

namespace sandlot::library {
namespace {

namespace fs = std::filesystem;

std::string in_words(const openapi::SecurityScheme& scheme) {
  using Kind = openapi::SecurityScheme::Kind;
  if (scheme.kind == Kind::basic) return "as the user name of Basic authentication";
  if (scheme.kind != Kind::api_key) return "as a bearer token";
  const char* place = scheme.place == openapi::Place::query    ? "query parameter"
                      : scheme.place == openapi::Place::cookie ? "cookie"
                                                               : "header";
  return fmt::format("in the {} {}", place, literal(scheme.parameter));
}

}  // namespace

std::string in_line(std::string_view text) { return replace_all(printable(text), "\xE2\x80\xA8", " "); }

std::string in_words(const openapi::SampleRequest& request) {
  const openapi::Endpoint& endpoint = *request.endpoint;
  std::vector<std::string> credentials;
  if (!endpoint.security.empty()) {
    for (const openapi::SecurityScheme& scheme : endpoint.security.front()) credentials.push_back(in_words(scheme));
  }
  std::string text =
      fmt::format("{} {} (the operation {}), with the token {}", endpoint.method, in_line(request.target),
                  literal(endpoint.name), credentials.empty() ? "left out" : join(credentials, " and "));
  if (request.headers.size() > 0) text += ", the headers " + literal(request.headers);
  if (request.body.is_null()) return text;
  if (request.new_id) {
    text += fmt::format(", an unused id like {} for {}", literal(openapi::sample_id(*request.new_id, 999)),
                        openapi::new_id_blank);
  }
  std::string body = replace_all(literal(request.body), literal(openapi::new_id_blank), openapi::new_id_blank);
  if (request.has_numeric_id) body = replace_all(body, literal(openapi::id_blank), openapi::id_blank);
  const std::string& type = endpoint.body.front().media_type;
  const bool is_open = type.find('*') != std::string::npos;
  return fmt::format("{}, and this body as {}: {}", text, is_open ? "application/json" : in_line(type), body);
}

Value path_from(const std::optional<fs::path>& home, const Value& path) {
  const fs::path full = fs::weakly_canonical(fs::absolute(path.text()));
  return (home ? full.lexically_proximate(fs::weakly_canonical(fs::absolute(*home))) : full).generic_string();
}

}  // namespace sandlot::library
