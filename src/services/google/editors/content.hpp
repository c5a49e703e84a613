#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "services/google/core/media.hpp"

/// What Docs and Sheets keep for a file of Drive's, by its id. Drive owns its name and who may use it.
namespace sandlot::google::editors {

inline constexpr std::string_view document_type = "application/vnd.google-apps.document";
inline constexpr std::string_view spreadsheet_type = "application/vnd.google-apps.spreadsheet";

inline bool has_editor(std::string_view type) { return type == document_type || type == spreadsheet_type; }

/// Creates or replaces the content of a file whose `type` has an editor: blank, or converted from an upload. Refuses a
/// conversion that Google or Sandlot lacks.
void import_content(Transaction& tx, std::string_view id, std::string_view type, const std::optional<Media>& media);
/// From a world's file. A document is text. A spreadsheet is CSV, a list of rows, or a map of those by sheet.
void seed_content(Transaction& tx, std::string_view id, std::string_view type, const Node& content);
/// These two do nothing for a file without such content.
void copy_content(Transaction& tx, std::string_view from_id, std::string_view to_id);
void erase_content(Transaction& tx, std::string_view id);

/// Refuses a format that Google or Sandlot lacks.
std::string export_content(const World& world, std::string_view id, std::string_view format);
/// Every visible string, for the file's `text`. It is shared with the content where it can be.
Value content_text(const World& world, std::string_view id);

}  // namespace sandlot::google::editors
