#include "bench/peers/peers.hpp"

namespace firn::bench {

std::vector<Case> peer_cases(const Backend& backend, const Workload& workload) {
  std::vector<Case> cases = grass_cases(backend, workload.grids.front());
  if (const auto embree =
          embree_case(backend, {make_terrain(backend, workload.grids), workload.ring_outer_m}, workload.pose))
    cases.insert(cases.begin(), *embree);
  return cases;
}

#if !FIRN_WITH_EMBREE
std::optional<Case> embree_case(const Backend&, const RingedTerrain&, const Pose&) { return std::nullopt; }
#endif

}  // namespace firn::bench
