// The terrain's side of a fit.
#pragma once

#include "cuda/fit/silhouettes.hpp"
#include "host/terrain/rings.hpp"

namespace firn {

/// A sweep's crests, on the backend and on the host.
class Panorama {
 public:
  Panorama(const Backend& backend, const RingedTerrain& rings, Vec2 centre_m, const Sweep& sweep);
  Panorama(const Sweep& sweep, Buffer<Crest> on_backend, std::span<const Crest> crests)
      : sweep_(sweep), on_backend_(std::move(on_backend)), crests_(crests.begin(), crests.end()) {}

  [[nodiscard]] const Sweep& sweep() const { return sweep_; }
  [[nodiscard]] const Buffer<Crest>& on_backend() const { return on_backend_; }
  [[nodiscard]] Crest crest(int bearing, int rank) const {
    return crests_[bearing * crests_per_bearing + rank];
  }
  /// Between bearings; unknown outside the sweep.
  [[nodiscard]] Crest skyline(float bearing_rad) const;
  /// How far the skyline is above a direction.
  [[nodiscard]] float skyline_above_rad(Vec3 direction) const;
  /// The same for many, from an eye that may have moved a little: to first order in the parallax.
  [[nodiscard]] std::vector<float> skyline_above_rad(const std::vector<Vec3>& directions, Vec3 eye_m) const;
  /// Whether no nearer crest stands above a point, given as CameraModel::towards has it.
  [[nodiscard]] bool shows(Vec3 towards_m) const;

 private:
  [[nodiscard]] float steps_to(float bearing_rad) const;
  [[nodiscard]] bool holds(float steps) const;
  [[nodiscard]] Crest skyline_at(float steps) const;

  Sweep sweep_;
  Buffer<Crest> on_backend_;
  std::vector<Crest> crests_;
};

/// Many sweeps, made together and copied to the host at once.
struct Panoramas {
  Buffer<Crest> on_backend;  ///< one after another
  std::vector<Panorama> each;
};
Panoramas sweep_panoramas(const Backend& backend, const std::vector<Lookout>& lookouts);

Sweep whole_circle(Vec3 eye_m, double step_deg);
/// A camera's bearings, and a margin on each side as a share of their span.
Sweep sector_of(const Pose& pose, double step_deg, float margin);

/// Rings all the way round, for pixels of `step_deg`.
RingedTerrain rings_all_round(const Landscape& land, Vec3 eye_m, double step_deg, const Reach& reach,
                              const Backend& backend, Report& report);

}  // namespace firn
