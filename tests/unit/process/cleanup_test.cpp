#include <doctest/doctest.h>
#include <sys/wait.h>

#include <csignal>
#include <future>
#include <string>
#include <vector>

#include "process/command.hpp"
#include "process/reuse.hpp"
#include "scripts.hpp"

using namespace scripts;

namespace {

/// Leaves a process that is orphaned, in a session of its own, deaf to SIGTERM and holding the output pipes.
std::string with_stray(const std::string& rest) {
  return R"((setsid sh -c 'trap "" TERM; : >stray; exec sleep 60' &); until [ -e stray ]; do sleep 0.01; done; )"
         "echo >&9; " +
         rest;
}

/// Runs the command in a copy of this process, in a group of its own as a shell would put it.
pid_t run_in_child(const Command& command) {
  const pid_t child = ::fork();
  REQUIRE(child >= 0);
  if (child > 0) return child;
  ::setpgid(0, 0);
  ::_exit(static_cast<int>(run(command).end));
}

int wait_for(pid_t child) {
  int status = 0;
  ::waitpid(child, &status, 0);
  return status;
}

}  // namespace

TEST_CASE("a run ends with its command, and takes along what that left behind") {
  for (const std::string& script : {
           std::string("sleep 60 & echo >&9"),
           with_stray("true"),
           // A chain in which each link has a session of its own.
           std::string(R"(echo 'if [ $1 = 0 ]; then : >deep; else setsid sh link $(($1 - 1)) & fi; sleep 60' >link
                          sh link 10 & until [ -e deep ]; do sleep 0.01; done; echo >&9)"),
           // Keeps adding children. Like the next, it ends with the test's folder should the run fail to end it.
           std::string("(while [ -e tracker ]; do setsid sleep 5 & sleep 0.001; done) & sleep 0.1; echo >&9"),
           // Keeps moving to a new process and a new session.
           std::string("echo '[ -e tracker ] && setsid sh hop &' >hop; sh hop; sleep 0.1; echo >&9"),
       }) {
    CAPTURE(script);
    const Tracker tracker;
    const Outcome outcome = run(tracker.track(script + "; echo done"));
    CHECK(outcome.end == End::exited);
    CHECK(outcome.output == "done\n");
    CHECK(outcome.failure.empty());
    CHECK(tracker.await_ready());
    CHECK(tracker.all_dead());
  }
}

TEST_CASE("a command that signals its own group does not reach the supervisor") {
  const Tracker tracker;
  const Outcome outcome = run(tracker.track(with_stray("kill -KILL 0")));
  CHECK(outcome.end == End::signalled);
  CHECK(outcome.failure.empty());
  CHECK(tracker.await_ready());
  CHECK(tracker.all_dead());
}

TEST_CASE("a time-out is one even if the command then exits with 0") {
  Outcome outcome;
  // On a busy machine the time may be up before the trap is set.
  for (auto limit = 100ms; limit < patience && !outcome.output.starts_with("set"); limit *= 4) {
    outcome = run(shell("trap 'echo bye; exit 0' TERM; echo set; while :; do sleep 60 & wait; done", limit));
    CHECK(outcome.end == End::timed_out);
    CHECK(outcome.elapsed >= limit);
  }
  CHECK(outcome.output == "set\nbye\n");
  CHECK(outcome.code == 0);
}

TEST_CASE("a time-out ends a command that floods its output, closes it, or is suspended") {
  // Not `yes`, which on a fast machine passes the limit on output before the time is up.
  for (const std::string script :
       {"while :; do echo y; done", "exec >&- 2>&-; exec sleep 60", "kill -STOP $$", "kill -STOP $PPID; sleep 60"}) {
    CAPTURE(script);
    const Outcome outcome = run(shell(script, 200ms));
    CHECK(outcome.end == End::timed_out);
    CHECK(outcome.code == SIGTERM);
  }
}

TEST_CASE("an interrupt gives every descendant SIGTERM and time to act on it") {
  const Tracker tracker;
  const Interrupt interrupt;
  const Command command =
      tracker.track(R"(setsid sh -c 'trap "sleep 0.05; echo tidy; exit" TERM; echo >&9; while :; do :; done' & wait)");
  auto running = std::async(std::launch::async, [&] { return run(command, interrupt); });
  CHECK(tracker.await_ready());
  std::raise(SIGINT);
  const Outcome outcome = running.get();
  CHECK(outcome.end == End::interrupted);
  CHECK(outcome.output == "tidy\n");
  CHECK(tracker.all_dead());

  const Outcome later = run(shell("echo started"), interrupt);
  CHECK(later.end == End::interrupted);
  CHECK(later.output.empty());
}

