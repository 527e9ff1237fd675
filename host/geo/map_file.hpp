// A georeferenced raster file, and where a frame's grids fall in it.
#pragma once

#include <future>
#include <optional>

#include "host/geo/bands.hpp"
#include "host/geo/crs.hpp"
#include "host/geo/frame.hpp"
#include "host/io/gdal.hpp"

namespace firn {

/// A rectangle of a file's pixels, read at one value for each `step` × `step` of them.
struct Window {
  int left = 0;
  int top = 0;
  int columns = 0;  ///< of the file
  int rows = 0;
  int step = 1;
};

/// A window's values, top row first. No data is unknown.
struct Patch {
  Window window;
  int columns = 0;
  int rows = 0;
  std::vector<float> values;

  [[nodiscard]] float at(int column, int row) const { return values[row * columns + column]; }

  /// Calls `visit` with the index of each cell that shares a side with this one.
  template <class Visit>
  void for_neighbours(int cell, const Visit& visit) const {
    const int column = cell % columns;
    if (column > 0) visit(cell - 1);
    if (column + 1 < columns) visit(cell + 1);
    if (cell >= columns) visit(cell - columns);
    if (cell + columns < columns * rows) visit(cell + columns);
  }
};

/// The position in a file, in pixels, of every node of a grid: exact on a lattice and bilinear between,
/// which is true to a few thousandths of a cell.
struct Placement {
  int stride = 1;
  int lattice_columns = 0;
  std::vector<double> x_px;
  std::vector<double> y_px;
  Window window;  ///< what the grid needs, with a margin

  [[nodiscard]] std::array<double, 2> at(int column, int row) const;
};

/// Fills a patch, which has its size already, from a window of a band.
CPLErr read_floats(GDALRasterBand& band, const Window& window, GDALRIOResampleAlg thinning, Patch& patch);
/// Applies a band's no-data value, scale and offset.
void decode_values(GDALRasterBand& band, std::vector<float>& values);

using ReadAhead = std::future<std::optional<Patch>>;
/// Reads all of a small file on another thread, while this one is busy with its coordinate system.
ReadAhead read_ahead_if_small(const std::string& path, const std::string& role);

class MapFile {
 public:
  using Reader = std::function<Patch(const Window&, GDALRIOResampleAlg)>;

  /// `role` names the file in errors, as in "the DEM".
  MapFile(const std::string& path, const std::string& role, const std::string& fallback_crs);
  /// With a reader, the dataset gives only the size and the place.
  MapFile(Dataset dataset, std::string name, const std::string& fallback_crs, Reader remote = nullptr);

  [[nodiscard]] bool is_remote() const { return remote_ != nullptr; }

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Opens the file again if it was closed.
  [[nodiscard]] GDALDataset& dataset() const;
  /// The one that `read` reads, which is the first until another is chosen as by `choose_band`.
  [[nodiscard]] GDALRasterBand& band() const { return *dataset().GetRasterBand(band_); }
  MapFile& choose(const std::vector<std::string>& names,
                  std::optional<std::chrono::year_month_day> date = {}) {
    band_ = choose_band(dataset(), name_, names, date);
    return *this;
  }
  MapFile& choose_number(int band) {
    band_ = band;
    return *this;
  }
  /// Gives back its file handle and cached blocks, of which a mosaic would hold too many.
  void close() const;
  [[nodiscard]] const OGRSpatialReference& crs() const { return crs_; }
  [[nodiscard]] const std::array<double, 6>& geotransform() const { return geotransform_; }
  [[nodiscard]] Window whole() const { return whole_; }

  /// The true spacing of its pixels; where they are oblong, between their two sides.
  [[nodiscard]] float cell_m() const { return cell_m_; }
  /// About the distance from its middle to a corner.
  [[nodiscard]] float radius_m() const { return radius_m_; }
  [[nodiscard]] LatLon place_of(double x_px, double y_px) const;

  /// A frame whose nodes lie on this file's pixels, so that they are read without blurring. Its origin is
  /// the middle pixel, or one near `focus` on a lattice of about 2 km.
  [[nodiscard]] Frame aligned_frame(std::optional<LatLon> focus) const;
  [[nodiscard]] Box bounds(const Frame& frame, float reach_m = Frame::reach_m) const;

  /// None if the grid misses the file; two if it crosses the seam of a file that circles the earth.
  [[nodiscard]] std::vector<Placement> place(const Frame& frame, const Grid& grid) const;

  /// With the band's scale and offset applied.
  [[nodiscard]] Patch read(const Window& window, GDALRIOResampleAlg thinning, int threads = 1) const;

 private:
  void require_one_map();
  void measure();
  [[nodiscard]] Window window_of(const Placement& placement, float cell_m) const;

  mutable std::shared_ptr<GDALDataset> dataset_;
  std::string path_;  ///< empty if it cannot be opened again
  Window whole_;
  int band_ = 1;
  std::string name_;
  Reader remote_;
  OGRSpatialReference crs_;
  std::array<double, 6> geotransform_{};
  std::array<double, 6> to_pixels_{};
  Transform to_earth_;
  mutable Transform from_earth_;
  float cell_m_ = 0;
  float radius_m_ = 0;
};

}  // namespace firn
