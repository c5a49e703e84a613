#include "services/zendesk/tickets/markup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/zendesk/errors.hpp"
#include "value/json.hpp"

namespace sandlot::zendesk {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t max_filled_bytes = std::size_t{1} << 20U;

constexpr auto entities = std::to_array<std::pair<std::string_view, char32_t>>({{"amp", '&'},
                                                                                {"lt", '<'},
                                                                                {"gt", '>'},
                                                                                {"quot", '"'},
                                                                                {"apos", '\''},
                                                                                {"nbsp", ' '},
                                                                                {"ndash", 0x2013},
                                                                                {"mdash", 0x2014},
                                                                                {"lsquo", 0x2018},
                                                                                {"rsquo", 0x2019},
                                                                                {"ldquo", 0x201C},
                                                                                {"rdquo", 0x201D},
                                                                                {"hellip", 0x2026},
                                                                                {"euro", 0x20AC},
                                                                                {"pound", 0xA3},
                                                                                {"copy", 0xA9},
                                                                                {"percnt", '%'},
                                                                                {"dollar", '$'},
                                                                                {"hyphen", '-'}});

std::optional<char32_t> entity(std::string_view name) {
  for (const auto& [known, character] : entities) {
    if (known == name) return character;
  }
  if (name.size() < 2 || name[0] != '#') return {};
  const bool is_hex = name[1] == 'x' || name[1] == 'X';
  const std::string_view digits = name.substr(is_hex ? 2 : 1);
  std::uint32_t code = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), code, is_hex ? 16 : 10);
  const bool is_character = code > 0 && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  if (error != std::errc() || end != digits.data() + digits.size() || !is_character) return {};
  return code == 0xA0 ? U' ' : static_cast<char32_t>(code);
}

/// `tag` is what stands between the angle brackets.
void add_break(std::string& text, std::string_view tag) {
  if (tag.starts_with('/')) tag.remove_prefix(1);
  const std::string name = to_lower(tag.substr(0, tag.find_first_of(" \t\r\n/")));
  if (!is_listed(name, "br p div li tr td th ul ol table blockquote pre hr h1 h2 h3 h4 h5 h6")) return;
  if (text.ends_with(' ')) text.pop_back();
  if (name == "br" || !text.ends_with('\n')) text += '\n';
}

std::optional<std::string> user_property(const Value& user, std::string_view property) {
  const std::string name = user["name"].string();
  const std::size_t space = name.find(' ');
  if (property == "first_name") return name.substr(0, space);
  if (property == "last_name") return space == npos ? "" : name.substr(space + 1);
  if (is_listed(property, "name email phone signature details notes external_id")) return user[property].string();
  return {};
}

std::optional<std::string> placeholder(const Session& session, const Value& ticket, std::string_view name) {
  const auto parts = split(name, '.');
  if (parts.size() == 2 && parts[0] == "current_user") return user_property(session.user, parts[1]);
  if (parts[0] != "ticket" || parts.size() < 2 || parts.size() > 3) return {};
  if (parts.size() == 3) {
    const Value& id = ticket[std::string(parts[1]) + "_id"];
    if (is_listed(parts[1], "requester assignee submitter")) return user_property(session.find(users(), id), parts[2]);
    if (parts[2] != "name" || !is_listed(parts[1], "group organization")) return {};
    return session.find(parts[1] == "group" ? groups() : organizations(), id)["name"].string();
  }
  if (parts[1] == "id") return ticket["id"].is_null() ? "" : to_json(ticket["id"]);
  if (parts[1] == "title") return ticket["subject"].string();
  if (is_listed(parts[1], "description external_id")) return ticket[parts[1]].string();
  if (!is_listed(parts[1], "status priority")) return {};
  const std::string word = ticket[parts[1]].string();
  return word.empty() ? word : to_upper(word.substr(0, 1)) + word.substr(1);
}

}  // namespace

std::string html_to_text(std::string_view html) {
  std::string text;
  const std::size_t last_close = html.rfind('>');
  for (std::size_t at = 0; at < html.size(); ++at) {
    const char byte = html[at];
    const char next = at + 1 < html.size() ? html[at + 1] : ' ';
    if (byte == '<' && last_close != npos && at < last_close && (is_ascii_letter(next) || next == '/' || next == '!')) {
      const std::size_t end = html.find('>', at);
      add_break(text, html.substr(at + 1, end - at - 1));
      at = end;
    } else if (byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r') {
      if (!text.ends_with(' ') && !text.ends_with('\n')) text += ' ';
    } else {
      const std::size_t length = byte == '&' ? html.substr(at, 12).find(';') : npos;
      const auto character = length == npos ? std::nullopt : entity(html.substr(at + 1, length - 1));
      if (character) {
        utf8::append(text, *character);
        at += length;
      } else {
        text += byte;
      }
    }
  }
  return std::string(trim(text));
}

std::string escape_html(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

std::string text_to_html(std::string_view text) {
  const std::string paragraphs = replace_all(escape_html(text), "\n\n", R"(</p><p dir="auto">)");
  return fmt::format(R"(<div class="zd-comment" dir="auto"><p dir="auto">{}</p></div>)",
                     replace_all(paragraphs, "\n", "<br>"));
}

std::string fill_placeholders(const Session& session, const Value& ticket, std::string_view text, Markup markup) {
  std::string filled;
  while (filled.size() < max_filled_bytes) {
    const std::size_t open = text.find("{{");
    const std::size_t close = open == npos ? npos : text.find("}}", open);
    if (close == npos) return filled.append(text);
    const std::string_view name = trim(text.substr(open + 2, close - open - 2));
    if (const auto value = placeholder(session, ticket, name)) {
      filled.append(text.substr(0, open)).append(markup == Markup::html ? escape_html(*value) : *value);
    } else if (is_listed(name.substr(0, name.find('.')), "ticket current_user dc satisfaction")) {
      throw unsupported(fmt::format("the placeholder {{{{{}}}}}", abbreviate(name, 100)));
    } else {
      filled.append(text.substr(0, close + 2));
    }
    text.remove_prefix(close + 2);
  }
  return filled;
}

}  // namespace sandlot::zendesk
