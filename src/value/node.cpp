#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "base/spellings.hpp"
#include "base/text.hpp"
#include "value/document.hpp"
#include "value/json.hpp"
#include "value/origin.hpp"
#include "value/unseen.hpp"

namespace sandlot {
namespace {

std::string quote(std::string_view text) { return fmt::format("\"{}\"", abbreviate(text, 60)); }

std::string describe_found(const Node& node) {
  const Value& value = node.value();
  if (value.is_null()) return "nothing";
  if (value.is_list() || value.is_object()) return std::string(describe(value.kind()));
  return value.is_string() ? quote(value.text()) : abbreviate(node.text(), 60);
}

std::string comment_hint(std::string_view word) {
  return fmt::format("# starts a comment: put the value in quotes to keep {}", abbreviate(word, 60));
}

/// Whether YAML has made a number of what is likely a postcode, an id or a telephone number, and so dropped its start.
bool has_lost_its_start(const Value& value, const Origin& origin) {
  constexpr std::size_t shortest_telephone_number = 8;
  if (!value.is_number() || origin.form != Origin::Form::plain) return false;
  const std::string_view written = origin.text();
  return written.size() > 1 && std::ranges::all_of(written.substr(1), is_ascii_digit) &&
         (written.starts_with('0') || (written.starts_with('+') && written.size() > shortest_telephone_number));
}

/// As a word processor or a chat leaves a value that was typed in straight ones.
bool is_in_curly_quotes(const Origin& origin) {
  if (origin.form != Origin::Form::plain) return false;
  const std::string_view written = origin.text();
  const auto is_quote = [](std::string_view end) { return is_listed(end, "\u201C \u201D \u201E \u2018 \u2019"); };
  return written.size() >= 6 && is_quote(written.substr(0, 3)) && is_quote(written.substr(written.size() - 3));
}

/// The first few warnings of each kind, so that a file that is full of one slip hides no other.
class Slips {
 public:
  enum class Kind : std::uint8_t { comment, number, quotes, unseen };

  void add(Kind kind, const Origin& origin, std::string_view part, std::string message, std::string hint) {
    constexpr std::size_t most_of_a_kind = 20;
    std::set<const char*>& places = places_[kind];
    // Aliases can reach one place more than once.
    if (places.size() == most_of_a_kind || !places.insert(part.data()).second) return;
    if (places.size() == most_of_a_kind) message += "; no more of this kind are shown";
    const auto at = static_cast<std::size_t>(part.data() - origin.source->text().data());
    warnings_.push_back(origin.source->diagnostic(at, at + part.size(), std::move(message), std::move(hint)));
    warnings_.back().severity = Diagnostic::Severity::warning;
  }

  std::vector<Diagnostic> warnings() && { return std::move(warnings_); }

