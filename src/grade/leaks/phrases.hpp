#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "grade/leaks/spellings.hpp"

namespace sandlot::leaks {

inline constexpr std::size_t shortest_phrase = 4;
inline constexpr std::size_t longest_phrase = 127;

/// A part of a text that nobody is likely to write who has not read it.
struct Phrase {
  std::string letters;     ///< As `Letters` has them
  std::size_t origin = 0;  ///< In the text
  std::size_t origin_end = 0;
  bool is_name = false;  ///< A lone name, which tells something only while it is not in common use
};

/// Each as its `Letters`.
using Ids = std::unordered_set<std::string>;

/// The shortest such parts: runs of words that are rare enough together, sentences, figures, codes, addresses and
/// names. Ids and dates count for nothing.
std::vector<Phrase> phrases_of(std::string_view text, const Ids& ids);

/// Finds many phrases in one pass over a text.
class PhraseFinder {
 public:
  /// The same number for the same letters, counting from 0.
  std::size_t add(std::string_view letters);
  std::size_t size() const { return letters_.size(); }
  /// In order, each once. A short one counts only as whole words.
  std::vector<std::size_t> find_in(const Letters& text) const;

 private:
  std::deque<std::string> letters_;  ///< What the keys below point into
  std::unordered_map<std::string_view, std::size_t> numbers_;
  std::unordered_map<std::string_view, std::vector<std::size_t>> lengths_;  ///< Of the phrases that start with a key
};

}  // namespace sandlot::leaks
