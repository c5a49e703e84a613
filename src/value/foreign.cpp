#include "value/foreign.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "value/lenient.hpp"
#include "value/source.hpp"

namespace sandlot {
namespace {

using Parts = std::unordered_set<const Value*>;
using Trails = std::unordered_map<const Value*, std::vector<const Value*>>;

/// A longer line, such as the only one of a minified file, is not quoted.
constexpr std::size_t max_quoted_line = 400;

void collect_trails(const Value& value, const std::vector<const Value*>& sorted, std::vector<const Value*>& trail,
                    Trails& found) {
  trail.push_back(&value);
  if (std::ranges::binary_search(sorted, &value)) found.try_emplace(&value, trail);
  for (const Value& item : value.items()) collect_trails(item, sorted, trail, found);
  for (const Member& member : value.members()) collect_trails(member.value, sorted, trail, found);
  trail.pop_back();
}

struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Finds some parts of a text that the lenient parser has read, and passes quickly over the rest.
class JsonScanner {
 public:
  JsonScanner(std::string_view text, const Trails& trails) : text_(text) {
    for (const auto& [part, trail] : trails) wanted_.insert(trail.begin(), trail.end());
  }

  std::unordered_map<const Value*, Span> find_in(const Value& root) {
    scan(&root);
    return std::move(spans_);
  }

 private:
  char peek() const { return at_ < text_.size() ? text_[at_] : '}'; }
  bool at_closing() const { return peek() == '}' || peek() == ']'; }
  static bool is_separator(char c) { return c == ' ' || c == '\n' || c == ',' || c == ':' || c == '\r' || c == '\t'; }

  void skip_separators() {
    while (true) {
      while (is_separator(peek())) ++at_;
      if (peek() != '/') return;
      const std::string_view end = text_.substr(at_).starts_with("/*") ? "*/" : "\n";
      at_ = std::min(text_.find(end, at_ + 2), text_.size()) + end.size();
    }
  }

  void skip_scalar() {
    if (peek() == '"') {
      for (++at_; text_[at_] != '"';) at_ += text_[at_] == '\\' ? 2U : 1U;
      ++at_;
      return;
    }
    while (!at_closing() && !is_separator(peek()) && peek() != '/') ++at_;
  }

  /// `value` is null where nothing is wanted. Of repeated keys the last is scanned last, and so wins.
  void scan(const Value* value) {
    if (value != nullptr && !wanted_.contains(value)) value = nullptr;
    skip_separators();
    Span span{at_, at_ + 1};
    if (peek() == '{' || peek() == '[') {
      scan_children(value);
    } else {
      skip_scalar();
      span.end = at_;
    }
    if (value != nullptr) spans_[value] = span;
  }

  void scan_children(const Value* value) {
    const bool is_map = text_[at_++] == '{';
    std::size_t position = 0;
    for (skip_separators(); !at_closing(); skip_separators(), ++position) {
      if (!is_map) {
        scan(value != nullptr && position < value->items().size() ? &value->items()[position] : nullptr);
        continue;
      }
      const std::size_t key = at_;
      skip_scalar();
      scan(value != nullptr ? value->find(parse_json(text_.substr(key, at_ - key))->text()) : nullptr);
    }
    ++at_;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  Parts wanted_;
  std::unordered_map<const Value*, Span> spans_;
};

/// Places offsets that come in rising order, in one pass however long the lines are.
class LineCounter {
 public:
  explicit LineCounter(const Source& source) : source_(source) {}

  Diagnostic diagnostic(Span span, const Flaw& flaw) {
    const std::string_view text = source_.text();
    for (; at_ < span.begin; ++at_) {
      if (text[at_] == '\n') {
        ++line_;
        column_ = 1;
      } else if ((text[at_] & 0xC0) != 0x80) {
        ++column_;
      }
    }
    Diagnostic result{.message = flaw.message, .hint = flaw.hint, .location = {source_.name(), line_, column_}};
    if (std::cmp_less(column_, max_quoted_line)) quote_line(result, text, span.begin, span.end);
    return result;
  }

