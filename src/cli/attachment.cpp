#include "cli/attachment.hpp"

#include <fmt/core.h>

#include "cli/console.hpp"
#include "cli/serve.hpp"
#include "cli/settings.hpp"

namespace sandlot::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto round_interval = 200ms;
constexpr int rounds_between_runs = 5;
constexpr auto retry_interval = 1s;
constexpr auto parting_time = 3s;

}  // namespace

Attachment::Attachment(const Arguments& arguments, const server::Worlds& worlds)
    : worlds_(worlds),
      team_(ControlClient::remote(arguments, cancellation_.descriptor())),
      run_reporter_(Database(data_folder(arguments)), team_, data_folder(arguments) / "attached.json"),
      world_reporter_(team_, environment_mask(), run_reporter_.source()),
      worker_(std::async(std::launch::async, [this] { work(); })) {}

Attachment::~Attachment() {
  stop_.set_value();
  worker_.wait_for(parting_time);
  cancellation_.fire();
  worker_.wait();
}

void Attachment::work() {
  const std::future<void> stop = stop_.get_future();
  bool is_well = true;
  for (int round = 0;; round = (round + 1) % rounds_between_runs) {
    is_well = report(round == 0 || !is_well);
    if (stop.wait_for(is_well ? round_interval : retry_interval) == std::future_status::ready) break;
  }
  report(true);
}

bool Attachment::report(bool with_runs) {
  const std::string everything = "to " + team_.url();
  try {
    world_reporter_.report(worlds_.all(), [&](const std::string& id, const std::exception& refusal) {
      warn_once(fmt::format("the world \"{}\"", id), refusal.what());
    });
    if (!with_runs) return true;
    run_reporter_.report(
        [&](std::int64_t run, const InvalidInput& refusal) { warn_once(fmt::format("run {}", run), refusal.what()); });
    warned_.erase(everything);
    return true;
  } catch (const std::exception& failure) {
    warn_once(everything, failure.what());
    return false;
  }
}

void Attachment::warn_once(const std::string& subject, std::string_view cause) {
  if (!warned_.insert(subject).second) return;
  const Diagnostic warning{.message = fmt::format("cannot report {}: {}", subject, cause),
                           .hint = "this server carries on, and keeps trying",
                           .severity = Diagnostic::Severity::warning};
  warn_operator({&warning, 1});
}

}  // namespace sandlot::cli
