#include "services/google/editors/finder.hpp"

#include <re2/re2.h>

#include <utility>

#include "base/utf8.hpp"
#include "services/google/core/errors.hpp"

namespace sandlot::google::editors {

Finder::Finder(std::string_view wanted, Options options) : is_whole_(options.is_whole) {
  if (wanted.empty()) throw invalid_argument("The text to find must not be empty.");
  RE2::Options settings(RE2::Quiet);
  settings.set_case_sensitive(options.matches_case);
  settings.set_literal(!options.is_pattern);
  pattern_ = std::make_shared<const RE2>(re2::StringPiece(wanted.data(), wanted.size()), settings);
  if (pattern_->error_code() == RE2::ErrorBadPerlOp) throw unsupported("look-around in a regular expression");
  if (!pattern_->ok()) throw invalid_argument("Invalid regular expression: " + utf8::repair(pattern_->error()));
}

std::vector<Finder::Match> Finder::matches(std::string_view text) const {
  const int count = pattern_->NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> groups(static_cast<std::size_t>(count));
  std::vector<Match> found;
  const auto anchor = is_whole_ ? RE2::ANCHOR_BOTH : RE2::UNANCHORED;
  std::size_t from = 0;
  while (from < text.size() &&
         pattern_->Match({text.data(), text.size()}, from, text.size(), anchor, groups.data(), count)) {
    const auto begin = static_cast<std::size_t>(groups[0].data() - text.data());
    from = begin + groups[0].size();
    if (groups[0].empty()) {
      if (from < text.size()) utf8::decode(text, from);
      continue;
    }
    Match match{begin, from};
    for (const re2::StringPiece& group : groups) match.groups.emplace_back(group.data(), group.size());
    found.push_back(std::move(match));
  }
  return found;
}

}  // namespace sandlot::google::editors
