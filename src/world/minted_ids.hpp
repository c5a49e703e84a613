#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace sandlot {

struct Blueprint;

/// Some services' clients make ids of the real time and random bits, which an agent may then pass to any service. A
/// digest holds neither, so it has each such id's number, in the order in which they first appear.
class MintedIds {
 public:
  explicit MintedIds(const Blueprint& blueprint) : blueprint_(blueprint) {}

  /// The text with numbers for those ids; nothing if it has none.
  std::optional<std::string> numbered(std::string_view text);

 private:
  /// The earliest that any service finds.
  std::string_view find_first(std::string_view text) const;

  const Blueprint& blueprint_;
  std::map<std::string, std::size_t, std::less<>> numbers_;
};

}  // namespace sandlot
