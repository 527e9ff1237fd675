#include <numeric>

#include "bench/reference/block_image.hpp"
#include "bench/reference/series.hpp"

namespace firn::reference {
namespace {

using Examples = std::vector<double>;

double mean_of_examples(const Examples& values) {
  return values.size() < 3 ? nothing
                           : std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// For each block, in stops.
Examples smoothed_textures(const FrameRecord& frames, int frame) {
  const int columns = (frames.size.width + block_px - 1) / block_px;
  const int rows = (frames.size.height + block_px - 1) / block_px;
  Examples smoothed(std::size_t{1} * columns * rows, nothing);
  if (frames.textures.size() == 0) return smoothed;
  const std::vector<std::uint8_t> codes = frames.textures.read(frame * columns * rows, columns * rows);
  for (int block = 0; block < columns * rows; ++block) {
    Examples nearby;
    for (int y = block / columns - 1; y <= block / columns + 1; ++y) {
      for (int x = block % columns - 1; x <= block % columns + 1; ++x)
        nearby.push_back(codes[std::clamp(y, 0, rows - 1) * columns + std::clamp(x, 0, columns - 1)] / 16.0);
    }
    std::erase(nearby, 0);
    if (codes[block] > 0)
      smoothed[block] = std::reduce(nearby.begin(), nearby.end()) / static_cast<double>(nearby.size());
  }
  return smoothed;
}

double weighed_log_odds(PixelRecord record, const PixelLook& look) {
  const double own = record.log_odds();
  if (std::isnan(look.bare_stops)) return own;
  if (std::isnan(look.snow_stops))
    return record.stops() - look.bare_stops < std::max(0.6, 2.0 * look.bare_spread) ? std::min(own, -3.0)
                                                                                    : own;
  const double share = std::expm1(std::numbers::ln2 * (record.stops() - look.bare_stops)) /
                       std::expm1(std::numbers::ln2 * (look.snow_stops - look.bare_stops));
  return own + std::clamp(10 * share - 3.5, -3.0, 3.0);
}

/// Lost, plain, and smoother than in the neighbours.
std::array<BlockImage, 3> veils_of(const FrameRecord& frame, const GroundLooks& looks,
                                   const NearbyFrames& nearby) {
  const BlockImage none(frame.size.width, frame.size.height);
  std::array veils{none, none, none};
  const Examples own = smoothed_textures(frame, 0);
  const Examples before = smoothed_textures(nearby.before, 0);
  const Examples after = smoothed_textures(nearby.after, 0);
  const Values least = looks.least_texture.read();
  for (int block = 0, y = 0; y < frame.size.height; y += block_px) {
    for (int x = 0; x < frame.size.width; x += block_px, ++block) {
      veils[0].under(x, y) = own[block] - least[block] < -1.1 ? 1 : 0;
      veils[1].under(x, y) = own[block] - least[block] < 0.6 ? 1 : 0;
      veils[2].under(x, y) = std::max(before[block], after[block]) - own[block] > 0.3 ? 1 : 0;
    }
  }
  return veils;
}

}  // namespace

Values record_frame(const ReadingInputs& in, const std::vector<PixelReading>& readings, const Values& ground,
                    SunGlare glare) {
  const std::vector<Surveyed> pixels = in.surveyed.read();
  const std::vector<Haze> haze = in.haze.read();
  BlockImage steps(in.width, in.height);
  BlockImage brightness = steps;
  Values values;
  for (int index = 0; index < std::ssize(pixels); ++index) {
    const auto [y, x] = std::div(index, in.width);
    const Surveyed& pixel = pixels[index];
    const Surveyed& right = pixels[x + 1 < in.width ? index + 1 : index];
    const Surveyed& below = pixels[y + 1 < in.height ? index + in.width : index];
    if (std::isfinite(pixel.distance_m + right.distance_m + below.distance_m)) {
      steps.under(x, y) +=
          std::abs(right.colour.y - pixel.colour.y) + std::abs(below.colour.y - pixel.colour.y);
      brightness.under(x, y) += 2 * pixel.colour.y + 0.01;
    }
    const bool glares = pixel.colour.y > 0.9 &&
                        std::hypot(x + 0.5 - glare.at_px.x, y + 0.5 - glare.at_px.y) < glare.radius_px;
    const SurfaceClass kind = ground[index] == 0                       ? SurfaceClass::not_judged
                              : glares || std::isnan(pixel.distance_m) ? SurfaceClass::cloud
                                                                       : readings[index].kind;
    std::array<double, 3> record{100.0 * static_cast<int>(kind)};
    if (kind <= SurfaceClass::water) {
      const Grid table{haze_sectors, haze_steps};
      const double sector = std::clamp((x + 0.5) / in.width * haze_sectors - 0.5, 0.0, haze_sectors - 1.0);
      const double step = std::clamp<double>(
          (pixel.log_path - in.light.first_log_path) / in.light.log_path_step - 0.5, 0, haze_steps - 1);
      const double thinning = std::min(1.0, std::exp2(double{pixel.log_path} - in.light.first_log_path));
      const double airlight =
          thinning * interpolate(table, sector, step, [&](int cell) { return haze[cell].airlight.y; });
      const double clear = 1 - thinning * interpolate(table, sector, step, [&](int cell) {
                                 return 1 - haze[cell].transmittance.y;
                               });
      const double snow = std::lerp(in.light.shaded_snow.y, in.light.snow.y,
                                    in.light.sun_is_known ? std::max(0.15F, pixel.direct) : 1);
      record[1] = 2 * std::log((readings[index].snow_chance + 0.5) / (255.5 - readings[index].snow_chance));
      record[2] = 8 * std::log2(std::max(0.0, pixel.colour.y - airlight) / (clear * snow) + 0.02);
    }
    values.insert(values.end(), record.begin(), record.end());
  }
  for (auto step = steps.values().begin(); const double sum : brightness.values())
    values.push_back(
        static_cast<float>(std::max(sum > 0 ? 1.0 : 0.0, 16 * std::log2(1 + 1024 * *step++ / (sum + 1e-9)))));
  return values;
}

std::vector<PixelLook> learn_looks(const LookLesson& lesson, int threads) {
  const std::vector<PixelRecord> records = lesson.frames.pixels.read();
  const Values height_m = lesson.height_m.read();
  const Values ice = lesson.ice.read();
  const Values band_snow = lesson.band_snow.read();
  const int bands = lesson.band_snow.size() / lesson.count;
  std::vector<PixelLook> looks(height_m.size());
  for_each_item(threads, lesson.height_m.size(), [&](int pixel) {
    const int band = height_m[pixel] > 0
                         ? static_cast<int>(std::min<double>(height_m[pixel] / look_band_m, bands - 1))
                         : 0;
    std::array<std::array<Examples, 2>, 2>
        stops;  // by whether no snow is about, and whether it was read as snow
    for (int frame = 0; frame < lesson.count; ++frame) {
      const PixelRecord record = records[frame * looks.size() + pixel];
      const bool is_snowless =
          frame < lesson.count / 3.0 && band_snow[frame * bands + band] < 0.12F && ice[pixel] < 0.5;
      if (record.shows_land())
        stops.at(is_snowless ? 1 : 0)
            .at(record.kind() == SurfaceClass::snow ? 1 : 0)
            .push_back(record.stops());
    }
    const std::size_t snowless = stops[1][0].size() + stops[1][1].size();
    const std::size_t bare = stops[0][0].size() + stops[1][0].size();
    Examples plain = stops[1][0];
    std::ranges::copy(snowless >= 3 ? stops[1][1] : stops[0][0], std::back_inserter(plain));
    const double mean = mean_of_examples(plain);
    for (double& value : plain) value = std::pow(value - mean, 2);
    const double snow = mean_of_examples(stops[0][1]);
    const bool is_distinct = snow > mean + 0.8;
    looks[pixel] = {static_cast<float>(mean),
                    std::isnan(mean) ? 0 : static_cast<float>(std::sqrt(mean_of_examples(plain))),
                    static_cast<float>(is_distinct || std::isnan(mean) ? snow : nothing),
                    2 * static_cast<int>(snowless + stops[0][0].size() + stops[0][1].size()) > lesson.count,
                    10 * stops[0][1].size() < bare,
                    !is_distinct && snowless >= 3 && stops[1][1].size() > stops[1][0].size()};
  });
  return looks;
}

Values learn_textures(const LookLesson& lesson) {
  std::vector<Examples> blocks(lesson.frames.textures.size() / lesson.count);
  for (int frame = 0; frame < lesson.count; ++frame) {
    for (auto block = blocks.begin(); const double texture : smoothed_textures(lesson.frames, frame)) {
      if (!std::isnan(texture)) block->push_back(texture);
      ++block;
    }
  }
  Values least;
  for (Examples& textures : blocks) {
    std::ranges::sort(textures);
    least.push_back(
        static_cast<float>(textures.size() < 6 ? nothing : textures[textures.size() < 20 ? 1 : 2]));
  }
  return least;
}

std::vector<PixelReading> revise_frame(const FrameRecord& frame, const GroundLooks& looks,
                                       const NearbyFrames& nearby, float excess_stops, int threads) {
  using enum SurfaceClass;
  const std::vector<PixelRecord> records = frame.pixels.read();
  const std::vector<PixelLook> known = looks.pixels.read();
  const std::array sides{nearby.before.pixels.read(), nearby.after.pixels.read()};
  const std::array<BlockImage, 3> veils = veils_of(frame, looks, nearby);
  const auto revised = [&](int pixel) -> PixelReading {
    const auto [y, x] = std::div(pixel, frame.size.width);
    const PixelLook& look = known[pixel];
    SurfaceClass kind = records[pixel].kind();
    if (look.is_always_bright) return {not_judged};
    if (kind > forest) return {kind == not_judged && look.is_usually_judged ? cloud : kind};
    const float dimmed = records[pixel].stops() - excess_stops;
    const double log_odds =
        weighed_log_odds(excess_stops == 0 || std::isnan(look.bare_stops)
                             ? records[pixel]
                             : PixelRecord::of(kind, 4 * (dimmed - look.bare_stops - 1), dimmed),
                         look);
    const auto contradicts = [&](const std::vector<PixelRecord>& side) {
      std::size_t index = pixel;
      while (index < side.size() && !side[index].shows_land()) index += records.size();
      return index < side.size() && weighed_log_odds(side[index], look) * log_odds < 0;
    };
    if (veils[0].at(x, y) > 0.4 || (veils[1].at(x, y) > 0.5 && look.is_seldom_snowy && log_odds > 0) ||
        (veils[2].at(x, y) > 0.5 && std::ranges::all_of(sides, contradicts)))
      return {cloud};
    if (kind == snow || (kind == forest && !std::isnan(look.snow_stops))) kind = bare;
    const auto chance = [&](double factor) {
      return static_cast<std::uint8_t>(std::lround(255 / (1 + std::exp(-log_odds) / factor)));
    };
    return {log_odds > 0 ? snow : kind, chance(1), chance(4.5), chance(1 / 4.5)};
  };
  std::vector<PixelReading> readings(records.size());
  for_each_item(threads, frame.pixels.size(), [&](int pixel) { readings[pixel] = revised(pixel); });
  return readings;
}

CellHistory cell_history(const std::vector<SurfaceClass>& classes, const Values& days) {
  struct Spell {
    bool has_snow;
    float first_day;
    float last_day;
  };
  CellHistory history;
  std::vector<Spell> spells;
  for (std::size_t time = 0; time < days.size(); ++time) {
    if (classes[time] > SurfaceClass::ice) continue;
    const bool has_snow = classes[time] == SurfaceClass::snow;
    if (!spells.empty())
      history.longest_gap_days = std::max(history.longest_gap_days, days[time] - spells.back().last_day);
    if (spells.empty() || spells.back().has_snow != has_snow) spells.push_back({has_snow, days[time], 0});
    spells.back().last_day = days[time];
  }
  if (spells.empty()) return history;
  std::vector<Spell> kept{spells.front()};
  for (auto spell = spells.begin() + 1; spell != spells.end(); ++spell) {
    const float alone_days = spell + 1 == spells.end() ? spell->first_day - kept.back().last_day
                                                       : (spell[1].first_day - kept.back().last_day) / 2;
    if (spell->has_snow == kept.back().has_snow) {
      kept.back().last_day = spell->last_day;
    } else if (spell->last_day - spell->first_day >= confirming_days || alone_days > lone_sighting_days) {
      kept.push_back(*spell);
    }
  }
  history.first_day = spells.front().first_day;
  history.latest_day = spells.back().last_day;
  float start_day = history.first_day;
  for (auto spell = kept.begin(); spell != kept.end(); ++spell) {
    const bool ends = spell + 1 != kept.end();
    const float end_day = ends ? std::midpoint(spell->last_day, spell[1].first_day) : history.latest_day;
    if (spell->has_snow) history.snow_days += end_day - start_day;
    if (spell->has_snow && ends)
      std::tie(history.meltout_day, history.meltout_gap_days) =
          std::pair(end_day, spell[1].first_day - spell->last_day);
    start_day = end_day;
  }
  return history;
}

}  // namespace firn::reference