TEST_CASE("nothing survives Ctrl-C, even what ignores SIGTERM") {
  const Tracker tracker;
  const pid_t child = run_in_child(tracker.track("trap '' TERM; " + with_stray("sleep 60")));
  CHECK(tracker.await_ready());
  ::kill(-child, SIGINT);
  const int status = wait_for(child);
  CHECK(WEXITSTATUS(status) == static_cast<int>(End::interrupted));
  CHECK(tracker.all_dead());
}

TEST_CASE("nothing survives SIGKILL to this process's whole group") {
  for (const char* prelude : {"", "kill -STOP $PPID; "}) {
    CAPTURE(prelude);
    const Tracker tracker;
    const pid_t child = run_in_child(tracker.track("sleep 0.05; " + (prelude + with_stray("sleep 60"))));
    CHECK(tracker.await_ready());
    ::kill(-child, SIGKILL);
    wait_for(child);
    CHECK(tracker.await_all_dead());
  }
}

TEST_CASE("if the supervisor dies, the group is killed and the outcome says so") {
  const Tracker tracker;
  const Outcome outcome = run(tracker.track("sleep 60 & echo >&9; echo said; kill -KILL $PPID; sleep 60"));
  CHECK(outcome.end == End::signalled);
  CHECK(outcome.code == SIGKILL);
  CHECK(outcome.failure.starts_with("its supervisor died"));
  CHECK(outcome.output == "said\n");
  CHECK(tracker.await_ready());
  CHECK(tracker.await_all_dead());
}

TEST_CASE("a supervisor that is reused passes nothing from one command to the next") {
  const SupervisorReuse reuse;
  const std::string first = run(shell("echo $PPID")).output;
  const Tracker tracker;
  Command messy = tracker.track("umask 777; " + with_stray("echo $PPID"));
  messy.environment["LEFT"] = "over";
  messy.input = "unread";
  CHECK(run(messy).output == first);
  CHECK(tracker.await_ready());
  CHECK(tracker.all_dead());
  CHECK(run({.argv = {"/no/such/program"}}).end == End::not_started);
  CHECK(run(shell("echo $PPID $LEFT; cat; ls /proc/$$/fd")).output == first + "0\n1\n2\n");
}

TEST_CASE("a supervisor is not reused once it has stopped a command, or has died") {
  const SupervisorReuse reuse;
  const std::string first = run(shell("echo $PPID")).output;
  CHECK(run(shell("sleep 60", 50ms)).end == End::timed_out);
  const std::string second = run(shell("echo $PPID")).output;
  CHECK(second != first);

  const pid_t idle = std::stoi(second);
  ::kill(idle, SIGKILL);
  siginfo_t death{};
  REQUIRE(::waitid(P_PID, static_cast<id_t>(idle), &death, WEXITED | WNOWAIT) == 0);
  const Outcome outcome = run(shell("echo done"));
  CHECK(outcome.output == "done\n");
  CHECK(outcome.failure.empty());
}

TEST_CASE("runs in parallel keep to their own processes and pipes") {
  const Interrupt interrupt;
  const auto work = [&](int number) {
    std::string seen;
    for (int round = 0; round < 5; ++round) {
      // The orphan must live through its neighbours' clean-ups, and `cat` ends only if none has the input pipe.
      Command command = shell("pid=$(setsid sleep 60 >&- & echo $!); cat; sleep 0.02; kill -0 $pid && ls /proc/$$/fd");
      command.argv.back() += "; exit " + std::to_string(number);
      command.input = std::to_string(number) + ":";
      const Outcome outcome = run(command, interrupt);
      seen += outcome.output + std::to_string(outcome.code);
    }
    return seen;
  };
  std::vector<std::future<std::string>> workers(8);
  for (std::size_t number = 0; number < workers.size(); ++number) {
    workers[number] = std::async(std::launch::async, work, static_cast<int>(number));
  }
  for (std::size_t number = 0; number < workers.size(); ++number) {
    std::string expected;
    for (int round = 0; round < 5; ++round) expected += std::to_string(number) + ":0\n1\n2\n" + std::to_string(number);
    CHECK(workers[number].get() == expected);
  }
}
