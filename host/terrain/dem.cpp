#include "host/terrain/dem.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cuda/core/algorithms.hpp"
#include "firn/errors.hpp"
#include "host/geo/resample.hpp"
#include "host/terrain/mosaic.hpp"
#include "host/terrain/sea_floor.hpp"
#include "host/terrain/voids.hpp"

namespace firn {
namespace {

double metres_per(const std::string& unit, const std::string& file) {
  if (const std::optional<double> metres = metres_in(unit)) return *metres;
  throw InputError(fmt::format(
      "the heights of {} are in '{}', which firn does not know; give `z_unit` m, ft or us-ft", file, unit));
}

double vertical_unit_m(const MapFile& file) {
  const std::string declared = file.band().GetUnitType();
  if (!declared.empty() && declared != "unknown" && declared != "unspecified")
    return metres_per(declared, file.name());
  const OGRSpatialReference* own = file.dataset().GetSpatialRef();
  if (own != nullptr && own->IsCompound() != 0) return own->GetTargetLinearUnits("VERT_CS");
  if (file.crs().IsProjected() != 0 && file.crs().GetLinearUnits() < 0.5) {
    throw InputError(fmt::format(
        "{} is mapped in feet but does not say what its heights are in; give `z_unit` m, ft or us-ft",
        file.name()));
  }
  return metres_per_value(file.band(), file.name());
}

/// Junk is a few cells, or one repeated code. Many different heights above any mountain are a wrong unit.
void refuse_wrong_unit(const Patch& heights_m, const std::string& file) {
  const auto is_too_high = [](float height_m) { return height_m > highest_land_m; };
  if (std::ranges::count_if(heights_m.values, is_too_high) <= std::ssize(heights_m.values) / 200) return;
  std::vector<float> too_high_m;
  std::ranges::copy_if(heights_m.values, std::back_inserter(too_high_m), is_too_high);
  std::ranges::sort(too_high_m);
  too_high_m.erase(std::unique(too_high_m.begin(), too_high_m.end()), too_high_m.end());
  if (too_high_m.size() > 20) {
    throw InputError(
        fmt::format("{} reaches {:.0f} m, above any mountain; if its heights are in feet, give `z_unit` ft",
                    file, too_high_m.back()));
  }
}

/// The mean step between neighbours, over the values' standard deviation. It is under 0.1 for most terrain,
/// and several times that for a picture of its slopes.
double roughness(const Patch& patch) {
  double steps = 0, sum = 0, squares = 0, count = 0;
  for (int row = 0; row < patch.rows; ++row) {
    for (int column = 1; column < patch.columns; ++column) {
      const double value = patch.at(column, row);
      const double step = std::abs(value - patch.at(column - 1, row));
      if (std::isnan(step)) continue;
      steps += step;
      sum += value;
      squares += value * value;
      ++count;
    }
  }
  return steps / std::sqrt(count * squares - sum * sum);
}

/// A hillshade, or a map of slope or aspect, is easily taken for the DEM that it was made from.
void doubt_picture(const Patch& heights_m, bool is_8_bit, const std::string& file, Report& report) {
  constexpr std::size_t least_cells = 2500;
  constexpr double roughest_terrain = 0.12;
  const auto is_beyond_pictures = [](float value) { return value < -1 || value > 360; };
  if (heights_m.values.size() < least_cells || std::ranges::any_of(heights_m.values, is_beyond_pictures))
    return;
  const bool rough = roughness(heights_m) > roughest_terrain;
  if (is_8_bit && rough) {
    throw InputError(
        fmt::format("{} is an 8-bit picture, such as a hillshade, and not heights; give the DEM itself, or "
                    "`z_unit` m if they are heights",
                    file));
  }
  if (is_8_bit) {
    report.note(
        fmt::format("{} has only 8 bits, and is read as heights of 0 to 255 m; if it is a picture of "
                    "heights, give the DEM itself, and if not, `z_unit` m",
                    file));
  } else if (rough) {
    report.note(
        fmt::format("{} is low and very rough, as a hillshade or a map of slope is; if those are not "
                    "heights, give the DEM itself, and if they are, `z_unit` m",
                    file));
  }
}

/// Whether a void runs on past a side of the patch that is not the file's.
bool cuts_a_void(const Patch& patch, const Window& whole) {
  const Window& part = patch.window;
  bool cut = false;
  for (int row = 0; row < patch.rows; ++row) {
    cut = cut || (part.left > 0 && !is_known(patch.at(0, row))) ||
          (part.left + part.columns < whole.columns && !is_known(patch.at(patch.columns - 1, row)));
  }
  for (int column = 0; column < patch.columns; ++column) {
    cut = cut || (part.top > 0 && !is_known(patch.at(column, 0))) ||
          (part.top + part.rows < whole.rows && !is_known(patch.at(column, patch.rows - 1)));
  }
  return cut;
}

Window widened(const Window& part, int cells, const Window& whole) {
  const int margin = cells * part.step;
  const int left = std::max(0, part.left - margin);
  const int top = std::max(0, part.top - margin);
  return {left, top, std::min(whole.columns, part.left + part.columns + margin) - left,
          std::min(whole.rows, part.top + part.rows + margin) - top, part.step};
}

}  // namespace

Dem::Dem(MapFile file, HeightOptions options, std::string label)
    : file_(std::move(file)),
      options_(std::move(options)),
      label_(std::move(label)),
      metres_per_unit_(options_.z_unit.empty() ? vertical_unit_m(file_)
                                               : metres_per(options_.z_unit, file_.name())) {
  GDALDataset& dataset = file_.dataset();
  GDALRasterBand& band = file_.band();
  if (const std::string name = name_of_band(band);
      std::ranges::count(std::array{"slope", "aspect", "hillshade", "depth_m"}, name) > 0)
    throw InputError(
        fmt::format("{} is a map of {}, not of heights; give the DEM itself", file_.name(), name));
  const bool is_byte = band.GetRasterDataType() == GDT_Byte;
  const bool has_colours =
      dataset.GetRasterCount() >= 3 && (is_byte || band.GetColorInterpretation() == GCI_RedBand);
  if (has_colours || (is_byte && band.GetColorTable() != nullptr && options_.z_unit.empty()))
    throw InputError(
        fmt::format("{} is a colour picture, not heights; give a file of heights", file_.name()));
  is_8_bit_ = is_byte && band.GetScale() == 1 && band.GetOffset() == 0 && *band.GetUnitType() == '\0';
  if (const char* text = dataset.GetMetadataItem("TIFFTAG_COPYRIGHT")) credit_ = text;
}

Dem::Dem(std::shared_ptr<const Mosaic> mosaic, BelowSeaLevel below_sea_level)
    : file_(as_map_file(mosaic)),
      options_{mosaic->tiles().front()->options_.z_unit, 0, below_sea_level},
      label_(mosaic->tiles().front()->label()),
      mosaic_(std::move(mosaic)),
      metres_per_unit_(1) {}

bool Dem::is_small() const {
  return !is_service() &&
         static_cast<double>(file_.whole().columns) * file_.whole().rows <= most_cells_read_whole_;
}

void Dem::expect_many_views() {
  if (is_small() || !keeps_overview_) return;
  most_cells_read_whole_ = 120e6;
  overview_ = nullptr;
}

Window Dem::overview_window() const {
  Window window = file_.whole();
  if (!is_small()) window.step = divide_up(std::max(window.columns, window.rows), 1024);
  return window;
}

// 9999 is a possible height in feet.
float Dem::high_code_m() const {
  return static_cast<float>(9999 * (mosaic_ ? mosaic_->tiles().front()->metres_per_unit_ : metres_per_unit_));
}

Patch Dem::in_metres(Patch heights) const {
  if (metres_per_unit_ != 1) {
    for (float& height : heights.values) height = static_cast<float>(height * metres_per_unit_);
  }
  return heights;
}

Patch Dem::read_as_stored(const Window& window, GDALRIOResampleAlg thinning, int threads) const {
  return in_metres(file_.read(window, thinning, threads));
}

void Dem::settle_sea_floor(Patch& heights_m, Report& report) const {
  if (options_.below_sea_level == BelowSeaLevel::land) return;
  if (options_.below_sea_level == BelowSeaLevel::automatic) {
    if (!goes_below_sea_level(heights_m)) return;
    // The whole file decides, so that every window of it agrees.
    const bool is_whole =
        heights_m.window.columns >= file_.whole().columns && heights_m.window.rows >= file_.whole().rows;
    if (!holds_sea_floor_)
      holds_sea_floor_ = holds_sea_floor(
          is_whole ? heights_m : read_as_stored(overview_window(), GRIORA_NearestNeighbour), file_);
    report.note(file_.name() + (*holds_sea_floor_ ? " holds the sea floor, so all below 0 m is taken as "
                                                    "water at 0 m; if it is dry, give `below_sea_level` land"
                                                  : " goes below sea level, and that is taken as dry land; "
                                                    "if it is the sea floor, give `below_sea_level` water"));
    if (!*holds_sea_floor_) return;
  }
  flood_sea_floor(heights_m);
}

Dem::Mended Dem::mend(Patch heights_m, int threads, Report& report) const {
  const Census census =
      take_census(cpu_backend(threads), Buffer<float>::over(cpu_backend(threads), heights_m.values));
  const bool has_high_values = census.highest > std::min(highest_land_m, high_code_m() - 1);
  if (has_high_values) refuse_wrong_unit(heights_m, file_.name());
  if (options_.z_unit.empty()) doubt_picture(heights_m, is_8_bit_, file_.name(), report);
  const float cell_m = file_.cell_m() * static_cast<float>(heights_m.window.step);
  Repairs repairs;
  if (has_high_values || census.lowest <= 0 ||
      census.finite + census.not_known < std::ssize(heights_m.values)) {
    if (!is_service()) repairs.impossible = reject_undeclared_fill(heights_m, cell_m, high_code_m());
    settle_sea_floor(heights_m, report);
    repairs.impossible += reject_impossible(heights_m);
  }
  repairs.spikes = reject_spikes(heights_m, cell_m, threads);
  if (census.not_known + repairs.impossible + repairs.spikes > 0) {
    repairs.spikes += reject_junk_at_voids(heights_m, cell_m);
    const FilledVoids voids = fill_voids(heights_m, largest_void_m2_ / square(cell_m),
                                         mosaic_ ? mosaic_->gaps_in(heights_m) : std::vector<bool>());
    std::tie(repairs.filled, repairs.left_unknown) = std::pair(voids.filled, voids.left_unknown);
  }
  if (options_.z_offset_m != 0) {
    for (float& height_m : heights_m.values) height_m += static_cast<float>(options_.z_offset_m);
  }
  return {std::move(heights_m), repairs};
}

void Dem::note_repairs(const Mended& mended, Report& report) const {
  const Repairs& repairs = mended.repairs;
  if (repairs.impossible + repairs.spikes + repairs.filled == 0) return;
  report.note(fmt::format(
      "in {}{}, {} impossible heights or undeclared no-data values and {} spikes were rejected, and {} cells "
      "({:.2f}%) in voids were filled",
      is_small() && keeps_overview_ ? "" : "a part of ", file_.name(), repairs.impossible, repairs.spikes,
      repairs.filled, 100.0 * repairs.filled / static_cast<double>(mended.heights_m.values.size())));
}

Dem::Mended Dem::read_window(Window window, int threads, Report& report) const {
  constexpr int void_margin_cells = 256;
  // Small tiles have no overviews to take means from.
  GDALRIOResampleAlg thinning =
      mosaic_ && mosaic_->tiles().front()->is_small() ? GRIORA_NearestNeighbour : GRIORA_Average;
  // A wide margin is read at once where it adds little.
  const Window wide = widened(window, void_margin_cells, file_.whole());
  const bool is_wide = !is_service() && 1.0 * wide.columns * wide.rows < 1.4 * window.columns * window.rows;
  Mended mended = mend(read_as_stored(is_wide ? wide : window, thinning, threads), threads, report);
  if (is_service()) return mended;
  // A mean of heights and undeclared fill would pass for a height.
  const bool tainted = thinning == GRIORA_Average && window.step > 1 && mended.repairs.impossible > 0;
  const bool cut = !is_wide && cuts_a_void(mended.heights_m, file_.whole());
  if (!tainted && !cut) return mended;
  if (tainted) thinning = GRIORA_NearestNeighbour;
  mended = {};
  return mend(read_as_stored(cut || is_wide ? wide : window, thinning, threads), threads, report);
}

std::shared_ptr<const Dem::Mended> Dem::overview(int threads, Report& report) const {
  if (overview_) {
    for (const std::string& note : overview_->notes) report.note(note);
    return overview_;
  }
  const auto whole = std::make_shared<Mended>();
  whole->notes = report.notes_during([&] {
    std::optional<Patch> stored = read_ahead_.valid() ? read_ahead_.get() : std::nullopt;
    *whole = mend(stored ? in_metres(std::move(*stored))
                         : read_as_stored(overview_window(), GRIORA_NearestNeighbour, threads),
                  threads, report);
    note_repairs(*whole, report);
  });
  file_.dataset().FlushCache(false);
  if (keeps_overview_) {
    overview_ = whole;
  } else {
    file_.close();
  }
  return whole;
}

void Dem::sample_into(Raster& heights_m, const Frame& frame, int threads, Report& report) const {
  for (const Placement& placement : file_.place(frame, heights_m.grid)) {
    const bool whole = is_small() && keeps_overview_;
    const auto mended = whole ? overview(threads, report)
                              : std::make_shared<Mended>(read_window(placement.window, threads, report));
    if (!whole) note_repairs(*mended, report);
    resample_into(heights_m, mended->heights_m, placement, Interpolation::cubic, threads);
  }
  if (!keeps_overview_) file_.close();
}

}  // namespace firn
