#include "cli/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/settings.hpp"
#include "process/terminal.hpp"

namespace sandlot::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";
constexpr std::chrono::milliseconds frame_time{100};

}  // namespace

Progress::Progress(std::int64_t total)
    : total_(total), live_(process::is_terminal(STDOUT_FILENO) && setting("TERM") != "dumb") {
  if (live_) animator_ = std::jthread([this](const std::stop_token& stop) { animate(stop); });
}

Progress::~Progress() {
  animator_ = {};
  print_above("");
}

void Progress::start(std::string title) {
  const std::scoped_lock lock(mutex_);
  running_.push_back({std::move(title), std::chrono::steady_clock::now()});
}

void Progress::finish(const std::string& title) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(running_, [&](const Running& trial) { return trial.title == title; });
  ++finished_;
}

void Progress::print_above(std::string_view lines) {
  const std::scoped_lock lock(mutex_);
  print(fmt::format("{}{}", live_ ? erase_line : "", lines));
}

void Progress::animate(const std::stop_token& stop) {
  std::condition_variable_any sleeper;
  std::unique_lock lock(mutex_);
  for (std::size_t frame = 0; !stop.stop_requested(); ++frame) {
    print(fmt::format("{}{}", erase_line, output_style().dim(line(frame))));
    sleeper.wait_for(lock, stop, frame_time, [] { return false; });
  }
}

std::string Progress::line(std::size_t frame) const {
  static constexpr std::array spinner{"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"};
  std::string text = fmt::format("{} {}{} trials", spinner.at(frame % spinner.size()), finished_,
                                 total_ > 0 ? fmt::format("/{}", total_) : "");
  for (const auto& [title, since] : running_) {
    const auto waited = std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now() - since);
    text += fmt::format("  {} {}", printable(title), format_duration(waited));
  }
  // A line that wraps cannot be erased.
  return abbreviate(text, static_cast<std::size_t>(std::max(process::terminal_columns(STDOUT_FILENO) - 1, 1)));
}

}  // namespace sandlot::cli
