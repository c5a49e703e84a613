#include "process/command.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/limit_setting.hpp"
#include "base/text.hpp"
#include "process/census.hpp"
#include "process/launch.hpp"
#include "process/supervisor.hpp"
#include "process/system.hpp"

namespace sandlot::process {
namespace {

using Clock = std::chrono::steady_clock;
using End = Outcome::End;
using supervisor::Report;

/// A supervisor that takes longer than this to stop the command is itself killed.
constexpr Duration supervisor_limit = supervisor::grace + supervisor::kill_limit + std::chrono::seconds{2};
constexpr Duration no_limit = std::chrono::years{100};
constexpr std::size_t read_bytes = 64UL << 10U;
/// Of both streams together. A command that has printed this much would go on until its time is up.
constexpr std::size_t flood_bytes = 256UL << 20U;

bool has_nul(std::string_view text) { return text.find('\0') != std::string_view::npos; }

/// Why the command cannot be handed to the system, if so.
std::optional<std::string> find_flaw(const Command& command) {
  if (command.argv.empty() || command.argv.front().empty()) return "the command is empty";
  if (std::ranges::any_of(command.argv, has_nul)) return "an argument holds a NUL character";
  if (has_nul(command.directory.native())) return "the directory's name holds a NUL character";
  for (const auto& [name, value] : command.environment) {
    if (name.empty() || has_nul(name) || name.find('=') != std::string::npos) {
      return fmt::format("\"{}\" cannot be the name of an environment variable", printable(name));
    }
    if (has_nul(value)) return fmt::format("the environment variable {} holds a NUL character", printable(name));
  }
  return std::nullopt;
}

std::string cannot_start(const Command& command, std::string_view cause) {
  return fmt::format("cannot start \"{}\": {}", command.argv.empty() ? "" : printable(command.argv.front()), cause);
}

std::string cause_of(const Report& failure, const Command& command) {
  std::string cause = std::system_category().message(failure.value);
  if (failure.kind == Report::Kind::no_directory) {
    return fmt::format("cannot enter the directory \"{}\": {}", printable(command.directory.native()), cause);
  }
  if (failure.kind == Report::Kind::no_interpreter)
    return "the interpreter that it names does not exist, or its #! line ends in CRLF";
  if (failure.value == ENOEXEC) return "it is neither a program for this machine nor a script with a #! line";
  if (failure.value != ENOENT) return cause;
  const std::string& program = command.argv.front();
  if (program.find('/') == std::string::npos) cause = "not found in PATH";
  if (command.argv.size() == 1 && program.find(' ') != std::string::npos)
    cause += "; if that is a program and its arguments, leave out the quotes around them";
  return cause;
}

/// The parent's side of one run: it feeds the input, gathers the output and listens to the supervisor.
class Watch {
 public:
  Watch(const Command& command, Launched launched, std::size_t process_limit)
      : command_(command),
        pipes_(std::move(launched)),
        supervisor_(*pipes_.supervisor),
        unsent_(command.input),
        census_(supervisor_.id, process_limit) {}

  Outcome run(const Interrupt& interrupt, int stop_descriptor) {
    const Duration limit = command_.time_limit == Duration::zero() ? no_limit : command_.time_limit;
    deadline_ = Clock::now() + std::clamp(limit, Duration::zero(), no_limit);
    while (supervisor_.reports && !status_) await_event(interrupt, stop_descriptor);
    if (!status_ && group_ > 1) ::kill(-group_, SIGKILL);
    drain(pipes_.output, &Watch::keep_output);
    drain(pipes_.errors, &Watch::keep_errors);
    if (status_ && !stop_reason_ && outcome_.failure.empty()) release(std::move(pipes_.supervisor));
    return conclude();
  }

 private:
  using Keep = void (Watch::*)(std::string_view);

  void await_event(const Interrupt& interrupt, int stop_descriptor) {
    std::array<pollfd, 6> watches{{{.fd = pipes_.input.writer.get(), .events = POLLOUT},
                                   {.fd = pipes_.output.get(), .events = POLLIN},
                                   {.fd = pipes_.errors.get(), .events = POLLIN},
                                   {.fd = supervisor_.reports.get(), .events = POLLIN},
                                   {.fd = stop_reason_ ? -1 : interrupt.descriptor(), .events = POLLIN},
                                   {.fd = stop_reason_ ? -1 : stop_descriptor, .events = POLLIN}}};
    const auto wait_ms = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Clock::now()).count();
    ::poll(watches.data(), watches.size(),
           static_cast<int>(std::clamp<std::int64_t>(wait_ms, 0, Census::interval.count())));
    const auto& [input, output, errors, reports, signal, stop] = watches;
    if (input.revents != 0) feed_input();
    if (output.revents != 0) read_once(pipes_.output, &Watch::keep_output);
    if (errors.revents != 0) read_once(pipes_.errors, &Watch::keep_errors);
    if (reports.revents != 0) read_report();
    if (signal.revents != 0) ask_to_stop(End::interrupted);
    if (stop.revents != 0 && !stop_reason_) ask_to_stop(End::stopped);
    if (supervisor_.lifeline.writer && !status_) enforce_limits();
    if (Clock::now() >= deadline_) escalate();
  }

  void enforce_limits() {
    if (printed_bytes_ > flood_bytes) {
      kill_at_once(fmt::format("the command printed more than {} MiB, and was killed", flood_bytes >> 20U));
    } else if (census_.is_over_limit()) {
      kill_at_once(fmt::format("the command had more than {} processes at once, and was killed ({} raises that limit)",
                               census_.limit(), max_processes.variable));
    }
  }