 private:
  std::map<Kind, std::set<const char*>> places_;
  std::vector<Diagnostic> warnings_;
};

void find_mangled_values(const Value& value, const Origin& origin, Slips& slips) {
  if (const auto word = cutting_comment(origin); !word.empty()) {
    slips.add(Slips::Kind::comment, origin, word,
              fmt::format("{} and what follows it are a comment, not part of the value", quote(word)),
              "put the whole value in quotes, or add a space after the # if it is a comment");
  }
  if (has_lost_its_start(value, origin)) {
    slips.add(Slips::Kind::number, origin, origin.text(),
              fmt::format("YAML reads {} as the number {}", origin.text(), to_json(value)),
              "put it in quotes to keep it as it is");
  }
  if (is_in_curly_quotes(origin)) {
    slips.add(Slips::Kind::quotes, origin, origin.text(), "these curly quotes are part of the value",
              "write straight quotes in their place, or around them if they are meant");
  }
  const bool is_written_text = value.is_string() && origin.form != Origin::Form::unwritten;
  if (const auto unseen = find_unseen_character(is_written_text ? origin.text() : "")) {
    slips.add(Slips::Kind::unseen, origin, unseen->bytes, unseen->warning,
              fmt::format("type it again; if it is meant, write \\u{:04X} in double quotes", unseen->code));
  }
  if (origin.children == nullptr) return;
  for (std::size_t at = 0; at < value.size(); ++at) {
    if (value.is_list()) {
      find_mangled_values(value.items()[at], origin.children[at], slips);
    } else if (const Member& member = value.members()[at]; member.key != "mode" || !member.value.is_number()) {
      // A file's mode is read as it was written.
      find_mangled_values(member.value, origin.children[(2 * at) + 1], slips);
    }
  }
}

std::string describe_range(std::string_view noun, auto min, auto max) {
  using Limits = std::numeric_limits<decltype(max)>;
  if (max < Limits::max()) return fmt::format("{} from {} to {}", noun, min, max);
  return min > Limits::lowest() ? fmt::format("{} of at least {}", noun, min) : std::string(noun);
}

}  // namespace

Node::Node(Value value, std::string name) : value_(std::move(value)), present_(true), path_(std::move(name)) {}

Node::Node(Value value, std::shared_ptr<const Origin> origin)
    : value_(std::move(value)), present_(true), origin_(std::move(origin)) {}

std::string Node::path() const { return origin_ ? origin_->source->name() : path_; }

Node Node::child(std::size_t position) const {
  Node node;
  node.present_ = true;
  node.value_ = value_.is_list() ? value_.items()[position] : value_.members()[position].value;
  if (value_.is_object()) node.key_ = value_.members()[position].key;
  if (origin_ && origin_->children != nullptr) {
    node.origin_ = {origin_, &origin_->children[value_.is_list() ? position : (2 * position) + 1]};
  } else if (value_.is_list()) {
    node.path_ = fmt::format("{}[{}]", path(), position);
  } else {
    node.path_ = path();
    node.path_.append(node.path_.empty() ? "" : ".").append(node.key_.text());
  }
  return node;
}

Node Node::operator[](std::string_view key) const {
  if (!value_.is_object() && !value_.is_null()) fail_expecting("a map");
  if (const Value* found = value_.find(key)) {
    // Members lie side by side, so the value's address tells its position.
    const auto members = value_.members();
    const auto member = std::ranges::lower_bound(members, found, {}, [](const Member& each) { return &each.value; });
    return child(static_cast<std::size_t>(member - members.begin()));
  }
  Node absent;
  absent.key_ = key;
  absent.path_ = path_;
  absent.origin_ = origin_;
  return absent;
}

Node Node::require(std::string_view key) const {
  Node member = (*this)[key];
  if (member) return member;
  const std::string wanted(key);
  for (const Node& other : members()) {
    if (nearest(other.key_.text(), {&wanted, 1})) {
      other.key().fail("missing key " + quote(key),
                       fmt::format("is {} a misspelling of it?", quote(other.key_.text())));
    }
  }
  fail("missing key " + quote(key));
}

std::vector<Node> Node::children() const {
  std::vector<Node> nodes;
  nodes.reserve(value_.size());
  while (nodes.size() < value_.size()) nodes.push_back(child(nodes.size()));
  return nodes;
}

std::vector<Node> Node::members() const {
  if (!value_.is_object() && !value_.is_null()) fail_expecting("a map");
  return children();
}

std::vector<Node> Node::items() const {
  if (!value_.is_list() && !value_.is_null()) fail_expecting("a list");
  return children();
}

std::vector<Node> Node::one_or_more() const {
  // With `channels: #incidents`, an empty list would quietly drop what the author wrote.
  if (value_.is_null() && is_cut_by_comment()) fail_expecting("a value or a list");
  if (value_.is_null() || value_.is_list() || value_.is_object()) return items();
  return {*this};
}

void Node::allow_keys(std::initializer_list<std::string_view> keys) const {
  allow_keys(std::vector<std::string>(keys.begin(), keys.end()));
}

void Node::allow_keys(std::span<const std::string> keys) const {
  for (const Node& member : members()) {
    const std::string_view name = member.key_.text();
    if (std::ranges::find(keys, name) == keys.end())
      member.key().fail("unknown key " + quote(name), suggest(name, keys));
  }
}

Node Node::key() const {
  Node node = *this;
  node.value_ = std::exchange(node.key_, nullptr);
  node.present_ = node.value_.is_string();
  // A key's origin lies just before its value's.
  if (present_ && node.present_ && origin_) node.origin_ = {origin_, origin_.get() - 1};
  return node;
}

std::string Node::text() const {
  if (value_.is_string()) return value_.string();
  if (!value_.is_number() && !value_.is_bool()) {
    const bool in_brackets = present_ && origin_ && value_.size() > 0 && origin_->form == Origin::Form::collection &&
                             (origin_->text() == "[" || origin_->text() == "{");
    fail_expecting("a string", in_brackets ? "if this is meant as text, put it in quotes" : "");
  }
  return origin_ && origin_->form == Origin::Form::plain ? std::string(origin_->text()) : to_json(value_);
}

bool Node::boolean() const {
  if (value_.is_bool()) return value_.is_true();
  if (const auto meant = spellings::read_boolean(value_.is_number() ? to_json(value_) : value_.string())) return *meant;
  fail_expecting("true or false");
}

std::int64_t Node::integer(std::int64_t min, std::int64_t max) const {
  if (!value_.is_integer() || value_.integer() < min || value_.integer() > max) {
    const bool is_spelt_as_text = value_.is_string() &&
                                  spellings::decimal_mark_of(value_.text()) == spellings::DecimalMark::unknown &&
                                  spellings::respell_number(value_.text(), spellings::DecimalMark::point);
    fail_expecting(describe_range("a whole number", min, max),
                   is_spelt_as_text && origin_ ? "write its digits alone, without quotes or separators" : "");
  }
  return value_.integer();
}

double Node::number(double min, double max) const {
  Value meant = value_;
  if (value_.text().find(',') != std::string_view::npos) {
    const auto spelt = spellings::respell_number(value_.text());
    if (!spelt) fail_expecting(describe_range("a number", min, max), spelt.error().message);
    meant = parse_json(*spelt).value_or({});
  }
  if (!meant.is_number() || meant.number() < min || meant.number() > max) {
    fail_expecting(describe_range("a number", min, max));
  }
  return meant.number();
}

Duration Node::duration() const {
  const auto parsed = spellings::read_duration(value_.is_number() ? text() : value_.string());
  if (!parsed) fail_expecting("a duration", parsed.error().message);
  return *parsed;
}

Time Node::time() const {
  if (const auto parsed = parse_time(value_.text())) return *parsed;
  const auto spelt = spellings::respell_time(value_.text());
  if (!spelt) fail_expecting("a time", spelt.error().message);
  if (const auto parsed = parse_time(*spelt)) return *parsed;
  fail_expecting("a time", fmt::format("say which zone it is in, as in {0}Z or {0}+01:00", *spelt));
}

std::size_t Node::choice(std::string_view noun, std::span<const std::string> choices) const {
  const std::string word = text();
  const auto found = std::ranges::find(choices, word);
  if (found == choices.end()) fail(fmt::format("unknown {} {}", noun, quote(word)), suggest(word, choices));
  return static_cast<std::size_t>(found - choices.begin());
}

Location Node::location() const {
  if (!origin_ || origin_->form == Origin::Form::unwritten) return {.file = path()};
  return origin_->source->locate(origin_->begin);
}

Diagnostic Node::diagnostic(std::string message, std::string hint) const {
  if (!origin_ || origin_->form == Origin::Form::unwritten) {
    return {.message = std::move(message), .hint = std::move(hint), .location = location()};
  }
  return origin_->source->diagnostic(origin_->begin, origin_->end, std::move(message), std::move(hint));
}

Diagnostic Node::diagnostic_within(std::size_t offset, std::size_t length, std::string message,
                                   std::string hint) const {
  if (!value_.is_string()) return diagnostic(std::move(message), std::move(hint));
  const std::string_view whole = value_.text();
  offset = std::min(offset, whole.size());
  const std::size_t end = offset + std::min(length, whole.size() - offset);
  if (origin_ && origin_->form != Origin::Form::unwritten) {
    return origin_->source->diagnostic(offset_in_file(*origin_, whole, offset), offset_in_file(*origin_, whole, end),
                                       std::move(message), std::move(hint));
  }
  Diagnostic result = diagnostic(std::move(message), std::move(hint));
  quote_line(result, whole, offset, end);
  return result;
}

void Node::fail(std::string message, std::string hint) const {
  throw InvalidInput(diagnostic(std::move(message), std::move(hint)));
}

void Node::fail_expecting(std::string_view expected, std::string hint) const {
  if (!present_ && key_.is_string()) fail("missing key " + quote(key_.text()), fmt::format("it takes {}", expected));
  if (is_cut_by_comment() && value_.is_null()) hint = comment_hint(cutting_comment(*origin_));
  fail(fmt::format("expected {}, found {}", expected, describe_found(*this)), std::move(hint));
}

bool Node::is_cut_by_comment() const { return present_ && origin_ && !cutting_comment(*origin_).empty(); }

std::vector<Diagnostic> Node::warnings() const {
  Slips slips;
  if (present_ && origin_) find_mangled_values(value_, *origin_, slips);
  return std::move(slips).warnings();
}

}  // namespace sandlot
