#include "host/series/follow_camera.hpp"

#include <Eigen/Dense>

namespace firn {
namespace {

/// From the reference's aim: pixels of the finest level across and up, and those by which the roll and the
/// zoom move a corner.
using AimOffset = Eigen::Vector4f;

struct ScoredAim {
  AimOffset offset = AimOffset::Zero();
  float score = -infinity;
};

class AimSearch {
 public:
  AimSearch(const Landmarks& landmarks, const FramePart& frame, const Backend& backend)
      : landmarks_(landmarks),
        camera_(frame.camera),
        backend_(backend),
        // A frame that is smaller than the working image has fewer levels.
        missing_levels_(
            clamped(static_cast<int>(std::lround(std::log2(camera_.rad_per_px / landmarks.rad_per_px))), 0,
                    coarsest())),
        maps_(map_edges(backend, frame.image, coarsest() + 1 - missing_levels_)) {}

  [[nodiscard]] int coarsest() const { return static_cast<int>(landmarks_.levels.size()) - 1; }
  [[nodiscard]] int finest() const { return missing_levels_; }

  /// The best of a lattice of aims, which are then followed down the levels.
  [[nodiscard]] ScoredAim best_within(Eigen::Vector3i steps, std::size_t kept, int axes) const {
    const auto step_px = static_cast<float>(1 << coarsest());
    std::vector<AimOffset> lattice;
    for (int roll = -steps.z(); roll <= steps.z(); ++roll) {
      for (int up = -steps.y(); up <= steps.y(); ++up) {
        for (int across = -steps.x(); across <= steps.x(); ++across)
          lattice.emplace_back(Eigen::Vector4i(across, up, 2 * roll, 0).cast<float>() * step_px);
      }
    }
    std::vector<ScoredAim> leaders = scored(coarsest(), lattice);
    for (int level = coarsest(); level >= finest(); --level, kept = (kept + 1) / 2) {
      leaders = distinct(leaders, kept, 2.5F * static_cast<float>(1 << level));
      for (ScoredAim& leader : leaders) leader = climbed(leader.offset, level, axes);
    }
    return std::ranges::max(leaders, {}, &ScoredAim::score);
  }

  [[nodiscard]] ScoredAim climbed(const AimOffset& start, int level, int axes) const {
    constexpr int most_moves = 6;
    ScoredAim best{start};
    for (int move = 0; move < most_moves; ++move) {
      const AimOffset from = best.offset;
      best = std::ranges::max(scored(level, stencil(from, 0.5F * static_cast<float>(1 << level), axes)), {},
                              &ScoredAim::score);
      if (best.offset == from) break;
    }
    return best;
  }

  [[nodiscard]] bool gains_by_zoom(const ScoredAim& found) const {
    const AimOffset step = AimOffset::Unit(3) * static_cast<float>(1 << finest());
    return scores(finest(), {found.offset - step, found.offset + step}).colwise().sum().maxCoeff() >
           found.score;
  }

  [[nodiscard]] float prominence_of(const ScoredAim& found) const {
    constexpr int count = 64;
    constexpr float golden_angle_rad = 2.39996F;
    std::vector<AimOffset> around;
    for (int index = 0; index < count; ++index) {
      const float radius_px =
          mix(6.0F, 30.0F, static_cast<float>(index) / count) * static_cast<float>(1 << finest());
      const Vec2 away = bearing_vector(golden_angle_rad * static_cast<float>(index)) * radius_px;
      around.emplace_back(found.offset + AimOffset(away.x, away.y, 0, 0));
    }
    const Eigen::ArrayXf others = scores(finest(), around).colwise().sum().transpose();
    return (found.score - others.mean()) / (std::sqrt((others - others.mean()).square().mean()) + 1e-3F);
  }

  /// Newton's step on the quadratic through the scores nearby. Each group of landmarks pulls its own way, and
  /// the spread of those pulls gives the error (Huber's sandwich).
  [[nodiscard]] FollowedCamera settled(const ScoredAim& found) const {
    const float step_px = 0.5F * static_cast<float>(1 << finest());
    const std::vector<AimOffset> offsets = stencil(found.offset, step_px, 3);
    Eigen::MatrixXf terms(offsets.size(), 10);
    for (int row = 0; const AimOffset& offset : offsets) {
      const AimOffset at = offset - found.offset;
      terms.row(row++) << 1, at[0], at[1], at[2], at[0] * at[0] / 2, at[1] * at[1] / 2, at[2] * at[2] / 2,
          at[0] * at[1], at[0] * at[2], at[1] * at[2];
    }
    const Eigen::MatrixXf fits =
        (terms.transpose() * terms).llt().solve(terms.transpose() * scores(finest(), offsets).transpose());
    const Eigen::VectorXf whole = fits.rowwise().sum();
    const Eigen::Matrix3f give = -Eigen::Matrix3f{
        {whole[4], whole[7], whole[8]},
        {whole[7], whole[5], whole[9]},
        {whole[8], whole[9],
         whole[6]}}.inverse();
    const Eigen::Matrix3Xf pulls = give * fits.middleRows<3>(1);
    AimOffset offset = found.offset;
    if (pulls.allFinite()) offset.head<3>() += pulls.rowwise().sum().cwiseMax(-step_px).cwiseMin(step_px);
    const Eigen::Vector3f error_px = (pulls.colwise() - pulls.rowwise().mean()).rowwise().norm();
    return {aim_at(offset),
            {error_px[0] * landmarks_.rad_per_px, error_px[1] * landmarks_.rad_per_px,
             error_px[2] / landmarks_.reach_px},
            prominence_of(found)};
  }

