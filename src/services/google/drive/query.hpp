#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/google/core/matching.hpp"
#include "services/google/drive/access.hpp"

namespace sandlot::google::drive {

/// What every match of a search has, so that no other file need be tried.
struct Bounds {
  std::optional<std::string> parent;
  std::optional<std::string> name;  ///< In any case
};

/// The `q` of `files.list`.
struct Query {
  Test matches;
  Bounds bounds;
  std::vector<std::string> folders;  ///< The ids that it asks for `in parents`
  bool has_full_text = false;
  bool has_visibility = false;
};

/// An empty text matches every file. Refuses a broken one as Drive does. The session must outlive the query.
Query parse_query(const Session& session, std::string_view text);

}  // namespace sandlot::google::drive
