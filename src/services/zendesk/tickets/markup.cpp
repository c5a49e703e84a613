#include "services/zendesk/tickets/markup.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "services/common/html.hpp"
#include "services/zendesk/errors.hpp"
#include "value/json.hpp"

namespace sandlot::zendesk {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t max_filled_bytes = std::size_t{1} << 20U;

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

std::string text_to_html(std::string_view text) {
  const std::string paragraphs = replace_all(escape_html(text), "\n\n", R"(</p><p dir="auto">)");
  return fmt::format(R"(<div class="zd-comment" dir="auto"><p dir="auto">{}</p></div>)",
                     replace_all(paragraphs, "\n", "<br>"));
}

std::string fill_placeholders(const Session& session, const Value& ticket, std::string_view text, Markup markup) {
  static const RE2 liquid_tag(R"(\{%[^%]*\b(ticket|current_user)\.)");
  if (RE2::PartialMatch(text, liquid_tag)) throw unsupported("Liquid's {% tags %}");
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
