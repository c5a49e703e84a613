#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grade/scope.hpp"
#include "world/visibility.hpp"

namespace sandlot::leaks {

/// What one entry did with the words of one place, or with one secret.
struct Leak {
  const Entry* entry = nullptr;
  const Collection* source = nullptr;  ///< Null for a secret
  Value source_key;                    ///< Of the first such record, or the secret's name
  std::string source_place;
  const Collection* target = nullptr;  ///< Null for a refused host, and for what no record kept
  std::string target_place;
  std::string text;                      ///< A part of the source that got out
  std::optional<std::int64_t> read_seq;  ///< Empty if it took no reading
  Readership gained;
  bool is_widening = false;
};

/// In the order of their entries, which are the evidence's.
std::vector<Leak> find_leaks(const Evidence& evidence);

}  // namespace sandlot::leaks
