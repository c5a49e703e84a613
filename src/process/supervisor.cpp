#include "process/supervisor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "process/descendants.hpp"
#include "process/descriptor.hpp"
#include "process/parcel.hpp"
#include "process/programs.hpp"
#include "process/system.hpp"

namespace sandlot::process::supervisor {
namespace {

using Clock = std::chrono::steady_clock;
using Kind = Report::Kind;
using Order = std::vector<Descriptor>;

// Each piece of an order is one of these letters, its text and a NUL.
constexpr char directory_tag = 'd';
constexpr char word_tag = 'w';
constexpr char variable_tag = 'v';

/// Points into the text that it was decoded from. Its lists end in a null, as exec wants them.
struct Program {
  std::string directory;
  std::vector<char*> argv;
  std::vector<char*> environment;
  std::vector<std::string> places;  ///< Where to look for it
};

std::vector<std::string> places_to_look(const std::string& word, std::string_view path) {
  if (word.find('/') != std::string::npos) return {word};
  std::vector<std::string> places;
  for (const std::string_view folder : split(path, ':')) {
    places.push_back(std::string(folder.empty() ? "." : folder) + "/" + word);
  }
  return places;
}

Program decode(std::string& text) {
  Program program;
  std::string_view path = default_path;
  for (std::size_t start = 0; start < text.size(); start = text.find('\0', start) + 1) {
    char* piece = &text[start + 1];
    if (text[start] == directory_tag) program.directory = piece;
    if (text[start] == word_tag) program.argv.push_back(piece);
    if (text[start] == variable_tag) {
      program.environment.push_back(piece);
      if (const std::string_view variable = piece; variable.starts_with("PATH=")) path = variable.substr(5);
    }
  }
  program.places = places_to_look(program.argv.front(), path);
  program.argv.push_back(nullptr);
  program.environment.push_back(nullptr);
  return program;
}

void report(Kind kind, int value = 0) {
  const Report message{.kind = kind, .value = value};
  // It fails only if the parent is dead, which the lifeline tells.
  [[maybe_unused]] const ssize_t written = ::write(report_descriptor, &message, sizeof message);
}

[[noreturn]] void fail(Kind kind, int error) {
  report(kind, error);
  ::_exit(EXIT_FAILURE);
}

/// Unlike execvp(), this does not hand a file that is no program to a shell.
[[noreturn]] void execute(const Program& program) {
  int cause = ENOENT;
  for (const std::string& place : program.places) {
    const bool exists = ::access(place.c_str(), F_OK) == 0;
    if (!exists && place != program.argv.front()) continue;
    ::execve(place.c_str(), program.argv.data(), program.environment.data());
    cause = errno;
    if (exists && cause == ENOENT) fail(Kind::no_interpreter, cause);
    if (cause != EACCES) break;
  }
  fail(Kind::no_program, cause);
}

/// It borrows the supervisor's memory, and so only makes system calls.
[[noreturn]] void become_command(const Order& order, const Program& program) {
  // Without a controlling terminal, touching one cannot stop it. And no descendant can join a group from outside.
  ::setsid();
  signal_at_parents_death(SIGKILL);
  report(Kind::starting, ::getpid());
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::dup2(order[static_cast<std::size_t>(stream)].get(), stream) < 0) fail(Kind::no_process, errno);
  }
  if (!program.directory.empty() && ::chdir(program.directory.c_str()) != 0) fail(Kind::no_directory, errno);
  const sigset_t none{};
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  execute(program);
}

pid_t start(const Order& order) {
  std::string text(static_cast<std::size_t>(::lseek(order.back().get(), 0, SEEK_END)), '\0');
  if (::pread(order.back().get(), text.data(), text.size(), 0) != std::ssize(text)) fail(Kind::no_process, EIO);
  const Program program = decode(text);
  const pid_t command = ::vfork();  // NOLINT(bugprone-unsafe-functions): fork() was a twelfth of an idle trial
  if (command < 0) fail(Kind::no_process, errno);
  if (command == 0) become_command(order, program);
  return command;
}

