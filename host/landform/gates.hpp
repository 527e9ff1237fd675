// Tests that natural ground passes and summed bells do not. docs/landforms.md defines each figure.
#pragma once

#include "host/io/json.hpp"
#include "host/io/plot.hpp"
#include "host/landform/shapes.hpp"

namespace firn {

struct GateFigure {
  std::string name;
  double value;  ///< unknown if the ground has nothing to measure
  Interval range;
  bool measurable = true;  ///< on a grid this coarse

  [[nodiscard]] std::string verdict() const;
};

struct Gate {
  std::string name;
  std::vector<GateFigure> figures;
  std::string plot{};  ///< SVG

  /// Fail if any figure fails; not measurable if none can be measured.
  [[nodiscard]] std::string verdict() const;
};

/// Heights, and the shares that a cover map calls rock or water.
struct GatedGround {
  Raster height_m;
  std::vector<CoverShares> cover;
  int threads;

  /// At every node, or on a fine grid at about a quarter of a million.
  [[nodiscard]] std::vector<Vec2> sample_points_m() const;
  /// Whether its cells are no larger, give or take a projection's scale.
  [[nodiscard]] bool resolves(float cell_m) const { return height_m.grid.cell_m <= 1.01F * cell_m; }
  [[nodiscard]] const CoverShares& cover_at(Vec2 at_m) const;
};

Gate slope_gate(const GatedGround& ground);
Gate curvature_gate(const GatedGround& ground);
Gate relief_gate(const GatedGround& ground);
Gate foot_gate(const GatedGround& ground);
Gate drainage_gate(const GatedGround& ground);

/// The five above.
std::vector<Gate> form_gates(const GatedGround& ground);

/// From overcast pictures at eye height and from above, of a scene that has a camera.
Gate surface_gate(const Scene& given, Vec2 middle_m, const Context& context);

/// All of them, on the middle 2049² nodes of the scene's finest DEM.
std::vector<Gate> check_gates(const Settings& settings, const Context& context);

Json describe_gates(const std::vector<Gate>& gates);
std::string gate_table(const std::vector<Gate>& gates);
std::string gate_page(const std::vector<Gate>& gates, const std::string& title);

}  // namespace firn
