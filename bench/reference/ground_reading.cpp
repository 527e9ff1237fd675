#include <numeric>

#include "bench/reference/block_image.hpp"
#include "bench/reference/class_weights.hpp"
#include "bench/reference/photo_reading.hpp"

namespace firn::reference {
namespace {

ByClass as_shares(ByClass weights) {
  const double total = std::reduce(weights.begin(), weights.end(), 1e-30);
  for (double& weight : weights) weight /= total;
  return weights;
}

std::uint8_t code_of_light(double linear) {
  const double light = std::clamp(linear, 0.0, 1.0);
  return static_cast<std::uint8_t>(
      std::lround(255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055)));
}

class GroundReader {
 public:
  GroundReader(const ReadingInputs& in, int threads)
      : in_(in), pixels_(in.surveyed.read()), columns_(in.columns.read()), weights_(pixels_.size()) {
    const std::vector<Haze> table = in.haze.read();
    for_each_item(threads, in.width * in.height, [&](int index) {
      if (std::isfinite(pixels_[index].distance_m))
        weights_[index] = weigh_classes(pixels_[index], (index % in.width + 0.5) / in.width, table, in);
    });
    find_textures();
    count_neighbours();
    count_neighbours();
  }

  [[nodiscard]] PixelReading read(int x, int y) const {
    const bool on_skyline = is_ground(x, y) && std::isinf(at(x, y - 1).distance_m);
    PixelReading reading = judge(x, on_skyline ? std::min(y + 1, in_.height - 1) : y);
    const Rgb colour = at(x, y).colour;
    reading.colour = {code_of_light(colour.x), code_of_light(colour.y), code_of_light(colour.z)};
    return reading;
  }

 private:
  static constexpr int bands = 32;

  [[nodiscard]] const Surveyed& at(int x, int y) const {
    return pixels_[std::clamp(y, 0, in_.height - 1) * in_.width + std::clamp(x, 0, in_.width - 1)];
  }
  [[nodiscard]] bool is_ground(int x, int y) const { return std::isfinite(at(x, y).distance_m); }
  [[nodiscard]] double paleness(int x, int y) const {
    const ClassWeights& weights = weights_[y * in_.width + x];
    return ramp(0.15, 0.3, (at(x, y).colour.y - weights.airlight) / weights.lit_snow);
  }
  [[nodiscard]] int band_at(double height_m) const {
    return std::clamp(static_cast<int>(std::floor(bands * (height_m - in_.lowest_m) /
                                                  std::max(1.0F, in_.highest_m - in_.lowest_m))),
                      0, bands - 1);
  }

  void add_texture(int x, int y) {
    const auto green = [&](int across, int down) -> double { return at(x + across, y + down).colour.y; };
    const auto step = [&](int across, int down) {
      return 2 * std::abs(green(across, down) - green(0, 0)) / (green(across, down) + green(0, 0) + 0.006);
    };
    const auto slope = [&](int reach) {
      return std::hypot(std::sqrt(green(reach, 0)) - std::sqrt(green(-reach, 0)),
                        std::sqrt(green(0, reach)) - std::sqrt(green(0, -reach))) /
             (2 * reach);
    };
    if (y < columns_[x].clear) ++clouded_.under(x, y);
    const ByClass shares = as_shares(weights_[y * in_.width + x].of);
    const double bright = shares[as_snow] + shares[as_ice];
    const double pale = std::max(shares[as_snow], paleness(x, y));
    if (bright + pale < 0.01) return;
    bright_.under(x, y) += bright;
    log_roughness_.under(x, y) += bright * std::log(0.01 + std::hypot(std::min(step(-1, 0), step(1, 0)),
                                                                      std::min(step(0, -1), step(0, 1))));
    if (!is_ground(x, y - 5)) return;
    pale_.under(x, y) += pale;
    fine_edges_.under(x, y) += pale * std::pow(slope(1), 2);
    broad_edges_.under(x, y) += pale * std::pow(slope(3), 2);
  }

  void find_textures() {
    for (int index = 0; index < in_.width * in_.height; ++index) {
      if (const auto [y, x] = std::div(index, in_.width); is_ground(x, y)) add_texture(x, y);
    }
    for (BlockImage* sums : {&clouded_, &bright_, &log_roughness_, &pale_, &fine_edges_, &broad_edges_})
      *sums = sums->smoothed();
    for (BlockImage* sums : {&pale_, &fine_edges_, &broad_edges_}) {
      BlockImage wider = *sums;
      for (int level = 1; level <= 3; ++level) {
        wider = wider.smoothed(1 << level);
        sums->add(wider, std::pow(0.2, level));
      }
    }
  }

