#include "process/interrupt.hpp"

#include <poll.h>

#include <array>
#include <atomic>
#include <cassert>
#include <cerrno>
#include <csignal>
#include <thread>

#include "process/event.hpp"

namespace sandlot::process {
namespace {

constexpr std::array caught_signals = {SIGINT, SIGTERM, SIGHUP};

using SignalAction = struct sigaction;

}  // namespace

struct Interrupt::State {
  static void record(int signal);

  static inline std::atomic<State*> live = nullptr;
  /// A handler may still be using `live` on another thread when the Interrupt ends.
  static inline std::atomic<int> handlers_running = 0;

  std::atomic<int> first_signal = 0;
  Event event;
  std::array<SignalAction, caught_signals.size()> earlier_actions{};
};

void Interrupt::State::record(int signal) {
  const int earlier_errno = errno;
  ++handlers_running;
  int none = 0;
  if (State* state = live; state != nullptr && state->first_signal.compare_exchange_strong(none, signal)) {
    state->event.fire();
  }
  --handlers_running;
  errno = earlier_errno;
}

Interrupt::Interrupt() : state_(std::make_unique<State>()) {
  assert(State::live == nullptr);
  State::live = state_.get();

  SignalAction action{};
  action.sa_handler = State::record;
  action.sa_flags = SA_RESTART;
  // Of two signals that are pending together, the second must not cut in on the first.
  for (const int signal : caught_signals) sigaddset(&action.sa_mask, signal);
  for (std::size_t index = 0; index < caught_signals.size(); ++index) {
    const int signal = caught_signals[index];
    SignalAction& earlier = state_->earlier_actions[index];
    ::sigaction(signal, nullptr, &earlier);
    if (signal != SIGHUP || earlier.sa_handler != SIG_IGN) ::sigaction(signal, &action, nullptr);
  }
  // Whoever started this process may have left them blocked.
  ::pthread_sigmask(SIG_UNBLOCK, &action.sa_mask, nullptr);
}

Interrupt::~Interrupt() {
  for (std::size_t index = 0; index < caught_signals.size(); ++index) {
    ::sigaction(caught_signals[index], &state_->earlier_actions[index], nullptr);
  }
  State::live = nullptr;
  while (State::handlers_running > 0) std::this_thread::yield();
}

int Interrupt::signal() const { return state_->first_signal; }

void Interrupt::wait() const {
  pollfd watch{.fd = descriptor(), .events = POLLIN};
  while (signal() == 0) ::poll(&watch, 1, -1);
}

int Interrupt::descriptor() const { return state_->event.descriptor(); }

}  // namespace sandlot::process