 private:
  [[nodiscard]] CameraAim aim_at(const AimOffset& offset) const {
    const CameraAim& aim = landmarks_.aim;
    return {aim.heading_rad + offset[0] * landmarks_.rad_per_px,
            aim.pitch_rad + offset[1] * landmarks_.rad_per_px, aim.roll_rad + offset[2] / landmarks_.reach_px,
            1 + offset[3] / landmarks_.reach_px};
  }

  /// The middle comes first, so that it wins a tie. The roll and the zoom take double steps.
  static std::vector<AimOffset> stencil(const AimOffset& middle, float step_px, int axes) {
    std::vector<AimOffset> offsets{middle};
    for (int axis = 0; axis < axes; ++axis) {
      for (const AimOffset& offset : std::vector(offsets)) {
        for (const float side : {-1.0F, 1.0F})
          offsets.emplace_back(offset + AimOffset::Unit(axis) * (side * step_px * (axis < 2 ? 1.0F : 2.0F)));
      }
    }
    return offsets;
  }

  static std::vector<ScoredAim> distinct(std::vector<ScoredAim> aims, std::size_t count, float apart_px) {
    std::ranges::stable_sort(aims, std::greater(), &ScoredAim::score);
    std::vector<ScoredAim> kept;
    for (auto aim = aims.begin(); aim != aims.end() && kept.size() < count; ++aim) {
      if (std::ranges::none_of(kept, [&](const ScoredAim& other) {
            return (other.offset - aim->offset).head<2>().norm() < apart_px;
          }))
        kept.push_back(*aim);
    }
    return kept;
  }

  /// A column for each offset, and a row for each group of landmarks.
  [[nodiscard]] Eigen::MatrixXf scores(int level, const std::vector<AimOffset>& offsets) const {
    const int groups = offsets.size() > 1000 ? 1 : 16;
    std::vector<CameraAim> aims;
    for (const AimOffset& offset : offsets) aims.push_back(aim_at(offset));
    const std::vector<float> sums = score_aims(backend_, maps_[level - missing_levels_], camera_,
                                               landmarks_.levels[level], {backend_, aims}, groups)
                                        .read();
    return Eigen::Map<const Eigen::MatrixXf>(sums.data(), groups, std::ssize(offsets));
  }

  [[nodiscard]] std::vector<ScoredAim> scored(int level, const std::vector<AimOffset>& offsets) const {
    const Eigen::RowVectorXf sums = scores(level, offsets).colwise().sum();
    std::vector<ScoredAim> aims;
    for (const AimOffset& offset : offsets) aims.push_back({offset, sums[std::ssize(aims)]});
    return aims;
  }

  const Landmarks& landmarks_;
  CameraModel camera_;
  const Backend& backend_;
  int missing_levels_;
  std::vector<EdgeMap> maps_;
};

}  // namespace

FollowedCamera follow_camera(const Landmarks& landmarks, const FramePart& frame, const Backend& backend) {
  constexpr float sure_prominence = 2 * least_prominence;
  constexpr float gain_of_zoom = 1.08F;  // a lens has changed only if that explains this much more
  const AimSearch search(landmarks, frame, backend);
  ScoredAim best = search.best_within({5, 5, 1}, 2, 3);
  if (const FollowedCamera near = search.settled(best);
      near.prominence >= sure_prominence && !search.gains_by_zoom(best))
    return near;
  if (search.prominence_of(best) < sure_prominence) {
    const int steps = static_cast<int>(0.6F * landmarks.reach_px) >> search.coarsest();
    const ScoredAim afar = search.best_within({steps, 2 * steps / 3, 2}, 8, 4);
    AimOffset unzoomed = afar.offset;
    unzoomed[3] = 0;
    best = std::max(best, search.climbed(unzoomed, search.finest(), 3),
                    [](const ScoredAim& one, const ScoredAim& other) { return one.score < other.score; });
    if (afar.score > gain_of_zoom * best.score) best = afar;
  }
  if (const ScoredAim zoomed = search.climbed(best.offset, search.finest(), 4);
      zoomed.score > gain_of_zoom * best.score)
    best = zoomed;
  return search.settled(best);
}

}  // namespace firn
