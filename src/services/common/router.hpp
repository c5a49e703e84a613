#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace sandlot {

/// Finds which of many path templates a request is for, in a time that does not depend on how many there are.
///
/// A variable stands for a whole segment or a part of one (`/report.{format}`), and is never empty. From left to right,
/// a literal segment beats a partial template, which beats a bare variable; one that leads nowhere, or not to the
/// request's method, gives way to the next. A final slash matters only between two routes that differ in nothing else.
/// HEAD falls back on GET.
///
/// Where spans are allowed, `{+name}` takes one segment or more: as few as lead to a route, and only if no other does.
class Router {
 public:
  struct Match {
    std::optional<std::size_t> route;
    /// The route's variables, in their order. The names last as long as the router.
    std::vector<std::pair<std::string_view, std::string>> variables;
    /// Without a route: the methods that the path does have, in alphabetical order.
    std::vector<std::string> allowed;

    bool knows_path() const { return route || !allowed.empty(); }
  };

  enum class Spans : bool { none, allowed };

  /// Of two routes that no request can tell apart, the first counts.
  void add(std::string_view method, std::string_view path_template, std::size_t route, Spans spans = Spans::none);

  /// `segments` are decoded. A final slash is an empty last one.
  Match find(std::string_view method, std::span<const std::string> segments) const;

 private:
  struct Hash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
  };
  template <typename T>
  using ByText = std::unordered_map<std::string, T, Hash, std::equal_to<>>;

  struct Route {
    std::string method;
    bool final_slash = false;
    std::vector<std::string> names;
    std::size_t index = 0;
  };

  /// A segment with variables in it.
  struct Pattern {
    std::vector<std::string> literals;  ///< Before, between and after them
    std::size_t literal_bytes = 0;
    std::size_t node = 0;
  };

  struct Node {
    ByText<std::size_t> literals;
    ByText<std::vector<Pattern>> patterns;                           ///< By their first and last literal, joined
    std::vector<std::pair<std::size_t, std::size_t>> affix_lengths;  ///< The lengths that those two come in
    std::size_t span = 0;  ///< The node after a variable that spans segments, if there is one
    std::vector<Route> routes;
  };

  class Search;

  std::size_t add_segment(std::size_t parent, std::vector<std::string> literals);

  std::vector<Node> nodes_ = std::vector<Node>(1);
};

}  // namespace sandlot
