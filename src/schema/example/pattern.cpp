#include "schema/example/pattern.hpp"

#include <algorithm>
#include <bitset>
#include <charconv>
#include <map>
#include <utility>
#include <vector>

#include "base/utf8.hpp"
#include "schema/example/spot.hpp"

namespace sandlot::schema::example {
namespace {

struct Characters {
  std::bitset<128> ascii;
  char32_t other = 0;  ///< One from beyond ASCII, if there is any

  Characters& add(char32_t first, char32_t last) {
    for (char32_t c = first; c <= last && c < 128; ++c) ascii.set(c);
    if (last >= 128 && other == 0) other = std::max(first, std::min(last, U'\u00E9'));
    return *this;
  }
  Characters& add(const Characters& more) {
    ascii |= more.ascii;
    if (other == 0) other = more.other;
    return *this;
  }
  Characters complement() const { return {~ascii, other == 0 ? U'\u00E9' : U'\u4E00'}; }
  bool is_single() const { return ascii.count() + (other == 0 ? 0 : 1) == 1; }
  char32_t first() const {
    for (char32_t c = 0; c < 128; ++c) {
      if (ascii[c]) return c;
    }
    return other;
  }
  /// Those to choose from: the plainest sort of which it has any.
  std::string pool() const {
    std::string plainest;
    for (const std::string_view sort :
         {"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "-_.", "!#$%&*+,/:;=?@^~", " "}) {
      std::ranges::copy_if(sort, std::back_inserter(plainest),
                           [&](char c) { return ascii[static_cast<std::size_t>(c)]; });
      if (!plainest.empty()) break;
    }
    return plainest;
  }
};

Characters range(char32_t first, char32_t last) { return Characters().add(first, last); }
Characters only(char32_t c) { return range(c, c); }
Characters letters() { return range('a', 'z').add('A', 'Z'); }

/// A Unicode or POSIX class, as far as ASCII goes.
Characters named_class(std::string_view name) {
  if (name == "Lu" || name == "upper" || name == "Uppercase_Letter") return range('A', 'Z');
  if (name == "Ll" || name == "lower" || name == "Lowercase_Letter") return range('a', 'z');
  if (name == "xdigit" || name == "XDigit") return range('0', '9').add('a', 'f');
  if (name.starts_with('N') || name == "digit" || name == "Digit") return range('0', '9');
  if (name.starts_with('Z') || name == "space" || name == "blank") return only(' ');
  if (name == "P" || name == "punct" || name == "Punct") return range('-', '.');
  if (name.starts_with('C') || name == "cntrl") return range(0, 31);
  return letters();
}

struct Term {
  enum class Kind : std::uint8_t { nothing, literal, characters, sequence, choice, lookahead, reference };

  Kind kind = Kind::nothing;
  char32_t literal = 0;
  Characters characters;
  std::string pool;  ///< Of the characters
  std::vector<Term> parts;
  std::size_t group = 0;  ///< That it captures or repeats, from 1
  std::size_t least = 1;
  std::size_t most = 1;
  std::size_t width = 0;  ///< Of one repeat at its shortest
  bool varies = false;

  std::size_t shortest() const { return std::min(width * least, longest_text); }
};

Term term_of(const Characters& characters) {
  return {.kind = Term::Kind::characters,
          .characters = characters,
          .pool = characters.pool(),
          .width = 1,
          .varies = !characters.is_single()};
}

/// Reads any text: what is no regular expression gives one that will not match.
class Parser {
 public:
  explicit Parser(std::string_view pattern) : rest_(pattern) {}

  Term choice(int depth) {
    Term term{.kind = Term::Kind::choice, .width = longest_text};
    do {
      const Term& branch = term.parts.emplace_back(sequence(depth));
      term.width = std::min(term.width, branch.width);
      term.varies = term.varies || branch.varies;
    } while (take("|"));
    return term;
  }

 private:
  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  std::string_view take_until(char end) {
    const std::string_view taken = rest_.substr(0, rest_.find(end));
    rest_.remove_prefix(std::min(taken.size() + 1, rest_.size()));
    return taken;
  }

  char32_t next() {
    if (rest_.empty()) return '\\';
    std::size_t offset = 0;
    const char32_t c = utf8::decode(rest_, offset).value_or('?');
    rest_.remove_prefix(offset);
    return c;
  }

