#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "services/jira/adf/wiki.hpp"

namespace sandlot::jira::adf {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::size_t color_slot = effects.size();

bool is_escape(std::string_view text) {
  return text.size() > 1 && text.front() == '\\' && (text[1] == '\\' || escapable.find(text[1]) != none);
}

/// Up to and including `close`, unless the line ends or `open` comes again first.
std::size_t length_to(std::string_view text, std::string_view open, std::string_view close) {
  if (!text.starts_with(open)) return 0;
  for (std::size_t at = open.size(); at < text.size() && text[at] != '\n'; at += is_escape(text.substr(at)) ? 2U : 1U) {
    if (text.substr(at).starts_with(close)) return at > open.size() ? at + close.size() : 0;
    if (text.substr(at).starts_with(open)) break;
  }
  return 0;
}

/// Reads one character, which may be escaped or spelt like `&#92;`.
char take_character(std::string_view& text) {
  const std::size_t end = text.starts_with("&#") ? text.substr(0, 6).find(';') : none;
  const std::int64_t code = end == none ? 0 : parse_decimal(text.substr(2, end - 2)).value_or(0);
  const bool is_entity = code >= ' ' && code <= '~';
  const std::size_t length = is_entity ? end + 1 : is_escape(text) && text[1] != '\\' ? 2 : 1;
  const char character = is_entity ? static_cast<char>(code) : text[length - 1];
  text.remove_prefix(length);
  return character;
}

std::string unescaped(std::string_view text) {
  std::string plain;
  while (!text.empty()) plain += take_character(text);
  return plain;
}

std::vector<std::string_view> link_parts(std::string_view text) {
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); at += is_escape(text.substr(at)) ? 2U : 1U) {
    if (text[at] != '|') continue;
    parts.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  parts.push_back(text.substr(start));
  return parts;
}

std::optional<std::string> color_named(std::string_view name) {
  constexpr auto known = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"red", "#ff0000"},
      {"green", "#008000"},
      {"blue", "#0000ff"},
      {"orange", "#ffa500"},
      {"yellow", "#ffff00"},
      {"purple", "#800080"},
      {"gray", "#808080"},
      {"grey", "#808080"},
      {"black", "#000000"},
      {"white", "#ffffff"},
  });
  if (name.size() == 7 && name.front() == '#' && from_hex(name.substr(1))) return std::string(name);
  for (const auto& [word, color] : known) {
    if (equals_ignoring_case(word, name)) return std::string(color);
  }
  return {};
}

Value link_mark(std::string_view url) { return leaf("link", Value::object({{"href", url}})); }

/// Text, a node, or a marker. A marker is text too, unless it finds its other half.
struct Piece {
  std::string text;
  Nodes marks = {};
  Value node = {};
  std::size_t slot = none;  ///< Of a paired marker. It opens if it has a mark
};

class InlineReader {
 public:
  InlineReader(std::string_view markup, const NameOf& name_of, bool is_label)
      : markup_(markup), name_of_(name_of), is_label_(is_label) {
    open_.fill(none);
  }

  Nodes read() {
    for (std::size_t at = 0; at < markup_.size();) at += read_piece(at);
    Inlines content;
    std::array<Value, color_slot + 1> active;
    for (Piece& piece : pieces_) {
      if (piece.slot != none) {
        active.at(piece.slot) = piece.marks.empty() ? Value() : piece.marks.front();
      } else if (!piece.node.is_null()) {
        content.add(piece.node);
      } else {
        std::ranges::copy_if(active, std::back_inserter(piece.marks), [](const Value& m) { return !m.is_null(); });
        content.add_text(piece.text, piece.marks);
      }
    }
    return content.take();
  }

 private:
  /// Each of these returns how much it read.
  std::size_t read_piece(std::size_t at) {
    const std::string_view rest = markup_.substr(at);
    if (rest.front() == '\n' || rest.starts_with("\\\\")) {
      if (rest.front() == '\n') std::fill_n(open_.begin(), color_slot, none);
      pieces_.push_back({.text = "", .node = leaf("hardBreak")});
      return rest.front() == '\n' ? 1 : 2;
    }
    if (const std::size_t length = enclosed_length(rest); length > 0 && read_enclosed(rest.substr(0, length))) {
      return length;
    }
    if (const std::size_t length = is_label_ ? 0 : url_length(markup_, at); length > 0) {
      pieces_.push_back({std::string(rest.substr(0, length)), {link_mark(rest.substr(0, length))}});
      return length;
    }
    if (const std::size_t length = read_marker(at); length > 0) return length;
    std::string_view left = rest;
    std::string text(1, take_character(left));
    while (is_word_byte(text.back()) && !left.empty() && is_word_byte(left.front())) text += take_character(left);
    pieces_.push_back({std::move(text)});
    return rest.size() - left.size();
  }

  bool read_enclosed(std::string_view text) {
    const std::string_view inside = text.substr(1, text.size() - 2);
    if (text.front() == '[') return read_link(inside);
    if (text.front() == '{') pieces_.push_back({unescaped(text.substr(2, text.size() - 4)), {leaf("code")}});
    if (text.front() != '!' || is_label_) return text.front() == '{';
    const Value media = leaf("media", Value::object({{"type", "external"}, {"url", link_parts(inside).front()}}));
    pieces_.push_back({.text = "", .node = node("mediaSingle", {media}, Value::object({{"layout", "align-start"}}))});
    return true;
  }

