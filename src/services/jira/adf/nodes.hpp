#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "services/jira/adf/adf.hpp"

/// What the readers and writers of documents share.
namespace sandlot::jira::adf {

using Nodes = std::vector<Value>;

/// How deep the nodes of a valid document may nest.
inline constexpr int max_depth = 40;

inline std::string_view type_of(const Value& node) { return node["type"].text(); }
bool may_contain(std::string_view parent, std::string_view child);

Value node(std::string_view type, Nodes content, Value attrs = {});
/// A mark, or a node that takes no content.
Value leaf(std::string_view type, Value attrs = {});
Value code_block(std::string_view code, std::string_view language);
Value mention(std::string_view account_id, const NameOf& name_of);

/// Collects inline nodes, and joins neighbouring texts that have the same marks.
class Inlines {
 public:
  /// Of marks of one type the last holds, and those that code cannot have are dropped from it.
  void add_text(std::string_view text, const Nodes& marks);
  void add(Value inline_node);
  Nodes take();

 private:
  void flush();

  Nodes nodes_;
  std::string text_;
  Nodes marks_;
};

/// A valid document of these blocks. One that may not stand where it is gives way to its contents.
Value document_of(const Nodes& blocks);

/// What a reader sees of a node that has no content: a text, a mention, an emoji, a date, a card and so on.
std::string label_of(const Value& node, const NameOf& name_of = {});

}  // namespace sandlot::jira::adf
