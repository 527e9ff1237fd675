#pragma once

#include <cstdio>
#include <string>
#include <vector>

namespace firn::cli {

/// Runs `firn WORDS…`, with results on `out` and notes and errors on `log`. Returns the exit code.
int run_program(const std::vector<std::string>& words, std::FILE* out, std::FILE* log);

}  // namespace firn::cli
