#include "host/geo/map_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <bit>

#include "firn/errors.hpp"
#include "host/io/large_vector.hpp"

namespace firn {
namespace {

std::array<double, 2> apply(const std::array<double, 6>& affine, double x, double y) {
  return {affine[0] + affine[1] * x + affine[2] * y, affine[3] + affine[4] * x + affine[5] * y};
}

/// A projection departs from a straight line by about step² / 8R between two points.
float lattice_step_m(float cell_m) { return std::max(1000.0F, 250 * std::sqrt(cell_m)); }

CPLErr read_rows(GDALRasterBand& band, const Window& window, GDALRIOResampleAlg thinning, int first_row,
                 int all_rows, Patch& patch) {
  GDALRasterIOExtraArg options;
  INIT_RASTERIO_EXTRA_ARG(options);
  options.eResampleAlg = thinning;
  const auto row_px = [&](int row) { return window.top + 1.0 * row * window.rows / all_rows; };
  const auto top = static_cast<int>(row_px(first_row));
  const auto bottom = static_cast<int>(std::ceil(row_px(first_row + patch.rows)));
  options.bFloatingPointWindowValidity = window.step > 1 && patch.rows < all_rows ? TRUE : FALSE;
  std::tie(options.dfXOff, options.dfXSize, options.dfYOff, options.dfYSize) = std::tuple(
      window.left, window.columns, row_px(first_row), row_px(first_row + patch.rows) - row_px(first_row));
  return band.RasterIO(GF_Read, window.left, top, window.columns, bottom - top, patch.values.data(),
                       patch.columns, patch.rows, GDT_Float32, 0, 0, &options);
}

/// The window's values from `first_row` to before `end_row`, or to its end.
Patch read_patch(GDALRasterBand& source, const std::string& name, const Window& window,
                 GDALRIOResampleAlg thinning, int first_row = 0,
                 int end_row = std::numeric_limits<int>::max()) {
  const int all_rows = divide_up(window.rows, window.step);
  const auto read_band = [&](GDALRasterBand& band) {
    Patch patch{window, divide_up(window.columns, window.step), std::min(end_row, all_rows) - first_row};
    patch.values = large_vector<float>(static_cast<std::size_t>(patch.columns) * patch.rows);
    if (read_rows(band, window, thinning, first_row, all_rows, patch) == CE_None) return patch;
    throw InputError(
        fmt::format("{} is cut off or damaged ({}); fetch or export it again", name, CPLGetLastErrorMsg()));
  };
  Patch patch = read_band(source);
  decode_values(source, patch.values);
  // GDAL's own mask leaves out an alpha band of floats, and any beside a no-data value.
  GDALRasterBand* mask = alpha_band(*source.GetDataset());
  if (mask == nullptr && (source.GetMaskFlags() & (GMF_ALL_VALID | GMF_NODATA)) == 0)
    mask = source.GetMaskBand();
  if (mask != nullptr) {
    std::ranges::transform(patch.values, read_band(*mask).values, patch.values.begin(),
                           [](float value, float valid) { return valid > 0 ? value : unknown; });
  }
  return patch;
}

}  // namespace

std::array<double, 2> Placement::at(int column, int row) const {
  const int index = row / stride * lattice_columns + column / stride;
  const double across = static_cast<double>(column % stride) / stride;
  const double up = static_cast<double>(row % stride) / stride;
  const auto blend = [&](const std::vector<double>& px) {
    const double lower = px[index] + (px[index + 1] - px[index]) * across;
    const double upper = px[index + lattice_columns] +
                         (px[index + lattice_columns + 1] - px[index + lattice_columns]) * across;
    return lower + (upper - lower) * up;
  };
  return {blend(x_px), blend(y_px)};
}

MapFile::MapFile(const std::string& path, const std::string& role, const std::string& fallback_crs)
    : MapFile(open_dataset(path, role, GDAL_OF_RASTER), role + " " + path, fallback_crs) {
  path_ = path;
}

GDALDataset& MapFile::dataset() const {
  if (!dataset_) dataset_ = open_dataset(path_, "the map", GDAL_OF_RASTER);
  return *dataset_;
}

void MapFile::close() const {
  if (!path_.empty()) dataset_.reset();
}

MapFile::MapFile(Dataset dataset, std::string name, const std::string& fallback_crs, Reader remote)
    : dataset_(std::move(dataset)),
      whole_{0, 0, dataset_->GetRasterXSize(), dataset_->GetRasterYSize()},
      name_(std::move(name)),
      remote_(std::move(remote)) {
  require_one_map();
  crs_ = crs_or_fallback(dataset_->GetSpatialRef(), fallback_crs, name_);
  to_earth_ = make_transform(crs_, wgs84());
  measure();
}

void MapFile::require_one_map() {
  if (dataset_->GetRasterCount() == 0) {
    std::vector<std::string> parts;
    const CPLStringList entries(static_cast<CSLConstList>(dataset_->GetMetadata("SUBDATASETS")));
    while (const char* part = entries[fmt::format("SUBDATASET_{}_NAME", parts.size() + 1).c_str()]) {
      parts.push_back(fmt::format("\n  '{}'", part));
    }
    throw InputError(fmt::format("{} holds {} subdatasets; name one in place of the file, quotes included:{}",
                                 name_, parts.size(), fmt::join(parts, "")));
  }
  // GDAL pads a short ENVI file with zeros, where other formats fail when they are read.
  const double bytes = static_cast<double>(whole().columns) * whole().rows *
                       GDALGetDataTypeSizeBytes(dataset_->GetRasterBand(1)->GetRasterDataType());
  VSIStatBufL status;
  const bool short_envi = EQUAL(dataset_->GetDriverName(), "ENVI") &&
                          VSIStatL(dataset_->GetDescription(), &status) == 0 &&
                          static_cast<double>(status.st_size) < bytes;
  if (short_envi) throw InputError(fmt::format("{} is cut off; fetch or export it again", name_));
  if (dataset_->GetGeoTransform(geotransform_.data()) != CE_None ||
      GDALInvGeoTransform(geotransform_.data(), to_pixels_.data()) == 0) {
    throw InputError(
        fmt::format("{} does not say where on earth it lies; it may be cut off, or need its world file "
                    "or gdal_translate -a_ullr",
                    name_));
  }
}

void MapFile::measure() {
  const double x_px = whole().columns / 2.0;
  const double y_px = whole().rows / 2.0;
  const Frame local(place_of(x_px, y_px));
  const float across_m = length(local.to_frame(place_of(x_px + 1, y_px)));
  const float down_m = length(local.to_frame(place_of(x_px, y_px + 1)));
  constexpr float most_oblong = 1.5F;
  cell_m_ = std::max(std::min(across_m, down_m), down_m / most_oblong);
  radius_m_ = static_cast<float>(std::hypot(across_m * x_px, down_m * y_px));
  if (!(cell_m_ > 0.005F && cell_m_ < 20'000)) {
    throw InputError(fmt::format("in {}, the cells of {} would be {:.2g} m wide; check its CRS, or `dem_crs`",
                                 crs_.GetName(), name_, cell_m_));
  }
}

LatLon MapFile::place_of(double x_px, double y_px) const {
  auto [x, y] = apply(geotransform_, x_px, y_px);
  if (to_earth_->Transform(1, &x, &y) == 0 || std::abs(y) > 91) {
    throw InputError(
        fmt::format("in {}, {} is not on the earth; check its CRS, or `dem_crs`", crs_.GetName(), name_));
  }
  return {std::clamp(y, -90.0, 90.0), std::remainder(x, 360)};
}

Frame MapFile::aligned_frame(std::optional<LatLon> focus) const {
  std::array<double, 2> pixel{std::floor(whole().columns / 2.0), std::floor(whole().rows / 2.0)};
  if (focus) {
    const std::vector<Placement> there = place(Frame(*focus), {2, 2, {}, cell_m_});
    if (there.empty()) return Frame(*focus);
    const double lattice_px = std::ceil(2000 / cell_m_);
    pixel = there.front().at(0, 0);
    for (double& px : pixel) px = std::round(px / lattice_px) * lattice_px;
  }
  const LatLon origin = place_of(pixel[0] + 0.5, pixel[1] + 0.5);
  const Frame north_up(origin);
  const Vec2 along_row = north_up.to_frame(place_of(pixel[0] + 1.5, pixel[1] + 0.5));
  return Frame(origin, std::remainder(degrees(std::atan2(along_row.x, along_row.y)), 90));
}

Box MapFile::bounds(const Frame& frame, float reach_m) const {
  const Box reach = Box::around({}, reach_m);
  if (radius_m_ > reach_m) return reach;  // an outline that large can fold over in the frame
  constexpr int steps = 8;
  const Window all = whole();
  Box box;
  for (int step = 0; step <= steps; ++step) {
    const double share = static_cast<double>(step) / steps;
    for (const double side : {0.0, 1.0}) {
      box = box.with(frame.to_frame(place_of(share * all.columns, side * all.rows)))
                .with(frame.to_frame(place_of(side * all.columns, share * all.rows)));
    }
  }
  const bool near = distance_m(frame.origin(), place_of(all.columns / 2.0, all.rows / 2.0)) < 3 * reach_m;
  return near ? box.within(reach) : Box{};
}

Window MapFile::window_of(const Placement& placement, float cell_m) const {
  const int step =
      static_cast<int>(std::bit_floor(static_cast<unsigned>(std::max(1.0F, 1.01F * cell_m / cell_m_))));
  const auto span = [step](const std::vector<double>& px, int size) {
    double low = infinity;
    double high = -infinity;
    for (const double value : px) std::tie(low, high) = std::pair(smaller(low, value), larger(high, value));
    if (high < 0 || low > size) return std::pair(0, 0);
    constexpr double margin = 32;  // lets a void beside the grid be seen to be enclosed
    const auto edge = [&](double value) {
      return static_cast<int>(std::clamp(std::round(value) * step, 0.0, 1.0 * size));
    };
    return std::pair(edge(low / step - margin), edge(high / step + margin));
  };
  const auto [left, right] = span(placement.x_px, whole().columns);
  const auto [top, bottom] = span(placement.y_px, whole().rows);
  return {left, top, right - left, bottom - top, step};
}

std::vector<Placement> MapFile::place(const Frame& frame, const Grid& grid) const {
  const int stride = std::clamp(static_cast<int>(lattice_step_m(grid.cell_m) / grid.cell_m), 4, 128);
  const int lattice_columns = (grid.columns - 1) / stride + 2;
  const double spacing_m = static_cast<double>(grid.cell_m) * stride;
  std::vector<double> x;
  std::vector<double> y;
  for (int row = 0; row < (grid.rows - 1) / stride + 2; ++row) {
    for (int column = 0; column < lattice_columns; ++column) {
      const auto [east_m, north_m] =
          frame.to_plane(grid.origin_m.x + column * spacing_m, grid.origin_m.y + row * spacing_m);
      x.push_back(east_m);
      y.push_back(north_m);
    }
  }
  std::vector<int> converted(x.size());
  // By way of WGS 84, for which PROJ finds the file's datum shift several times as fast as for the frame's
  // plane.
  if (!from_earth_) from_earth_ = make_transform(wgs84(), crs_);
  frame.plane_to_earth(x, y);
  from_earth_->Transform(static_cast<int>(x.size()), x.data(), y.data(), nullptr, converted.data());

  // Longitudes are made continuous about the frame's own, and the file is tried one turn to each side.
  const bool in_degrees = crs_.IsGeographic() != 0;
  const double meridian_deg = frame.origin().lon_deg;
  std::vector<Placement> placements;
  for (const double turn_deg : in_degrees ? std::vector{0.0, 360.0, -360.0} : std::vector{0.0}) {
    Placement placement{stride, lattice_columns};
    for (std::size_t point = 0; point < x.size(); ++point) {
      const double east =
          in_degrees ? meridian_deg + std::remainder(x[point] - meridian_deg, 360) + turn_deg : x[point];
      const auto [x_px, y_px] = apply(to_pixels_, converted[point] != 0 ? east : unknown, y[point]);
      placement.x_px.push_back(x_px);
      placement.y_px.push_back(y_px);
    }
    placement.window = window_of(placement, grid.cell_m);
    if (placement.window.columns > 0 && placement.window.rows > 0) placements.push_back(std::move(placement));
  }
  return placements;
}

CPLErr read_floats(GDALRasterBand& band, const Window& window, GDALRIOResampleAlg thinning, Patch& patch) {
  return read_rows(band, window, thinning, 0, patch.rows, patch);
}

void decode_values(GDALRasterBand& band, std::vector<float>& values) {
  int has_no_data = 0;
  const auto no_data = static_cast<float>(band.GetNoDataValue(&has_no_data));
  const double scale = band.GetScale();
  const double offset = band.GetOffset();
  if (has_no_data != 0) {
    for (float& value : values) value = value == no_data ? unknown : value;
  }
  if (scale == 1 && offset == 0) return;
  for (float& value : values) value = static_cast<float>(value * scale + offset);
}

Patch MapFile::read(const Window& window, GDALRIOResampleAlg thinning, int threads) const {
  constexpr double fewest_cells_in_strips = 4e6;
  if (remote_) return remote_(window, thinning);
  std::error_code absent;
  if (1.0 * window.columns * window.rows < fewest_cells_in_strips ||
      !std::filesystem::is_regular_file(path_, absent) || !EQUAL(dataset().GetDriverName(), "GTiff") ||
      (window.step > 1 && (thinning != GRIORA_Average || band().GetOverviewCount() > 0)))
    return read_patch(band(), name_, window, thinning);

  // A dataset serves one thread, so each opens its own. No block is kept, and so the same memory serves them
  // all.
  int block_columns = 0;
  int block_rows = 0;
  band().GetBlockSize(&block_columns, &block_rows);
  const int strip_px =
      block_rows * divide_up(window.step == 1 ? 128 : std::max(512, window.step), block_rows);
  const auto row_of = [&](int strip) {
    return divide_up(std::max(0, strip * strip_px - window.top), window.step);
  };
  Patch patch{window, divide_up(window.columns, window.step), divide_up(window.rows, window.step)};
  patch.values = large_vector(static_cast<std::size_t>(patch.columns) * patch.rows, 0.0F, threads);
  std::atomic<int> next_strip = window.top / strip_px;
  const auto read_some = [&] {
    const Dataset own = open_dataset(path_, "the map", GDAL_OF_RASTER);
    for (int strip = next_strip++; row_of(strip) < patch.rows; strip = next_strip++, own->FlushCache(false))
      std::ranges::copy(
          read_patch(*own->GetRasterBand(band_), name_, window, thinning, row_of(strip), row_of(strip + 1))
              .values,
          patch.values.begin() + std::ptrdiff_t{row_of(strip)} * patch.columns);
  };
  std::vector<std::future<void>> readers(std::min(threads, divide_up(window.rows, strip_px)));
  for (std::future<void>& reader : readers) reader = std::async(std::launch::async, read_some);
  for (std::future<void>& reader : readers) reader.get();
  return patch;
}

ReadAhead read_ahead_if_small(const std::string& path, const std::string& role) {
  constexpr double most_cells = 5e6;  // if the values turn out not to be wanted, little is lost
  return std::async(std::launch::async, [path, role]() -> std::optional<Patch> {
    const Dataset dataset = open_dataset(path, role, GDAL_OF_RASTER);
    const Window all{0, 0, dataset->GetRasterXSize(), dataset->GetRasterYSize()};
    if (dataset->GetRasterCount() != 1 || 1.0 * all.columns * all.rows > most_cells) return std::nullopt;
    return read_patch(*dataset->GetRasterBand(1), role + " " + path, all, GRIORA_NearestNeighbour);
  });
}

}  // namespace firn
