#include "bench/reference/geometry.hpp"

namespace firn::reference {
namespace {

class Marcher {
 public:
  Marcher(const RingedLand& ground, Vec3 eye_m, Triple ray)
      : ground_(ground),
        eye_m_(eye_m),
        ray_(ray),
        level_(std::max(1e-9, std::sqrt(ray.x * ray.x + ray.y * ray.y))),
        lift_((1 - ground.refraction) / (2 * radius_m) * level_ * level_) {}

  [[nodiscard]] double distance_m(double step_scale) const {
    double above = ground_.near_m / level_;
    for (std::size_t ring = 0; ring < ground_.outer_m.size(); ++ring) {
      const Grid& grid = ground_.land.grids[ring];
      // Only the stretch over the ring's grid is marched.
      double t = std::max<double>(ground_.near_m, ring == 0 ? 0 : ground_.outer_m[ring - 1]) / level_;
      double end = ground_.outer_m[ring] / level_;
      clip(eye_m_.x - grid.origin_m.x, ray_.x, (grid.columns - 1.0) * grid.cell_m, t, end);
      clip(eye_m_.y - grid.origin_m.y, ray_.y, (grid.rows - 1.0) * grid.cell_m, t, end);
      while (t <= end) {
        if (height_m(t) > ground_.land.highest_m[ring] && ray_.z + 2 * lift_ * t > 0) break;
        const double clearance = clearance_m(grid, t);
        if (clearance <= 0) return bisect(above, t);
        above = t;
        if (t == end) break;
        t = std::min(end, t + step_scale * std::max(0.35 * grid.cell_m + 0.0002 * t, 0.5 * clearance));
      }
    }
    const bool under_sea_level = ray_.z < 0 && height_m(-ray_.z / (2 * lift_)) < 0;
    return under_sea_level ? nothing : std::numeric_limits<double>::infinity();
  }

 private:
  static void clip(double start_m, double step, double width_m, double& from, double& to) {
    constexpr double inside_m = 1e-6;
    const double first = (inside_m - start_m) / step;
    const double second = (width_m - inside_m - start_m) / step;
    from = std::max(from, std::min(first, second));
    to = std::min(to, std::max(first, second));
  }

  [[nodiscard]] double height_m(double t) const { return eye_m_.z + ray_.z * t + lift_ * t * t; }

  [[nodiscard]] double clearance_m(const Grid& grid, double t) const {
    return height_m(t) - height_at(ground_.land, grid, eye_m_.x + ray_.x * t, eye_m_.y + ray_.y * t);
  }

  [[nodiscard]] double clearance_m(double t) const {
    std::size_t ring = 0;
    while (ring + 1 < ground_.outer_m.size() && t * level_ > ground_.outer_m[ring]) ++ring;
    return clearance_m(ground_.land.grids[ring], t);
  }

  [[nodiscard]] double bisect(double above, double below) const {
    for (int halving = 0; halving < 18; ++halving) {
      const double middle = (above + below) / 2;
      (clearance_m(middle) <= 0 ? below : above) = middle;
    }
    return clearance_m(above) > 0 ? below : nothing;
  }

  const RingedLand& ground_;
  Triple eye_m_;
  Triple ray_;
  double level_;
  double lift_;
};

}  // namespace

float march_pixel(const RingedLand& ground, const Pose& pose, int pixel, double step_scale) {
  return static_cast<float>(Marcher(ground, pose.position_m, Lens(pose).ray(pixel)).distance_m(step_scale));
}

Values march(const RingedLand& ground, const Pose& pose) {
  const Lens lens(pose);
  Values distance_m(static_cast<std::size_t>(pose.width) * pose.height);
  for_each_item(ground.land.threads, pose.width * pose.height, [&](int pixel) {
    distance_m[pixel] = static_cast<float>(Marcher(ground, pose.position_m, lens.ray(pixel)).distance_m(1));
  });
  return distance_m;
}

}  // namespace firn::reference
