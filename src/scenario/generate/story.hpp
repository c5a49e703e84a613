#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scenario/generate/draft.hpp"

/// Tasks and records that a language model writes. It writes no check and no code: those follow from the request that
/// it asks for, as they do without it.
namespace sandlot::generate {

/// A resource that a model can be asked about.
struct Subject {
  std::string name;                 ///< Of the scenario
  std::vector<Assignment> choices;  ///< Its create, update and delete, as far as it has them
};

/// Of the resources that these assignments write to.
std::vector<Subject> subjects_among(const Api& api, const std::vector<Assignment>& assignments);

std::string_view story_instructions();
Value story_material(const Api& api, const Subject& subject);

/// The error says what is wrong with the answer, in words that the model can act on.
Result<Assignment> read_story(const Api& api, const Subject& subject, std::string_view answer);

}  // namespace sandlot::generate
