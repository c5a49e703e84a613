#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace sandlot {

/// Some clients make a transaction's id of the real time and random bits: "txn_" and a UUIDv7 in base 32. A digest
/// holds neither, so it has each such id's number, in the order in which they first appear.
class MintedIds {
 public:
  /// The text with numbers for those ids; nothing if it has none.
  std::optional<std::string> numbered(std::string_view text);

 private:
  std::map<std::string, std::size_t, std::less<>> numbers_;
};

}  // namespace sandlot