  /// The supervisor gives no grace once its lifeline is closed.
  void kill_at_once(std::string cause) {
    outcome_.failure = std::move(cause);
    supervisor_.lifeline = {};
    stop_reason_ = stop_reason_.value_or(End::signalled);
    deadline_ = Clock::now() + supervisor_limit;
    ::kill(supervisor_.id, SIGCONT);
  }

  void escalate() {
    if (stop_reason_) {
      ::kill(supervisor_.id, SIGKILL);
      supervisor_.reports = {};
    } else {
      ask_to_stop(End::timed_out);
    }
  }

  void feed_input() {
    const ssize_t count = ::write(pipes_.input.writer.get(), unsent_.data(), unsent_.size());
    if (count > 0) unsent_.remove_prefix(static_cast<std::size_t>(count));
    if (unsent_.empty()) pipes_.input = {};
  }

  /// How much it read.
  ssize_t read_once(Descriptor& pipe, Keep keep) {
    const ssize_t count = ::read(pipe.get(), buffer_.data(), buffer_.size());
    if (count == 0) pipe = {};
    if (count > 0) {
      printed_bytes_ += static_cast<std::size_t>(count);
      (this->*keep)({buffer_.data(), static_cast<std::size_t>(count)});
    }
    return count;
  }

  /// Takes what the pipe holds without waiting for its end, which a process out of our reach could put off for ever.
  void drain(Descriptor& pipe, Keep keep) {
    for (ssize_t left = capacity_of_pipe(pipe.get()); left > 0;) {
      const ssize_t count = read_once(pipe, keep);
      left = count > 0 ? left - count : 0;
    }
  }

  void keep_output(std::string_view bytes) {
    const std::size_t room = max_output_bytes - outcome_.output.size();
    outcome_.output.append(bytes.substr(0, room));
    if (bytes.size() > room) outcome_.output_cut = true;
  }

  void keep_errors(std::string_view bytes) {
    // Trimming only now and then keeps the cost linear.
    if (outcome_.errors.size() + bytes.size() > 2 * max_output_bytes) trim_errors();
    outcome_.errors.append(bytes);
  }

  void trim_errors() {
    if (outcome_.errors.size() > max_output_bytes) outcome_.errors.erase(0, outcome_.errors.size() - max_output_bytes);
  }

  void read_report() {
    Report report;
    if (::read(supervisor_.reports.get(), &report, sizeof report) != sizeof report) {
      supervisor_.reports = {};
      return;
    }
    switch (report.kind) {
      case Report::Kind::starting:
        group_ = report.value;
        break;
      case Report::Kind::stopping:
        stopped_ = true;
        break;
      case Report::Kind::survivors:
        outcome_.failure = "some of the processes that it started could not be killed";
        break;
      case Report::Kind::ended:
        status_ = report.value;
        break;
      default:
        start_failure_ = cause_of(report, command_);
    }
  }

  void ask_to_stop(End reason) {
    stop_reason_ = reason;
    deadline_ = Clock::now() + supervisor_limit;
    [[maybe_unused]] const ssize_t written = ::write(supervisor_.lifeline.writer.get(), "x", 1);
    // The command may have suspended it.
    ::kill(supervisor_.id, SIGCONT);
  }

  Outcome conclude() {
    trim_errors();
    if (start_failure_ || (group_ == 0 && !status_)) {
      outcome_.failure = cannot_start(command_, start_failure_.value_or("its supervisor died"));
    } else if (!status_) {
      outcome_.end = stop_reason_.value_or(End::signalled);
      outcome_.code = SIGKILL;
      outcome_.failure = "its supervisor died; its process group was killed, but what left the group may live on";
    } else {
      const int status = *status_;
      const End own_end = WIFEXITED(status) ? End::exited : End::signalled;
      outcome_.end = stopped_ ? stop_reason_.value_or(own_end) : own_end;
      outcome_.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    }
    return std::move(outcome_);
  }

  const Command& command_;
  Launched pipes_;
  SupervisorProcess& supervisor_;
  std::string_view unsent_;
  Census census_;
  std::size_t printed_bytes_ = 0;
  std::vector<char> buffer_ = std::vector<char>(read_bytes);
  Clock::time_point deadline_;
  std::optional<End> stop_reason_;
  Outcome outcome_;

  // What the supervisor has reported.
  pid_t group_ = 0;
  std::optional<std::string> start_failure_;
  bool stopped_ = false;
  std::optional<int> status_;
};

}  // namespace

Environment current_environment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const std::size_t equals = variable.find('=');
    if (equals == 0 || equals == std::string_view::npos) continue;
    environment.emplace(variable.substr(0, equals), variable.substr(equals + 1));
  }
  return environment;
}

Outcome run(const Command& command, const Interrupt& interrupt, const Remote& remote) {
  if (interrupt.signal() != 0) return {.end = End::interrupted};
  if (const auto flaw = find_flaw(command)) return {.failure = cannot_start(command, *flaw)};
  const Clock::time_point start = Clock::now();
  const std::size_t process_limit = max_processes.value();
  auto launched = launch(command);
  if (!launched) return {.failure = cannot_start(command, launched.error().message)};
  if (remote.launched) remote.launched(launched->supervisor->id);
  Outcome outcome = Watch(command, *std::move(launched), process_limit).run(interrupt, remote.stop_descriptor);
  outcome.elapsed = std::chrono::duration_cast<Duration>(Clock::now() - start);
  return outcome;
}

}  // namespace sandlot::process
