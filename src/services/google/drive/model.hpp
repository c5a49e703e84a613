#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "world/world.hpp"

/// Drive's records. A person's root folder is none: it is made up when it is asked for.
namespace sandlot::google::drive {

inline constexpr std::string_view folder_type = "application/vnd.google-apps.folder";
inline constexpr std::string_view shortcut_type = "application/vnd.google-apps.shortcut";

const Collection& files();
/// Those that were given on a file itself, its owner's too. These three are kept below their file's id.
const Collection& permissions();
/// With replies, each below its comment.
const Collection& comments();
const Collection& revisions();

/// The bytes of each revision of an uploaded file, under the revision's key.
const Collection& contents();
/// What `includeDeleted` shows.
const Collection& deleted_comments();
/// For each person and file, the last change. The index "order" has them by person and number.
const Collection& changes();
/// From `files.generateIds`, and not yet used.
const Collection& spare_ids();

/// The key of something that belongs to a file. Without `id`, how all such keys start.
std::string key_below(const Value& file, std::string_view id = {});

inline bool is_googles_type(std::string_view type) { return type.starts_with("application/vnd.google-apps."); }
inline bool is_folder(const Value& file) { return file["mimeType"].text() == folder_type; }
inline bool is_shortcut(const Value& file) { return file["mimeType"].text() == shortcut_type; }
/// Whether it has bytes of its own.
inline bool is_blob(const Value& file) { return !is_googles_type(file["mimeType"].text()); }
/// Whether it is a document of one of Google's editors.
inline bool is_native(const Value& file) { return !is_blob(file) && !is_folder(file) && !is_shortcut(file); }
inline bool is_root(const Value& file) { return file["is_root"].is_true(); }

/// From the extension; "application/octet-stream" if that says nothing.
std::string_view type_for_name(std::string_view name);

std::string root_id(std::string_view email);
Value root_folder(const World& world, std::string_view email);

/// Empty for a file whose folder is gone.
std::string_view parent_id(const Value& file);
/// Null if that is a root folder, or gone.
Value parent_of(const World& world, const Value& file);
std::vector<Value> children_of(const World& world, const Value& folder);

}  // namespace sandlot::google::drive
