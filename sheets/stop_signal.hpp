#pragma once

#include <array>
#include <csignal>
#include <stdexcept>

namespace firn {

/// While one lives, USR1 and TERM only ask the work to stop.
class StopSignal {
 public:
  StopSignal();
  ~StopSignal();
  StopSignal(const StopSignal&) = delete;
  StopSignal& operator=(const StopSignal&) = delete;

  static bool raised();

 private:
  std::array<struct sigaction, 2> previous_{};
};

/// The work stopped at a signal, and the same command resumes it.
class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace firn
