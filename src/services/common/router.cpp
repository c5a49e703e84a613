#include "services/common/router.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace sandlot {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// The text around a segment's variables, whose names are added to `names`.
std::vector<std::string> parse_segment(std::string_view segment, std::vector<std::string>& names) {
  std::vector<std::string> literals;
  for (;;) {
    const std::size_t open = segment.find('{');
    const std::size_t close = segment.find('}', open);
    if (close == none) break;
    literals.emplace_back(segment.substr(0, open));
    names.emplace_back(segment.substr(open + 1, close - open - 1));
    segment.remove_prefix(close + 1);
  }
  literals.emplace_back(segment);
  return literals;
}

/// Adds the values of the variables between `literals`. Earlier ones take as much as they can: "a.b.c" is "a.b" and
/// "c".
bool capture(std::string_view segment, const std::vector<std::string>& literals,
             std::vector<std::string_view>& values) {
  if (!segment.starts_with(literals.front()) || !segment.ends_with(literals.back())) return false;
  segment = segment.substr(literals.front().size(), segment.size() - literals.front().size() - literals.back().size());
  const std::size_t first = values.size();
  values.resize(first + literals.size() - 1);
  for (std::size_t position = literals.size() - 2; position > 0; --position) {
    const std::string& literal = literals[position];
    if (segment.size() <= literal.size()) return false;
    const std::size_t at = segment.rfind(literal, segment.size() - literal.size() - 1);
    if (at == none) return false;
    values[first + position] = segment.substr(at + literal.size());
    segment = segment.substr(0, at);
  }
  values[first] = segment;
  return !segment.empty();
}

}  // namespace

class Router::Search {
 public:
  Search(const Router& router, std::string_view method, bool final_slash)
      : router_(router), method_(method), final_slash_(final_slash) {}

  Match run(std::span<const std::string> segments) && {
    if (descend(router_.nodes_.front(), segments)) match_.allowed.clear();
    std::ranges::sort(match_.allowed);
    match_.allowed.erase(std::ranges::unique(match_.allowed).begin(), match_.allowed.end());
    return std::move(match_);
  }

 private:
  bool descend(const Node& node, std::span<const std::string> rest) {
    if (rest.empty()) return arrive(node);
    const std::string_view segment = rest.front();
    const auto literal = node.literals.find(segment);
    if (literal != node.literals.end() && descend(router_.nodes_[literal->second], rest.subspan(1))) return true;
    const std::size_t captured = values_.size();
    for (const Pattern* pattern : candidates(node, segment)) {
      if (capture(segment, pattern->literals, values_) && descend(router_.nodes_[pattern->node], rest.subspan(1))) {
        return true;
      }
      values_.resize(captured);
    }
    return node.span != 0 && descend_span(router_.nodes_[node.span], rest);
  }

  bool descend_span(const Node& after, std::span<const std::string> rest) {
    const std::size_t captured = values_.size();
    std::string value;
    for (std::size_t taken = 1; taken <= rest.size() && !rest[taken - 1].empty(); ++taken) {
      value.append(taken > 1 ? "/" : "").append(rest[taken - 1]);
      values_.emplace_back(value);
      if (descend(after, rest.subspan(taken))) return true;
      values_.resize(captured);
    }
    return false;
  }

  /// The patterns that may start and end as the segment does, the most literal first.
  static std::vector<const Pattern*> candidates(const Node& node, std::string_view segment) {
    std::vector<const Pattern*> found;
    for (const auto& [start, end] : node.affix_lengths) {
      if (start + end >= segment.size()) continue;
      const auto patterns =
          node.patterns.find(std::string(segment.substr(0, start)).append(segment.substr(segment.size() - end)));
      if (patterns == node.patterns.end()) continue;
      for (const Pattern& pattern : patterns->second) {
        if (pattern.literals.front().size() == start) found.push_back(&pattern);
      }
    }
    std::ranges::sort(found, [](const Pattern* left, const Pattern* right) {
      return std::pair(right->literal_bytes, left->node) < std::pair(left->literal_bytes, right->node);
    });
    return found;
  }

  const Route* route_for(const Node& node, std::string_view method) const {
    const Route* found = nullptr;
    for (const Route& route : node.routes) {
      if (route.method != method) continue;
      if (route.final_slash == final_slash_) return &route;
      if (found == nullptr) found = &route;
    }
    return found;
  }

  bool arrive(const Node& node) {
    const Route* route = route_for(node, method_);
    if (route == nullptr && method_ == "HEAD") route = route_for(node, "GET");
    if (route == nullptr) {
      for (const Route& other : node.routes) {
        match_.allowed.push_back(other.method);
        if (other.method == "GET") match_.allowed.emplace_back("HEAD");
      }
      return false;
    }
    match_.route = route->index;
    // Two variables with nothing between them may have divided a character.
    for (std::size_t position = 0; position < values_.size(); ++position) {
      match_.variables.emplace_back(route->names[position], utf8::repair(values_[position]));
    }
    return true;
  }

  const Router& router_;
  std::string_view method_;
  bool final_slash_;
  std::vector<std::string_view> values_;
  Match match_;
};

std::size_t Router::add_segment(std::size_t parent, std::vector<std::string> literals) {
  Node& node = nodes_[parent];
  std::size_t child = nodes_.size();
  if (literals.size() == 1) {
    child = node.literals.try_emplace(std::move(literals.front()), child).first->second;
  } else {
    std::vector<Pattern>& alike = node.patterns[literals.front() + literals.back()];
    if (const auto same = std::ranges::find(alike, literals, &Pattern::literals); same != alike.end())
      return same->node;
    const std::pair lengths(literals.front().size(), literals.back().size());
    if (std::ranges::find(node.affix_lengths, lengths) == node.affix_lengths.end())
      node.affix_lengths.push_back(lengths);
    const std::size_t literal_bytes = join(literals, "").size();
    alike.push_back({std::move(literals), literal_bytes, child});
  }
  if (child == nodes_.size()) nodes_.emplace_back();
  return child;
}

void Router::add(std::string_view method, std::string_view path_template, std::size_t route, Spans spans) {
  std::vector<std::string_view> segments = split(path_template.substr(path_template.starts_with('/') ? 1 : 0), '/');
  Route added{.method = std::string(method), .final_slash = segments.back().empty(), .index = route};
  if (added.final_slash) segments.pop_back();
  std::size_t node = 0;
  for (const std::string_view segment : segments) {
    if (spans == Spans::none || !segment.starts_with("{+")) {
      node = add_segment(node, parse_segment(segment, added.names));
      continue;
    }
    added.names.emplace_back(segment.substr(2, segment.size() - 3));
    if (nodes_[node].span == 0) {
      nodes_[node].span = nodes_.size();
      nodes_.emplace_back();
    }
    node = nodes_[node].span;
  }
  nodes_[node].routes.push_back(std::move(added));
}

Router::Match Router::find(std::string_view method, std::span<const std::string> segments) const {
  const bool final_slash = !segments.empty() && segments.back().empty();
  return Search(*this, method, final_slash).run(segments.first(segments.size() - (final_slash ? 1 : 0)));
}

}  // namespace sandlot
