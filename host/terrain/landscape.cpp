#include "host/terrain/landscape.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "firn/errors.hpp"
#include "host/geo/resample.hpp"
#include "host/io/files_behind.hpp"
#include "host/remote/service.hpp"
#include "host/terrain/blend.hpp"
#include "host/terrain/cover_map.hpp"
#include "host/terrain/dem_files.hpp"
#include "host/terrain/demo.hpp"

namespace firn {
namespace {

Vec3 highest_node(const Raster& heights_m, Vec2 centre_m, float reach_m) {
  Vec3 top{centre_m.x, centre_m.y, unknown};
  for (int row = 0; row < heights_m.grid.rows; ++row) {
    for (int column = 0; column < heights_m.grid.columns; ++column) {
      const Vec2 position_m = heights_m.grid.position_m(column, row);
      const float height_m = heights_m.at(column, row);
      if (is_known(height_m) && !(height_m <= top.z) && length(position_m - centre_m) <= reach_m) {
        top = {position_m.x, position_m.y, height_m};
      }
    }
  }
  return top;
}

}  // namespace

Landscape::Landscape(const SiteOptions& sources, int threads, const Downloads& downloads,
                     std::shared_ptr<const void> storage, float reach_m)
    : Landscape(open_files(sources, threads, downloads.report()), sources, threads, downloads,
                std::move(storage), reach_m) {}

Landscape::OpenFiles Landscape::open_files(const SiteOptions& sources, int threads, Report& report) {
  const auto datums = std::make_shared<DatumWatch>(sources.z_offsets_m, report);
  return {open_dem_files(sources, threads, datums), datums};
}

Landscape::Landscape(const OpenFiles& files, const SiteOptions& sources, int threads,
                     const Downloads& downloads, std::shared_ptr<const void> storage, float reach_m)
    : storage_(std::move(storage)),
      sources_(sources),
      threads_(threads),
      report_(&downloads.report()),
      datums_(files.datums),
      frame_(choose_frame(files.dems, sources)),
      tiers_(form_tiers(files.dems, sources, frame_, reach_m, downloads)),
      cover_(std::make_shared<CoverMap>(sources, frame_.origin(), threads, downloads)),
      credits_(sources.credits) {
  const auto credit = [this](std::string_view text) {
    if (std::ranges::count(credits_, text) == 0) credits_.emplace_back(text);
  };
  for (const auto& dem : files.dems) {
    for (const auto& file : files_of(dem)) {
      if (!file->credit().empty()) credit(file->credit());
    }
  }
  for (const ServiceFacts* service : services_in(sources)) credit(service->credit);
  if (uses_worldcover(sources)) credit(worldcover_service.credit);
}

Box Landscape::bounds_m() const {
  Box all;
  for (const Tier& tier : tiers_) all = all.with(tier.bounds_m);
  return all;
}

// It is measured in one place for all views, so that they agree.
float Landscape::offset_from_finer_m(std::size_t level) const {
  const Tier& tier = tiers_[level];
  const auto is_settled = [&](const auto& dem) {
    return sources_.z_offsets_m.contains(dem->label()) || dem->label() == demo_name;
  };
  if (level == 0 || std::ranges::any_of(tier.dems, is_settled) ||
      std::ranges::any_of(tiers_[level - 1].dems, is_settled))
    return 0;
  const Tier& finer = tiers_[level - 1];
  if (finer.service && tier.service) return offset_from_finer_m(level - 1);
  const Box shared_m = finer.core_m().within(tier.bounds_m);
  if (shared_m.empty()) return 0;
  const float reach_m = std::min(24 * tier.cell_m, 500 * finer.cell_m);
  const Grid grid = grid_over(Box::around(shared_m.centre(), reach_m).within(shared_m), reach_m / 24);
  if (!offsets_m_.contains(level)) {
    constexpr float least_step_m = 5;
    std::vector<float> steps_m = tier_heights_m(level - 1, grid).values;
    std::ranges::transform(steps_m, tier.heights_m(frame_, grid, threads_, *datums_, *report_).values,
                           steps_m.begin(), std::minus());
    offsets_m_[level] = common_offset_m(std::move(steps_m), least_step_m + tier.cell_m / 30);
  }
  return offsets_m_[level];
}

Raster Landscape::tier_heights_m(std::size_t level, const Grid& grid) const {
  constexpr float fading_m = 20'000;
  const Tier& tier = tiers_[level];
  Raster layer = tier.heights_m(frame_, grid, threads_, *datums_, *report_);
  const float offset_m = offset_from_finer_m(level);
  if (offset_m == 0) return layer;
  // A smaller offset is one DEM's own error there, such as a forest's canopy, and so it fades with distance.
  const bool is_datum = std::abs(offset_m) > 15 + tier.cell_m / 10;
  const Tier& finer = tiers_[level - 1];
  const auto name = [](const Tier& own) {
    return own.service ? std::string(own.service->facts().name) : own.dems.front()->label();
  };
  report_->note(
      fmt::format("the heights of {} lie {:.1f} m {} those of {}, and are shifted to meet them{}; a "
                  "`z_offset` of either file chooses otherwise",
                  name(tier), std::abs(offset_m), offset_m > 0 ? "below" : "above", name(finer),
                  is_datum ? ", as from another vertical datum" : " near there"));
  const Box met_m = finer.core_m();
  for_ranges(cpu_backend(threads_), grid.rows, [&](int begin, int end) {
    for (int row = begin; row < end; ++row) {
      for (int column = 0; column < grid.columns; ++column) {
        float& height_m = layer.at(column, row);
        const float share =
            is_datum ? 1 : 1 - smoothstep(0, fading_m, met_m.nearest(grid.position_m(column, row)));
        height_m += offset_m * share * saturate(height_m / (2 * std::abs(offset_m)));  // the sea stays at 0 m
      }
    }
  });
  return layer;
}

Raster Landscape::heights_m(const Grid& grid) const {
  if (tiers_.size() == 1) return tier_heights_m(0, grid);
  Blend blend(grid, threads_);
  for (std::size_t level = 0; level < tiers_.size() && !blend.complete(); ++level) {
    const Tier& tier = tiers_[level];
    const float feather_m =
        level + 1 < tiers_.size() ? std::min(2 * tiers_[level + 1].cell_m, 16 * tier.cell_m) : 0;
    const std::optional<Grid> part = blend.part_for(tier.bounds_m, feather_m);
    if (!part) continue;
    blend.add_beneath(tier_heights_m(level, *part), feather_m);
  }
  return std::move(blend).result();
}

float Landscape::cell_at(const Box& box_m) const {
  const auto touches = [&](const Tier& tier) { return !tier.bounds_m.within(box_m).empty(); };
  const auto finest = std::ranges::find_if(tiers_, touches);
  return finest == tiers_.end() ? tiers_.back().cell_m : finest->cell_m;
}

bool Landscape::has_file_at(Vec2 position_m) const {
  const auto holds = [&](const Tier& tier) {
    return std::ranges::any_of(tier.dems, [&](const auto& dem) {
      return std::ranges::any_of(dem->file().place(frame_, {2, 2, position_m, tier.cell_m}),
                                 [&](const Placement& there) {
                                   const auto [x_px, y_px] = there.at(0, 0);
                                   return x_px >= 0 && y_px >= 0 && x_px < dem->file().whole().columns &&
                                          y_px < dem->file().whole().rows;
                                 });
    });
  };
  return std::ranges::any_of(tiers_, holds);
}

float Landscape::ground_m(Vec2 position_m) const {
  if (!(bounds_m().nearest(position_m) == 0)) return unknown;
  const float cell_m = cell_at({position_m, position_m});
  return heights_m(grid_over(Box::around(position_m, cell_m), cell_m)).sample(position_m);
}

Vec3 Landscape::highest_near(Vec2 position_m, float reach_m) const {
  const Box box_m = Box::around(position_m, reach_m).within(bounds_m());
  if (box_m.empty()) return {position_m.x, position_m.y, unknown};
  const float cell_m = std::max(cell_at(box_m), length(box_m.size()) / 3000);
  return highest_node(heights_m(grid_over(box_m, cell_m)), position_m, std::max(reach_m, cell_m));
}

Vec3 Landscape::summit() const {
  const Tier& finest = tiers_.front();
  const float cell_m = std::max(finest.cell_m, length(finest.core_m().size()) / 1500);
  const Vec3 rough = highest_node(heights_m(grid_over(finest.core_m(), cell_m)), {}, infinity);
  if (!is_known(rough.z)) {
    throw InputError(finest.service
                         ? fmt::format("{} has no heights there; check the place, or try `dem` copernicus",
                                       finest.service->facts().name)
                         : fmt::format("{} holds no known height; check its no-data value",
                                       finest.dems.front()->file().name()));
  }
  return highest_near(horizontal(rough), 2 * cell_m);
}

std::vector<CoverShares> Landscape::mapped_cover(const Grid& grid) const {
  std::vector<CoverShares> shares(grid.size());
  map_cover(grid, shares);
  return shares;
}

void Landscape::map_cover(const Grid& grid, std::span<CoverShares> shares) const {
  cover_->sample(frame_, grid, shares);
}

std::optional<std::string> Landscape::content_digest(const Cache& cache) const {
  constexpr std::size_t most_files = 64;
  constexpr std::uintmax_t most_bytes = 1U << 30U;  // reading more would take longer than warping a part
  if (uses_worldcover(sources_) || sources_.dems.size() > most_files) return std::nullopt;
  Digest digest;
  digest.add_text(fmt::format("{} {} {} {} {} {} {}", FIRN_VERSION, GDALVersionInfo("VERSION_NUM"),
                              sources_.fallback_crs, sources_.z_unit,
                              static_cast<int>(sources_.below_sea_level), frame_.origin().lat_deg,
                              frame_.origin().lon_deg));
  for (const auto& [label, offset_m] : sources_.z_offsets_m)
    digest.add_text(fmt::format("{} {}", label, offset_m));
  std::vector<std::string> files;
  const std::vector vegetation(sources_.vegetation_height.empty() ? 0 : 1, sources_.vegetation_height);
  for (const auto* names : {&sources_.dems, &sources_.covers, &sources_.glaciers, &vegetation}) {
    digest.add_text(fmt::format("{}", names->size()));
    for (const std::string& name : *names) {
      std::error_code absent;
      if (names == &sources_.covers && name == no_cover) continue;
      if (name == demo_name || std::ranges::count(all_services, name, &ServiceFacts::name) > 0 ||
          !std::filesystem::is_regular_file(name, absent))
        return std::nullopt;
      std::ranges::copy(files_behind(name), std::back_inserter(files));
    }
  }
  std::uintmax_t bytes = 0;
  for (const std::string& file : files) {
    // What was read before a file changed must not be kept under its new content.
    struct stat status{};
    if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
        std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec) >
            opened_.time_since_epoch())
      return std::nullopt;
    bytes += status.st_size;
  }
  if (bytes > most_bytes) return std::nullopt;
  for (const std::string& file : files) digest.add_text(file).add_text(file_digest(file, cache, *report_));
  return digest.hex();
}

