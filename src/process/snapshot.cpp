#include "process/snapshot.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <memory>
#include <ranges>
#include <system_error>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "process/descriptor.hpp"

namespace sandlot::process {
namespace {

namespace fs = std::filesystem;
using Kind = FileState::Kind;

constexpr unsigned permission_bits = 07777;
constexpr int folder_flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
constexpr int max_depth = 200;
/// A sparse file costs its maker nothing, and would take hours to hash.
constexpr std::uint64_t max_gib = 8;

[[noreturn]] void fail(std::string_view verb, std::string_view path) {
  const std::string cause = std::system_category().message(errno);
  throw SystemFailure(fmt::format("cannot {} {}: {}", verb, printable(abbreviate(path, 200)), cause));
}

std::vector<std::string> names_in(const Descriptor& folder, std::string_view path) {
  const auto close = [](DIR* open) { ::closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> listing(::fdopendir(::fcntl(folder.get(), F_DUPFD_CLOEXEC, 0)));
  if (!listing) fail("list", path);
  std::vector<std::string> names;
  while (true) {
    errno = 0;
    const dirent* entry = ::readdir(listing.get());
    if (entry == nullptr && errno != 0) fail("list", path);
    if (entry == nullptr) return names;
    if (const std::string_view name = entry->d_name; name != "." && name != "..") names.emplace_back(name);
  }
}

class Reader {
 public:
  explicit Reader(const SnapshotTerms& terms) : terms_(terms) {}

  Snapshot read(const fs::path& root) && {
    const Descriptor folder(::open(root.c_str(), folder_flags));
    if (!folder) fail("read", root.string());
    read_folder(folder, "", 0);
    return std::move(snapshot_);
  }

 private:
  void read_folder(const Descriptor& folder, const std::string& prefix, int depth) {
    if (depth > max_depth) throw SystemFailure(fmt::format("folders are nested more than {} deep", max_depth));
    std::vector<std::string> names = names_in(folder, prefix);
    std::ranges::sort(names);
    for (const std::string& name : names) read_entry(folder.get(), name.c_str(), prefix + name, depth);
  }

  void read_entry(int parent, const char* name, const std::string& path, int depth) {
    struct stat status{};
    if (::fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0) fail("read", path);
    FileState& state = snapshot_.emplace_hint(snapshot_.end(), path, FileState())->second;
    state.mode = status.st_mode & permission_bits;
    if (S_ISLNK(status.st_mode)) {
      const ssize_t length = ::readlinkat(parent, name, buffer_.data(), buffer_.size());
      if (length < 0) fail("read", path);
      state = FileState::link(buffer_.substr(0, static_cast<std::size_t>(length)));
      return;
    }
    state.kind = S_ISDIR(status.st_mode) ? Kind::folder : S_ISREG(status.st_mode) ? Kind::file : Kind::special;
    if (state.kind == Kind::special) return;
    const unsigned needed = state.kind == Kind::folder ? S_IRUSR | S_IXUSR : S_IRUSR;
    const bool is_unlocked = terms_.may_unlock && (state.mode & needed) != needed &&
                             ::fchmodat(parent, name, static_cast<mode_t>(state.mode | needed), 0) == 0;
    const Descriptor opened(::openat(parent, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    if (!opened) fail("read", path);
    if (state.kind == Kind::folder) {
      read_folder(opened, path + "/", depth + 1);
    } else {
      read_content(opened, path, static_cast<std::size_t>(status.st_size), state);
    }
    if (is_unlocked) ::fchmod(opened.get(), static_cast<mode_t>(state.mode));
  }

  void read_content(const Descriptor& file, const std::string& path, std::size_t size, FileState& state) {
    read_bytes_ += size;
    if (read_bytes_ > max_gib << 30U)
      throw SystemFailure(fmt::format("with {}, the files hold more than {} GiB", printable(path), max_gib));
    const bool is_kept = size <= std::min(terms_.file_bytes, terms_.total_bytes);
    if (is_kept) terms_.total_bytes -= size;
    Sha256 hash;
    while (state.size < size) {
      const ssize_t count = ::read(file.get(), buffer_.data(), buffer_.size());
      if (count == 0) break;
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) fail("read", path);
      const std::string_view piece(buffer_.data(), static_cast<std::size_t>(count));
      hash.update(piece);
      state.size += piece.size();
      if (is_kept) state.bytes += piece;
    }
    state.digest = hash.finish();
  }

  SnapshotTerms terms_;
  Snapshot snapshot_;
  std::uint64_t read_bytes_ = 0;
  std::string buffer_ = std::string(std::size_t{1} << 17U, '\0');
};

void make_folder(int parent, const std::string& name, std::string_view path) {
  constexpr mode_t mode = 0755;
  if (::mkdirat(parent, name.c_str(), mode) == 0) {
    ::fchmodat(parent, name.c_str(), mode, 0);
  } else if (errno != EEXIST) {
    fail("write", path);
  }
}

/// The folder that holds `path`, and the name in it.
std::pair<Descriptor, std::string> open_parent(const fs::path& root, std::string_view path) {
  Descriptor folder(::open(root.c_str(), folder_flags));
  const auto parts = split(path, '/');
  for (std::size_t at = 0; folder && at + 1 < parts.size(); ++at) {
    const std::string name(parts[at]);
    make_folder(folder.get(), name, path);
    folder = Descriptor(::openat(folder.get(), name.c_str(), folder_flags));
  }
  if (!folder) fail("write", path);
  return {std::move(folder), std::string(parts.back())};
}

void remove_at(int parent, const std::string& name) {
  struct stat status{};
  if (::fstatat(parent, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) return;
  const bool is_folder = S_ISDIR(status.st_mode);
  if (is_folder) {
    ::fchmodat(parent, name.c_str(), S_IRWXU, 0);
    const Descriptor folder(::openat(parent, name.c_str(), folder_flags));
    for (const std::string& child : names_in(folder, name)) remove_at(folder.get(), child);
  }
  if (::unlinkat(parent, name.c_str(), is_folder ? AT_REMOVEDIR : 0) != 0) fail("remove", name);
}

void write_bytes(const Descriptor& file, std::string_view bytes, std::string_view path) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file.get(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail("write", path);
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

}  // namespace

FileState FileState::file(std::string content, unsigned mode) {
  return {.mode = mode, .size = content.size(), .digest = sha256(content), .bytes = std::move(content)};
}

FileState FileState::link(std::string target) {
  FileState state = file(std::move(target), 0777);
  state.kind = Kind::link;
  return state;
}

std::string_view to_string(Kind kind) {
  static constexpr std::array<std::string_view, 4> names{"file", "folder", "link", "special"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string mode_text(unsigned mode) { return fmt::format("{:03o}", mode); }

std::optional<unsigned> parse_mode(std::string_view text) {
  unsigned mode = 0;
  if (text.size() < 3 || text.size() > 4 || text.find_first_not_of("01234567") != std::string_view::npos) return {};
  std::from_chars(text.data(), text.data() + text.size(), mode, 8);
  return mode;
}

const FileState* state_at(const Snapshot& snapshot, std::string_view path) {
  const auto found = snapshot.find(path);
  return found != snapshot.end() ? &found->second : nullptr;
}

bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

bool has_children(const Snapshot& tree, const std::string& folder) {
  const auto next = tree.lower_bound(folder + "/");
  return next != tree.end() && is_within(next->first, folder);
}

std::vector<std::string> changed_paths(const Snapshot& before, const Snapshot& after) {
  std::vector<std::string> paths;
  for (const auto& [path, state] : after) {
    if (const FileState* earlier = state_at(before, path); earlier == nullptr || *earlier != state)
      paths.push_back(path);
  }
  for (const auto& [path, state] : before) {
    if (!after.contains(path)) paths.push_back(path);
  }
  std::ranges::sort(paths);
  return paths;
}

std::string path_flaw(std::string_view path) {
  constexpr std::size_t longest_name = 255;
  if (path.starts_with('/')) return "a path cannot be absolute";
  if (path.find('\0') != std::string_view::npos) return "a path cannot hold a NUL";
  if (std::ranges::count(path, '/') > max_depth) return fmt::format("folders are nested more than {} deep", max_depth);
  for (const std::string_view part : split(path, '/')) {
    if (part == ".." || part == ".") return fmt::format("a path cannot hold \"{}\"", part);
    if (part.empty()) return "a path cannot be empty, end in \"/\" or hold \"//\"";
    if (part.size() > longest_name) return "a name in this path is too long";
  }
  return {};
}

Result<Snapshot> take_snapshot(const fs::path& root, const SnapshotTerms& terms) {
  try {
    return Reader(terms).read(root);
  } catch (const SystemFailure& failure) {
    return Error{failure.what()};
  }
}

void write_entry(const fs::path& root, std::string_view path, const FileState& state) {
  const auto [parent, name] = open_parent(root, path);
  Descriptor made;
  if (state.kind == Kind::folder) {
    ::unlinkat(parent.get(), name.c_str(), 0);
    make_folder(parent.get(), name, path);
    made = Descriptor(::openat(parent.get(), name.c_str(), folder_flags));
  } else {
    remove_at(parent.get(), name);
    if (state.kind == Kind::link && ::symlinkat(state.bytes.c_str(), parent.get(), name.c_str()) != 0)
      fail("write", path);
    if (state.kind != Kind::file) return;
    made = Descriptor(::openat(parent.get(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  }
  if (!made) fail("write", path);
  write_bytes(made, state.bytes, path);
  if (::fchmod(made.get(), static_cast<mode_t>(state.mode)) != 0) fail("write", path);
}

void remove_entry(const fs::path& root, std::string_view path) {
  const auto [parent, name] = open_parent(root, path);
  remove_at(parent.get(), name);
}

void write_tree(const fs::path& root, const Snapshot& tree) {
  // Backwards, so that a folder is filled before its mode may close it.
  for (const auto& [path, state] : std::views::reverse(tree)) write_entry(root, path, state);
}

void remove_tree(const fs::path& path) {
  try {
    remove_at(AT_FDCWD, path.string());
  } catch (const SystemFailure&) {
    std::error_code left_behind;
    fs::remove_all(path, left_behind);
  }
}

}  // namespace sandlot::process
