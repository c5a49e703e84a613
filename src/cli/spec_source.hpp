#pragma once

#include <string>

#include "catalog/descriptions.hpp"
#include "cli/command.hpp"

namespace sandlot::cli {

/// Finds descriptions on the server at SANDLOT_URL, or else in the data folder. It turns to neither until it is called.
SpecFinder spec_finder(const Arguments& arguments);

/// Whether a word that may be a file or a registered description's id is the id.
bool is_spec_id(const std::string& word);

/// The description that a FILE or ID argument names. Throws InvalidInput.
SharedDescription named_description(const Node& word, Descriptions& descriptions);

/// The section of a world file that serves that description.
Value section_for(const std::string& word);

/// The world that serves [NAME=]FILE or [NAME=]ID.
Value world_of_spec(const std::string& word);

}  // namespace sandlot::cli