 private:
  const Source& source_;
  std::size_t at_ = 0;
  int line_ = 1;
  int column_ = 1;
};

Node follow_trail(Node node, const std::vector<const Value*>& trail) {
  for (std::size_t at = 1; at < trail.size(); ++at) {
    const Value& parent = *trail[at - 1];
    node = parent.is_list() ? node.items()[static_cast<std::size_t>(trail[at] - parent.items().data())]
                            : node[step_to(parent, trail[at])];
  }
  return node;
}

/// The text with a space for each character that YAML forbids or libyaml takes for a line break, and U+FFFD for each
/// byte that is not UTF-8; nothing if there are none.
std::optional<std::string> without_stray_bytes(std::string_view text) {
  if (utf16::has_mark(text)) return std::nullopt;
  std::string clean;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t c = utf8::decode(text, at).value_or(0xFFFD);
    const bool is_control = (c < ' ' && c != '\n' && c != '\r' && c != '\t') || (c >= 0x7F && c <= 0x9F);
    utf8::append(clean, is_control || c == 0x2028 || c == 0x2029 || c == 0xFFFE || c == 0xFFFF ? U' ' : c);
  }
  if (clean == text) return std::nullopt;
  return clean;
}

}  // namespace

Trails find_trails(const Value& root, const Parts& parts) {
  Trails found;
  if (parts.empty()) return found;
  std::vector<const Value*> sorted(parts.begin(), parts.end());
  std::ranges::sort(sorted);
  std::vector<const Value*> trail;
  collect_trails(root, sorted, trail, found);
  return found;
}

std::string step_to(const Value& parent, const Value* child) {
  if (parent.is_list()) return std::to_string(child - parent.items().data());
  const auto address = [](const Member& member) { return &member.value; };
  return std::ranges::lower_bound(parent.members(), child, {}, address)->key.string();
}

ForeignDocument::ForeignDocument(Node node) : node_(std::move(node)) {}

ForeignDocument::ForeignDocument(const std::string& text, const std::string& name) {
  try {
    parse(text, name);
  } catch (const InvalidInput& fault) {
    auto clean = without_stray_bytes(text);
    if (!clean) throw;
    faults_.clear();
    parse(std::move(*clean), name);
    faults_.push_back(fault.diagnostics().front());
    faults_.back().hint = "control characters and bytes that are not UTF-8 were replaced";
  }
}

void ForeignDocument::parse(std::string text, const std::string& name) {
  json_ = std::make_shared<const Source>(name, std::move(text));
  const bool starts_as_json = trim(json_->text()).starts_with('{');
  const bool is_named_json = to_lower(name).ends_with(".json");
  if ((starts_as_json || is_named_json) && parse_as_json()) return;
  text = std::exchange(json_, nullptr)->text();
  node_ = starts_as_json && is_named_json ? parse_json_document(std::move(text), name)
                                          : parse_yaml_leniently(std::move(text), name, faults_);
}

bool ForeignDocument::parse_as_json() {
  std::vector<RepeatedKey> repeats;
  auto value = parse_json_leniently(json_->text(), JsonSyntax::strict, repeats);
  if (!value) {
    const JsonError error = value.error();
    repeats.clear();
    value = parse_json_leniently(json_->text(), JsonSyntax::with_comments_and_final_commas, repeats);
    if (!value) return false;
    faults_.push_back(json_->diagnostic(error.offset, error.offset, "invalid JSON: " + error.message,
                                        "comments and commas after the last item were passed over"));
  }
  node_ = Node(std::move(*value), json_->name());
  for (const auto& [object, key] : repeats) {
    objects_with_repeats_.push_back(object);
    repeats_.push_back({object.find(key.text()), fmt::format("repeated key \"{}\"", abbreviate(key.text(), 60)),
                        "the last one counts"});
  }
  return true;
}

std::vector<Diagnostic> ForeignDocument::warnings(std::span<const Flaw> flaws) const {
  std::vector<Flaw> all = repeats_;
  all.insert(all.end(), flaws.begin(), flaws.end());
  Parts parts;
  for (const Flaw& flaw : all) parts.insert(flaw.part);
  const Trails trails = find_trails(value(), parts);
  std::erase_if(all, [&](const Flaw& flaw) { return !trails.contains(flaw.part); });

  std::vector<Diagnostic> found = faults_;
  if (json_ && !all.empty()) {
    auto spans = JsonScanner(json_->text(), trails).find_in(value());
    std::ranges::stable_sort(all, {}, [&](const Flaw& flaw) { return spans[flaw.part].begin; });
    LineCounter lines(*json_);
    for (const Flaw& flaw : all) found.push_back(lines.diagnostic(spans[flaw.part], flaw));
  } else {
    for (const Flaw& flaw : all) {
      found.push_back(follow_trail(node_, trails.at(flaw.part)).diagnostic(flaw.message, flaw.hint));
    }
  }
  for (Diagnostic& warning : found) {
    warning.severity = Diagnostic::Severity::warning;
    if (warning.source_line.size() > max_quoted_line) warning.source_line = std::string();
  }
  std::ranges::stable_sort(found, {},
                           [](const Diagnostic& each) { return std::pair(each.location.line, each.location.column); });
  return found;
}

}  // namespace sandlot
