#include "process/enclosure.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <set>
#include <utility>

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "process/system.hpp"
#include "process/variables.hpp"

namespace sandlot::process {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr const char* system_path = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
constexpr std::array system_folders{"/usr", "/etc", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix"};
constexpr std::array fresh_folders{"home", "xdg/config", "xdg/data", "xdg/cache", "xdg/state", "project", "cwd"};
constexpr std::string_view shared_memory = "dev/shm";
constexpr Duration engine_limit = std::chrono::seconds(30);

fs::path real_path(const fs::path& path) {
  std::error_code error;
  return fs::canonical(path, error);
}

/// The folder of the Python that a virtual environment was made from; empty if this is none.
fs::path base_python(const fs::path& folder) {
  const std::string settings = read_file(folder / "pyvenv.cfg", 1U << 16U).value_or("");
  for (const std::string_view line : split(settings, '\n')) {
    if (line.starts_with("home = ")) return trim(line.substr(line.find('=') + 1));
  }
  return {};
}

/// Adds a folder of programs, or the whole installation that it is a part of.
void add_installation(const fs::path& programs, std::set<std::string>& folders) {
  const fs::path parent = programs.parent_path();
  std::error_code error;
  const bool has_libraries = programs.filename() == "bin" && parent.filename() != ".local" &&
                             fs::is_directory(parent / "lib", error) && !fs::exists(parent / ".git", error);
  folders.insert(programs.string());
  if (has_libraries || programs.filename() == "shims" || parent.filename() == "node_modules")
    folders.insert(parent.string());
  if (const fs::path base = base_python(parent); base.is_absolute() && !folders.contains(base.string()))
    add_installation(base, folders);
}

void find_programs(const Environment& caller, Backend& backend) {
  std::set<std::string> folders(system_folders.begin(), system_folders.end());
  Words searched;
  const std::string path = variable(caller, "PATH");
  for (const std::string_view word : split(path, ':')) {
    const fs::path real = word.starts_with('/') ? real_path(word) : fs::path();
    if (real.empty()) continue;
    add_installation(real, folders);
    searched.push_back(real.string());
  }
  searched.emplace_back(system_path);
  backend.search_path = join(searched, ":");
  const std::array private_folders{real_path(variable(caller, "HOME")), real_path(fs::temp_directory_path())};
  for (const std::string& folder : folders) {
    const fs::path real = real_path(folder);
    const auto is_held = [&](const fs::path& each) { return is_within(each.string(), real.string()); };
    const auto shows_it = [&](const Bind& each) { return is_within(folder, each.source.string()); };
    if (!real.empty() && real != "/" && std::ranges::none_of(private_folders, is_held) &&
        std::ranges::none_of(backend.programs, shows_it)) {
      backend.programs.push_back({folder});
    }
  }
}

Environment environment_of(const Backend& backend, const Script& script) {
  Environment environment = script.environment;
  environment.insert({{"PATH", backend.search_path}, {"TMPDIR", "/tmp"}, {"LANG", "C.UTF-8"}});
  environment.emplace("HOME", fmt::format("/{}/home", roots_folder));
  for (const char* kind : {"config", "data", "cache", "state"})
    environment.emplace(fmt::format("XDG_{}_HOME", to_upper(kind)), fmt::format("/{}/xdg/{}", roots_folder, kind));
  return environment;
}

/// Modes must not depend on who runs it.
std::string with_umask(const Script& script) { return "umask 022\n" + script.text; }

Outcome run_in_bubblewrap(const Backend& backend, const fs::path& root, const Script& script,
                          const Interrupt& interrupt) {
  Sandbox sandbox{.writable = script.writable, .read_only = backend.programs, .has_network = script.has_network};
  sandbox.writable.push_back({root, "/"});
  sandbox.writable.push_back({root / shared_memory, fs::path("/") / shared_memory});
  sandbox.read_only.insert(sandbox.read_only.end(), script.read_only.begin(), script.read_only.end());
  // It is often a link to a place that is not shown.
  if (const fs::path resolver = real_path("/etc/resolv.conf");
      script.has_network && !resolver.empty() && !is_within(resolver.string(), "/etc")) {
    sandbox.read_only.push_back({resolver});
  }
  const Command command{.argv = {"/bin/sh", "-c", with_umask(script)},
                        .environment = environment_of(backend, script),
                        .directory = script.directory,
                        .time_limit = script.time_limit};
  return isolated_outcome(run(isolated({backend.program}, sandbox, command), interrupt));
}

Outcome ask_docker(const Backend& backend, Words words, Duration limit, const Interrupt& interrupt) {
  words.insert(words.begin(), backend.program.string());
  return run({.argv = std::move(words), .environment = backend.environment, .time_limit = limit}, interrupt);
}

/// A container outlives its client. It must go after a signal too, when `run` starts nothing more.
bool remove_container(const Backend& backend, const std::string& name) {
  Words words{backend.program.string(), "rm", "--force", name};
  std::array<char*, 5> argv{};
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t id = 0;
  const int error = ::posix_spawnp(&id, argv[0], &actions, nullptr, argv.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  int status = -1;
  return error == 0 && ::waitpid(id, &status, 0) == id && status == 0;
}

Outcome run_in_docker(const Backend& backend, const fs::path& root, const Script& script, const Interrupt& interrupt) {
  constexpr int engine_failed = 125;
  const std::string name = "sandlot-" + to_hex(random_bytes(8));
  Words words{"run", "--rm", "--init", "--read-only", "--cap-drop=ALL", "--pull=never", "--name=" + name};
  words.push_back(fmt::format("--user={}:{}", ::geteuid(), ::getegid()));
  words.push_back("--workdir=" + script.directory);
  if (!script.has_network) words.emplace_back("--network=none");
  const auto mount = [&](const Bind& bind, std::string_view option) {
    words.push_back(fmt::format("--volume={}:{}{}", bind.source.string(), bind.target.string(), option));
  };
  for (const std::string_view folder : {roots_folder, std::string_view("tmp"), shared_memory})
    mount({root / folder, fs::path("/") / folder}, "");
  for (const Bind& bind : script.writable) mount(bind, "");
  for (const Bind& bind : script.read_only) mount(bind, ":ro");
  for (const auto& [key, value] : environment_of(backend, script))
    words.push_back(fmt::format("--env={}={}", key, value));
  words.insert(words.end(), {"--entrypoint=/bin/sh", backend.image, "-c", with_umask(script)});
  Outcome outcome = ask_docker(backend, std::move(words), script.time_limit, interrupt);
  if (outcome.end == Outcome::End::exited && outcome.code == engine_failed)
    return {.failure = std::string(trim(outcome.errors))};
  if (outcome.end != Outcome::End::exited && !remove_container(backend, name))
    outcome.failure = fmt::format("the container {} may be left", name);
  return outcome;
}

}  // namespace

Result<Backend> bubblewrap_backend(const Environment& caller, const Interrupt& interrupt) {
  const auto bubblewrap = find_bubblewrap(caller, interrupt);
  if (!bubblewrap) return bubblewrap.error();
  Backend backend{.program = bubblewrap->program};
  find_programs(caller, backend);
  return backend;
}

Result<Backend> docker_backend(const std::string& image, const Environment& caller, const Interrupt& interrupt) {
  Backend backend{.program = "docker", .image = image, .environment = caller, .search_path = system_path};
  const Outcome outcome =
      ask_docker(backend, {"image", "inspect", "--format={{range .Config.Env}}{{println .}}{{end}}", "--", image},
                 engine_limit, interrupt);
  if (outcome.end != Outcome::End::exited || outcome.code != 0) {
    return Error{fmt::format("docker cannot run the image {} ({}); it needs an engine, and the image pulled", image,
                             trim(outcome.failure.empty() ? outcome.errors : outcome.failure))};
  }
  for (const std::string_view line : split(outcome.output, '\n')) {
    if (line.starts_with("PATH=")) backend.search_path = line.substr(line.find('=') + 1);
  }
  return backend;
}

Enclosure::Enclosure(const Backend& backend, const std::vector<std::string>& mount_points)
    : backend_(backend), root_(scratch_.path() / "root"), mount_points_(mount_points) {
  write_entry(scratch_.path(), "root/tmp", FileState::folder(01777));
  write_entry(root_, shared_memory, FileState::folder(01777));
  for (const char* folder : fresh_folders)
    write_entry(root_, fmt::format("{}/{}", roots_folder, folder), FileState::folder());
  mount_points_.insert(mount_points_.end(), {"/dev", "/proc"});
  for (const Bind& bind : backend.programs) mount_points_.push_back(bind.source.string());
  make_mount_points();
}

// Before each script too: a link that an earlier one left on the way to one could lead a mount out of the root.
void Enclosure::make_mount_points() const {
  for (const std::string& point : mount_points_) write_entry(root_, point.substr(1), FileState::folder());
}

Outcome Enclosure::run(const Script& script, const Interrupt& interrupt) const {
  make_mount_points();
  if (backend_.image.empty()) return run_in_bubblewrap(backend_, root_, script, interrupt);
  return run_in_docker(backend_, root_, script, interrupt);
}

std::string describe_end(const Outcome& outcome, Duration time_limit) {
  constexpr int signal_base = 128;
  using End = Outcome::End;
  if (outcome.end == End::not_started) return "could not be started: " + outcome.failure;
  if (outcome.end == End::timed_out) return "timed out after " + format_duration(time_limit);
  if (outcome.end == End::signalled) return fmt::format("was killed by signal {}", outcome.code);
  if (outcome.end != End::exited) return "was interrupted";
  if (outcome.code > signal_base && outcome.code < signal_base + NSIG)
    return fmt::format("was killed by signal {} (status {})", outcome.code - signal_base, outcome.code);
  return fmt::format("exited with status {}", outcome.code);
}

std::vector<std::string> last_lines(const Outcome& outcome) {
  constexpr std::size_t shown = 12;
  std::vector<std::string> lines;
  for (const std::string_view stream : {trim(outcome.output), trim(outcome.errors)}) {
    if (stream.empty()) continue;
    const auto all = split(stream, '\n');
    for (std::size_t at = all.size() - std::min(all.size(), shown); at < all.size(); ++at)
      lines.push_back("| " + abbreviate(utf8::repair(all[at]), 300));
  }
  return lines;
}

}  // namespace sandlot::process
