#pragma once

#include <string>
#include <string_view>

#include "net/outbound.hpp"
#include "value/value.hpp"

namespace sandlot::integrations {

struct Model {
  std::string url;
  std::string key;
  std::string name;
  net::OutboundTerms terms;
};

/// The model's whole answer, through the Messages API. `material` may hold anyone's text: it is sent apart from the
/// instructions, as JSON inside <material> tags that nothing in it can close. Throws ApiFailure, also if the model
/// refused or was cut short.
std::string ask(const Model& model, std::string_view instructions, const Value& material);

}  // namespace sandlot::integrations
