#pragma once

#include <string_view>

#include "services/google/drive/access.hpp"

/// Who can see a file, as checks read it, and what they get to see when that or the file changes.
namespace sandlot::google::drive {

/// The file's fields `readers`, `writers`, `shared_with`, `domains`, `is_public` and their like, as they are now.
Value audience_fields(const World& world, const Value& file);

/// `before` is null for a new file.
void disclose_file(const Session& session, const Value& before, const Value& after);
void disclose_comment(const Session& session, const Value& file, std::string_view text);

}  // namespace sandlot::google::drive
