#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

/// Trees of files that a command which is not trusted has had its hands on. Nothing here follows a link below the root.
namespace sandlot::process {

struct FileState {
  enum class Kind : std::uint8_t { file, folder, link, special };

  Kind kind = Kind::file;
  unsigned mode = 0644;    ///< The permissions, with the set-id and sticky bits
  std::uint64_t size = 0;  ///< Of `bytes`, even if those were not kept
  std::string digest;      ///< Their SHA-256, raw. Empty for a folder and for what is special.
  std::string bytes;       ///< A file's content, or a link's target

  static FileState file(std::string content, unsigned mode = 0644);
  static FileState folder(unsigned mode = 0755) { return {.kind = Kind::folder, .mode = mode}; }
  static FileState link(std::string target);

  bool is_whole() const { return bytes.size() == size; }
  bool has_content_of(const FileState& other) const { return kind == other.kind && digest == other.digest; }
  bool operator==(const FileState& other) const { return has_content_of(other) && mode == other.mode; }
};

std::string_view to_string(FileState::Kind kind);
/// "644".
std::string mode_text(unsigned mode);
std::optional<unsigned> parse_mode(std::string_view text);

/// Every file, folder and link, by its path from the root: "src/main.c".
using Snapshot = std::map<std::string, FileState, std::less<>>;

/// Null if there is nothing at that path.
const FileState* state_at(const Snapshot& snapshot, std::string_view path);
/// Whether `path` is `folder` or lies below it.
bool is_within(std::string_view path, std::string_view folder);
bool has_children(const Snapshot& tree, const std::string& folder);
/// Those that only one has, or at which the two differ, in order.
std::vector<std::string> changed_paths(const Snapshot& before, const Snapshot& after);
/// Why a user's path cannot name something below a root; empty if it can.
std::string path_flaw(std::string_view path);

struct SnapshotTerms {
  /// Contents are kept while they fit both. The rest is only hashed.
  std::size_t file_bytes = 0;
  std::size_t total_bytes = 0;
  bool may_unlock = false;  ///< What its owner may not read is made readable for a moment
};

/// It skips no path: one that cannot be read is an error.
Result<Snapshot> take_snapshot(const std::filesystem::path& root, const SnapshotTerms& terms = {});

/// Puts this in place of whatever is at `path`, and makes the folders above. A folder keeps its contents, and nothing
/// is made for what is special. Throws SystemFailure.
void write_entry(const std::filesystem::path& root, std::string_view path, const FileState& state);
/// With all below it. Throws SystemFailure.
void remove_entry(const std::filesystem::path& root, std::string_view path);
/// Every state must be whole. Throws SystemFailure.
void write_tree(const std::filesystem::path& root, const Snapshot& tree);

/// Removes what it can, even from folders that are closed to their owner.
void remove_tree(const std::filesystem::path& path);

}  // namespace sandlot::process