  std::optional<std::size_t> number(int base, std::size_t digits) {
    std::size_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + std::min(digits, rest_.size()), value, base);
    if (error != std::errc()) return std::nullopt;
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return value;
  }

  Term sequence(int depth) {
    Term term{.kind = Term::Kind::sequence};
    while (!rest_.empty() && rest_.front() != '|' && rest_.front() != ')') {
      Term& part = term.parts.emplace_back(atom(depth));
      quantify(part);
      term.width = std::min(term.width + part.shortest(), longest_text);
      term.varies = term.varies || part.varies;
    }
    return term;
  }

  Term atom(int depth) {
    if (take("^") || take("$")) return {};
    if (depth < 32 && take("(")) return group(depth + 1);
    if (take("[")) return term_of(bracket());
    if (take(".")) return term_of(range(' ', '~'));
    if (!take("\\")) return {.kind = Term::Kind::literal, .literal = next(), .width = 1};
    if (take("b") || take("B") || take("A") || take("z") || take("Z")) return {};
    if (const auto group = number(10, 1)) return {.kind = Term::Kind::reference, .group = *group};
    return term_of(escape());
  }

  Term group(int depth) {
    const bool looks_ahead = take("?=");
    const bool is_ignored = take("?!") || take("?<=") || take("?<!");
    std::size_t number = 0;
    if (take("?<") || take("?P<")) {
      take_until('>');
      number = ++groups_;
    } else if (take("?")) {
      rest_.remove_prefix(std::min(rest_.find_first_of(":)"), rest_.size()));
      take(":");
    } else if (!looks_ahead && !is_ignored) {
      number = ++groups_;
    }
    Term term = choice(depth);
    take(")");
    term.group = number;
    if (is_ignored) return {};
    if (!looks_ahead) return term;
    Term lookahead{.kind = Term::Kind::lookahead};
    lookahead.parts.push_back(std::move(term));
    return lookahead;
  }

  Characters bracket() {
    const bool negated = take("^");
    Characters all;
    while (!rest_.empty() && !take("]")) {
      const Characters from = bracket_member();
      all.add(from);
      if (!from.is_single() || rest_.starts_with("-]") || !take("-")) continue;
      const Characters to = bracket_member();
      all.add(to.is_single() ? range(from.first(), to.first()) : only('-').add(to));
    }
    return negated ? all.complement() : all;
  }

  Characters bracket_member() {
    if (rest_.find(":]") != std::string_view::npos && take("[:")) {
      const std::string_view name = take_until(':');
      take("]");
      return named_class(name);
    }
    return take("\\") ? escape() : only(next());
  }

  Characters code_point(std::size_t digits) {
    const bool braced = take("{");
    const std::size_t code = number(16, braced ? 6 : digits).value_or('?');
    if (braced) take("}");
    return only(
        static_cast<char32_t>(code >= 0xD800 && code < 0xE000 ? 0xE000 : std::min<std::size_t>(code, 0x10FFFF)));
  }

  Characters property() { return named_class(take("{") ? take_until('}') : std::string(1, static_cast<char>(next()))); }

  Characters escape() {
    switch (const char32_t c = next()) {
      case 'd':
        return range('0', '9');
      case 'D':
        return range('0', '9').complement();
      case 'w':
        return letters().add('0', '9').add('_', '_');
      case 'W':
        return letters().add('0', '9').add('_', '_').complement();
      case 's':
        return only(' ').add('\t', '\r');
      case 'S':
        return only(' ').add('\t', '\r').complement();
      case 'p':
        return property();
      case 'P':
        return property().complement();
      case 'n':
        return only('\n');
      case 'r':
        return only('\r');
      case 't':
        return only('\t');
      case 'f':
        return only('\f');
      case 'v':
        return only('\v');
      case 'x':
        return code_point(2);
      case 'u':
        return code_point(4);
      default:
        return only(c);
    }
  }

  void quantify(Term& term) {
    const std::string_view before = rest_;
    if (take("*") || take("+") || take("?")) {
      term.least = before.front() == '+' ? 1 : 0;
      term.most = before.front() == '?' ? 1 : longest_text;
    } else if (take("{")) {
      const auto least = number(10, 9);
      const auto most = take(",") ? number(10, 9).value_or(longest_text) : least;
      if (!least || !take("}")) {
        rest_ = before;
        return;
      }
      term.least = std::min(*least, longest_text);
      term.most = std::min(*most, longest_text);
    } else {
      return;
    }
    if (!take("?")) take("+");
  }

