#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "services/google/drive/access.hpp"

namespace sandlot::google::drive {

/// The `q` of `files.list`.
struct Query {
  std::function<bool(const Value& file)> matches;
  std::vector<std::string> folders;  ///< The ids that it asks for `in parents`
  bool has_full_text = false;
  bool has_visibility = false;
};

/// An empty text matches every file. Refuses a broken one as Drive does. The session must outlive the query.
Query parse_query(const Session& session, std::string_view text);

}  // namespace sandlot::google::drive
