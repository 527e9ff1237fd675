// Runs a command through the compiled CUDA code and on the CPU backend, and compares what they make.
#pragma once

#include "tests/support/process.hpp"

namespace firn {

/// Shell lines for a Process, which make it run one of the programs in build/rehearsal/.
std::string rehearsed(const std::string& program = "firn");

struct BothRuns {
  Json cpu;
  Json cuda;
  Json shape;  ///< of the CUDA run's rank zero
};

/// Runs `firn LINE` on each backend, with "{}" in it replaced by cpu or cuda. Each must succeed, or give
/// the same verdict of not confident.
BothRuns run_on_both(const std::string& line, int ranks = 0);

/// Within 2/255 in every channel, at 99.9% of the pixels.
void expect_same_picture(const Path& on_cpu, const Path& on_cuda);

/// Within 0.02°, with the same verdict.
void expect_same_camera(const BothRuns& runs);

/// Apart from the routing's frontiers, no kernel spends over 5% of the modelled time in narrow launches.
void expect_wide_launches(const Json& shape);

}  // namespace firn
