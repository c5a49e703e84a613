#include "services/google/frame/multipart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/text.hpp"
#include "services/google/core/errors.hpp"

namespace sandlot::google {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::size_t max_headers = 100;

Refusal malformed(std::string_view why) {
  return failure(400, "badContent", fmt::format("Malformed multipart body: {}.", why));
}

std::string_view boundary_of(std::string_view content_type) {
  constexpr std::string_view name = "boundary=";
  const std::size_t found = to_lower(content_type).find(name);
  if (found == none) return {};
  const std::string_view rest = content_type.substr(found + name.size());
  return rest.starts_with('"') ? rest.substr(1, rest.find('"', 1) - 1) : trim(rest.substr(0, rest.find(';')));
}

}  // namespace

std::string_view take_line(std::string_view& rest) {
  std::string_view line = rest.substr(0, rest.find('\n'));
  rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::string bare_type(std::string_view content_type) {
  return to_lower(trim(content_type.substr(0, content_type.find(';'))));
}

Entity read_entity(std::string_view text) {
  Headers headers;
  for (std::string_view line = take_line(text); !line.empty(); line = take_line(text)) {
    const std::size_t colon = line.find(':');
    if (!headers.empty() && (line.front() == ' ' || line.front() == '\t')) {
      headers.back().second += line;
    } else if (colon == none || headers.size() == max_headers) {
      throw malformed("a part has no blank line after its headers");
    } else {
      headers.emplace_back(trim(line.substr(0, colon)), trim(line.substr(colon + 1)));
    }
  }
  return {std::move(headers), text};
}

Multipart split_multipart(std::string_view body, std::string_view boundary, Content content, std::size_t most) {
  const std::string delimiter = fmt::format("--{}", boundary);
  Multipart found;
  std::size_t start = 0;
  bool has_returns = true;
  for (std::string_view rest = body; !rest.empty() && found.parts.size() <= most;) {
    const std::size_t line_start = body.size() - rest.size();
    const std::string_view line = take_line(rest);
    if (!line.starts_with(delimiter)) continue;
    const std::string_view after = trim(line.substr(delimiter.size()));
    if (!after.empty() && after != "--") continue;
    // The line break before a delimiter belongs to the delimiter.
    std::string_view passed = body.substr(start, line_start - start);
    if (passed.ends_with('\n')) passed.remove_suffix(has_returns && passed.ends_with("\r\n") ? 2 : 1);
    (start == 0 ? found.preamble : found.parts.emplace_back()) = passed;
    if (after == "--") {
      found.epilogue = rest;
      found.is_closed = true;
      return found;
    }
    start = body.size() - rest.size();
    has_returns = content == Content::text || body.substr(line_start + line.size()).starts_with('\r');
  }
  if (start != 0 && start < body.size()) found.parts.push_back(body.substr(start));
  return found;
}

std::vector<Entity> read_parts(const WireRequest& request, std::size_t most) {
  const std::string_view boundary = boundary_of(find_header(*request.headers, "Content-Type"));
  if (boundary.empty()) throw malformed("the Content-Type names no boundary");
  const Multipart found = split_multipart(request.bytes, boundary, Content::binary, most);
  if (found.parts.size() > most) throw malformed(fmt::format("it has more than {} parts", most));
  if (!found.is_closed) throw malformed("it lacks its closing boundary");
  std::vector<Entity> parts;
  std::ranges::transform(found.parts, std::back_inserter(parts), read_entity);
  return parts;
}

}  // namespace sandlot::google
