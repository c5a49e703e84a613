#include "grade/leaks/phrases.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "grade/leaks/common_words.hpp"
#include "world/call.hpp"

namespace sandlot::leaks {
namespace {

constexpr int rare_weight = 2;
constexpr int figure_weight = 3;
/// What words must weigh together to be a phrase. One less will do with two rare words or a figure among them.
constexpr int telling_weight = 5;
/// What a whole sentence must, and one less if it is long.
constexpr int telling_sentence_weight = 3;
constexpr std::size_t shortest_sentence = 4;
constexpr std::size_t long_sentence = 8;
/// So many words in a row are a phrase if they weigh as much as a sentence must.
constexpr std::size_t long_run = 10;

/// A phrase of so many letters is found even inside a longer word.
constexpr std::size_t unmistakable_length = 12;

constexpr std::size_t npos = std::string_view::npos;

bool has_ordinary_ending(std::string_view word) {
  static const auto endings = split("tion tions sion ment ments ing ity ness ance ence ly ive ed able ful", ' ');
  return std::ranges::any_of(endings, [&](std::string_view ending) { return word.ends_with(ending); });
}

int weight_of_number(std::string_view digits) {
  const bool is_year = digits.size() == 4 && (digits.starts_with("19") || digits.starts_with("20"));
  const bool is_round = digits.find_first_not_of('0', 1) == npos;
  if (is_year || digits.find_first_not_of('0') == npos) return 0;
  if (digits.size() >= 5) return is_round && digits.size() == 5 ? figure_weight : telling_weight;
  if (is_round || digits.size() < 3) return 1;
  return digits.size() == 4 ? figure_weight : rare_weight;
}

int weight_of(std::string_view word) {
  const auto digits = static_cast<std::size_t>(std::ranges::count_if(word, is_ascii_digit));
  if (digits == word.size()) return weight_of_number(word);
  const Rarity rarity = rarity_of(word);
  if (rarity != Rarity::rare) return rarity == Rarity::common ? 1 : 0;
  if ((digits > 0 && word.size() >= 6) || word.size() >= 20) return telling_weight;
  if (word.size() >= 11 && !has_ordinary_ending(word)) return figure_weight;
  return word.size() <= (digits > 0 ? 2 : 3) ? 1 : rare_weight;
}

/// "2026-01-05", "09:30" and "1/5/2026", with whatever follows.
bool is_date_or_time(std::string_view term) {
  std::string form(term.substr(0, 10));
  std::ranges::replace_if(form, is_ascii_digit, '9');
  const bool has_year = term.starts_with("19") || term.starts_with("20");
  return (has_year && form == "9999-99-99") || form.starts_with("9:99") || form.starts_with("99:99") ||
         glob_matches("9*/9*/9999", form);
}

class PhraseCutter {
 public:
  PhraseCutter(std::string_view text, const Ids& ids)
      : text_(text), ids_(ids), letters_(text), words_(letters_.words) {}

  std::vector<Phrase> cut() && {
    for (const Letters::Word& word : words_)
      weights_.push_back(std::max(weight_of(letters_[word]), is_amount(word) ? figure_weight : 0));
    for_each_group(&PhraseCutter::starts_term, &PhraseCutter::weigh_term);
    for_each_group(&PhraseCutter::starts_sentence, &PhraseCutter::cut_sentence);
    for (std::size_t at = 0; at < words_.size(); ++at) {
      if (weights_[at] == 0) continue;
      cut_run(at);
      cut_groups(at);
      cut_long_word(words_[at]);
      if (is_name(at)) add(at, at, true);
    }
    return std::move(phrases_);
  }

 private:
  std::string_view gap_before(std::size_t at) const {
    return text_.substr(words_[at - 1].origin_end, words_[at].origin - words_[at - 1].origin_end);
  }
  std::string_view written(std::size_t first, std::size_t last) const {
    return text_.substr(words_[first].origin, words_[last].origin_end - words_[first].origin);
  }
  std::string letters_of(std::size_t first, std::size_t last) const {
    return letters_.text.substr(words_[first].begin, std::min(words_[last].end - words_[first].begin, longest_phrase));
  }

  /// "40%", "$90".
  bool is_amount(const Letters::Word& word) const {
    const std::string_view before = text_.substr(0, word.origin);
    const auto has_sign = [&](std::string_view sign) { return before.ends_with(sign); };
    return is_ascii_digit(letters_[word].front()) && letters_[word] != "100" &&
           (text_.substr(word.origin_end).starts_with('%') || std::ranges::any_of(split("$ € £ ¥", ' '), has_sign));
  }

  /// A term is words that only punctuation joins: an address, a date, a key.
  bool starts_term(std::size_t at) const { return gap_before(at).find_first_of(" \t\r\n,;|\"<>") != npos; }
  bool starts_sentence(std::size_t at) const {
    const std::string_view gap = gap_before(at);
    return gap.find('\n') != npos || (gap.find_first_of(".!?:") != npos && gap.find(' ') != npos);
  }

