// The twin of RunMatcher. Its loops vectorise as they are, so this only compiles them for wider vectors.
#include "cuda/fit/run_matcher.cuh"

#include "cuda/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cuda/simd/run_matcher.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace firn::on_cpu::HWY_NAMESPACE {

HWY_FLATTEN void match_runs(const RunMatcher& given, int begin, int end) {
  const RunMatcher matcher = given;
  for (int item = begin; item < end; ++item) matcher(item);
}

}  // namespace firn::on_cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firn::on_cpu {
HWY_EXPORT(match_runs);
FIRN_TWIN(RunMatcher) { HWY_DYNAMIC_DISPATCH(match_runs)(kernel, begin, end); }
}  // namespace firn::on_cpu
#endif
