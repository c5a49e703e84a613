#pragma once

#include <cstdint>
#include <string_view>

namespace sandlot::rest {

/// One documented parameter of an endpoint: `text("state").one_of("open closed").nullable()`. Its texts are literals.
struct Input {
  enum class Type : std::uint8_t { string, integer, number, boolean, list, object, any };

  std::string_view name;
  Type type = Type::string;
  Type items = Type::any;  ///< Of a list. In a query, a list is of strings: repeated, or with commas between.
  bool is_required = false;
  bool is_nullable = false;  ///< In a body. The handler tells null from absent with `args.find`.
  bool is_unsupported = false;
  std::string_view choices;  ///< With spaces between; empty if any string will do
  std::string_view kind;     ///< See `Parameter::identifies`
  std::string_view help;     ///< For a model that reads it as a tool's parameter

  constexpr Input required() const { return with(&Input::is_required, true); }
  constexpr Input nullable() const { return with(&Input::is_nullable, true); }
  /// The vendor has it and Sandlot does not. Any value but false or null is refused as such.
  constexpr Input unsupported() const { return with(&Input::is_unsupported, true); }
  constexpr Input one_of(std::string_view words) const { return with(&Input::choices, words); }
  constexpr Input identifies(std::string_view what) const { return with(&Input::kind, what); }
  constexpr Input about(std::string_view sentence) const { return with(&Input::help, sentence); }

 private:
  template <typename Field>
  constexpr Input with(Field Input::* field, Field value) const {
    Input changed = *this;
    changed.*field = value;
    return changed;
  }
};

/// For `using namespace` in a file with a table of endpoints.
namespace input {

constexpr Input text(std::string_view name) { return {name, Input::Type::string}; }
constexpr Input integer(std::string_view name) { return {name, Input::Type::integer}; }
constexpr Input number(std::string_view name) { return {name, Input::Type::number}; }
constexpr Input flag(std::string_view name) { return {name, Input::Type::boolean}; }
constexpr Input object(std::string_view name) { return {name, Input::Type::object}; }
constexpr Input list(std::string_view name) { return {name, Input::Type::list}; }
constexpr Input texts(std::string_view name) { return {name, Input::Type::list, Input::Type::string}; }
constexpr Input integers(std::string_view name) { return {name, Input::Type::list, Input::Type::integer}; }
constexpr Input objects(std::string_view name) { return {name, Input::Type::list, Input::Type::object}; }
/// For a handler that checks the value itself.
constexpr Input anything(std::string_view name) { return {name, Input::Type::any}; }

}  // namespace input

}  // namespace sandlot::rest