  std::string_view rest_;
  std::size_t groups_ = 0;
};

class Speller {
 public:
  Speller(const Spelling& spelling, std::size_t shortest)
      : spelling_(spelling),
        spare_(std::max(spelling.length, shortest) - shortest),
        serial_(spelling.serial.value_or(0)),
        state_(spelling.serial ? spelling.series : spelling.seed) {}

  void repeat(const Term& term) {
    for (std::size_t count = 0; count < term.least && steps_ > 0; ++count) once(term);
    // An optional literal, such as a sign, is best left out.
    if (!term.varies && term.most == 1) return;
    const std::size_t width = std::max<std::size_t>(term.width, 1);
    for (std::size_t count = term.least; count < term.most && spare_ >= width && steps_ > 0; ++count) {
      spare_ -= width;
      once(term);
    }
  }

  std::string text;

 private:
  /// Each choice spells one more digit of the serial, shifted by what came before.
  std::size_t choose(std::size_t count) {
    const std::uint64_t digit = serial_ % count;
    const std::uint64_t chosen = (state_ % count + digit) % count;
    serial_ /= count;
    constexpr std::uint64_t enough = std::uint64_t{1} << 32U;
    room_ = std::min(room_ * count, enough);
    state_ = mix(room_ == enough ? state_ ^ spelling_.seed : state_, digit);
    return chosen;
  }

  void character(const Characters& characters, const std::string& pool) {
    const auto wish = std::ranges::find_if(wishes_, [&](char c) { return c > 0 && characters.ascii[c]; });
    if (wish != wishes_.end()) {
      text += *wish;
      wishes_.erase(wish);
      return;
    }
    if (pool.empty()) {
      utf8::append(text, characters.first());
    } else {
      text += pool[choose(pool.size())];
    }
  }

  /// Identifiers keep to the first branch that has room for a serial.
  const Term& branch(const Term& term) {
    if (term.parts.size() == 1) return term.parts.front();
    if (spelling_.serial && term.varies) return *std::ranges::find_if(term.parts, &Term::varies);
    return term.parts[choose(term.parts.size())];
  }

  void once(const Term& term) {
    --steps_;
    const std::size_t start = text.size();
    switch (term.kind) {
      case Term::Kind::nothing:
        break;
      case Term::Kind::literal:
        utf8::append(text, term.literal);
        break;
      case Term::Kind::characters:
        character(term.characters, term.pool);
        break;
      case Term::Kind::reference:
        text += captures_[term.group].substr(0, longest_text - std::min(start, longest_text));
        break;
      case Term::Kind::sequence:
        for (const Term& part : term.parts) repeat(part);
        break;
      case Term::Kind::choice: {
        const Term& chosen = branch(term);
        spare_ -= std::min(spare_, chosen.width - term.width);
        once(chosen);
        if (term.group > 0) captures_[term.group] = text.substr(start);
        break;
      }
      case Term::Kind::lookahead: {
        const std::size_t spare = std::exchange(spare_, 0);
        const std::string earlier = std::exchange(wishes_, {});
        once(term.parts.front());
        wishes_ = earlier + text.substr(start);
        text.resize(start);
        spare_ = spare;
        break;
      }
    }
  }

  const Spelling& spelling_;
  std::size_t spare_;  ///< Characters to add to the shortest text
  std::uint64_t serial_;
  std::uint64_t state_;
  std::uint64_t room_ = 1;
  int steps_ = 4 * longest_text;
  std::string wishes_;  ///< Characters that a lookahead wants to see, as in `(?=.*[A-Z])`
  std::map<std::size_t, std::string> captures_;
};

}  // namespace

std::string spell(std::string_view pattern, const Spelling& spelling) {
  // The ids of one resource follow one pattern, so each thread keeps the last.
  thread_local std::optional<std::pair<std::string, Term>> last;
  if (!last || last->first != pattern) last.emplace(pattern, Parser(pattern).choice(0));
  const Term& term = last->second;
  Speller speller(spelling, term.shortest());
  speller.repeat(term);
  return std::move(speller.text);
}

}  // namespace sandlot::schema::example
