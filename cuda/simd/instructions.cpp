#include "cuda/simd/targets.hpp"
// Highway's headers read the line above.
#include <hwy/targets.h>

#include "cuda/core/backend.hpp"

namespace firn {

std::string twin_instructions() {
  static const std::string name = [] {
    const std::int64_t usable = hwy::SupportedTargets() & HWY_TARGETS & ~(HWY_EMU128 | HWY_SCALAR);
    return usable == 0 ? "" : hwy::TargetName(usable & -usable);
  }();
  return name;
}

}  // namespace firn
