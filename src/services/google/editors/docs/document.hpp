#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "world/transaction.hpp"

/// A document while a call works on it: a flat run of units, each of which takes one of Google's indexes.
namespace sandlot::google::docs {

/// What a unit holds in place of a character. No text can have these.
namespace mark {
inline constexpr char32_t second_half = 0;  ///< Of a character that takes two units of UTF-16
inline constexpr char32_t table = 1;
inline constexpr char32_t row = 2;
inline constexpr char32_t cell = 3;
inline constexpr char32_t table_end = 4;
inline constexpr char32_t section = 5;  ///< At index 0
inline constexpr char32_t page_break = 0x0C;
}  // namespace mark

/// A position in a document's `looks`.
using Look = std::uint32_t;
inline constexpr Look no_style = 0;
inline constexpr Look usual_paragraph = 1;

/// Plain bytes, as an edit moves all the units after it.
struct Unit {
  char32_t code = 0;
  Look style = no_style;             ///< A TextStyle
  Look paragraph = usual_paragraph;  ///< On the newline that ends one: its `paragraphStyle` and `bullet`

  bool is_structure() const { return code >= mark::table && code <= mark::section; }
};

Value plain_paragraph();

struct Document {
  std::string id;
  std::vector<Unit> units;
  Value lists = Value::object();       ///< By id
  Value named_ranges = Value::list();  ///< Each with `namedRangeId`, `name`, `startIndex` and `endIndex`
  Value links = Value::list();         ///< The addresses in the HTML that it was made from
  Value revision;                      ///< As it was loaded
  std::vector<Value> looks{Value::object(), plain_paragraph()};  ///< Some may be equal
  mutable std::size_t steps = 0;

  bool are_alike(Look one, Look other) const { return one == other || looks[one] == looks[other]; }
  Look add_look(Value look);
  /// Counts the call's work, and refuses too much: each request of a batch can touch the whole document. A step is
  /// about a nanosecond.
  void spend(std::size_t more_steps) const;
};

/// Units that take the place of others.
struct Edit {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::vector<Unit> units;
};

const Collection& documents();

/// It has one paragraph more than the text has newlines.
Document new_document(std::string_view id, std::string_view text = {});
/// Without units if there is no such document.
Document load_document(const World& world, std::string_view id);
/// Returns the revision's id, which is new only if something has changed.
Value save_document(Transaction& tx, const Document& document);

/// Without the characters that Docs strips. Each newline ends a paragraph like `paragraph`.
std::vector<Unit> units_of(std::string_view text, Look style, Look paragraph);
/// Marks come out as they are, but for second halves.
std::string characters_of(std::span<const Unit> units);
/// The edits are in order and do not overlap. Named ranges follow their text.
void apply_edits(Document& document, std::span<const Edit> edits);

/// A Body's `content`.
Value body_content(const Document& document);
std::string to_markdown(const Document& document);
std::string to_html(const Document& document);

}  // namespace sandlot::google::docs
