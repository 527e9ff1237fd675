#include "host/snow/prepared_site.hpp"

namespace firn {

const SnowGrids& PreparedSite::grids() {
  if (!grids_) grids_ = site_snow_grids(land_, cover_, backend_, cache_, *report_);
  return *grids_;
}

SnowGrids PreparedSite::grids_with_treeline(double treeline_m) {
  CoverModel model = cover_;
  model.treeline_m = static_cast<float>(treeline_m);
  Report unsaid;
  return load_snow_grids(land_, grids().terrain.grids, model, backend_, unsaid);
}

const Winter& PreparedSite::winter(const SnowModel& model) {
  if (!winter_ || winter_->model != model) {
    winter_.reset();  // so that two are never in memory at once
    winter_ = prepare_winter(grids(), model, backend_, cache_, *report_);
  }
  return *winter_;
}

}  // namespace firn
