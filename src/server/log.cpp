#include "server/log.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <condition_variable>
#include <iterator>
#include <mutex>
#include <thread>
#include <utility>

#include "base/time.hpp"
#include "value/json.hpp"

namespace sandlot::server {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_queued_bytes = 1UL << 20U;
constexpr Duration gathering_time = 20ms;
constexpr Duration parting_time = 1s;

/// Whole lines, as many as a pipe takes in one piece, so that those of processes that share it do not mix.
std::string_view first_lines(std::string_view text) {
  const std::size_t end = text.rfind('\n', PIPE_BUF - 1);
  return text.substr(0, (end != std::string_view::npos ? end : text.find('\n')) + 1);
}

void write_all(std::string_view text) {
  while (!text.empty()) {
    const std::string_view piece = first_lines(text);
    const ssize_t count = ::write(STDERR_FILENO, piece.data(), piece.size());
    if (count >= 0) {
      text.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      pollfd output{STDERR_FILENO, POLLOUT, 0};
      ::poll(&output, 1, -1);
    } else if (errno != EINTR) {
      return;
    }
  }
}

struct Writer {
  void add(std::string_view line) {
    const std::scoped_lock lock(mutex);
    if (queued.size() + line.size() > max_queued_bytes) {
      ++dropped;
      return;
    }
    if (queued.empty()) changed.notify_all();
    queued += line;
  }

  void work() {
    std::uint64_t reported = dropped;
    std::string lines;
    std::unique_lock lock(mutex);
    while (!is_closing || !queued.empty()) {
      changed.wait(lock, [&] { return is_closing || !queued.empty(); });
      // Under load, this thread then wakes once for many lines.
      changed.wait_for(lock, gathering_time, [&] { return is_closing; });
      lines.clear();
      lines.swap(queued);
      lock.unlock();
      write_all(lines);
      if (const std::uint64_t total = dropped; total > reported)
        log_event(LogLevel::error, "log_lines_dropped", {{"count", total - std::exchange(reported, total)}});
      lock.lock();
    }
    is_done = true;
    changed.notify_all();
  }

  std::atomic<LogLevel> level = LogLevel::off;
  std::atomic<std::uint64_t> dropped = 0;
  Mask mask;
  std::mutex mutex;
  std::condition_variable changed;
  std::string queued;
  bool is_closing = false;
  bool is_done = false;
};

/// Never destroyed: its thread may be stuck in a write when the process ends.
Writer& writer() {
  static auto* const only = new Writer();
  return *only;
}

}  // namespace

const std::vector<std::string>& log_level_names() {
  static const std::vector<std::string> names{"off", "error", "warn", "info"};
  return names;
}

Log::Log(LogLevel level, Mask mask) {
  if (level == LogLevel::off) return;
  Writer& own = writer();
  own.mask = std::move(mask);
  own.is_closing = own.is_done = false;
  std::thread([&own] { own.work(); }).detach();
  own.level = level;
}

Log::~Log() {
  Writer& own = writer();
  if (own.level.exchange(LogLevel::off) == LogLevel::off) return;
  std::unique_lock lock(own.mutex);
  own.is_closing = true;
  own.changed.notify_all();
  own.changed.wait_for(lock, parting_time, [&] { return own.is_done; });
}

bool is_logged(LogLevel level) { return level <= writer().level; }

void log_event(LogLevel level, std::string_view event, const std::vector<Member>& fields) {
  if (!is_logged(level)) return;
  std::string members;
  for (const auto& [key, value] : fields)
    members += fmt::format(",{}:{}", to_json(key), to_json(writer().mask.value(value)));
  log_members(level, event, members);
}

void log_members(LogLevel level, std::string_view event, std::string_view members) {
  if (!is_logged(level)) return;
  thread_local std::string line;
  line.clear();
  fmt::format_to(std::back_inserter(line), "{{\"time\":\"{}\",\"level\":\"{}\",\"event\":\"{}\"{}}}\n",
                 format_time(wall_clock()), log_level_names()[static_cast<std::size_t>(level)], event, members);
  writer().add(line);
}

std::uint64_t dropped_log_lines() { return writer().dropped; }

}  // namespace sandlot::server
