#include "process/command.hpp"

#include <doctest/doctest.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <string>

#include "scripts.hpp"

using namespace scripts;

namespace {

void write_script(const std::filesystem::path& path, const std::string& text, mode_t mode = S_IRWXU) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path) << text;
  ::chmod(path.c_str(), mode);
}

std::string why_not_started(const Command& command) {
  const Outcome outcome = run(command);
  CHECK(outcome.end == End::not_started);
  return outcome.failure;
}

}  // namespace

TEST_CASE("a command's streams and status come back") {
  Command command = shell("cat; echo oops >&2; sleep 0.05; exit 3");
  command.input = std::string("a\0b", 3);
  const Outcome outcome = run(command);
  CHECK(outcome.end == End::exited);
  CHECK(outcome.code == 3);
  CHECK(outcome.output == command.input);
  CHECK(outcome.errors == "oops\n");
  CHECK(outcome.failure.empty());
  CHECK_FALSE(outcome.output_cut);
  CHECK(outcome.elapsed >= 50ms);
}

TEST_CASE("death by signal is not an exit status") {
  const Outcome outcome = run(shell("kill -USR1 $$"));
  CHECK(outcome.end == End::signalled);
  CHECK(outcome.code == SIGUSR1);
  CHECK(run(shell("exit 127")).end == End::exited);
}

TEST_CASE("the zero and the largest time limit are no limit") {
  CHECK(run(shell("sleep 0.05", {})).end == End::exited);
  CHECK(run(shell("sleep 0.05", sandlot::Duration::max())).end == End::exited);
}

TEST_CASE("words, environment and directory arrive untouched") {
  const Folder folder;
  CHECK(run({.argv = {"printf", "<%s>", "", "a b", "$HOME;*"}}).output == "<><a b><$HOME;*>");
  CHECK(run({.argv = {"env"}, .environment = {{"A", "1=\n2"}, {"B", ""}}}).output == "A=1=\n2\nB=\n");
  CHECK(run({.argv = {"pwd"}, .directory = folder.path()}).output == folder.path().string() + "\n");
}

TEST_CASE("current_environment is this process's, and reaches no command unasked") {
  ::setenv("PROCESS_TEST_SECRET", "a=b", 1);
  CHECK(current_environment().at("PROCESS_TEST_SECRET") == "a=b");
  const Outcome outcome = run(shell("cat /proc/$$/environ /proc/$PPID/environ"));
  ::unsetenv("PROCESS_TEST_SECRET");
  CHECK(outcome.code == 0);
  CHECK(outcome.output.find("SECRET") == std::string::npos);
}

TEST_CASE("a program is found by the command's own PATH and directory") {
  const Folder folder;
  write_script(folder.path() / "locked/tool", "#!/bin/sh\necho locked", S_IRUSR);
  write_script(folder.path() / "bin/tool", "#!/bin/sh\necho found");
  const Environment environment = {{"PATH", "nowhere:locked:bin"}};
  CHECK(run({.argv = {"tool"}, .environment = environment, .directory = folder.path()}).output == "found\n");
  CHECK(run({.argv = {"./bin/tool"}, .directory = folder.path()}).output == "found\n");
  CHECK(why_not_started({.argv = {"sh"}, .environment = environment}) == "cannot start \"sh\": not found in PATH");
}

TEST_CASE("a command that cannot start says why") {
  const Folder folder;
  write_script(folder.path() / "locked", "#!/bin/sh\n", S_IRUSR);
  write_script(folder.path() / "text", "echo hello\n");
  write_script(folder.path() / "orphan", "#!/no/such/interpreter\n");
  const auto why = [&](const std::string& program) {
    return why_not_started({.argv = {program}, .environment = {{"PATH", "."}}, .directory = folder.path()});
  };
  CHECK(why("./missing") == "cannot start \"./missing\": No such file or directory");
  CHECK(why("./locked") == "cannot start \"./locked\": Permission denied");
  CHECK(why("locked") == "cannot start \"locked\": Permission denied");
  CHECK(why("./text").ends_with("nor a script with a #! line"));
  CHECK(why("orphan") ==
        "cannot start \"orphan\": the interpreter that it names does not exist, or its #! line ends in CRLF");
  CHECK(why_not_started({.argv = {"true"}, .directory = "/no/such"}) ==
        "cannot start \"true\": cannot enter the directory \"/no/such\": No such file or directory");
  CHECK(why_not_started({}).ends_with("the command is empty"));
  CHECK(why_not_started({.argv = {"true", std::string(1, '\0')}}).ends_with("an argument holds a NUL character"));
  CHECK(why_not_started({.argv = {"true", std::string(8UL << 20U, 'x')}}).ends_with("Argument list too long"));
  CHECK(why_not_started({.argv = {"true"}, .environment = {{"A=B", ""}}}).ends_with("an environment variable"));
}

