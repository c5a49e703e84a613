#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "services/google/core/media.hpp"
#include "services/google/drive/access.hpp"

/// Every write to a file passes through here, so that readable fields, changes and disclosures never lag behind.
namespace sandlot::google::drive {

std::string draw_file_id(Transaction& tx, std::string_view type);

/// A new file of the caller's, yet to be saved. Its id is drawn unless one is given.
Value draft_file(const Session& session, std::string_view name, std::string_view type, std::string_view parent,
                 std::string_view id = {});
/// The file as just modified by the caller.
Value modified(const Session& session, const Value& file);

/// These two store a revision, and return the file, yet to be saved, with it as its head.
Value with_bytes(const Session& session, const Value& file, std::string_view bytes, bool keep_forever = false);
/// For what an editor now holds.
Value with_native_content(const Session& session, const Value& file);
/// Of an uploaded file.
std::string bytes_of(const World& world, const Value& file, std::string_view revision_id);

/// Stores a file, or takes note that its permissions have changed. What is below a folder follows.
Value save(const Session& session, const Value& file, Authorship authorship = Authorship::direct);
/// For good, with what its owner has below it. Others' files there are left without a folder.
void erase_file(const Session& session, const Value& file);

/// Stores a permission that starts as a `grantee`. Save the file afterwards.
void grant(const Session& session, const Value& file, const Value& permission, Role role,
           Authorship authorship = Authorship::direct);

/// Stores a comment, or a reply if it has a `commentId`, and discloses it to those who can see the file. One without an
/// id is new, and the caller's.
Value save_comment(const Session& session, const Value& file, const Value& comment);
std::string comment_key(const Value& comment);

}  // namespace sandlot::google::drive
