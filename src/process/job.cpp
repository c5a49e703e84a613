#include "process/job.hpp"

namespace sandlot::process {

Job::Job(Command command, const Interrupt& interrupt, std::function<void()> ended) {
  outcome_ = std::async(std::launch::async, [this, &interrupt, order = std::move(command), tell = std::move(ended)] {
    Outcome outcome = run(order, interrupt, {stop_event_.descriptor(), [this](int id) { supervisor_ = id; }});
    has_ended_ = true;
    tell();
    return outcome;
  });
}

Job::~Job() { ask_to_stop(); }

Exertion Job::exertion() const { return has_ended_ || supervisor_ == 0 ? Exertion() : exertion_below(supervisor_); }

Outcome Job::stop() {
  ask_to_stop();
  return outcome_.get();
}

void Job::ask_to_stop() const { stop_event_.fire(); }

}  // namespace sandlot::process
