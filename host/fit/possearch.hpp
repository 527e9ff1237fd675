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

/// What the tasks of a search find.
struct TriedStandpoints {
  int count = 0;
  std::vector<Candidate> coarse;
  std::vector<Candidate> refined;  ///< best first
};

/// The work is done as tasks, whose inputs and results are text so that any rank can do them. A task is one
/// standpoint on the CPU, and a batch of them on a GPU.
class PositionSearch {
 public:
  /// Does each task once, in any order, and returns the results in the order of the inputs.
  using TaskRunner = std::function<std::vector<std::string>(const std::vector<std::string>& inputs)>;

  /// The arguments must outlive it.
  PositionSearch(const Scene& scene, const Landscape& land, const Evidence& evidence, const Context& context);

  [[nodiscard]] std::string do_task(const std::string& input) const;
  /// A coarse fit from each standpoint, then the best of them refined in position too.
  [[nodiscard]] TriedStandpoints try_standpoints(const TaskRunner& run_tasks) const;
  /// The full fit from the best standpoint, and how well that is known.
  [[nodiscard]] Located conclude(const TriedStandpoints& tried, const Context& context) const;
  [[nodiscard]] Located run_here() const;

 private:
  [[nodiscard]] std::vector<Vec2> standpoints_m() const;
  [[nodiscard]] Vec3 eye_at(Vec2 position_m) const;
  /// The two best cameras at each place.
  [[nodiscard]] std::vector<Candidate> fit_coarsely(const std::vector<Vec2>& places_m) const;
  [[nodiscard]] Raster score_map(const std::vector<Candidate>& coarse) const;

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
