#pragma once

#include <string>
#include <string_view>

#include "value/value.hpp"

/// Values and fields in the languages that scenarios are written in. Each is one line, whatever the text.
namespace sandlot::generate {

std::string in_yaml(const Value& value);
std::string in_python(const Value& value);
std::string in_cel(const Value& value);

/// `subject.field`, or `subject["field"]` where CEL needs that.
std::string cel_field(std::string_view subject, std::string_view field);

}  // namespace sandlot::generate