TEST_CASE("a run that lacks descriptors is not started") {
  const Interrupt interrupt;
  rlimit usual{};
  ::getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit few{.rlim_cur = 10, .rlim_max = usual.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &few);
  const Outcome outcome = run(shell("true"), interrupt);
  ::setrlimit(RLIMIT_NOFILE, &usual);
  CHECK(outcome.end == End::not_started);
  CHECK(outcome.failure.ends_with("Too many open files"));
}

TEST_CASE("large input neither deadlocks nor raises SIGPIPE") {
  Command command = shell("tee /dev/stderr");
  command.input = std::string(5UL << 20U, 'x');
  const Outcome outcome = run(command);
  CHECK((outcome.output == command.input));
  CHECK((outcome.errors == command.input));
  command.argv.back() = "exec <&-; sleep 0.05; echo unread";
  CHECK(run(command).output == "unread\n");
}

TEST_CASE("the start of the output and the end of the errors are kept") {
  const Outcome outcome = run(shell("f() { printf first; head -c 40000000 /dev/zero; printf last; }; f; f >&2"));
  CHECK(outcome.end == End::exited);
  CHECK(outcome.output_cut);
  CHECK(outcome.output.size() == max_output_bytes);
  CHECK(outcome.output.starts_with("first"));
  CHECK(outcome.errors.size() == max_output_bytes);
  CHECK(outcome.errors.ends_with("last"));
  CHECK_FALSE(run(shell("head -c " + std::to_string(max_output_bytes) + " /dev/zero")).output_cut);
}

TEST_CASE("a command inherits no signal settings") {
  sigset_t blocked{};
  ::sigaddset(&blocked, SIGUSR1);
  ::pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  const auto on_pipe = std::signal(SIGPIPE, SIG_IGN);
  const auto on_child = std::signal(SIGCHLD, SIG_IGN);
  const Outcome outcome = run({.argv = {"grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"}});
  std::signal(SIGCHLD, on_child);
  std::signal(SIGPIPE, on_pipe);
  ::pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
  CHECK(outcome.end == End::exited);
  CHECK(outcome.output == "SigBlk:\t0000000000000000\nSigIgn:\t0000000000000000\n");
}

TEST_CASE("a command has descriptors 0 to 2 and no others, even if this process has the opposite") {
  const Descriptor input(::fcntl(STDIN_FILENO, F_DUPFD, 20));
  const Interrupt interrupt;
  ::close(STDIN_FILENO);
  const Outcome outcome = run(shell("ls /proc/$$/fd; true"), interrupt);
  ::dup2(input.get(), STDIN_FILENO);
  CHECK(outcome.output == "0\n1\n2\n");
}

TEST_CASE("a command leads a group and a session without a terminal") {
  const Outcome outcome = run(shell(R"sh([ "$(cut -d' ' -f5-7 /proc/$$/stat)" = "$$ $$ 0" ] && ! cat /dev/tty)sh"));
  CHECK(outcome.end == End::exited);
  CHECK(outcome.code == 0);
}

TEST_CASE("a run leaves no descriptor and no zombie") {
  const auto count = [] { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); };
  const auto before = count();
  CHECK(run(shell("true")).end == End::exited);
  CHECK(run({.argv = {"/no/such"}}).end == End::not_started);
  CHECK(count() == before);
  CHECK(::waitpid(-1, nullptr, WNOHANG) == -1);
}
