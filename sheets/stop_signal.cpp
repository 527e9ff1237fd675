#include "sheets/stop_signal.hpp"

#include <atomic>

namespace firn {
namespace {

constexpr std::array<int, 2> stop_signals{SIGUSR1, SIGTERM};
std::atomic<bool> signalled = false;  // a handler can reach nothing but a global

}  // namespace

StopSignal::StopSignal() {
  signalled = false;
  struct sigaction action{};
  action.sa_handler = [](int) { signalled = true; };
  action.sa_flags = SA_RESTART;
  for (std::size_t index = 0; index < stop_signals.size(); ++index)
    sigaction(stop_signals[index], &action, &previous_[index]);
}

StopSignal::~StopSignal() {
  for (std::size_t index = 0; index < stop_signals.size(); ++index)
    sigaction(stop_signals[index], &previous_[index], nullptr);
}

bool StopSignal::raised() { return signalled; }

}  // namespace firn
