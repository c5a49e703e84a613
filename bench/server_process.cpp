#include "server_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <stdexcept>
#include <system_error>

#include "base/files.hpp"
#include "value/json.hpp"

namespace bench {
namespace {

void check(bool succeeded, const char* action) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), action);
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t at = 0; at < words.size(); ++at) pointers[at] = words[at].data();
  return pointers;
}

/// No setting of the user's applies. It ends when this process does, however that is.
pid_t spawn(std::vector<std::string> words, std::vector<std::string> environment, int output) {
  const std::vector<char*> argv = pointers_to(words);
  const std::vector<char*> variables = pointers_to(environment);
  const pid_t pid = ::fork();
  check(pid >= 0, "cannot start the server");
  if (pid > 0) return pid;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::dup2(output, STDOUT_FILENO);
  ::execve(argv[0], argv.data(), variables.data());
  std::perror(argv[0]);
  ::_exit(127);
}

std::vector<std::string> serve_command(const std::string& binary, const std::string& data_folder,
                                       const std::vector<std::string>& arguments) {
  std::vector<std::string> words{binary, "serve", "--json", "--port", "0", "--data", data_folder};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

double bytes_in(pid_t pid, std::string_view file, std::string_view label) {
  const auto summary = sandlot::read_file(fmt::format("/proc/{}/{}", pid, file), 65536);
  if (!summary) throw std::runtime_error(summary.error().message);
  return std::stod(summary->substr(summary->find(label) + label.size())) * 1024;
}

}  // namespace

std::vector<unsigned> usable_cores() {
  cpu_set_t set;
  check(sched_getaffinity(0, sizeof set, &set) == 0, "cannot read the CPU affinity");
  std::vector<unsigned> cores;
  for (unsigned core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &set)) cores.push_back(core);
  }
  return cores;
}

void pin_to(const std::vector<unsigned>& cores) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const unsigned core : cores) CPU_SET(core, &set);
  check(sched_setaffinity(0, sizeof set, &set) == 0, "cannot set the CPU affinity");
}

Process::Process(std::vector<std::string> words, std::vector<std::string> environment) {
  std::array<int, 2> pipe{};
  check(::pipe2(pipe.data(), O_CLOEXEC) == 0, "cannot make a pipe");
  pid_ = spawn(std::move(words), std::move(environment), pipe[1]);
  ::close(pipe[1]);
  output_ = pipe[0];
}

Process::~Process() {
  ::kill(pid_, SIGTERM);
  ::waitpid(pid_, nullptr, 0);
  ::close(output_);
}

std::string Process::read_line() const {
  std::string line;
  std::array<char, 4096> buffer{};
  while (!line.ends_with('\n')) {
    const auto count = ::read(output_, buffer.data(), buffer.size());
    if (count <= 0) break;
    line.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return line;
}

double resident_bytes(pid_t process) { return bytes_in(process, "smaps_rollup", "\nRss:"); }

double Process::resident_bytes() const { return bench::resident_bytes(pid_); }

double Process::peak_resident_bytes() const { return bytes_in(pid_, "status", "\nVmHWM:"); }

double Process::cpu_seconds() const {
  clockid_t clock{};
  timespec used{};
  check(::clock_getcpuclockid(pid_, &clock) == 0 && ::clock_gettime(clock, &used) == 0, "cannot read the CPU time");
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

ServerProcess::ServerProcess(const std::string& binary, const std::string& data_folder,
                             const std::vector<std::string>& arguments, std::vector<std::string> environment)
    : Process(serve_command(binary, data_folder, arguments), std::move(environment)) {
  const auto json = sandlot::parse_json(read_line());
  if (!json) throw std::runtime_error("the server did not start");
  announcement_ = *json;
}

}  // namespace bench
