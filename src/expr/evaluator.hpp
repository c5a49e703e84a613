#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "expr/names.hpp"
#include "expr/shortcuts.hpp"
#include "expr/syntax.hpp"

namespace sandlot::expr {

/// Where in the scope a node is evaluated.
struct Frame {
  std::size_t visible_definitions = 0;
  std::vector<Datum> locals;
};

/// One evaluation: it loads each variable and evaluates each definition at most once. The data that it returns refer
/// to it and to the scope. Throws LimitReached.
class Evaluator {
 public:
  Evaluator(const Scope& scope, std::uint64_t step_budget);

  Datum evaluate(const Node& node, Frame& frame);
  /// Evaluates the argument of a macro for one element.
  Datum apply(const Node& body, Datum element, Frame& frame);

  Budget& budget() { return runtime_.budget; }

 private:
  Datum dispatch(const Node& node, Frame& frame);
  Datum once(const Node& node, Frame& frame, Datum (Evaluator::*compute)(const Node&, Frame&));
  Datum fail(const Problem& problem);
  Datum require(Type wanted, Datum value, const Node& node, std::string_view role);
  Datum condition(const Node& node, Frame& frame);
  Datum test(const Node& predicate, Datum element, Frame& frame);

  Datum named(const Node& node, Frame& frame);
  Datum variable(std::size_t position);
  Datum definition(std::size_t position);
  Datum index(const Node& node, Frame& frame);
  std::optional<Datum> part(const Node& node, Frame& frame);
  Datum list(const Node& node, Frame& frame);
  Datum map(const Node& node, Frame& frame);
  Datum call(const Node& node, Frame& frame);
  Datum run(const Node& node, std::span<const Datum> arguments);
  Datum logical(const Node& node, Frame& frame);
  Datum conditional(const Node& node, Frame& frame);

  Datum macro(const Node& node, Frame& frame);
  Datum exists_one(const Node& node, const Datum& range, Frame& frame);
  Datum collect(const Node& node, const Datum& range, Frame& frame);
  Datum map_optional(const Node& node, const Datum& optional, Frame& frame);

  const Scope* scope_;
  Runtime runtime_;
  Shortcuts shortcuts_;
  std::vector<std::optional<Datum>> variables_;
  std::vector<std::optional<Datum>> definitions_;
};

}  // namespace sandlot::expr
