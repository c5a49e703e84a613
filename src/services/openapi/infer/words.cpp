#include "services/openapi/infer/words.hpp"

#include <array>
#include <utility>

#include "base/text.hpp"

namespace sandlot::openapi::inferred::words {
namespace {

char lowered(char c) { return is_ascii_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

bool ends_with_any(std::string_view text, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return text.ends_with(ending); });
}

std::string with_ending(std::string_view noun, std::size_t cut, std::string_view ending) {
  return std::string(noun.substr(0, noun.size() - cut)).append(ending);
}

/// Singular and plural endings that the rules would get wrong.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> irregular{{{"person", "people"},
                                                                                   {"child", "children"},
                                                                                   {"status", "statuses"},
                                                                                   {"alias", "aliases"},
                                                                                   {"analysis", "analyses"},
                                                                                   {"index", "indices"},
                                                                                   {"cache", "caches"},
                                                                                   {"movie", "movies"},
                                                                                   {"cookie", "cookies"},
                                                                                   {"shelf", "shelves"}}};

}  // namespace

std::vector<std::string> of(std::string_view name) {
  std::vector<std::string> found;
  bool in_word = false;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char c = name[at];
    if (!is_ascii_upper(c) && !is_ascii_lower(c) && !is_ascii_digit(c)) {
      in_word = false;
      continue;
    }
    // The last capital of "SSHKeys" starts a word; that of "URLs" does not.
    const std::string_view rest = name.substr(at + 1);
    const bool opens_word = !rest.empty() && is_ascii_lower(rest.front()) && rest != "s";
    if (!in_word || (is_ascii_upper(c) && (!is_ascii_upper(name[at - 1]) || opens_word))) found.emplace_back();
    found.back() += lowered(c);
    in_word = true;
  }
  return found;
}

std::string snake(std::string_view name) { return join(of(name), "_"); }

std::string bare(std::string_view name) {
  std::string letters;
  for (const char c : name) {
    if (is_ascii_upper(c) || is_ascii_lower(c) || is_ascii_digit(c)) letters += lowered(c);
  }
  return letters;
}

std::string singular(std::string_view noun) {
  for (const auto& [one, many] : irregular) {
    if (noun.ends_with(many)) return with_ending(noun, many.size(), one);
    if (noun.ends_with(one)) return std::string(noun);
  }
  if (noun.size() < 3 || !noun.ends_with('s') || ends_with_any(noun, {"ss", "sis", "ous"})) return std::string(noun);
  if (noun.ends_with("ies")) return with_ending(noun, 3, "y");
  return with_ending(noun, ends_with_any(noun, {"sses", "xes", "ches", "shes"}) ? 2 : 1, "");
}

bool is_plural(std::string_view noun) { return singular(noun) != noun; }

std::string plural(std::string_view noun) {
  if (is_plural(noun) ||
      ends_with_any(noun, {"data", "media", "info", "staff", "history", "feedback", "ed", "_by", "_to"})) {
    return std::string(noun);
  }
  for (const auto& [one, many] : irregular) {
    if (noun.ends_with(one)) return with_ending(noun, one.size(), many);
  }
  if (noun.ends_with('y') && !ends_with_any(noun, {"ay", "ey", "oy", "uy"})) return with_ending(noun, 1, "ies");
  return with_ending(noun, 0, ends_with_any(noun, {"s", "x", "ch", "sh"}) ? "es" : "s");
}

bool mentions(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(of(text), [&](const std::string& word) { return among(word, choices); });
}

bool is_id(std::string_view word) { return among(word, {"id", "sid", "gid", "uid", "uuid", "guid", "identifier"}); }

bool is_filler(std::string_view segment) {
  if (segment.empty() || among(segment, {"api", "rest"})) return true;
  if (segment.size() > 1 && segment.front() == 'v' && is_ascii_digit(segment[1])) return true;
  return std::ranges::none_of(segment, [](char c) { return is_ascii_lower(c) || is_ascii_upper(c); });
}

}  // namespace sandlot::openapi::inferred::words
