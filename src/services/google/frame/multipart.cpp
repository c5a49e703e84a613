#include "services/google/frame/multipart.hpp"

#include <fmt/core.h>

#include <algorithm>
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

std::vector<Entity> read_parts(const WireRequest& request, std::size_t most) {
  const std::string_view boundary = boundary_of(find_header(*request.headers, "Content-Type"));
  if (boundary.empty()) throw malformed("the Content-Type names no boundary");
  const std::string delimiter = fmt::format("--{}", boundary);
  const std::string_view body = request.bytes;
  std::vector<Entity> parts;
  std::size_t start = none;
  bool has_returns = false;
  for (std::string_view rest = body; !rest.empty();) {
    const std::size_t line_start = body.size() - rest.size();
    const std::string_view line = take_line(rest);
    if (!line.starts_with(delimiter)) continue;
    const std::string_view after = trim(line.substr(delimiter.size()));
    if (!after.empty() && after != "--") continue;
    if (start != none) {
      if (parts.size() == most) throw malformed(fmt::format("it has more than {} parts", most));
      // The line break before a delimiter belongs to the delimiter.
      std::string_view part = body.substr(start, line_start - start);
      if (part.ends_with('\n')) part.remove_suffix(1);
      if (has_returns && part.ends_with('\r')) part.remove_suffix(1);
      parts.push_back(read_entity(part));
    }
    if (after == "--") return parts;
    start = body.size() - rest.size();
    has_returns = body.substr(line_start + line.size()).starts_with('\r');
  }
  throw malformed("it lacks its closing boundary");
}

}  // namespace sandlot::google
