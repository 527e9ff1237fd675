// Finds where a photo was taken, near a doubtful tag.
#pragma once

#include "host/fit/fit.hpp"
#include "host/fit/search.hpp"

namespace firn {

struct Located {
  Fit fit;
  std::vector<Candidate> ranked;  ///< refined standpoints, best first
  Raster scores;  ///< the best coarse score at each standpoint of the grid; unknown outside it
  Vec2 tag_m;
  float uncertainty_m = 0;  ///< the radius around the best that holds every standpoint nearly as good
  int standpoints = 0;
};

/// The work is done as tasks, whose inputs and results are text so that any rank can do them.
class PositionSearch {
 public:
  /// Does each task once, in any order, and returns the results in the order of the inputs.
  using TaskRunner = std::function<std::vector<std::string>(const std::vector<std::string>& inputs)>;

  /// The arguments must outlive it.
  PositionSearch(const Scene& scene, const Landscape& land, const Evidence& evidence, const Context& context);

  [[nodiscard]] std::string do_task(const std::string& input) const;
  /// A coarse fit from each standpoint, then the best of them refined in position too.
  [[nodiscard]] Located run(const TaskRunner& run_tasks) const;
  [[nodiscard]] Located run_here() const;

 private:
  [[nodiscard]] std::vector<Vec2> standpoints_m() const;
  [[nodiscard]] Vec3 eye_at(Vec2 position_m) const;
  [[nodiscard]] std::vector<Candidate> fit_coarsely(Vec2 position_m) const;
  [[nodiscard]] Candidate refine(Candidate best) const;
  void conclude(Located& located, const std::vector<Candidate>& coarse) const;

  const Scene& scene_;
  const Landscape& land_;
  const Evidence& evidence_;
  Context context_;
  Vec2 tag_m_;
  Grid grid_;
  Reach reach_;
  double step_deg_;
  RingedTerrain rings_;
  SkylineSearch search_;
};

}  // namespace firn
