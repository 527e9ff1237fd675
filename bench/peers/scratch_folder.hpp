#pragma once

#include "bench/suite/cases.hpp"

namespace firn::bench {

/// A temporary folder in which other programs are run.
class ScratchFolder {
 public:
  /// Stands before the one command of a script that counts as the peer's work.
  static constexpr const char* timer = "/usr/bin/time -q -o cost -f '%e %M' ";

  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }
  /// Whether a program is on the PATH, and can be timed.
  [[nodiscard]] bool has(const std::string& program) const;
  /// Throws the script's output if it fails.
  void run(const std::string& script) const;
  /// The same, and gives the peer the seconds and the memory of the timed command.
  void run(const std::string& script, Peer& peer) const;

  [[nodiscard]] bool succeeds(const std::string& script) const;

 private:
  std::string path_;
};

}  // namespace firn::bench
