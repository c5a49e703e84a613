#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "services/google/drive/access.hpp"
#include "services/google/drive/query.hpp"

/// The orders in which files are listed, and the indexes that spare a page the reading of all of them.
namespace sandlot::google::drive {

std::vector<Index> order_indexes();

/// In any case.
std::vector<Value> files_named(const World& world, std::string_view name);

struct FilePage {
  std::vector<Value> files;
  /// Empty for the last page. It holds the sort keys of the next file, so a page neither repeats nor skips one that has
  /// stayed as it was.
  std::string next;
};

/// Of the files that a query matches, in the order that an `orderBy` asks for. Refuses a broken order or position.
FilePage read_files(const Session& session, const Query& query, std::string_view order_by, std::string_view position,
                    std::size_t size);

}  // namespace sandlot::google::drive
