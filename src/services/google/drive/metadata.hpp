#pragma once

#include <vector>

#include "services/common/rest/input.hpp"
#include "services/google/drive/access.hpp"

/// The body of `files.create`, `files.copy` and `files.update`.
namespace sandlot::google::drive {

std::vector<rest::Input> metadata_inputs();

/// Refuses the members that only Drive writes.
void refuse_output_fields(const Value& args);

/// These return the file with the members applied. First those that need a writer, and count as a modification.
Value with_description(const Value& file, const Value& args);
/// Those that need the owner.
Value with_settings(const Value& file, const Value& args);
/// Those that each person has for themselves.
Value with_own_marks(const Session& session, const Value& file, const Value& args);
/// `modifiedTime`, which takes the place of the present.
Value with_modified_time(const Session& session, const Value& file, const Value& args);

}  // namespace sandlot::google::drive
