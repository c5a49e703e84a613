#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "scenario/generate/touched.hpp"
#include "services/openapi/infer/words.hpp"

namespace sandlot::generate {
namespace {

namespace words = openapi::inferred::words;

/// Longer lines are generated code or data.
constexpr std::size_t longest_line = 2000;

/// A path's segments. One that is filled in is empty.
using Segments = std::vector<std::string_view>;

bool is_in_name(char byte) { return is_ascii_letter(byte) || is_ascii_digit(byte) || byte == '_' || byte == '-'; }
bool is_in_segment(char byte) { return is_in_name(byte) || byte == '.' || byte == ':'; }
bool is_quote(char byte) { return byte == '"' || byte == '\'' || byte == '`'; }

std::string_view run_at(std::string_view line, std::size_t start, bool (*belongs)(char)) {
  const std::string_view rest = line.substr(start);
  return rest.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(rest, belongs) - rest.begin()));
}

/// What follows each slash, however the path is pieced together, and a word between a quote and a slash.
Segments segments_in(std::string_view line) {
  Segments segments;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] != '/' && !is_quote(line[at])) continue;
    const std::string_view segment = run_at(line, at + 1, is_in_segment);
    if (line[at] == '/' || (!segment.empty() && line.substr(at + 1 + segment.size()).starts_with('/')))
      segments.push_back(segment);
  }
  return segments;
}

Segments segments_of(std::string_view path) {
  Segments segments = split(path, '/');
  std::erase(segments, "");
  for (std::string_view& segment : segments) {
    if (segment.find('{') != std::string_view::npos) segment = {};
  }
  return segments;
}

/// Finds the operations that lines of code name.
class Reader {
 public:
  Reader(const openapi::Description& description, const openapi::Model& model) : description_(description) {
    for (std::size_t at = 0; at < description.endpoints.size(); ++at) {
      const openapi::Endpoint& endpoint = description.endpoints[at];
      paths_.push_back(segments_of(endpoint.path));
      // An id of one word, such as "list", is in all code.
      if (words::of(endpoint.name).size() > 1) by_id_[words::bare(endpoint.name)].insert(at);
      if (const openapi::Resource* resource = model.roles[at].resource)
        by_resource_[words::bare(resource->name)].insert(at);
    }
  }

  Touched read(std::string_view line) const {
    if (line.size() > longest_line) return {};
    Touched found = by_path(line);
    Touched resources;
    for (std::size_t at = 0; at < line.size(); ++at) {
      const std::string_view name = run_at(line, at, is_in_name);
      if (name.empty()) continue;
      add(found, by_id_, name);
      // As an SDK or a helper is told: `client.invoices.create(…)`, `get("invoices")`.
      if (at > 0 &&
          (line[at - 1] == '.' || (is_quote(line[at - 1]) && line.substr(at + name.size()).starts_with(line[at - 1]))))
        add(resources, by_resource_, name);
      at += name.size();
    }
    return found.empty() ? resources : found;
  }

 private:
  using Index = std::map<std::string, Touched>;

  static void add(Touched& found, const Index& index, std::string_view name) {
    if (const auto entry = index.find(words::bare(name)); entry != index.end())
      found.insert(entry->second.begin(), entry->second.end());
  }

  /// The longest paths that start at this segment, and of those the ones with most fixed words.
  Touched best_at(const Segments& seen, std::size_t start, std::size_t& length) const {
    Touched best;
    std::pair<std::size_t, std::ptrdiff_t> best_score;
    for (std::size_t at = 0; at < paths_.size(); ++at) {
      const Segments& path = paths_[at];
      const std::pair score(path.size(), std::ssize(path) - std::ranges::count(path, ""));
      if (score.second == 0 || score < best_score || start + path.size() > seen.size()) continue;
      const auto fits = [](std::string_view wanted, std::string_view given) {
        return wanted.empty() || wanted == given;
      };
      if (!std::equal(path.begin(), path.end(), seen.begin() + static_cast<std::ptrdiff_t>(start), fits)) continue;
      if (score > best_score) best.clear();
      best_score = score;
      best.insert(at);
    }
    length = std::max<std::size_t>(best_score.first, 1);
    return best;
  }

  /// If the line has the method of some of them, only those.
  Touched by_path(std::string_view line) const {
    const Segments seen = segments_in(line);
    Touched found;
    for (std::size_t start = 0, length = 0; start < seen.size(); start += length)
      found.merge(best_at(seen, start, length));
    if (found.empty()) return found;
    const std::vector<std::string> said = words::of(line);
    Touched by_method = found;
    std::erase_if(by_method, [&](std::size_t at) {
      return std::ranges::count(said, to_lower(description_.endpoints[at].method)) == 0;
    });
    return by_method.empty() ? found : by_method;
  }

  const openapi::Description& description_;
  std::vector<Segments> paths_;
  Index by_id_;
  Index by_resource_;
};

}  // namespace

Touched operations_in_diff(const openapi::Description& description, const openapi::Model& model,
                           std::string_view diff) {
  const Reader reader(description, model);
  Touched touched;
  Touched changed;
  Touched context;
  const auto end_hunk = [&] {
    touched.merge(changed.empty() ? context : changed);
    changed.clear();
    context.clear();
  };
  bool is_in_hunk = false;
  for (const std::string_view line : split(diff, '\n')) {
    if (line.starts_with("@@") || line.starts_with("diff ")) {
      end_hunk();
      is_in_hunk = line.starts_with("@@");
    } else if (is_in_hunk && !line.empty()) {
      (line.front() == ' ' ? context : changed).merge(reader.read(line.substr(1)));
    }
  }
  end_hunk();
  return touched;
}

}  // namespace sandlot::generate
