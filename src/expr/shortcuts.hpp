#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "expr/syntax.hpp"

namespace sandlot::expr {

class Evaluator;
struct Frame;

/// Keeps a search inside a macro from going through a whole list for each of the macro's elements. No result changes,
/// and no failure. For one evaluation, and for nodes that are inside a macro.
class Shortcuts {
 public:
  /// Where to keep the value of a node that reads data, but no variable of the macros around it. Null for any other.
  std::optional<Datum>* lasting_value(const Node& node, const Frame& frame);

  /// A macro's range, without elements that are bound to make no difference.
  Datum narrowed(const Node& macro, Datum range, Evaluator& evaluator, Frame& frame);
  /// The list on the right of `in`, without elements that cannot equal the item.
  Datum narrowed(const Node& in, const Datum& item, Datum list, Evaluator& evaluator, Frame& frame);

 private:
  /// An equality between something of the element alone and something that is the same for all elements.
  struct Join {
    const Node* key = nullptr;
    const Node* sought = nullptr;
  };

  struct Index {
    std::vector<Join> joins;
    Datum all;  ///< The elements that no condition on the element alone rules out
    /// Those, by a hash of their keys. Nothing if a key could not be evaluated.
    std::optional<std::unordered_map<std::size_t, Datum>> by_hash;

    Datum under(std::size_t hash) const;
  };

  struct Memory {
    bool is_lasting = false;
    std::optional<Datum> value;
    std::size_t searches = 0;
    std::optional<Index> index;
  };

  Memory& memory_of(const Node& node, const Frame& frame);
  /// Whether this is the search at which a range, which must be the same each time, has become worth an index.
  static bool is_due(Memory& memory, const Node& range, const Frame& frame);
  static std::optional<Index> index_for(const Node& macro, const Datum& range, Evaluator& evaluator, Frame& frame);

  /// By the node and the number of definitions that it sees.
  std::map<std::pair<const Node*, std::size_t>, Memory> memories_;
};

}  // namespace sandlot::expr
