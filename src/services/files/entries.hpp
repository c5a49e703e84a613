#pragma once

#include "services/files/files.hpp"

/// For use inside this folder.
namespace sandlot::files {

/// Files, links, and the folders that no other entry implies.
const Collection& entries();
/// The starting content of the files that are not UTF-8, in base64.
const Collection& binaries();

Value entry_record(std::string_view path, const process::FileState& state);

}  // namespace sandlot::files
