#include <vector>

#include "base/text.hpp"
#include "property.hpp"
#include "support.hpp"

namespace sandlot::expr::testing {
namespace {

Variable variable(std::string name, const Value& value) {
  return {std::move(name), {}, [value] { return value; }};
}

TEST_CASE("a search within a macro takes steps in proportion to the two lists") {
  constexpr int size = 3000;
  std::vector<Value> records;
  records.reserve(size);
  for (int at = 0; at < size; ++at) records.push_back(Value::object({{"id", "r" + std::to_string(at)}, {"n", at}}));
  const Scope scope{.variables = {variable("rs", Value::list(records))}};
  for (const auto* source : {"rs.all(a, a.id in rs.map(b, b.id))", "rs.all(a, a.n in rs.map(b, b.n) + [0])",
                             "rs.all(a, rs.exists(b, b.id == a.id))", "rs.all(a, rs.exists_one(b, a.n == b.n))",
                             "!rs.exists(a, rs.exists(b, b.n != a.n && b.id == a.id))",
                             "rs.all(a, rs.filter(b, b.n == a.n && b.id == a.id).size() == 1)",
                             "rs.all(a, rs.all(b, b.id != a.id || b.n == a.n))",
                             "rs.all(a, rs.exists(b, b.id.endsWith('2999') && b.n >= a.n))"}) {
    CHECK_MESSAGE(outcome(source, scope, 100 * size) == "true", source);
  }
}

TEST_CASE("shortcuts change no result and no failure") {
  const std::vector<std::string> values{"0",    "1",    "1.0", "-0.0", "2",  "\"a\"", "\"b\"",
                                        "null", "true", "[1]", "[2]",  "[]", "{}"};
  const std::vector<std::string> parts{"b.k == a.k",       "a.j == b.j", "b.k != a.k", "a.j != b.k", "b.j == 1",
                                       "b.k != 'a'",       "b.j > 0",    "b.k",        "b.j < a.j",  "b.k == a.k + 1",
                                       "b.k.sum() == a.j", "b.j == b.k", "a.k == 1",   "b.x == a.k", "b.k == a.x"};
  const std::vector<std::string> searches{"@.exists(b, ?)", "@.all(b, ?)",      "@.exists_one(b, ?)",
                                          "@.filter(b, ?)", "@.map(b, ?, b.j)", "a.k in @.map(b, b.j)",
                                          "a in @"};
  check_property(
      [&] {
        std::vector<Value> records(*rc::gen::inRange<std::size_t>(16, 24));
        for (Value& record : records)
          record = Value::object({{"k", json(*rc::gen::elementOf(values))}, {"j", json(*rc::gen::elementOf(values))}});
        std::vector<std::string> chosen(*rc::gen::inRange<std::size_t>(1, 4));
        for (std::string& part : chosen) part = *rc::gen::elementOf(parts);
        const std::string search =
            replace_all(*rc::gen::elementOf(searches), "?", join(chosen, *rc::gen::element(" && ", " || ")));
        // The search is made for every record, and gives the outcome for the last. A range that reads `a` has no
        // shortcut.
        const auto last_outcome = [&](std::string_view range) {
          const std::string each = replace_all(search, "@", range);
          const Scope scope{.variables = {variable("rs", Value::list(records))}};
          return outcome("rs.map(a, ([" + each + "].size() > 0 || true) && a == rs.last() ? [" + each + "] : [])",
                         scope);
        };
        RC_ASSERT(last_outcome("rs") == last_outcome("[rs, a][0]"));
      },
      1000);
}

}  // namespace
}  // namespace sandlot::expr::testing
