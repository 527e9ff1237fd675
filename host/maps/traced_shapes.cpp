#include "host/maps/traced_shapes.hpp"

#include "host/maps/seen_area.hpp"

namespace firn {
namespace {

struct TracedVertex {
  Vec2 at_px;
  Hit hit{};
};
using TracedCurve = std::vector<TracedVertex>;

/// With a vertex for each pixel of its length.
TracedCurve densified(const OGRSimpleCurve& curve) {
  constexpr float most_steps = 50'000;
  TracedCurve dense;
  for (const OGRPoint& vertex : curve) {
    const Vec2 to_px{static_cast<float>(vertex.getX()), static_cast<float>(vertex.getY())};
    const Vec2 from_px = dense.empty() ? to_px : dense.back().at_px;
    const int steps = static_cast<int>(clamped(std::ceil(length(to_px - from_px)), 1.0F, most_steps));
    for (int step = 1; step < steps; ++step)
      dense.push_back({mix(from_px, to_px, static_cast<float>(step) / static_cast<float>(steps))});
    dense.push_back({to_px});
  }
  return dense;
}

bool is_gap(const PhotoGround& ground, const Hit& from, const Hit& to) {
  if (!from.is_ground() || !to.is_ground()) return from.is_ground() != to.is_ground();
  return length(horizontal(to.position_m - from.position_m)) > ground.cell_at(horizontal(to.position_m));
}

void cast_vertices(const PhotoGround& ground, const std::vector<TracedVertex*>& vertices) {
  std::vector<Vec2> at_px(vertices.size());
  std::ranges::transform(vertices, at_px.begin(), &TracedVertex::at_px);
  for (auto vertex = vertices.begin(); const Hit& hit : ground.hits(at_px)) (*vertex++)->hit = hit;
}

/// Halving the step closes a gap on unbroken ground, and never one at a silhouette.
void close_gaps(const PhotoGround& ground, std::vector<TracedCurve>& curves) {
  constexpr int halvings = 10;
  std::vector<TracedVertex*> fresh;
  for (TracedCurve& curve : curves) {
    for (TracedVertex& vertex : curve) fresh.push_back(&vertex);
  }
  cast_vertices(ground, fresh);
  for (int halving = 0; halving < halvings && !fresh.empty(); ++halving) {
    fresh.clear();
    for (TracedCurve& curve : curves) {
      TracedCurve finer;
      finer.reserve(2 * curve.size());  // so that `fresh` stays valid
      for (const TracedVertex& vertex : curve) {
        if (!finer.empty() && is_gap(ground, finer.back().hit, vertex.hit))
          fresh.push_back(&finer.emplace_back(TracedVertex{mix(finer.back().at_px, vertex.at_px, 0.5F)}));
        finer.push_back(vertex);
      }
      curve = std::move(finer);
    }
    cast_vertices(ground, fresh);
  }
}

void add_pieces(const PhotoGround& ground, const TracedCurve& curve, TracedShape& traced) {
  auto piece = std::make_shared<OGRLineString>();
  for (std::size_t index = 0; index < curve.size(); ++index) {
    const Hit& hit = curve[index].hit;
    traced.leaves_photo = traced.leaves_photo || !ground.camera.holds(curve[index].at_px);
    if (hit.is_ground()) piece->addPoint(hit.position_m.x, hit.position_m.y, hit.position_m.z);
    const bool is_last = index + 1 == curve.size();
    const bool breaks = !hit.is_ground() || (!is_last && is_gap(ground, hit, curve[index + 1].hit));
    traced.is_whole = traced.is_whole && !breaks;
    if (!breaks && !is_last) continue;
    if (piece->getNumPoints() > 1) traced.pieces.push_back(piece);
    piece = std::make_shared<OGRLineString>();
  }
}

/// An unbroken outline is exact, so it is kept unless it encloses hidden ground.
void fill_outline(const SeenArea& area, TracedShape& traced) {
  const auto polygon = std::make_shared<OGRPolygon>();
  for (const Shape& piece : traced.pieces) {
    OGRLinearRing ring;
    ring.addSubLineString(piece->toLineString());
    polygon->addRing(&ring);
  }
  polygon->closeRings();
  traced.is_whole = traced.is_whole && !area.encloses_hidden;
  traced.pieces = traced.is_whole ? std::vector<Shape>{polygon} : area.polygons;
}

}  // namespace

std::vector<TracedShape> trace_shapes(const PhotoGround& ground,
                                      const std::vector<const OGRGeometry*>& parts_px) {
  std::vector<TracedCurve> curves;
  for (const OGRGeometry* part : parts_px) {
    for (const OGRSimpleCurve* curve : curves_of(*part)) curves.push_back(densified(*curve));
  }
  close_gaps(ground, curves);
  AreaFinder areas(ground);
  std::vector<TracedShape> shapes;
  for (auto curve = curves.begin(); const OGRGeometry* part : parts_px) {
    TracedShape& traced = shapes.emplace_back();
    for (const auto end = curve + std::ssize(curves_of(*part)); curve != end; ++curve)
      add_pieces(ground, *curve, traced);
    if (part->getDimension() == 2) fill_outline(areas.inside(*part, traced.pieces), traced);
  }
  return shapes;
}

}  // namespace firn
