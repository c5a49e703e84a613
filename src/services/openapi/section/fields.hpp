#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/spellings.hpp"
#include "services/openapi/model.hpp"

/// Holds what a section says about records against their schemas.
namespace sandlot::openapi::section {

using FieldPath = std::vector<std::string>;

/// Why a value cannot be in a field.
struct Misfit {
  FieldPath path;  ///< Keys and positions, from the record
  std::string message;
  std::string hint;
  bool is_unknown = false;  ///< The path's last key is the fault, not its value
};

/// The fields that a resource's records may have.
class Fields {
 public:
  Fields(const Model& model, const Resource& resource);

  const Resource& resource() const { return *resource_; }
  std::vector<std::string> names() const;
  /// Null if a record has no such field.
  const schema::Schema* find(std::string_view name) const;
  /// Through maps and lists. Nothing if there is no such field.
  std::optional<schema::Schema> find(std::span<const std::string> path) const;
  /// Those that a client must send to create a record, and that the API then shows.
  const std::vector<std::string>& demanded() const { return demanded_; }

  /// See `respell`.
  Value respelt(const Value& record) const;
  /// The first fault among the members of `record`. What is missing is none, at any depth.
  std::optional<Misfit> misfit(const Value& record) const;
  /// Why there is no field at this path; nothing if there is one.
  std::optional<Misfit> unknown(std::span<const std::string> path) const;

 private:
  struct Field {
    std::string name;
    std::vector<schema::Schema> schemas;  ///< As it is shown, and as it is written. Any one will do.
  };

  void add(const std::string& name, const schema::Schema& schema);

  bool is_known(std::string_view name) const;

  const Resource* resource_;
  std::vector<Field> fields_;
  std::vector<std::string> demanded_;
  bool takes_any_ = false;
};

/// Those of its properties, and of its variants'.
std::vector<std::string> property_names(const schema::Schema& schema);

/// Whether it is a date, or a date and time.
bool has_time_format(const schema::Schema& schema);

/// A time in any spelling, in one that `respell` reads. Nothing if it is none.
std::optional<std::string> usual_time(std::string_view text, spellings::DayOrder order = {});

/// The record with the dates and booleans that people spell in other ways spelt as JSON has them. For seeds alone.
Value with_usual_spellings(const Fields& fields, const Value& record);

/// Whether a record must name its parent.
bool needs_parent(const Resource& resource);

/// The resource that `name`, written in `node`, names. Throws InvalidInput.
const Resource& parse_resource(const Node& node, std::string_view name, const Model& model);

/// The first fault of a value, other than what it lacks. A key that the schema does not describe is one.
std::optional<Misfit> misfit_of(const schema::Schema& schema, const Value& value, const FieldPath& at = {});

/// Throws InvalidInput, at the part of `record` that is at fault.
[[noreturn]] void refuse_at(const Node& record, const Misfit& misfit);

/// The value with its times and whole numbers spelt as its schema has them: a time as RFC 3339, a date or Unix seconds,
/// and 12.0 as 12.
Value respell(const schema::Schema& schema, const Value& value);

/// The object with a member set, below any maps that the path needs.
Value with_path(const Value& object, std::span<const std::string> path, const Value& value);

}  // namespace sandlot::openapi::section
