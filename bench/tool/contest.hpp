// Runs cases on each backend, and describes what they cost.
#pragma once

#include "bench/suite/timing.hpp"
#include "bench/tool/options.hpp"
#include "bench/tool/records.hpp"

namespace firn::bench {

using RowSink = std::function<void(const Record&)>;

Specimen choose_specimen(const Options& options, int threads);

/// Against the reference or the peers. Returns whether all results agree.
bool run_contest(const Options& options, const std::vector<Backend>& backends, const Specimen& specimen,
                 const RowSink& add);

/// Against a tenth of the problem, and against one thread.
void run_scaling(const Options& options, const std::vector<Backend>& backends, const Specimen& specimen,
                 const RowSink& add);

}  // namespace firn::bench
