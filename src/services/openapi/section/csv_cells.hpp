#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/spellings.hpp"
#include "services/openapi/section/csv.hpp"
#include "services/openapi/section/fields.hpp"

namespace sandlot::openapi::section {

struct Column {
  Cell heading;
  FieldPath path;  ///< Empty for a column without a heading
  schema::Schema schema;
};

/// Gives cells the types of their columns. A program writes a whole file in one way, so cells that can be read in only
/// one way settle those that could be read in two.
class Typist {
 public:
  Typist(const Source& source, char separator, std::span<const Column> columns, std::span<const Row> rows);

  /// Throws InvalidInput.
  Value value(const Cell& cell, const Column& column) const;

 private:
  Value value(const Cell& cell, const schema::Schema& schema, std::string_view text) const;
  Value number(const Cell& cell, std::string_view text, schema::Type type) const;
  Value list(const Cell& cell, const schema::Schema& item, std::string_view text) const;
  [[noreturn]] void fail(const Cell& cell, std::string message, std::string hint = {}) const;

  const Source& source_;
  char separator_;
  spellings::DecimalMark mark_{};
  bool has_both_marks_ = false;
  spellings::DayOrder order_{};
};

}  // namespace sandlot::openapi::section
