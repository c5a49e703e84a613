#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "world/service.hpp"

/// What Docs and Sheets ask of Drive, where each document and spreadsheet is a file with the same id. Drive resolves
/// the kind "file" from a name, so their `path_kinds` may use it.
namespace sandlot::google::drive {

struct NativeFile {
  std::string id;
  std::string name;
  bool can_edit = false;
};

enum class Need : std::uint8_t { read, write };

/// A file of the caller's, in their root folder. The editor then stores its content and calls `content_changed`.
NativeFile create_native(Context& context, std::string_view type, std::string_view name);

/// Refuses as Docs and Sheets do: 404 if there is no such file or the `drive.file` scope does not reach it, 403 without
/// the role, and 400 for a file of another type.
NativeFile open_native(const Context& context, std::string_view id, std::string_view type, Need need);

/// Call it once, after a call's last write to the content. `all_text`, the time of modification, revisions and
/// disclosures follow.
void content_changed(Context& context, std::string_view id);

void rename_native(Context& context, std::string_view id, std::string_view name);

}  // namespace sandlot::google::drive
