#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "world/service.hpp"

/// Files: how they are stored, who may see them, and how they look in replies. To Slack, canvases and lists are files
/// too, so "file" here means a record of any of the three collections.
namespace sandlot::slack {

/// Uploaded and remote files, by id. Index: "external" (the `external_id` of remote ones).
const Collection& files();
/// By id. `text` is the whole canvas as markdown. Index: "tab" (`key_in(linked_channel_id, id)`).
const Collection& canvases();
/// By id. Their items are in lists/lists.hpp.
const Collection& lists();
/// Hidden, by id. An upload's `content` or `content_base64`, a canvas's `sections`, the list that an export is
/// the `export_of`, or that a file or a list's item was `deleted`.
const Collection& file_contents();

std::vector<Operation> file_operations();
std::vector<Operation> upload_operations();
std::vector<Operation> remote_file_operations();
/// `ui.upload`, which is no method of the Web API.
std::vector<Operation> person_upload_operations();

inline bool is_canvas(const Value& file) { return file["mode"] == "quip"; }
inline bool is_slack_list(const Value& file) { return file["mode"] == "list"; }
/// A canvas or a list, which others than its owner may edit.
inline bool is_document(const Value& file) { return is_canvas(file) || is_slack_list(file); }
inline bool is_remote(const Value& file) { return file["mode"] == "external"; }

/// Null if there is none.
Value find_file(const World& world, std::string_view id);
bool was_deleted(const World& world, std::string_view id);
/// Refuses with `file_deleted`, `file_not_found`, or `hidden_code` if `user` cannot see it.
Value visible_file(const World& world, std::string_view id, const Value& user,
                   const char* hidden_code = "file_not_found");

enum class FileAccess : std::uint8_t { none, read, write, owner };

/// People can read what is shared in any public channel; bots must be in it.
FileAccess access_to(const World& world, const Value& file, const Value& user);
inline bool can_see_file(const World& world, const Value& file, const Value& user) {
  return access_to(world, file, user) != FileAccess::none;
}
/// All that `user` can see, newest first.
std::vector<Value> visible_files(const World& world, const Value& user);

/// What every file starts with, for `save_file`. It is shared nowhere.
Value new_file(std::string_view id, const Value& owner, Time created);
/// Stores the file with its audience brought up to date. Its `all_text` is the caller's to set.
Value save_file(Transaction& tx, const Value& file, Authorship authorship = Authorship::direct);
/// The messages that shared it stay, and show a tombstone in its place.
void erase_file(Transaction& tx, const Value& file);

/// The texts that are not empty, a line each, without repeats.
Value lines_of(const std::vector<Value>& texts);

/// Whether the file is one of the "images", "pdfs" and so on. Nothing if Slack has no such family.
std::optional<bool> is_in_family(const Value& file, std::string_view family);

/// Whether the file's time is within the call's `ts_from` and `ts_to`.
bool is_in_period(const Value& file, const Value& args);

std::string file_permalink(const World& world, const Value& file);
/// The last part of the file's public link.
std::string public_secret(const Value& file);
/// As in a message, which does not tell where else the file is.
Value render_file(const World& world, const Value& file);
/// With the places that it is shared in, of those that `viewer` can see.
Value render_file(const World& world, const Value& file, const Value& viewer);

}  // namespace sandlot::slack
