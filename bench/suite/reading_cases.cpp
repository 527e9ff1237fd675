// A made photo of the workload's view, read from its pixels to the map's cells.
#include <numeric>

#include "bench/reference/photo_reading.hpp"
#include "bench/reference/series.hpp"
#include "bench/suite/pipeline.hpp"
#include "cuda/core/random.hpp"

namespace firn::bench {
namespace {

struct ReadingState {
  std::optional<SurveyInputs> survey;
  ReadingInputs reading;
  ReadPhoto photo;
  Buffer<SurfaceClass> classes;
  Buffer<SeenCell> cells;
  FrameRecord record;
};

/// It has a masked corner, a skyline that strays from the DEM's, and cloud at the left.
SurveyInputs made_survey(const Pipeline& p) {
  const int width = p.camera.width;
  std::vector<int> pixels(p.camera.pixels());
  std::iota(pixels.begin(), pixels.end(), 0);
  std::vector<Rgb> colours;
  for (const Appearance& look :
       shading_terms(p.backend, p.gbuffer.value(), {p.light}, p.in.materials, {p.backend, pixels}).read()) {
    const auto [y, x] = std::div(static_cast<int>(colours.size()), width);
    const bool is_masked = x > width * 9 / 10 && y > p.camera.height * 9 / 10;
    colours.push_back(is_masked ? grey(unknown)
                                : film_response(Film(), radiance_of(look, Materials())) *
                                      (0.9F + 0.1F * random_unit(x, y, 3)));
  }
  const Values distance_m = p.distance_m.read();
  std::vector<ColumnRows> columns;
  for (int x = 0; x < width; ++x) {
    int row = 0;
    while (row + 1 < p.camera.height && !(distance_m[row * width + x] < infinity)) ++row;
    columns.push_back({row, row + x / 16 % 3 - 1, row + width / 20 - x / 4});
  }
  return {p.gbuffer.value(), p.surface.sun, {p.backend, colours}, {p.backend, columns}, 0.5F};
}

void add_made_light(const Pipeline& p, ReadingInputs& in) {
  in.width = p.camera.width;
  in.height = p.camera.height;
  in.light = {
      .snow = grey(0.8F), .shaded_snow = {0.1F, 0.16F, 0.28F}, .first_log_path = 0, .log_path_step = 0.4F};
  in.highest_m = 4000;
  std::vector<Haze> table;
  for (int index = 0; index < haze_steps * haze_sectors; ++index) {
    const auto [step, sector] = std::div(index, haze_sectors);
    const float opacity =
        1 - std::exp(-std::exp2(0.4F * static_cast<float>(step)) / static_cast<float>(60 + 5 * sector));
    table.push_back({Rgb{0.3F, 0.4F, 0.55F} * opacity, grey(1 - opacity)});
  }
  in.haze = {p.backend, table};
}

/// Twice as fine as the working image, with specks, and with a margin outside it.
void add_fine_pixels(const Pipeline& p, ReadPhoto& photo) {
  constexpr int margin_px = 4;
  const std::vector<PixelReading> readings = photo.readings.read();
  photo.working_size = {p.camera.width, p.camera.height};
  photo.size = {2 * p.camera.width + margin_px, 2 * p.camera.height};
  photo.corner_px = {margin_px, 0};
  photo.step_px = {2, 2};
  std::vector<Pixel> pixels;
  for (int index = 0; index < photo.size.width * photo.size.height; ++index) {
    const auto [y, x] = std::div(index, photo.size.width);
    Pixel pixel =
        readings[y / 2 * p.camera.width + std::clamp((x + 1 - margin_px) / 2, 0, p.camera.width - 1)].colour;
    if (random_unit(x, y, 4) < 0.05F) pixel.green = 255 - pixel.green;
    pixels.push_back(pixel);
  }
  photo.pixels = {p.backend, pixels};
}

/// A different class is beyond any tolerance.
float class_value(SurfaceClass kind) { return 100.0F * static_cast<float>(kind); }

Values class_values(const std::vector<SurfaceClass>& classes) {
  Values values;
  std::ranges::transform(classes, std::back_inserter(values), class_value);
  return values;
}

Values cell_values(const std::vector<SeenCell>& cells) {
  Values values;
  for (const SeenCell& cell : cells) {
    values.insert(values.end(),
                  {class_value(cell.kind), 100 * cell.footprint_m, static_cast<float>(cell.snow_chance)});
    values.insert(values.end(), std::begin(cell.snow), std::end(cell.snow));
  }
  return values;
}

CellView view_of_cells(const Pipeline& p) {
  return {p.camera, p.rings.refraction, p.rings.near_m, p.distance_m, 1.5F};
}

Values record_values(const FrameRecord& frame) {
  Values values;
  for (const PixelRecord record : frame.pixels.read()) {
    const float scale = record.kind() <= SurfaceClass::water ? 1 : 0;
    values.insert(values.end(),
                  {class_value(record.kind()), scale * record.log_odds() / PixelRecord::odds_step,
                   scale * record.stops() * PixelRecord::steps_per_stop});
  }
  std::ranges::copy(frame.textures.read(), std::back_inserter(values));
  return values;
}

/// What a series does with the same reading.
void add_recording_cases(const Shared& p, const std::shared_ptr<ReadingState>& state,
                         std::vector<Case>& cases) {
  const Size size{p->camera.width, p->camera.height};
  const SunGlare glare{p->camera.centre_px, static_cast<float>(size.width) / 5};
  Values ground(p->camera.pixels(), 1);
  std::fill_n(ground.begin(), size.width, 0);
  cases.push_back(
      {"record-frame",
       [=, on_backend = Buffer<float>(p->backend, ground)] {
         state->record = record_frame(p->backend, state->reading, state->photo.readings, on_backend, glare);
       },
       [state] { return record_values(state->record); },
       [=] { return reference::record_frame(state->reading, state->photo.readings.read(), ground, glare); },
       to_within({.absolute = 0.55, .share = 0.9995, .unit = "codes"})});
  cases.push_back({"gather-patches",
                   [=] {
                     std::vector<int> nodes(p->rings.terrain.grids.front().size());
                     std::iota(nodes.begin(), nodes.end(), 0);
                     state->cells = gather_patches(
                         p->backend,
                         patch_cells(p->backend, p->rings.terrain, view_of_cells(*p), {p->backend, nodes}),
                         size, state->photo.readings, view_of_cells(*p).camera_error_px);
                   },
                   [state] { return cell_values(state->cells.read()); },
                   [=] {
                     return cell_values(reference::gather_cells(
                         p->plain.land, p->in.pose, {size, {}, size, state->photo.readings, {}, {1, 1}},
                         view_of_cells(*p), 4));
                   },
                   to_within({.absolute = 1, .relative = 0.002, .share = 0.9995, .unit = "codes"}),
                   {1.0 * p->rings.terrain.grids.front().size(), "cells"}});
}

}  // namespace

Values reading_values(const std::vector<PixelReading>& readings) {
  Values values;
  for (const PixelReading& read : readings) {
    values.push_back(class_value(read.kind));
    for (const float byte :
         {read.snow_chance, read.most_snow_chance, read.least_snow_chance, read.fine_limit})
      values.push_back(byte);
  }
  return values;
}

void add_reading_cases(const Shared& p, std::vector<Case>& cases) {
  const auto state = std::make_shared<ReadingState>();
  const int threads = p->backend.threads;
  cases.push_back(
      {"survey",
       [p, state] {
         if (!state->survey) state->survey = made_survey(*p);
         state->reading.surveyed = survey_ground(p->backend, *state->survey);
         state->reading.columns = state->survey->columns;
       },
       [state] { return flatten(state->reading.surveyed.read()); },
       [state, threads] { return flatten(reference::survey_ground(state->survey.value(), threads)); },
       to_within({.absolute = 2e-3, .share = 0.9999})});
  add_made_light(*p, state->reading);
  cases.push_back(
      {"read-ground", [p, state] { state->photo.readings = read_ground(p->backend, state->reading); },
       [state] { return reading_values(state->photo.readings.read()); },
       [state, threads] { return reading_values(reference::read_ground(state->reading, threads)); },
       to_within({.absolute = 2, .share = 0.999, .unit = "codes"})});
  cases.push_back(
      {"classify",
       [p, state] {
         if (state->photo.pixels.size() == 0) add_fine_pixels(*p, state->photo);
         state->classes = classify_photo(p->backend, state->photo);
       },
       [state] { return class_values(state->classes.read()); },
       [state, threads] { return class_values(reference::classify_photo(state->photo, threads)); },
       to_within({}),
       {4.0 * p->camera.pixels(), "pixels"}});
  cases.push_back(
      {"gather-cells",
       [p, state] {
         state->cells = gather_cells(p->backend, p->rings.terrain, state->photo, view_of_cells(*p));
       },
       [p, state] { return cell_values(state->cells.read(0, p->rings.terrain.grids.front().size())); },
       [p, state] {
         return cell_values(
             reference::gather_cells(p->plain.land, p->in.pose, state->photo, view_of_cells(*p)));
       },
       to_within({.absolute = 1, .relative = 0.002, .share = 0.9995, .unit = "codes"}),
       {1.0 * p->rings.terrain.height_m.size(), "cells"}});
  add_recording_cases(p, state, cases);
}

}  // namespace firn::bench