  [[nodiscard]] ByClass chances(int x, int y) const {
    const Surveyed& pixel = at(x, y);
    ByClass chance = weights_[y * in_.width + x].of;
    const double roughness = std::exp(log_roughness_.at(x, y) / (bright_.at(x, y) + 1e-6));
    const double rough =
        ramp(-7.8, -4.1, std::log(std::max(1e-5, roughness * roughness - in_.light.grain * in_.light.grain)));
    const double told = ramp(16000, 6000, pixel.distance_m) * std::min(1.0, bright_.at(x, y));
    chance[as_ice] *= std::exp(told * (5.5 * rough - 2));
    chance[as_rock] *= std::exp(told * pixel.ice * std::min(0.0, 5.5 * rough - 2));
    chance[as_snow] *= std::exp(-told * rough);
    if (neighbours_.empty()) return as_shares(chance);

    ByClass level{};
    for (const int step : {-1, 0, 0, 1})
      std::ranges::transform(level, by_height_.at(std::clamp(band_at(pixel.height_m) + step, 0, bands - 1)),
                             level.begin(), std::plus());
    const double all = std::reduce(level.begin(), level.end(), 1.0);
    const double snow = level[as_snow] / all;
    const double ice = level[as_ice] / all;
    chance[as_snow] *= std::min(1.5, 0.05 + 2.2 * snow);
    chance[as_ice] *= std::max(pixel.ice * (0.3 + 1.5 * ice / (snow + ice + 0.01)),
                               (1 - pixel.ice) * std::min(3.0, 0.05 + 10 * ice));
    chance[as_forest] *= std::min(2.0, 0.1 + 4 * level[as_forest] / all);
    ByClass nearby{};
    std::ranges::transform(neighbours_, nearby.begin(),
                           [&](const BlockImage& sums) { return sums.at(x, y); });
    nearby = as_shares(nearby);
    const double dark = nearby[as_rock] + nearby[as_meadow] + nearby[as_forest];
    chance[as_ice] *=
        1 - 0.95 * ramp(0.05, 0.3, dark) * ramp(0.002, 0.02, chance[as_snow] / (chance[as_ice] + 1e-30));
    constexpr ByClass alone{0.3, 0.02, 0.3, 0.1, 0.1, 0.02, 0.02};
    for (int guess = 0; guess < guesses; ++guess) chance.at(guess) *= nearby.at(guess) + alone.at(guess);
    return as_shares(chance);
  }

  void count_neighbours() {
    std::vector sums(guesses, blank());
    BlockImage counts = blank();
    BlockImage heights_m = blank();
    BlockImage distances_m = blank();
    for (int index = 0; const Surveyed& pixel : pixels_) {
      const auto [y, x] = std::div(index++, in_.width);
      if (!is_ground(x, y) || y < columns_[x].clear || pixel.foreground > 0.2F) continue;
      for (int guess = 0; const double chance : chances(x, y)) sums[guess++].under(x, y) += chance;
      ++counts.under(x, y);
      heights_m.under(x, y) += pixel.height_m;
      distances_m.under(x, y) += pixel.distance_m;
    }
    by_height_ = {};
    for (std::size_t block = 0; block < counts.values().size(); ++block) {
      const double count = counts.values()[block];
      if (count == 0) continue;
      const double weight = std::min(1.0, 0.02 + std::pow(distances_m.values()[block] / count / 2000, 2));
      for (int guess = 0; double& tally : by_height_.at(band_at(heights_m.values()[block] / count)))
        tally += weight * sums[guess++].values()[block];
    }
    for (BlockImage& sum : sums) sum = sum.smoothed();
    neighbours_ = sums;
  }

  [[nodiscard]] PixelReading judge(int x, int y) const {
    using enum SurfaceClass;
    const Surveyed& pixel = at(x, y);
    const ClassWeights& weights = weights_[y * in_.width + x];
    if (std::isinf(pixel.distance_m)) return {sky};
    if (!is_ground(x, y) || pixel.foreground > 0.2F) return {};
    if (y < columns_[x].clear || weights.lit_snow < 0.2 * weights.airlight) return {cloud};
    const ByClass chance = chances(x, y);
    const std::array others{chance[as_rock] + chance[as_meadow], chance[as_ice], chance[as_forest],
                            chance[as_water], chance[as_other]};
    const SurfaceClass kind = chance[as_snow] > 0.5 ? snow
                                                    : std::array{bare, ice, forest, water, not_judged}.at(
                                                          std::ranges::max_element(others) - others.begin());
    const double broad = broad_edges_.at(x, y);
    const bool is_soft =
        fine_edges_.at(x, y) < 1.4 * broad && broad > 2e-5 * weights.lit_snow * pale_.at(x, y);
    if ((kind == snow || (kind == bare && paleness(x, y) > 0.5)) &&
        (is_soft || clouded_.at(x, y) > 0.12 * block_px * block_px))
      return {cloud};
    const auto with_odds_times = [&](double factor) {
      const double odds = factor * chance[as_snow] / std::max(1e-12, 1 - chance[as_snow]);
      return static_cast<std::uint8_t>(std::lround(255 * odds / (1 + odds)));
    };
    double limit = chance[as_snow] > 0.02 ? weights.airlight + 0.75 * weights.lit_snow : 1;
    if (kind == snow) limit = 0.7 * weights.airlight + 0.3 * pixel.colour.y;
    return {kind,
            with_odds_times(1),
            with_odds_times(std::max(1.0, weights.if_dimmer)),
            with_odds_times(std::min(1.0, weights.if_brighter)),
            {},
            code_of_light(limit)};
  }

  [[nodiscard]] BlockImage blank() const { return {in_.width, in_.height}; }

  const ReadingInputs& in_;
  std::vector<Surveyed> pixels_;
  std::vector<ColumnRows> columns_;
  std::vector<ClassWeights> weights_;
  BlockImage clouded_ = blank();
  BlockImage bright_ = blank();
  BlockImage log_roughness_ = blank();
  BlockImage pale_ = blank();
  BlockImage fine_edges_ = blank();
  BlockImage broad_edges_ = blank();
  std::vector<BlockImage> neighbours_;
  std::array<ByClass, bands> by_height_{};
};

}  // namespace

std::vector<PixelReading> read_ground(const ReadingInputs& in, int threads) {
  const GroundReader reader(in, threads);
  std::vector<PixelReading> readings(in.surveyed.size());
  for_each_item(threads, in.width * in.height,
                [&](int index) { readings[index] = reader.read(index % in.width, index / in.width); });
  return readings;
}

}  // namespace firn::reference