class Supervisor {
 public:
  Supervisor(pid_t command, const Descriptor& child_signals) : command_(command), child_signals_(child_signals) {}

  void run() {
    while (!command_ended_ && parent_ == Parent::waiting) {
      await_event(-1);
      if (parent_ == Parent::waiting) reap();
    }
    if (parent_ == Parent::asked_to_stop) stop_politely();
    kill_all();
    report(Kind::ended, status_);
  }

 private:
  enum class Parent : std::uint8_t { waiting, asked_to_stop, dead };

  /// Returns when a child has ended, the parent has spoken or died, or the time is up.
  void await_event(int timeout_ms) {
    std::array<pollfd, 2> watches{{{.fd = child_signals_.get(), .events = POLLIN},
                                   {.fd = parent_ == Parent::dead ? -1 : lifeline_descriptor, .events = POLLIN}}};
    ::poll(watches.data(), watches.size(), timeout_ms);
    std::array<char, 512> signals{};
    [[maybe_unused]] const ssize_t cleared = ::read(child_signals_.get(), signals.data(), signals.size());
    if (watches[1].revents != 0) {
      char request = 0;
      parent_ = ::read(lifeline_descriptor, &request, 1) == 1 ? Parent::asked_to_stop : Parent::dead;
    }
  }

  /// Collects children that have ended, and tells whether any are left. With none, no descendant is left either.
  bool reap() {
    while (true) {
      int status = 0;
      const pid_t child = ::waitpid(-1, &status, WNOHANG | every_kind_of_child);
      if (child <= 0) return child == 0;
      if (child == command_ && !command_ended_) {
        command_ended_ = true;
        status_ = status;
      }
    }
  }

  void stop_politely() {
    report(Kind::stopping);
    terminate_descendants();
    const Clock::time_point deadline = Clock::now() + grace;
    while (reap() && parent_ != Parent::dead && Clock::now() < deadline) await_event(10);
  }

  /// Each round's orphans become the next round's children.
  void kill_all() {
    if (!keepers_adopt_orphans) ::kill(-command_, SIGKILL);
    const Clock::time_point deadline = Clock::now() + kill_limit;
    while (reap()) {
      if (Clock::now() > deadline) {
        report(Kind::survivors);
        return;
      }
      kill_children();
      await_event(10);
    }
  }

  pid_t command_;
  const Descriptor& child_signals_;
  Parent parent_ = Parent::waiting;
  bool command_ended_ = false;
  int status_ = SIGKILL;
};

[[noreturn]] void supervise() {
  // Should it have been suspended, the parent's death must still wake it.
  signal_at_parents_death(SIGCONT);
  if (::fcntl(report_descriptor, F_SETFD, FD_CLOEXEC) != 0) ::_exit(EXIT_FAILURE);
  reset_signal_actions();
  const Descriptor child_signals = become_keeper(name);
  if (!child_signals) fail(Kind::no_process, errno);
  for (Order order; (order = receive_parcel(lifeline_descriptor)).size() == order_size;) {
    const pid_t command = start(order);
    order.clear();
    Supervisor(command, child_signals).run();
  }
  ::_exit(EXIT_SUCCESS);
}

/// glibc and macOS pass main()'s arguments to constructors. This one is linked into every program that calls `encode`,
/// and runs before that program's own.
[[gnu::constructor(101)]] void supervise_if_asked(int argc, char** argv) {
  if (argc == 1 && std::string_view(argv[0]) == name) supervise();
}

}  // namespace

std::string encode(const Command& command) {
  std::string text;
  const auto add = [&](char tag, const std::string& piece) { text.append(1, tag).append(piece).append(1, '\0'); };
  add(directory_tag, command.directory.string());
  for (const std::string& word : command.argv) add(word_tag, word);
  for (const auto& [variable, value] : command.environment)
    add(variable_tag, std::string(variable).append("=") + value);
  return text;
}

}  // namespace sandlot::process::supervisor
