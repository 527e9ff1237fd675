#include "host/fit/skyline_fit.hpp"

#include <numeric>

#include "cuda/fit/shape_search.hpp"
#include "host/fit/clues.hpp"
#include "host/io/statistics.hpp"

namespace firn {
namespace {

/// No trace is better than this, in the image's pixels.
constexpr float least_error_px = 0.3F;

// These were set by trial, and `firn-figures fit-photos` checks them.
constexpr float meeting_px = 1.5F;           // two skylines meet within this,
constexpr float meeting_per_width = 0.005F;  // and this share of the image's width
constexpr float point_error_per_width = 0.005F;
constexpr float stretches_per_skyline = 40;  // that count as independent
constexpr float bend_weight = 0.3F;          // bends overlap, within a span and between spans
constexpr float widest_gap_rad = 0.15F;
constexpr float enough_explained = 0.6F;
constexpr float hidden_credit = 0.3F;  // of a hidden stretch, against an explained one
constexpr float drift_cost = 12;       // for each factor e by which less than that is explained

std::vector<float> bends_of(const std::vector<float>& line, int lag) {
  std::vector<float> bends;
  for (int middle = lag; middle + lag < std::ssize(line); middle += std::max(2, lag / 2)) {
    bends.push_back(line[middle - lag] - 2 * line[middle] + line[middle + lag]);
  }
  return bends;
}

/// The logarithm of how much likelier `traced` is if the terrain explains all of it but `left`, than by
/// chance. It is the search's score, with the errors' width fitted; they must be `least_ratio` times narrower
/// than chance.
float log_likelihood_ratio(const std::vector<float>& traced, const std::vector<float>& left,
                           float least_ratio) {
  const float chance = larger(2 * least_error_px, median_size(traced));
  float best = least_ratio > 1 ? -infinity : 0;
  // A bend's own factor, and the square of what is left of it. An unknown gap explains nothing.
  std::vector<float> gains;
  std::vector<float> squares;
  for (std::size_t index = 0; index < traced.size(); ++index) {
    if (!is_known(traced[index])) continue;
    gains.push_back(is_known(left[index])
                        ? (1 - stray_share) * (1 + std::min(most_bend_weight, square(traced[index] / chance)))
                        : 0);
    squares.push_back(larger(0.0F, square(left[index])));
  }
  std::vector<float> terms(gains.size());
  for (const float ratio : {1.5F, 2.2F, 3.3F, 5.0F, 8.0F, 13.0F, 22.0F}) {
    if (ratio < least_ratio) continue;
    const float error = std::max(2 * least_error_px, chance / ratio);
    FIRN_LANES
    for (std::size_t index = 0; index < gains.size(); ++index)
      terms[index] =
          quick_log(stray_share + gains[index] * (chance * error) / (square(error) + squares[index]));
    best = std::max(best, std::reduce(terms.begin(), terms.end()));
  }
  return best;
}

struct Line {
  float offset = 0;
  float slope = 0;  ///< for each value
};

/// Of the lines through two of the values, the one that most others lie near.
Line consensus_line(const std::vector<float>& values, float tolerance) {
  const auto count = static_cast<int>(values.size());
  Line best{quantile(values, 0.5F)};
  float most = 0;
  for (int first = 0; first < count; first += 2) {
    for (const int apart : {count / 6, count / 3, 2 * count / 3}) {
      if (apart == 0 || first + apart >= count) continue;
      const float slope = (values[first + apart] - values[first]) / static_cast<float>(apart);
      const Line line{values[first] - slope * static_cast<float>(first), slope};
      float support = 0;
#pragma omp simd reduction(+ : support)
      for (int index = 0; index < count; ++index) {
        support += larger(
            0.0F, 1 / (1 + square((values[index] - line.offset - line.slope * static_cast<float>(index)) /
                                  tolerance)));
      }
      if (support <= most) continue;
      most = support;
      best = line;
    }
  }
  return best;
}

}  // namespace

float error_scale_px(std::vector<float> errors_px) {
  for (float& error : errors_px) error = std::abs(error);
  return larger(2 * least_error_px, std::min(2 * quantile(errors_px, 0.5F), 4 * quantile(errors_px, 0.25F)));
}

std::vector<Vec2> point_errors_px(const Pose& pose, const Evidence& evidence) {
  const CameraModel camera(pose);
  std::vector<Vec2> errors_px;
  for (const PlacedPoint& point : evidence.points) {
    errors_px.push_back(camera.project(camera.towards(point.position_m, evidence.refraction)) - point.at_px);
  }
  return errors_px;
}

float points_rms_px(const Pose& pose, const Evidence& evidence) {
  float squares = 0;
  for (const Vec2 error_px : point_errors_px(pose, evidence))
    squares += smaller(1e12F, dot(error_px, error_px));
  return std::sqrt(squares / static_cast<float>(evidence.points.size()));
}

[[gnu::flatten]] std::vector<float> SkylineFit::gaps_px(const Pose& pose, const Trace& trace,
                                                        int stride) const {
  const CameraModel camera(pose);
  const float px_per_rad = 1 / (camera.rad_per_px * evidence_.image.photo_px);
  const int count = (static_cast<int>(trace.size()) - stride / 2 + stride - 1) / stride;
  std::vector<Vec3> rays(count);
  std::vector<Vec3> lower(count, camera.down);
  for (int index = 0; index < count; ++index) {
    const Vec2 at_px = evidence_.traced_px(trace, stride / 2 + index * stride);
    rays[index] = camera.ray(at_px);
    if (camera.projection != Projection::perspective)
      lower[index] = (camera.ray(at_px + Vec2{0, evidence_.image.photo_px}) - rays[index]) * px_per_rad;
  }
  std::vector<float> gaps = panorama_.skyline_above_rad(rays, pose.position_m);
  for (int index = 0; index < count; ++index) {
    // How fast elevation falls down the image here, relative to the principal point of a level camera.
    const Vec3& ray = rays[index];
    const float level2 = ray.x * ray.x + ray.y * ray.y;
    const float fall = (ray.z * (ray.x * lower[index].x + ray.y * lower[index].y) - lower[index].z * level2) /
                       (std::sqrt(level2) * (level2 + ray.z * ray.z));
    gaps[index] *= px_per_rad / larger(0.05F, fall);
  }
  return gaps;
}

std::vector<float> SkylineFit::trusts(const Pose& pose, const Trace& trace, int stride) const {
  const CameraModel camera(pose);
  const float error_px_m = dem_error_m_ / (camera.rad_per_px * evidence_.image.photo_px);
  std::vector<float> weights;
  for (int column = stride / 2; column < std::ssize(trace); column += stride) {
    float dem_px = 0;
    if (dem_error_m_ > 0) {
      const Vec3 ray = camera.ray(evidence_.traced_px(trace, column));
      dem_px = larger(0.0F, error_px_m / panorama_.skyline(std::atan2(ray.x, ray.y)).distance_m);
    }
    weights.push_back(1 / std::sqrt(1 + square(dem_px)));
  }
  const float typical = quantile(weights, 0.6F);
  for (float& weight : weights) weight = std::min(1.5F, weight / typical);
  return weights;
}

std::vector<float> SkylineFit::prior_residuals(const Pose& pose, const Freedom& freedom, bool pinned) const {
  constexpr float usual_roll_deg = 2;
  constexpr float tagged_lens_error = 0.03F;
  constexpr float usual_tilt_deg = 2;
  const Priors& priors = evidence_.priors;
  const auto width_px = static_cast<float>(pose.width);
  std::vector<float> all{
      softened(static_cast<float>(pose.roll_deg - priors.roll_deg), usual_roll_deg),
      softened(static_cast<float>(std::log(pose.hfov_deg / priors.likely_hfov_deg.value_or(pose.hfov_deg))),
               tagged_lens_error)};
  for (const Vec2 error_px : pinned ? point_errors_px(pose, evidence_) : std::vector<Vec2>()) {
    for (const float part : {error_px.x, error_px.y})
      all.push_back(smaller(1e4F, std::abs(part)) *
                    std::copysign(1 / (point_error_per_width * width_px), part));
  }
  if (freedom.centre)
    all.insert(all.end(), {2 * pose.centre_shift_px.x / width_px, 2 * pose.centre_shift_px.y / width_px});
  if (freedom.tilt) all.push_back(softened(static_cast<float>(pose.lens.tilt_deg), usual_tilt_deg));
  if (freedom.position) {
    const Vec3 moved = (pose.position_m - panorama_.sweep().eye_m) * (1 / priors.position_error_m);
    all.insert(all.end(), {moved.x, moved.y, moved.z / height_per_position_error});
  }
  return all;
}

Trace SkylineFit::expected(const Pose& pose) const {
  Trace line(evidence_.image.width(), static_cast<float>(evidence_.image.height()) / 2);
  for (int pass = 0; pass < 4; ++pass)
    std::ranges::transform(line, gaps_px(pose, line, 1), line.begin(), std::minus());
  return line;
}

Candidate SkylineFit::levelled(Candidate seed) const {
  const WorkingImage& image = evidence_.image;
  const int stride = divide_up(image.width(), 48);
  for (int pass = 0; pass < 2; ++pass) {
    const Line line = consensus_line(gaps_px(seed.pose, evidence_.traces[seed.trace], stride),
                                     meeting_per_width * static_cast<float>(image.width()));
    if (!is_known(line.offset)) break;
    const CameraModel camera(seed.pose);
    const float tilt = line.slope / static_cast<float>(stride);
    const float at_centre_px =
        line.offset + tilt * (image.from_photo(camera.centre_px).x - static_cast<float>(stride) / 2);
    seed.pose.pitch_deg = std::clamp(
        seed.pose.pitch_deg + degrees(at_centre_px * image.photo_px * camera.rad_per_px), -80.0, 80.0);
    seed.pose.roll_deg -= degrees(std::atan(tilt));
  }
  return seed;
}

Candidate SkylineFit::refined(Candidate candidate, const Freedom& freedom, int samples, bool pinned) const {
  const WorkingImage& image = evidence_.image;
  const Trace& trace = evidence_.traces[candidate.trace];
  const int stride = divide_up(image.width(), samples);
  // A DEM's errors run alike over long stretches, so changes in the gap say more about heading than the gap
  // does.
  const int lag = std::max(1, image.width() / 50 / stride);
  const auto changes_of = [lag](const std::vector<float>& gaps) {
    std::vector<float> changes;
    changes.reserve(gaps.size());
    for (std::size_t index = lag; index < gaps.size(); ++index)
      changes.push_back(gaps[index] - gaps[index - lag]);
    return changes;
  };
  const std::vector<float> weights = trusts(candidate.pose, trace, stride);
  const auto weighted_gaps = [&](const Pose& pose) {
    std::vector<float> gaps = gaps_px(pose, trace, stride);
    std::ranges::transform(gaps, weights, gaps.begin(), std::multiplies());
    return gaps;
  };
  for (int round = 0; round < 2; ++round) {
    const std::vector<float> before = weighted_gaps(candidate.pose);
    const float gap_scale = error_scale_px(before);
    const float change_scale = error_scale_px(changes_of(before));
    const auto residuals = [&](const Pose& pose) {
      const std::vector<float> gaps = weighted_gaps(pose);
      std::vector<float> all = prior_residuals(pose, freedom, pinned);
      // A point, or a belief, weighs as much as a stretch of skyline.
      for (float& belief : all) belief *= std::sqrt(static_cast<float>(gaps.size()) / stretches_per_skyline);
      append_softened(gaps, gap_scale, all);
      append_softened(changes_of(gaps), change_scale, all);
      return all;
    };
    candidate.pose =
        solve_pose(candidate.pose, freedom, residuals, 0.2F * image.photo_px, samples > 100 ? 15 : 5);
  }
  return candidate;
}

Candidate SkylineFit::judged(Candidate candidate) const {
  const WorkingImage& image = evidence_.image;
  const Trace& trace = evidence_.traces[candidate.trace];
  const std::vector<float> gaps = gaps_px(candidate.pose, trace, 1);
  // A gap is measured by the slope of elevation at the trace, which holds only nearby. Far from the skyline
  // it could cancel any bend, and a camera that looks at its own feet would explain every photo.
  const float widest_gap_px = widest_gap_rad / (CameraModel(candidate.pose).rad_per_px * image.photo_px);
  std::vector<float> near_gaps = gaps;
  std::ranges::replace_if(near_gaps, [&](float gap) { return std::abs(gap) > widest_gap_px; }, unknown);

  candidate.skyline = 0;
  for (int lag = image.width() / 4; lag >= std::max(3, image.width() / 200); lag /= 2) {
    // What level ground would explain, such as the straight parts of a wrong trace, is no evidence.
    const std::vector<float> traced = bends_of(trace, lag);
    candidate.skyline += bend_weight * (log_likelihood_ratio(traced, bends_of(near_gaps, lag),
                                                             lag > image.width() / 20 ? 3 : 1) -
                                        log_likelihood_ratio(traced, traced, 1));
  }
  candidate.prior = evidence_.priors.of(candidate.pose) + mirror_gain(candidate.pose, evidence_) +
                    sun_gain(candidate.pose, evidence_, panorama_);
  candidate.misfit_px = median_size(gaps) * image.photo_px;

  const float tolerance_px = meeting_px + meeting_per_width * static_cast<float>(image.width());
  const auto met = std::ranges::count_if(gaps, [&](float gap) { return std::abs(gap) < tolerance_px; });
  int usable = 0;
  const float typical_y = quantile(trace, 0.5F);
  for (int column = 0; column < image.width(); ++column) {
    usable +=
        is_known(trace[column]) || image.usable.nearest(column, static_cast<int>(typical_y)) > 0 ? 1 : 0;
  }
  candidate.explained = static_cast<float>(met) / static_cast<float>(usable);
  const auto overtopped = std::ranges::count_if(gaps, [&](float gap) { return gap <= -tolerance_px; });
  candidate.hidden = static_cast<float>(overtopped) / static_cast<float>(usable);
  // Bends cannot see that two skylines of like shape have drifted apart. Trees and buildings can raise a
  // skyline, but nothing lowers it, so they excuse some of that.
  const float accounted =
      candidate.explained + hidden_credit * std::min(candidate.hidden, 3 * candidate.explained);
  candidate.skyline += drift_cost * std::log(clamped(accounted / enough_explained, 0.1F, 1.0F));
  return candidate;
}

Candidate SkylineFit::on_best_trace(Candidate candidate) const {
  std::vector<Candidate> readings;
  for (candidate.trace = 0; candidate.trace < std::ssize(evidence_.traces); ++candidate.trace)
    readings.push_back(judged(candidate));
  return std::ranges::max(readings, {}, &Candidate::score);
}

}  // namespace firn
