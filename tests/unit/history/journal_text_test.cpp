#include "history/journal_text.hpp"

#include <doctest/doctest.h>

#include "value/json.hpp"

namespace sandlot {
namespace {

Value journal_with(const Value& args) {
  std::vector<Value> entries;
  for (int seq = 1; seq <= 3000; ++seq)
    entries.push_back(Value::object({{"seq", seq}, {"args", seq == 1700 ? args : Value(std::string(500, 'x'))}}));
  return Value::list(std::move(entries));
}

std::string recording_with(const Value& journal, const Value& trial = {}) {
  return to_json(Value::object({{"trial", trial}, {"world", Value::object({{"journal", journal}})}, {"seal", "0"}}));
}

}  // namespace

TEST_CASE("a long recording parses as the whole text does") {
  const std::string text = recording_with(journal_with(R"(},{"seq":5,"journal":[{"seq":1,]},"seal":)"));
  CHECK(to_json(parse_long_recording(text, max_nesting).value_or(Value())) == text);
}

TEST_CASE("what only looks like entries is left to the whole parse") {
  const Value lookalike = Value::list({Value::object({{"seq", 1}, {"a", 1}}), Value::object({{"seq", 2}})});
  CHECK(!parse_long_recording(recording_with(journal_with(lookalike)), max_nesting));
  CHECK(!parse_long_recording(recording_with(journal_with({}), Value::object({{"journal", lookalike}})), max_nesting));
  CHECK(!parse_long_recording(recording_with(journal_with(Value::list({Value::list()}))), 5));
}

}  // namespace sandlot
