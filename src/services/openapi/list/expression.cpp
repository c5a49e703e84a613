#include "services/openapi/list/expression.hpp"

#include <algorithm>
#include <utility>

#include "base/scan.hpp"
#include "base/text.hpp"

namespace sandlot::openapi::list {
namespace {

constexpr std::size_t max_length = 4096;
constexpr std::size_t max_name_length = 200;

std::optional<Operator> comparison_of(std::string_view word) {
  static constexpr std::array<std::pair<Operator, std::string_view>, 8> signs{{
      {Operator::eq, "= =="},
      {Operator::ne, "!= <>"},
      {Operator::gt, ">"},
      {Operator::gte, ">= greaterorequal"},
      {Operator::lt, "<"},
      {Operator::lte, "<= lessorequal"},
      {Operator::contains, "~ co"},
      {Operator::prefix, "sw"},
  }};
  for (const auto& [test, spellings] : signs) {
    if (is_listed(word, spellings) || is_listed(squash(word), spellings)) return test;
  }
  // These are also words of prose, which a search must be free to hold.
  return is_listed(squash(word), "is not to from after before since until start end search")
             ? std::nullopt
             : operator_of(squash(word));
}

class ClauseParser {
 public:
  ClauseParser(std::string_view text, const Fields& fields) : rest_(text), fields_(fields) {}

  std::optional<std::vector<Clause>> parse() {
    std::vector<Clause> all;
    do {
      auto next = clause();
      if (!next) return std::nullopt;
      all.push_back(std::move(*next));
      if (trim(rest_).empty()) return all;
    } while (take(",") || equals_ignoring_case(word(), "and"));
    return std::nullopt;
  }

 private:
  bool take(std::string_view any_of) {
    rest_ = trim(rest_);
    return scan::take(rest_, any_of);
  }

  std::string_view take_prefix(std::size_t length) {
    const std::string_view piece = rest_.substr(0, length);
    rest_.remove_prefix(piece.size());
    return piece;
  }

  /// A name, a constant without quotes, or a run of signs.
  std::string_view word() {
    rest_ = trim(rest_);
    const auto signs = rest_.find_first_not_of("=!<>~");
    return take_prefix(signs != 0 ? signs : rest_.find_first_of(" =!<>~()[],\"'"));
  }

  std::optional<Value> constant() {
    rest_ = trim(rest_);
    if (!rest_.starts_with('"') && !rest_.starts_with('\'')) {
      const std::string_view text = word();
      return text.empty() ? std::nullopt : std::optional<Value>(text);
    }
    const auto end = rest_.find(rest_.front(), 1);
    if (end == std::string_view::npos) return std::nullopt;
    return take_prefix(end + 1).substr(1, end - 1);
  }

  /// One, or a list of them in brackets; none if it is malformed.
  std::vector<Value> constants() {
    const bool is_list = take("[(");
    std::vector<Value> all;
    do {
      auto value = constant();
      if (!value) return {};
      all.push_back(std::move(*value));
    } while (is_list && take(","));
    return !is_list || take("])") ? all : std::vector<Value>();
  }

  std::optional<Clause> clause() {
    const std::string_view first = word();
    const bool is_call = take("(");
    const std::string_view second = word();
    if (is_call && !take(",")) return std::nullopt;
    std::vector<Value> values = constants();
    const std::string_view name = is_call ? second : first;
    if (values.empty() || (is_call && !take(")")) || name.size() > max_name_length) return std::nullopt;
    const auto test = comparison_of(is_call ? first : second);
    auto field = fields_.find(words_of(name));
    if (!field) field = fields_.find_time(words_of(name));
    if (!test || !field) return std::nullopt;
    return Clause{std::move(*field), *test, std::move(values)};
  }

  std::string_view rest_;
  const Fields& fields_;
};

}  // namespace

std::optional<std::vector<Clause>> parse_clauses(std::string_view text, const Fields& fields) {
  return text.size() > max_length ? std::nullopt : ClauseParser(text, fields).parse();
}

}  // namespace sandlot::openapi::list
