#include "host/snow/prepared_site.hpp"

#include "host/snow/cropped_grids.hpp"

namespace firn {

const SnowGrids& PreparedSite::grids() {
  if (!grids_) grids_ = site_snow_grids(land_, cover_, backend_, cache_, *report_);
  return *grids_;
}

SnowGrids PreparedSite::with_treeline(const SnowGrids& grids, double treeline_m) const {
  CoverModel model = cover_;
  model.treeline_m = static_cast<float>(treeline_m);
  Report unsaid;
  SnowGrids other = load_snow_grids(land_, grids.terrain.grids, model, backend_, unsaid);
  std::tie(other.mean_height_m, other.highest_m, other.firn_line_m) =
      std::tie(grids.mean_height_m, grids.highest_m, grids.firn_line_m);
  return other;
}

Winter PreparedSite::winter_around(const std::vector<Vec2>& places_m, const SnowModel& model) {
  const std::optional<SnowGrids> part = cropped_around(grids(), places_m, backend_);
  return part ? prepare_winter(*part, model, backend_, cache_, *report_) : winter(model);
}

const Winter& PreparedSite::winter(const SnowModel& model) {
  if (!winter_ || winter_->model != model) {
    winter_.reset();  // so that two are never in memory at once
    winter_ = prepare_winter(grids(), model, backend_, cache_, *report_);
  }
  return *winter_;
}

}  // namespace firn
