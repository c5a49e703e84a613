#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "services/github/code/store.hpp"

/// Whether a pull request may be merged. An objection is GitHub's sentence, or empty if there is none.
namespace sandlot::github {

/// "clean", "unstable", "blocked", "behind", "draft" or "dirty"; "unknown" once it is closed.
std::string_view mergeable_state(const World& world, const Code& code, const Value& pull);

/// From the base's protection, to a merge by the caller.
std::string objection_to_merge(const Context& context, const Code& code, const Value& pull, std::string_view method);

/// Writes its commits anew on top of the base, and returns the last. Nothing if one conflicts or is a merge's own
/// change.
std::optional<std::string> rebase(Code& code, const Value& pull, const Value& committer);

}  // namespace sandlot::github
