#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/openapi/list/plan.hpp"

namespace sandlot::openapi::list {
namespace {

using schema::Type;
using Span = std::span<const std::string>;

/// These shape the reply, even where records have a field of the same name.
constexpr std::string_view presentation =
    "fields field expand include includes embed select view pretty callback timezone tz apiversion";
/// Flags of records that lists leave out unless they are asked for.
constexpr std::string_view hiding = "archived deleted trashed hidden removed discarded inactive disabled";
constexpr std::string_view time_words = "date time timestamp datetime ts";

std::optional<Operator> leading_operator(std::string_view word) {
  if (is_listed(word, "min minimum from since start begin earliest oldest")) return Operator::gte;
  if (is_listed(word, "max maximum to until end latest")) return Operator::lte;
  if (word == "after") return Operator::gt;
  if (word == "before") return Operator::lt;
  return std::nullopt;
}

bool is_range(Operator test) { return test >= Operator::gt && test <= Operator::lte; }

bool is_about_time(const Option& option) {
  return option.keyword("format").text().starts_with("date") ||
         mentions(option.description, " date|date |time|8601|3339|epoch");
}

/// What a bare `since` or `start_date` is held against.
std::optional<Field> main_time(const Option& option, const Fields& fields) {
  const bool is_of_changes = mentions(option.description, "updated|modified|changed");
  for (const char* name : {is_of_changes ? "updated" : "created", "created", "published", "occurred", "received"}) {
    if (auto field = fields.find_time(Words{name})) return field;
  }
  for (const std::string_view name : split(time_words, ' ')) {
    if (auto field = fields.exactly(name)) return field;
  }
  return std::nullopt;
}

std::optional<Field> find_operand(Span words, Operator test, const Option& option, const Fields& fields) {
  if (!is_range(test)) return fields.find(words);
  if (auto field = fields.find_ordered(words)) return field;
  const bool is_bare = words.empty() ? is_about_time(option) : is_listed(squash(words), time_words);
  return is_bare ? main_time(option, fields) : std::nullopt;
}

/// The name's words without `filter[…]` around them, and with a word for a final sign.
Words filter_words(std::string_view name) {
  Words words = words_of(name);
  if (words.size() > 1 && is_listed(words.front(), "filter filters where") && (name.ends_with(']') || words[1] != "id"))
    words.erase(words.begin());
  if (words.size() == 1 && is_listed(words.front(), "fromdate todate startdate enddate")) {
    words = {words.front().substr(0, words.front().size() - 4), "date"};
  }
  // In a URL the sign runs into the "=" that follows it, so these bounds are inclusive.
  if (name.ends_with('=')) name.remove_suffix(1);
  if (name.ends_with('<')) words.emplace_back("lte");
  if (name.ends_with('>')) words.emplace_back("gte");
  if (name.ends_with('!')) words.emplace_back("ne");
  return words;
}

std::optional<Filter> find_flag(Span words, const Option& option, const Fields& fields) {
  if (option.schema.outline().type != Type::boolean || words.size() < 2) return std::nullopt;
  if (words.front() == "has") {
    const auto field = fields.find(words.subspan(1));
    return field ? std::optional(Filter{option, *field, Operator::present}) : std::nullopt;
  }
  const bool ends_in_only = words.back() == "only";
  const Span rest = ends_in_only ? words.first(words.size() - 1) : words.subspan(1);
  const auto field = fields.find(rest);
  if (!field || field->schema.outline().type != Type::boolean) return std::nullopt;
  if (ends_in_only || words.front() == "only") return Filter{option, *field, Operator::only};
  if (is_listed(words.front(), "exclude hide")) return Filter{option, *field, Operator::exclude};
  if (is_listed(words.front(), "include show with") && has_any(rest, hiding))
    return Filter{option, *field, Operator::include};
  return std::nullopt;
}

/// `start_date` may be the records' own field and a bound at once. Its description tells.
Operator test_of_own_field(Span words, const Option& option, std::span<const Option> siblings) {
  if (std::ranges::find(siblings, option.name + "<", &Option::name) != siblings.end()) return Operator::eq;
  if (has_any(words, time_words)) {
    if (words.front() == "start" && mentions(option.description, "after|later|from|since")) return Operator::gte;
    if (words.front() == "end" && mentions(option.description, "before|earlier|until|up to")) return Operator::lte;
  }
  const bool is_partial = mentions(option.description, "partial|substring|that contain|containing|contains the|fuzzy");
  const schema::Outline& outline = option.schema.outline();
  return is_partial && outline.type == Type::string && outline.choices.empty() && !has_any(words, "id ids sid")
             ? Operator::contains
             : Operator::eq;
}

std::optional<Filter> find_filter(Span words, const Option& option, const Fields& fields,
                                  std::span<const Option> siblings) {
  if (auto field = fields.find(words)) return Filter{option, *field, test_of_own_field(words, option, siblings)};
  for (std::size_t count = std::min<std::size_t>(words.size(), 5); count > 0; --count) {
    const auto test = operator_of(squash(words.last(count)));
    const auto field = test ? find_operand(words.first(words.size() - count), *test, option, fields) : std::nullopt;
    if (field) return Filter{option, *field, *test};
  }
  if (auto flag = find_flag(words, option, fields)) return flag;
  const auto test = is_listed(words.front(), "not exclude") ? Operator::ne : leading_operator(words.front());
  if (const auto field = test ? find_operand(words.subspan(1), *test, option, fields) : std::nullopt) {
    return Filter{option, *field, *test};
  }
  const bool may_be_time = has_any(words, "on at date") || is_listed(squash(words), "created updated modified");
  const auto time = may_be_time ? fields.find_time(words) : std::nullopt;
  return time ? std::optional(Filter{option, *time}) : std::nullopt;
}

bool has_choice(const std::vector<Value>& choices, const Value& wanted) {
  return std::ranges::any_of(choices, [&](const Value& choice) {
    return choice == wanted || (wanted.is_string() && equals_ignoring_case(choice.text(), wanted.text()));
  });
}

/// A default hides only what a client has itself put out of sight: never the state that a new record is in.
std::vector<Value> hidden_by_default(const Filter& filter) {
  const Value& fallback = filter.option.keyword("default");
  const schema::Outline& field = filter.field.schema.outline();
  const Value& initial = field.keywords["default"];
  if (field.type == Type::boolean) {
    const bool is_hiding = has_any(words_of(filter.option.name), hiding) && !initial.is_true();
    const bool hides = (filter.test == Operator::eq && fallback == false) ||
                       (filter.test == Operator::include && !fallback.is_true()) ||
                       (filter.test == Operator::exclude && fallback.is_true());
    return is_hiding && hides ? std::vector<Value>{true} : std::vector<Value>();
  }
  if (filter.test != Operator::eq || !fallback.is_string() || is_listed(to_lower(fallback.text()), "all any both"))
    return {};
  // Any other parameter is likely to have its default from the field's schema, where it is about creating.
  if (!has_any(words_of(filter.option.name), "state status")) return {};
  if (!field.choices.empty() && !has_choice(field.choices, fallback)) return {};
  std::vector<Value> others = filter.option.schema.outline().choices;
  std::erase(others, fallback);
  const Value fresh = !initial.is_null()      ? initial
                      : field.choices.empty() ? field.keywords["example"]
                                              : field.choices.front();
  return has_choice(others, fresh) ? std::vector<Value>() : others;
}

/// `type=owner|member` has nothing to do with a field `type` that is `user` or `team`.
bool is_compatible(const Filter& filter) {
  const schema::Outline& asked = element_of(filter.option.schema);
  const schema::Outline& held = element_of(filter.field.schema);
  if (is_range(filter.test)) return asked.type != Type::boolean;
  if (filter.test != Operator::eq && filter.test != Operator::ne) return true;
  if (asked.type == Type::boolean) return held.type == Type::boolean || held.type == Type::any;
  return asked.choices.empty() || held.choices.empty() ||
         std::ranges::any_of(asked.choices, [&](const Value& choice) { return has_choice(held.choices, choice); });
}

}  // namespace

std::optional<Operator> operator_of(std::string_view word) {
  static constexpr std::array<std::pair<Operator, std::string_view>, 9> spellings{{
      {Operator::eq, "eq equals equal is in any exact oneof"},
      {Operator::ne, "ne neq not nin notin noteq notequals isnot"},
      {Operator::gt, "gt after greaterthan newerthan above"},
      {Operator::gte, "gte ge min from since start begin onorafter greaterthanorequal greaterthanorequalto atleast"},
      {Operator::lt, "lt before lessthan olderthan below"},
      {Operator::lte, "lte le max to until end onorbefore lessthanorequal lessthanorequalto atmost"},
      {Operator::contains, "contains icontains like ilike cont search query filter"},
      {Operator::prefix, "prefix startswith istartswith beginswith"},
      {Operator::present, "exists present"},
  }};
  for (const auto& [test, words] : spellings) {
    if (is_listed(word, words)) return test;
  }
  return std::nullopt;
}

std::optional<Filter> infer_filter(const Option& option, const Fields& fields, std::span<const Option> siblings) {
  const Words words = filter_words(option.name);
  if (words.empty() || is_listed(squash(option.name.substr(0, option.name.find('['))), presentation))
    return std::nullopt;
  if (has_choice(option.schema.outline().choices, "json") && squash(words) == "format") return std::nullopt;
  auto filter = find_filter(words, option, fields, siblings);
  if (!filter || !is_compatible(*filter)) return std::nullopt;
  filter->splits = mentions(option.description, "comma") || filter->field.schema.outline().type == Type::array ||
                   !element_of(filter->field.schema).choices.empty() || has_any(words, "id ids in any") ||
                   (words.back().ends_with('s') && !fields.exactly(squash(words)));
  filter->hidden_by_default = hidden_by_default(*filter);
  return filter;
}

}  // namespace sandlot::openapi::list