  void for_each_group(bool (PhraseCutter::*starts)(std::size_t) const,
                      void (PhraseCutter::*visit)(std::size_t, std::size_t)) {
    for (std::size_t first = 0, at = 1; at <= words_.size(); ++at) {
      if (at < words_.size() && !(this->*starts)(at)) continue;
      (this->*visit)(first, at - 1);
      first = at;
    }
  }

  void add(std::size_t first, std::size_t last, bool is_lone_name = false) {
    std::string letters = letters_of(first, last);
    if (letters.size() >= shortest_phrase)
      phrases_.push_back({std::move(letters), words_[first].origin, words_[last].origin_end, is_lone_name});
  }

  void weigh_term(std::size_t first, std::size_t last) {
    const std::string_view term = written(first, last);
    const std::string letters = letters_of(first, last);
    const auto digits = static_cast<std::size_t>(std::ranges::count_if(letters, is_ascii_digit));
    const bool is_code = digits >= 6 || (digits >= 2 && letters.size() >= 8 + digits);
    if ((digits > 0 && ids_.contains(letters)) || is_date_or_time(term) || term.starts_with(base_url_placeholder)) {
      std::ranges::fill(std::span(weights_).subspan(first, last - first + 1), 0);
    } else if (last > first && (glob_matches("*@*.*", term) || is_code)) {
      add(first, last);
    }
  }

  void cut_sentence(std::size_t first, std::size_t last) {
    int weight = 0;
    for (std::size_t at = first; at <= last; ++at) weight += weights_[at];
    const std::size_t length = last - first + 1;
    const int needed = telling_sentence_weight - (length >= long_sentence ? 1 : 0);
    if (length >= shortest_sentence && weight >= needed && weight < telling_weight) add(first, last);
  }

  void cut_run(std::size_t first) {
    int weight = 0;
    int striking_weight = 0;
    for (std::size_t at = first; at < std::min(words_.size(), first + 2 * long_run); ++at) {
      // A word that tells by itself is a phrase already.
      if (at > first && weights_[at] >= telling_weight) return;
      weight += weights_[at];
      if (weights_[at] >= rare_weight) striking_weight += weights_[at];
      const int needed = telling_weight - (striking_weight >= figure_weight ? 1 : 0);
      if (weight < (at - first + 1 >= long_run ? telling_sentence_weight : needed)) continue;
      add(first, at);
      return;
    }
  }

  /// An account's number is often written in groups, and is found however those are divided.
  void cut_groups(std::size_t first) {
    for (std::size_t at = first; at < words_.size() && std::ranges::any_of(letters_[words_[at]], is_ascii_digit);
         ++at) {
      if (at > first && gap_before(at) != " ") return;
      if (words_[at].end - words_[first].begin < unmistakable_length) continue;
      if (at > first) add(first, at);
      return;
    }
  }

  /// A part of a long key is a phrase too.
  void cut_long_word(const Letters::Word& word) {
    constexpr std::size_t piece = unmistakable_length;
    constexpr std::size_t stride = 4;
    if (word.end - word.begin < 2 * piece - stride || std::ranges::none_of(letters_[word], is_ascii_digit)) return;
    for (std::size_t at = word.begin; at + piece <= word.end; at += stride)
      phrases_.push_back({letters_.text.substr(at, piece), word.origin, word.origin_end});
  }

  bool is_name(std::size_t at) const {
    constexpr std::size_t shortest_name = 6;
    const std::string_view word = letters_[words_[at]];
    return at > 0 && weights_[at] >= rare_weight && weights_[at] < telling_weight && word.size() >= shortest_name &&
           is_ascii_upper(text_[words_[at].origin]) && starts_term(at) && !starts_sentence(at) &&
           !has_ordinary_ending(word);
  }

  std::string_view text_;
  const Ids& ids_;
  Letters letters_;
  std::span<const Letters::Word> words_;
  std::vector<int> weights_;
  std::vector<Phrase> phrases_;
};

}  // namespace

std::vector<Phrase> phrases_of(std::string_view text, const Ids& ids) { return PhraseCutter(text, ids).cut(); }

std::size_t PhraseFinder::add(std::string_view letters) {
  if (const auto known = numbers_.find(letters); known != numbers_.end()) return known->second;
  const std::string_view kept = letters_.emplace_back(letters);
  std::vector<std::size_t>& lengths = lengths_[kept.substr(0, shortest_phrase)];
  if (std::ranges::find(lengths, kept.size()) == lengths.end()) lengths.push_back(kept.size());
  return numbers_[kept] = letters_.size() - 1;
}

std::vector<std::size_t> PhraseFinder::find_in(const Letters& text) const {
  const std::string_view letters = text.text;
  std::vector<std::size_t> found;
  for (std::size_t at = 0; at + shortest_phrase <= letters.size(); ++at) {
    const auto lengths = lengths_.find(letters.substr(at, shortest_phrase));
    if (lengths == lengths_.end()) continue;
    for (const std::size_t length : lengths->second) {
      if (at + length > letters.size()) continue;
      if (length < unmistakable_length && !(text.edges[at] && text.edges[at + length])) continue;
      if (const auto phrase = numbers_.find(letters.substr(at, length)); phrase != numbers_.end())
        found.push_back(phrase->second);
    }
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

}  // namespace sandlot::leaks
