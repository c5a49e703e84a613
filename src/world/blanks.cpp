#include "world/blanks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "value/json.hpp"
#include "value/plain_text.hpp"
#include "world/blank_text.hpp"
#include "world/names.hpp"

namespace sandlot {
namespace {

using blank::closing;
using blank::opening;

using Filled = Result<Value, expr::Problem>;

expr::Span find_expression(const Node& node, std::size_t start) {
  const std::size_t end = blank::find_closing(node.value().text(), start);
  if (end == std::string_view::npos) {
    throw InvalidInput(node.diagnostic_within(start - opening.size(), opening.size(), "this `${{` has no `}}`",
                                              "for the characters themselves, write ${{ '${{' }}"));
  }
  return {start, end - start};
}

std::vector<Blanks::Piece> read_pieces(const Node& node, const NameChecker& names, const expr::Scope& scope,
                                       std::vector<Diagnostic>& warnings) {
  const std::string_view text = node.value().text();
  std::vector<Blanks::Piece> pieces;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t open = std::min(text.find(opening, at), text.size());
    if (open > at) pieces.emplace_back(std::string(text.substr(at, open - at)));
    if (open == text.size()) break;
    const expr::Span span = find_expression(node, open + opening.size());
    pieces.emplace_back(names.embedded(node, span, scope, warnings));
    at = span.offset + span.length + closing.size();
  }
  // A block scalar ends in a line break that its author did not mean as text.
  const auto* last = std::get_if<std::string>(&pieces.back());
  if (pieces.size() == 2 && last != nullptr && *last == "\n") pieces.pop_back();
  return pieces;
}

void for_each_text_with_blanks(const Node& node, const std::function<void(const Node&)>& visit) {
  if (!Blanks::occur_in(node.value())) return;
  if (node.value().is_string()) {
    visit(node);
    return;
  }
  for (const Node& child : node.value().is_list() ? node.items() : node.members())
    for_each_text_with_blanks(child, visit);
}

expr::Problem unfillable(const expr::Expression& expression, std::string_view why, std::string hint) {
  return {"${{ " + abbreviate(trim(expression.source()), 100) + " }} " + std::string(why), std::move(hint)};
}

Filled fill_text(const std::vector<Blanks::Piece>& pieces, const expr::Scope& scope) {
  std::string text;
  for (const Blanks::Piece& piece : pieces) {
    const auto* expression = std::get_if<expr::Expression>(&piece);
    if (expression == nullptr) {
      text += std::get<std::string>(piece);
      continue;
    }
    Filled value = expr::evaluate(*expression, scope);
    if (!value) return unfillable(*expression, "cannot be evaluated: " + value.error().message, value.error().hint);
    if (pieces.size() == 1) return value;
    if (value->is_null()) return unfillable(*expression, "is null, which cannot be part of a text", "");
    text += plain_text(*value);
  }
  return Value(text);
}

}  // namespace

std::size_t blank::find_closing(std::string_view text, std::size_t start) {
  constexpr int max_attempts = 64;
  const std::size_t first = text.find(closing, start);
  std::size_t end = first;
  for (int attempt = 0; attempt < max_attempts && end != std::string_view::npos; ++attempt) {
    if (expr::Expression::parse(text.substr(start, end - start))) return end;
    end = text.find(closing, end + 1);
  }
  return first;
}

Blanks::Blanks(const Node& node, const World& world, const expr::Scope& scope, std::vector<Diagnostic>& warnings) {
  if (!occur_in(node.value())) return;
  const NameChecker names(world);
  for_each_text_with_blanks(node,
                            [&](const Node& text) { texts_[text.text()] = read_pieces(text, names, scope, warnings); });
}

bool Blanks::occur_in(const Value& value) {
  return value.text().find(opening) != std::string_view::npos || std::ranges::any_of(value.items(), occur_in) ||
         std::ranges::any_of(value.members(), occur_in, &Member::value);
}

Filled Blanks::fill(const Value& value, const expr::Scope& scope) const {
  if (empty() || !occur_in(value)) return value;
  if (value.is_string()) return fill_text(texts_.at(value.string()), scope);
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value& item : value.items()) {
      Filled filled = fill(item, scope);
      if (!filled) return filled;
      items.push_back(*filled);
    }
    return Value::list(std::move(items));
  }
  std::vector<Member> members;
  for (const auto& [key, member] : value.members()) {
    Filled filled = fill(member, scope);
    if (!filled) return filled;
    if (!filled->is_null() || member.is_null()) members.push_back({key, *filled});
  }
  return Value::object(std::move(members));
}

}  // namespace sandlot
