#include "services/jira/jql/operands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>

#include "base/text.hpp"
#include "services/jira/issues/parts.hpp"

namespace sandlot::jira::jql {
namespace {

Value time_value(const OperandReader& reader, Time time) {
  return reader.subject.domain == Domain::day ? Value(reader.scope.calendar.day_of(time)) : Value(unix_micros(time));
}

Values fail(const OperandReader& reader, std::string message) {
  reader.plan.errors.push_back(std::move(message));
  return {};
}

Values read_date(const OperandReader& reader, std::string_view word) {
  if (const auto time = reader.scope.calendar.read(word)) return {time_value(reader, *time)};
  return fail(reader,
              fmt::format("Date value '{}' for field '{}' is invalid. Valid formats include: 'yyyy/MM/dd HH:mm', "
                          "'yyyy-MM-dd HH:mm', 'yyyy/MM/dd', 'yyyy-MM-dd', or a period format e.g. '-5d', '4w 2d'.",
                          word, reader.field));
}

Values read_number(const OperandReader& reader, std::string_view word) {
  double number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  if (error == std::errc() && end == word.end() && std::isfinite(number)) return {Value::from_double(number)};
  return fail(reader, fmt::format("Value '{}' for the '{}' field is not a valid number.", word, reader.field));
}

Values read_word(const OperandReader& reader, std::string_view word) {
  const Domain domain = reader.subject.domain;
  if (word.empty())
    return fail(reader, fmt::format("The field '{}' does not support searching for an empty string.", reader.field));
  if (domain == Domain::text) return {word};
  if (domain == Domain::time || domain == Domain::day) return read_date(reader, word);
  if (domain == Domain::number) return read_number(reader, word);
  if (domain == Domain::duration) {
    if (const auto seconds = parse_work(word)) return {*seconds};
    return fail(reader, fmt::format("The value '{}' for field '{}' is invalid. Please specify a positive duration "
                                    "format; for example: '1h 30m', '2d'.",
                                    word, reader.field));
  }
  if (auto found = reader.subject.find(word)) return std::move(*found);
  reader.plan.unknown_values.push_back(
      domain == Domain::issue ? fmt::format("An issue with key '{}' does not exist for field '{}'.", word, reader.field)
      : domain == Domain::sprint
          ? fmt::format("Sprint with {} '{}' does not exist or you do not have permission to view it.",
                        parse_decimal(word) ? "id" : "name", word)
          : fmt::format("The value '{}' does not exist for the field '{}'.", word, reader.field));
  return {};
}

Values call(const OperandReader& reader, const Operand& operand) {
  const Function* function = find_function(operand.text);
  if (function == nullptr) return fail(reader, fmt::format("Unable to find JQL function '{}'.", encode(operand)));
  const std::size_t count = operand.items.size();
  if (count < function->least_arguments || count > function->most_arguments) {
    const std::string expected =
        function->least_arguments == function->most_arguments
            ? fmt::format("'{}'", function->most_arguments)
            : fmt::format("between '{}' and '{}'", function->least_arguments, function->most_arguments);
    return fail(reader,
                fmt::format("Function '{}' expected {} arguments but received '{}'.", function->name, expected, count));
  }
  const Domain domain = reader.subject.domain;
  if (function->domain != (domain == Domain::day ? Domain::time : domain)) {
    return fail(reader, fmt::format("A value provided by the function '{}' is invalid for the field '{}'.",
                                    function->name, reader.field));
  }
  auto values = function->call(reader.scope, function->name, operand.items);
  if (!values) return fail(reader, values.error());
  if (function->domain == Domain::time) return {time_value(reader, from_unix_micros(values->front().integer()))};
  return std::move(*values);
}

}  // namespace

Values OperandReader::read(const Operand& operand) const {
  if (operand.kind == Operand::Kind::value) return read_word(*this, operand.text);
  if (operand.kind == Operand::Kind::function) return call(*this, operand);
  if (operand.kind == Operand::Kind::empty) {
    if (subject.can_be_empty) return Values(1);
    return fail(*this, fmt::format("The field '{}' does not support searching for EMPTY values.", field));
  }
  Values all;
  for (const Operand& item : operand.items) std::ranges::move(read(item), std::back_inserter(all));
  return all;
}

bool is_list(const Operand& operand) {
  const Function* function = operand.kind == Operand::Kind::function ? find_function(operand.text) : nullptr;
  return operand.kind == Operand::Kind::list || (function != nullptr && function->gives_list);
}

}  // namespace sandlot::jira::jql