  bool read_link(std::string_view inside) {
    constexpr std::string_view account = "~accountid:";
    const auto parts = link_parts(inside);
    const std::string target = unescaped(trim(parts[parts.size() > 1 ? 1 : 0]));
    if (equals_ignoring_case(std::string_view(target).substr(0, account.size()), account) && parts.size() == 1) {
      pieces_.push_back({.text = "", .node = mention(target.substr(account.size()), name_of_)});
      return true;
    }
    const bool is_address = url_length(target, 0) > 0 || target.starts_with("mailto:") ||
                            (parts.size() > 1 && !target.empty() && target.find(' ') == none);
    if (!is_address || parts.size() > 3) return false;
    if (parts.size() == 3 && is_listed(parts[2], "smart-link smart-card smart-embed") && parts[0] == parts[1]) {
      pieces_.push_back({.text = "", .node = leaf("inlineCard", Value::object({{"url", target}}))});
      return true;
    }
    Value link = link_mark(target);
    if (parts.size() == 3) link = link.with("attrs", link["attrs"].with("title", unescaped(parts[2])));
    if (parts.size() == 1 || parts[0].empty()) {
      pieces_.push_back({target, {link}});
      return true;
    }
    for (const Value& part : InlineReader(parts[0], name_of_, true).read()) {
      const Value marks = part["marks"].is_list() ? part["marks"].appended(link) : Value::list({link});
      pieces_.push_back({label_of(part), {marks.items().begin(), marks.items().end()}});
    }
    return true;
  }

  std::size_t read_marker(std::size_t at) {
    const std::string_view rest = markup_.substr(at);
    if (rest.starts_with("{color")) return read_color(rest.substr(0, length_to(rest, "{", "}")));
    const bool is_braced = rest.size() > 2 && rest[0] == '{' && rest[2] == '}';
    const auto* effect = std::ranges::find(effects, rest[is_braced ? 1 : 0], &Effect::marker);
    if (effect == effects.end()) return 0;
    const char before = at > 0 ? markup_[at - 1] : ' ';
    const char after = rest.size() > 1 ? rest[1] : ' ';
    const auto is_gap = [&](char byte) { return byte == ' ' || byte == '\t' || byte == '\n' || byte == rest[0]; };
    const bool is_single = before != rest[0] && after != rest[0];
    const bool opens = is_braced || (is_single && !is_word_byte(before) && !is_gap(after));
    const bool closes = is_braced || (is_single && !is_word_byte(after) && !is_gap(before));
    const Value mark =
        leaf(effect->mark, effect->variant.empty() ? Value() : Value::object({{"type", effect->variant}}));
    const std::size_t length = is_braced ? 3 : 1;
    add_marker(rest.substr(0, length), static_cast<std::size_t>(effect - effects.begin()), opens ? mark : Value(),
               closes);
    return length;
  }

  std::size_t read_color(std::string_view macro) {
    const auto color = macro.starts_with("{color:") ? color_named(macro.substr(7, macro.size() - 8)) : std::nullopt;
    if (!color && macro != "{color}") return 0;
    add_marker(macro, color_slot, color ? leaf("textColor", Value::object({{"color", *color}})) : Value(), !color);
    return macro.size();
  }

  /// `mark` is null if the marker cannot open.
  void add_marker(std::string_view text, std::size_t slot, const Value& mark, bool closes) {
    std::size_t& opener = open_.at(slot);
    pieces_.push_back({std::string(text)});
    if (closes && opener != none) {
      pieces_[opener].marks = {open_marks_.at(slot)};
      pieces_[opener].slot = pieces_.back().slot = slot;
      opener = none;
    } else if (!mark.is_null() && opener == none) {
      opener = pieces_.size() - 1;
      open_marks_.at(slot) = mark;
    }
  }

  std::string_view markup_;
  const NameOf& name_of_;
  bool is_label_;
  std::vector<Piece> pieces_;
  std::array<std::size_t, color_slot + 1> open_{};  ///< For each effect, the piece that waits for its other half
  std::array<Value, color_slot + 1> open_marks_;
};

}  // namespace

bool is_word_byte(char byte) {
  return is_ascii_letter(byte) || is_ascii_digit(byte) || static_cast<unsigned char>(byte) >= 0x80;
}

std::size_t enclosed_length(std::string_view text) {
  if (is_escape(text)) return 2;
  if (text.starts_with('[')) return length_to(text, "[", "]");
  if (text.starts_with('{')) return length_to(text, "{{", "}}");
  const std::size_t length = length_to(text, "!", "!");
  if (length == 0) return 0;
  const std::string_view name = link_parts(text.substr(1, length - 2)).front();
  const std::size_t dot = name.rfind('.');
  const bool is_picture = dot != none && is_listed(to_lower(name.substr(dot + 1)), "png jpg jpeg gif svg webp bmp");
  return (is_picture && !name.starts_with(' ')) || (!name.empty() && url_length(name, 0) == name.size()) ? length : 0;
}

std::size_t url_length(std::string_view text, std::size_t place) {
  const std::string_view rest = text.substr(place);
  if (place > 0 && is_word_byte(text[place - 1])) return 0;
  if (!rest.starts_with("https://") && !rest.starts_with("http://") && !rest.starts_with("ftp://")) return 0;
  const std::string_view url = rest.substr(0, rest.find_first_of(" \t\n[]{}|\\<>\"!"));
  return url.find_last_not_of(".,;:?)'*_-+^~") + 1;
}

Nodes read_inlines(std::string_view markup, const NameOf& name_of) {
  return InlineReader(markup, name_of, false).read();
}

}  // namespace sandlot::jira::adf
