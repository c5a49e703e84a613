#pragma once

#include "lifecycle/spec.hpp"

/// For the loader. Everything throws InvalidInput.
namespace sandlot::lifecycle {

/// A path that cannot leave the folder that it starts in.
std::string parse_inner_path(const Node& node);
/// One that is below a root, too.
std::string parse_path(const Node& node);
/// Text that is not blank.
std::string parse_words(const Node& node);
std::vector<std::string> parse_each(const Node& list, std::string (*parse)(const Node&));

std::vector<Effect> parse_effects(const Node& list);

}  // namespace sandlot::lifecycle
