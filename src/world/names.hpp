#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "expr/expression.hpp"
#include "value/document.hpp"
#include "world/world.hpp"

/// Holds what users write against the names that a world has, because a misspelt name makes a `never` pass for ever.
/// Everything here throws InvalidInput.
namespace sandlot {

/// The name of an operation that Sandlot emulates.
std::string parse_operation(const Node& node, const Blueprint& blueprint);

enum class Operations : bool { emulated, vendors };

/// A glob that matches at least one operation.
std::string parse_operation_glob(const Node& node, const Blueprint& blueprint, Operations among);

/// A glob that matches at least one visible collection.
std::string parse_collection_glob(const Node& node, const Blueprint& blueprint);

/// Parses expressions, and refuses those with an unknown name, a comparison that cannot hold, or a literal outside a
/// fixed vocabulary such as the operations. A literal that is nearly a word of an open one draws a warning.
/// It reads no more records than its literals call for. For one thread.
class NameChecker {
 public:
  explicit NameChecker(const World& world);

  expr::Expression expression(const Node& node, const expr::Scope& scope, std::vector<Diagnostic>& warnings) const;
  /// An expression that is only part of the node's text.
  expr::Expression embedded(const Node& node, expr::Span part, const expr::Scope& scope,
                            std::vector<Diagnostic>& warnings) const;
  /// An expression that must give true or false.
  expr::Expression condition(const Node& node, const expr::Scope& scope, std::vector<Diagnostic>& warnings) const;

 private:
  struct Words {
    std::vector<std::string> words;
    bool fixed = false;  ///< No call can add one
  };
  using Vocabularies = std::map<std::string, Words, std::less<>>;
  /// A parameter that holds one service's ids. Its shape cannot say so if another service has a namesake.
  struct IdParameter {
    std::string name;
    std::string vocabulary;
    std::string service;
  };
  struct Doubt {
    std::string message;
    std::string hint;
    bool certain = false;
  };

  std::pair<expr::Expression, expr::Shape> analyse(const Node& node, expr::Span part, const expr::Scope& scope,
                                                   std::vector<Diagnostic>& warnings) const;
  /// Of the parameter that the literal is compared with, unless the source is about another service. May be empty.
  std::string id_vocabulary(std::string_view source, const expr::Literal& literal) const;
  /// The declared ones, and the words of every record.
  const Vocabularies& all_vocabularies() const;
  /// Null if neither the blueprint nor any record has it.
  const Words* find_vocabulary(std::string_view name) const;
  /// Whether some word of the vocabulary fits. It reads the smallest collections first, and stops at the first word.
  bool has_word_for(const expr::Literal& literal) const;
  std::optional<Doubt> doubt(const expr::Literal& literal) const;
  std::optional<Doubt> doubt_open_word(const expr::Literal& literal, const Words& own) const;
  std::optional<Doubt> doubt_free_text(const std::string& text) const;

  World world_;
  Vocabularies declared_;                  ///< Those that no record adds to
  std::vector<std::string> closed_names_;  ///< Of those that records hold, and no call adds to
  mutable std::optional<Vocabularies> all_;
  std::vector<IdParameter> id_parameters_;
  std::vector<std::string> services_;
};

/// Points at a problem within the expression that the node holds.
Diagnostic locate(const Node& node, const expr::Problem& problem);

}  // namespace sandlot
