#include "host/maps/seen_area.hpp"

#include <gdal_alg.h>
#include <ogrsf_frmts.h>

#include "host/geo/map_projection.hpp"
#include "host/io/gdal.hpp"
#include "host/maps/lines_of_sight.hpp"

namespace firn {
namespace {

Box envelope_of(const OGRGeometry& shape) {
  OGREnvelope box;
  shape.getEnvelope(&box);
  return {{static_cast<float>(box.MinX), static_cast<float>(box.MinY)},
          {static_cast<float>(box.MaxX), static_cast<float>(box.MaxY)}};
}

/// Its pixels are the grid's nodes, and it works in `values`.
Dataset raster_over(const Grid& grid, const std::vector<float>& values) {
  Dataset raster = memory_dataset(grid.columns, grid.rows, 0, GDT_Float32);
  add_float_band(*raster, "", values);
  const Vec2 corner = grid.to_metres({-0.5F, -0.5F});
  raster->SetGeoTransform(std::array<double, 6>{corner.x, grid.cell_m, 0, corner.y, 0, grid.cell_m}.data());
  return raster;
}

/// 1 inside the polygon, and 0 outside.
Raster burnt(const OGRGeometry& polygon, const Grid& grid) {
  Raster mask{grid, std::vector<float>(grid.size())};
  OGRGeometryH shape = OGRGeometry::ToHandle(const_cast<OGRGeometry*>(&polygon));
  const int band = 1;
  const double inside = 1;
  require_gdal(GDALRasterizeGeometries(raster_over(grid, mask.values).get(), 1, &band, 1, &shape, nullptr,
                                       nullptr, &inside, nullptr, nullptr, nullptr));
  return mask;
}

std::vector<Shape> outlined(const Raster& mask) {
  const Dataset raster = raster_over(mask.grid, mask.values);
  const Dataset vectors(
      GetGDALDriverManager()->GetDriverByName("Memory")->Create("", 0, 0, 0, GDT_Unknown, nullptr));
  OGRLayer* layer = vectors->CreateLayer("areas");
  require_gdal(GDALPolygonize(raster->GetRasterBand(1), raster->GetRasterBand(1), OGRLayer::ToHandle(layer),
                              -1, nullptr, nullptr, nullptr));
  std::vector<Shape> polygons;
  for (const OGRFeatureUniquePtr& feature : *layer) polygons.emplace_back(feature->StealGeometry());
  return polygons;
}

void stand_on_ground(const PhotoGround& ground, const std::vector<Shape>& shapes) {
  std::vector<Vec2> positions_m;
  for (const Shape& shape : shapes) {
    for_each_vertex(*shape, [&](OGRPoint& vertex) {
      positions_m.push_back({static_cast<float>(vertex.getX()), static_cast<float>(vertex.getY())});
    });
  }
  const std::vector<float> heights_m = ground.heights_m(positions_m);
  // A corner can overhang the known ground.
  const auto known = std::ranges::find_if(heights_m, [](float height_m) { return is_known(height_m); });
  float last_m = known == heights_m.end() ? 0 : *known;
  for (auto height_m = heights_m.begin(); const Shape& shape : shapes) {
    shape->set3D(TRUE);
    for_each_vertex(*shape, [&](OGRPoint& vertex) {
      if (is_known(*height_m)) last_m = *height_m;
      vertex.setZ(last_m);
      ++height_m;
    });
  }
}

}  // namespace

Box AreaFinder::reach_of(const Box& box_px, const std::vector<Shape>& outline) const {
  constexpr float samples = 64;
  Box box_m;
  for (const Shape& piece : outline) box_m = box_m.with(envelope_of(*piece));
  // A far ridge may show inside the outline without touching it.
  for (const Hit& hit :
       ground_->hits(nodes_of(grid_over(box_px, std::max(1.0F, length(box_px.size()) / samples))))) {
    if (hit.is_ground()) box_m = box_m.with(horizontal(hit.position_m));
  }
  return box_m;
}

SeenArea AreaFinder::inside(const OGRGeometry& polygon_px, const std::vector<Shape>& outline) {
  constexpr float most_cells = 3000;
  constexpr float fewest_cells = 100;
  const CameraModel& camera = ground_->camera;
  const Backend& backend = ground_->backend;
  const Box box_px =
      envelope_of(polygon_px)
          .within({{0, 0}, {static_cast<float>(camera.width), static_cast<float>(camera.height)}});
  const Box box_m = box_px.empty() ? Box() : reach_of(box_px, outline);
  if (box_m.empty()) return {};
  if (!sight_) sight_ = sight_over(ground_->rings, sector_of(camera), camera.position_m, backend);

  const float span_m = std::max(0.1F, length(box_m.size()));
  const float cell_m =
      clamped(ground_->cell_at(box_m.centre()) / 2, span_m / most_cells, span_m / fewest_cells);
  const Grid grid = grid_over(box_m.grown(2 * cell_m), cell_m);
  const MapCells cells{
      grid.columns,
      grid.rows,
      cell_m,
      {{2, 2, {}, most_cells}, {backend, nodes_of({2, 2, grid.origin_m, most_cells * cell_m})}}};
  const Raster drawn =
      burnt(polygon_px, grid_over(box_px.grown(1), std::max(0.25F, length(box_px.size()) / most_cells)));
  Raster seen{grid, {}};
  for (const ImagePatch& patch : project_cells(backend, *sight_, cells, camera, infinity).patches.read())
    seen.values.push_back(drawn.sample(patch.middle_px) >= 0.5F ? 1 : 0);

  SeenArea area{outlined(seen)};
  stand_on_ground(*ground_, area.polygons);
  constexpr double least_hole_cells = 4;
  int holes = 0;
  for (const Shape& polygon : area.polygons) {
    for (int hole = 0; hole < polygon->toPolygon()->getNumInteriorRings(); ++hole)
      holes += polygon->toPolygon()->getInteriorRing(hole)->get_Area() >= least_hole_cells * square(cell_m)
                   ? 1
                   : 0;
  }
  area.encloses_hidden = holes > polygon_px.toPolygon()->getNumInteriorRings();
  return area;
}

}  // namespace firn
