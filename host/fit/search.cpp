#include "host/fit/search.hpp"

#include "host/io/statistics.hpp"

namespace firn {
namespace {

constexpr double typical_skyline_deg = 3;

// These were set by trial, and `firn-figures fit-photos` checks them. Bends overlap, so each counts for less
// than one observation.
constexpr float shortest_bend_weight = 0.7F;
constexpr float longer_bend_weight = 0.45F;

/// How many times narrower a true match's errors are than bends by chance. Short bends are mostly noise.
constexpr float match_sharpness(int lag) { return lag == 1 ? 1.5F : lag == 2 ? 2.0F : 3.0F; }

// Overlapping bends say much the same, so a fifth of them find the headings that are worth scoring in full.
constexpr int screening_stride = 4;  // in samples
constexpr double screened_share = 0.08;

// Seeds that are closer than this are one view.
constexpr double alike_lens_share = 0.08;
constexpr double alike_heading_share = 0.04;  // of the image's span

struct Sample {
  float bearing_rad = unknown;
  float elevation_rad = unknown;
};

std::vector<Sample> sample_trace(const Evidence& evidence, const Candidate& seen_as, int count) {
  const Trace& trace = evidence.traces[seen_as.trace];
  const CameraModel camera(seen_as.pose);
  std::vector<Sample> samples(count);
  for (int index = 0; index < count; ++index) {
    const Vec3 ray =
        camera.ray(evidence.traced_px(trace, (2 * index + 1) * evidence.image.width() / (2 * count)));
    samples[index] = {std::atan2(ray.x, ray.y), std::atan2(ray.z, length(horizontal(ray)))};
  }
  return samples;
}

/// The pitch that puts the middle of a trace at a typical elevation.
double likely_pitch_deg(const Evidence& evidence, const Trace& trace, Pose level) {
  level.pitch_deg = 0;
  const Vec2 middle_px =
      evidence.image.to_photo({static_cast<float>(evidence.image.width()) / 2, quantile(trace, 0.5F)});
  return typical_skyline_deg - degrees(std::asin(unit(CameraModel(level).ray(middle_px)).z));
}

/// Returns how many groups the bends fill.
int add_groups(const std::vector<Bend>& bends, float weight, std::vector<BendGroup>& groups) {
  const int count = divide_up(static_cast<int>(bends.size()), BendGroup::size);
  for (int index = 0; index < count * BendGroup::size; ++index) {
    if (index % BendGroup::size == 0) groups.push_back({.weight = weight});
    groups.back().bends[index % BendGroup::size] =
        index < std::ssize(bends) ? bends[index] : Bend{.gain = 1 - stray_share};
  }
  return count;
}

/// One pattern, with its own groups.
Patterns pattern_of(const Evidence& evidence, const Candidate& seen_as, int samples) {
  constexpr int most_steps = 400'000;
  const std::vector<Sample> line = sample_trace(evidence, seen_as, samples);
  const Pose image = evidence.image.crop(seen_as.pose);
  const auto pixel_rad = static_cast<float>(radians(image.hfov_deg) / image.width);
  Pattern pattern{.steps = static_cast<int>(std::min<double>(most_steps, 3 * samples * 360 / image.hfov_deg)),
                  .prior = evidence.priors.of_lens(seen_as.pose.hfov_deg)};
  pattern.screening_prior = pattern.prior / 2;
  const auto step_of = [&](int sample) {
    const auto step = static_cast<int>(
        std::lround(line[sample].bearing_rad * static_cast<float>(pattern.steps) / (2 * pi)));
    return std::clamp(step, -pattern.steps / 2, pattern.steps / 2);
  };
  std::vector<Bend> screening;
  std::vector<Bend> shortest;
  std::vector<Bend> others;
  for (int lag = 1; lag <= samples / 4; lag *= 2) {
    const int stride = divide_up(lag, 2);
    std::vector<std::pair<Bend, bool>> bends;
    std::vector<float> bends_rad;
    for (int middle = lag; middle + lag < samples; middle += stride) {
      const float bend_rad = line[middle - lag].elevation_rad - 2 * line[middle].elevation_rad +
                             line[middle + lag].elevation_rad;
      if (!is_known(bend_rad)) continue;
      bends.emplace_back(Bend{step_of(middle - lag), step_of(middle), step_of(middle + lag), bend_rad},
                         lag > 1 && middle % std::max(screening_stride, lag) == 0);
      bends_rad.push_back(bend_rad);
    }
    // Bends by chance, and the errors of a true match, follow Cauchy laws of these two widths.
    const float chance_rad = larger(pixel_rad, median_size(bends_rad));
    const float error_rad = std::max(pixel_rad, chance_rad / match_sharpness(lag));
    const float weight = lag == 1 ? shortest_bend_weight : longer_bend_weight;
    float level_score = 0;  // what level ground would get, which is no evidence
    float screening_level_score = 0;
    for (auto [bend, screens] : bends) {
      bend.sharpness = 1 / error_rad;
      bend.gain = (1 - stray_share) * chance_rad / error_rad *
                  (1 + std::min(most_bend_weight, square(bend.bend_rad / chance_rad)));
      const float score =
          weight * std::log(stray_share + bend.gain / (1 + square(bend.bend_rad / error_rad)));
      level_score += score;
      screening_level_score += screens ? score : 0;
      (screens ? screening : lag == 1 ? shortest : others).push_back(bend);
    }
    pattern.prior -= std::max(0.0F, level_score);
    pattern.screening_prior -= level_score > 0 ? screening_level_score : 0;
  }
  std::vector<BendGroup> groups;
  pattern.screening_groups = add_groups(screening, longer_bend_weight, groups);
  pattern.groups = pattern.screening_groups + add_groups(shortest, shortest_bend_weight, groups) +
                   add_groups(others, longer_bend_weight, groups);
  return {.patterns = {pattern}, .groups = std::move(groups)};
}

}  // namespace

SkylineSearch::SkylineSearch(const Evidence& evidence, const SearchDetail& detail, int threads) {
  const Interval hfov_deg = evidence.priors.hfov_deg;
  // A step of the lens moves the image's edges by a third of a sample or so, as a step of heading does.
  Pose pose = evidence.frame;
  const auto span_of = [&](double lens_deg) {
    pose.hfov_deg = lens_deg;
    return half_span(pose);
  };
  const double narrowest = span_of(hfov_deg.low);
  const double span = std::log(span_of(hfov_deg.high) / narrowest);
  const int samples = detail.samples * (pose.lens.is_panorama() ? 2 : 1);
  const int lenses = static_cast<int>(std::ceil(span * samples / 1.5));
  for (int lens = 0; lens <= lenses; ++lens) {
    pose.hfov_deg =
        hfov_of_span(narrowest * std::exp(span * lens / std::max(1, lenses)), pose.lens.projection);
    pose.k1 = evidence.frame.k1;
    pose.k1 = std::max(pose.k1, lowest_k1(pose));
    for (std::size_t trace = 0; trace < evidence.traces.size(); ++trace) {
      for (const double roll_deg : detail.rolls_deg) {
        pose.roll_deg = evidence.priors.roll_deg + roll_deg;
        pose.pitch_deg = likely_pitch_deg(evidence, evidence.traces[trace], pose);
        seen_as_.push_back({pose, static_cast<int>(trace)});
        spans_deg_.push_back(static_cast<float>(evidence.image.crop(pose).hfov_deg));
      }
    }
  }
  std::vector<Patterns> each(seen_as_.size());
  for_ranges(cpu_backend(threads), static_cast<int>(each.size()), [&](int begin, int end) {
    for (int index = begin; index < end; ++index)
      each[index] = pattern_of(evidence, seen_as_[index], samples);
  });
  for (const Patterns& own : each) {
    patterns_.patterns.emplace_back(own.patterns.front()).first_group =
        static_cast<int>(patterns_.groups.size());
    patterns_.groups.insert(patterns_.groups.end(), own.groups.begin(), own.groups.end());
  }
}

double SkylineSearch::candidates() const {
  double count = 0;
  for (const Pattern& pattern : patterns_.patterns) count += pattern.steps;
  return count;
}

std::vector<Candidate> SkylineSearch::seeds(const Backend& backend, const Panorama& panorama,
                                            int count) const {
  return seeds(backend, Panoramas{panorama.on_backend(), {panorama}}, count).front();
}

std::vector<std::vector<Candidate>> SkylineSearch::seeds(const Backend& backend, const Panoramas& panoramas,
                                                         int count) const {
  constexpr int matches_per_seed = 40;  // most are the same view through the next lens or roll
  std::vector<std::vector<Candidate>> seeds(panoramas.each.size());
  if (patterns_.patterns.empty()) return seeds;
  const int wanted = matches_per_seed * count;
  const double runs = candidates() / headings_per_run;
  const int screened_runs = std::max(2 * wanted, static_cast<int>(screened_share * runs));
  const std::vector<Match> matches =
      best_matches(backend,
                   match_patterns(backend, panoramas.on_backend, static_cast<int>(seeds.size()), patterns_,
                                  2 * screened_runs < runs ? screened_runs : 0),
                   wanted);
  const std::size_t each = matches.size() / seeds.size();
  for (std::size_t index = 0; index < seeds.size(); ++index)
    seeds[index] = distinct_seeds(std::span(matches).subspan(index * each, each),
                                  panoramas.each[index].sweep().eye_m, count);
  return seeds;
}

std::vector<Candidate> SkylineSearch::distinct_seeds(std::span<const Match> matches, Vec3 eye_m,
                                                     int count) const {
  std::vector<Candidate> seeds;
  for (const Match& match : matches) {
    Candidate seed = seen_as_[match.pattern];
    seed.pose.position_m = eye_m;
    seed.pose.heading_deg = 360.0 * match.step / patterns_.patterns[match.pattern].steps;
    seed.skyline = match.score;
    const auto is_alike = [&](const Candidate& better) {
      return better.trace == seed.trace &&
             std::abs(std::log(better.pose.hfov_deg / seed.pose.hfov_deg)) < alike_lens_share &&
             std::abs(std::remainder(better.pose.heading_deg - seed.pose.heading_deg, 360)) <
                 alike_heading_share * spans_deg_[match.pattern];
    };
    if (std::ranges::none_of(seeds, is_alike)) seeds.push_back(seed);
    if (std::ssize(seeds) == count) break;
  }
  return seeds;
}

}  // namespace firn
