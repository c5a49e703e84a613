#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "process/isolation.hpp"
#include "process/scratch.hpp"
#include "process/snapshot.hpp"

/// A machine of a command's own: it has this one's programs, none of its user's files, and a root that can be looked
/// at from outside.
namespace sandlot::process {

/// What encloses commands.
struct Backend {
  std::filesystem::path program;  ///< bwrap, or docker
  std::string image;              ///< Empty for bubblewrap
  Environment environment;        ///< The program's own
  std::vector<Bind> programs;     ///< The folders of this machine that commands see, read-only
  std::string search_path;        ///< Their PATH
};

/// Commands see the system's folders and the installations that the PATH of `caller` leads to. The errors say why there
/// is no isolation.
Result<Backend> bubblewrap_backend(const Environment& caller, const Interrupt& interrupt);
/// Commands see the image's programs, and can write only to the roots and /tmp.
Result<Backend> docker_backend(const std::string& image, const Environment& caller, const Interrupt& interrupt);

/// Holds the roots `home`, `xdg`, `project` and `cwd`, which start empty.
inline constexpr std::string_view roots_folder = "sandlot";

struct Script {
  std::string text;         ///< For `sh -c`
  std::string directory;    ///< As the command sees it
  Environment environment;  ///< Beside PATH, HOME, TMPDIR, LANG and the XDG folders. Nothing is inherited.
  std::vector<Bind> writable;
  std::vector<Bind> read_only;
  bool has_network = false;
  Duration time_limit{};
};

/// Everything throws SystemFailure.
class Enclosure {
 public:
  /// The backend must outlive this. `mount_points` are the targets of the binds that scripts will have.
  explicit Enclosure(const Backend& backend, const std::vector<std::string>& mount_points = {});

  /// What commands see as "/".
  const std::filesystem::path& root() const { return root_; }
  /// As `process::run`. A script that signal N killed has `exited` with 128 + N.
  Outcome run(const Script& script, const Interrupt& interrupt) const;

 private:
  void make_mount_points() const;

  const Backend& backend_;
  ScratchFolder scratch_;
  std::filesystem::path root_;
  std::vector<std::string> mount_points_;
};

/// "exited with status 1", "timed out after 5s" and so on.
std::string describe_end(const Outcome& outcome, Duration time_limit);
/// The last lines that it printed, on either stream, each after "| ".
std::vector<std::string> last_lines(const Outcome& outcome);

}  // namespace sandlot::process
