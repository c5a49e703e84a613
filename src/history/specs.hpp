#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/time.hpp"
#include "catalog/descriptions.hpp"
#include "history/database.hpp"

namespace sandlot {

inline constexpr std::string_view spec_id_prefix = "spec_";

/// The registered API descriptions of a project. Only `add` creates the database. Everything throws as Database does.
///
/// An entry is `{spec_id, title, api_version, standard, operations, resources, registered_at}`.
class SpecStore {
 public:
  explicit SpecStore(Database database) : database_(std::move(database)) {}

  /// The id follows from the bundled description, so one that is there already keeps its entry.
  Value add(const openapi::Description& description, Time now) const;
  /// In the order of registration.
  std::vector<Value> entries() const;
  std::optional<Value> entry(std::string_view id) const;
  /// The bundled description, as JSON.
  std::optional<std::string> document(std::string_view id) const;
  /// False if there is none.
  bool remove(std::string_view id) const;

 private:
  Database database_;
};

}  // namespace sandlot
