#pragma once

#include <cstddef>
#include <set>
#include <string_view>

#include "services/openapi/model.hpp"

/// Which operations a change touches, by their positions among a description's endpoints.
namespace sandlot::generate {

using Touched = std::set<std::size_t>;

/// Those of `now` that differ between two versions of it, in themselves or in anything that they refer to. Where one
/// was removed, those of the resource at its path. `before` is null if there was none.
Touched changed_operations(const openapi::Description& now, const openapi::Model& model,
                           const openapi::Description* before, const openapi::Description& after);

/// Those that the changed lines of a unified diff name, by id, path or resource. For a hunk whose changed lines name
/// none, those that its context names.
Touched operations_in_diff(const openapi::Description& description, const openapi::Model& model, std::string_view diff);

}  // namespace sandlot::generate