bool Landscape::has_cover_map() const { return cover_->has_codes(); }

std::vector<GroundDetail> Landscape::mapped_detail(const Grid& grid) const {
  if (sources_.detail.empty()) return {};
  const MapFile whole(sources_.detail, "the detail file", sources_.fallback_crs);
  if (whole.dataset().GetRasterCount() != 4)
    throw InputError(whole.name() + " does not have four bands; give the detail.tif of `firn landform`");
  std::vector<GroundDetail> detail(grid.size());
  for (int band = 1; const auto part : {&GroundDetail::moisture, &GroundDetail::terracettes,
                                        &GroundDetail::boulders, &GroundDetail::soil}) {
    Raster values = unknown_raster(grid);
    for (const Placement& placement : whole.place(frame_, grid)) {
      const Window& window = placement.window;
      Patch patch{window, divide_up(window.columns, window.step), divide_up(window.rows, window.step)};
      patch.values.resize(static_cast<std::size_t>(patch.columns) * patch.rows);
      require_gdal(read_floats(*whole.dataset().GetRasterBand(band), window, GRIORA_Average, patch));
      resample_into(values, patch, placement, Interpolation::cubic, threads_);
    }
    for (int node = 0; node < grid.size(); ++node) detail[node].*part = saturate(values.values[node]);
    ++band;
  }
  return detail;
}

}  // namespace firn
