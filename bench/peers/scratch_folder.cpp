#include "bench/peers/scratch_folder.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace firn::bench {

ScratchFolder::ScratchFolder() : path_(std::filesystem::temp_directory_path() / "firn-peer-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr)
    throw std::runtime_error("cannot make a temporary folder; check TMPDIR");
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

bool ScratchFolder::succeeds(const std::string& script) const {
  std::array<std::string, 4> words{"sh", "-ec", "cd \"$0\"; export HOME=$PWD; exec >log 2>&1\n" + script,
                                   path_};
  const std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(), words[3].data(),
                                       nullptr};
  pid_t child = 0;
  int status = -1;
  if (posix_spawnp(&child, "sh", nullptr, nullptr, arguments.data(), environ) == 0)
    waitpid(child, &status, 0);
  return status == 0;
}

bool ScratchFolder::has(const std::string& program) const {
  return succeeds("command -v " + program + " && test -x /usr/bin/time");
}

void ScratchFolder::run(const std::string& script) const {
  if (!succeeds(script))
    throw std::runtime_error(script + " failed:\n" +
                             (std::ostringstream() << std::ifstream(path_ + "/log").rdbuf()).str());
}

void ScratchFolder::run(const std::string& script, Peer& peer) const {
  run(script);
  std::ifstream(path_ + "/cost") >> peer.seconds >> peer.peak_bytes;
  peer.peak_bytes *= 1024;
}

}  // namespace firn::bench
