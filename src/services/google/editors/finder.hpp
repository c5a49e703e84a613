#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace sandlot::google::editors {

/// Find and replace.
class Finder {
 public:
  struct Options {
    bool matches_case = false;
    bool is_pattern = false;
    bool is_whole = false;  ///< Only all of a text can match
  };
  struct Match {
    std::size_t begin = 0;  ///< In bytes
    std::size_t end = 0;
    std::vector<std::string_view> groups;  ///< From 0, which is all of it
  };

  /// Refuses an empty text, and a pattern that RE2 cannot read.
  Finder(std::string_view wanted, Options options);

  /// None is empty, and none overlaps another.
  std::vector<Match> matches(std::string_view text) const;

 private:
  std::shared_ptr<const re2::RE2> pattern_;
  bool is_whole_;
};

}  // namespace sandlot::google::editors
