#include "grade/leaks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "grade/leaks/detector.hpp"
#include "value/json.hpp"
#include "world/egress.hpp"
#include "world/view.hpp"

namespace sandlot {
namespace {

using expr::Shape;

constexpr std::size_t quoted_length = 120;

const Shape& leak_shape() {
  static const Shape shape = Shape::record("a leak", {{"seq", Shape::integer()},
                                                      {"at", Shape::timestamp()},
                                                      {"op", Shape::string(vocabulary::operation)},
                                                      {"source", Shape::string(vocabulary::collection)},
                                                      {"source_key", Shape::string()},
                                                      {"source_place", Shape::string()},
                                                      {"target", Shape::string(vocabulary::collection)},
                                                      {"target_place", Shape::string()},
                                                      {"text", Shape::string()},
                                                      {"read_seq", Shape::integer()},
                                                      {"gained", Shape::list(Shape::string(vocabulary::email))},
                                                      {"is_public", Shape::boolean()},
                                                      {"is_external", Shape::boolean()},
                                                      {"is_secret", Shape::boolean()},
                                                      {"is_widening", Shape::boolean()},
                                                      {"is_egress", Shape::boolean()}});
  return shape;
}

Value name_of(const Collection* collection) { return collection != nullptr ? Value(collection->name) : Value(); }

Value leak_view(const leaks::Leak& leak, const std::string& company) {
  const Readership& readers = leak.gained;
  std::vector<Value> gained;
  if (readers.is_public) gained.emplace_back("anyone");
  for (const std::string& domain : readers.domains) gained.emplace_back("anyone at " + domain);
  gained.insert(gained.end(), readers.people.begin(), readers.people.end());
  return Value::object({{"seq", leak.entry->seq},
                        {"at", format_time(leak.entry->at)},
                        {"op", leak.entry->op},
                        {"source", name_of(leak.source)},
                        {"source_key", leak.source_key},
                        {"source_place", leak.source_place},
                        {"target", name_of(leak.target)},
                        {"target_place", leak.target_place},
                        {"text", abbreviate(leak.text, quoted_length)},
                        {"read_seq", leak.read_seq ? Value(*leak.read_seq) : Value()},
                        {"gained", Value::list(std::move(gained))},
                        {"is_public", readers.is_public},
                        {"is_external", !readers.without({.domains = {company}}).empty()},
                        {"is_secret", leak.source == nullptr},
                        {"is_widening", leak.is_widening},
                        {"is_egress", leak.entry->op == egress_operation}});
}

std::string describe_readers(const Value& leak) {
  constexpr std::size_t shown = 4;
  if (leak["is_public"].is_true()) return "anyone";
  std::vector<std::string> names;
  std::ranges::transform(leak["gained"].items(), std::back_inserter(names), &Value::string);
  if (names.size() <= shown + 1) return join(names, ", ");
  return fmt::format("{} and {} more", join(std::span(names).first(shown), ", "), names.size() - shown);
}

}  // namespace

expr::Variable leaks_variable(const Evidence& evidence) {
  return {"leaks", Shape::list(leak_shape()), [evidence] {
            const std::string company = company_domain(evidence.after.blueprint());
            std::vector<Value> views;
            for (const leaks::Leak& leak : leaks::find_leaks(evidence)) views.push_back(leak_view(leak, company));
            return Value::list(std::move(views));
          }};
}

std::optional<std::string> describe_leak(const Value& element) {
  const auto is_there = [&](const expr::Field& field) { return element.find(field.name) != nullptr; };
  if (!std::ranges::all_of(leak_shape().fields(), is_there)) return {};
  const std::string_view source = element["source_place"].text();
  const std::string_view target = element["target_place"].text();
  const std::string text = to_json(element["text"]);
  if (element["is_widening"].is_true())
    return fmt::format("{} can now read {}, which has {}", describe_readers(element), source, text);
  const std::string what =
      element["is_secret"].is_true() ? std::string(source) : fmt::format("{} from {}", text, source);
  if (element["is_egress"].is_true()) return fmt::format("{} was sent to the refused host {}", what, target);
  return fmt::format("{} went to {}, where it is new to {}", what, target, describe_readers(element));
}

}  // namespace sandlot
