// The fit's kernels, on a "photo" that is the workload's own skyline.
#include <algorithm>
#include <numeric>

#include "bench/suite/pipeline.hpp"
#include "cuda/cast/cast.hpp"
#include "cuda/core/random.hpp"

namespace firn::bench {
namespace {

constexpr int samples = 64;
constexpr int lenses = 13;
constexpr int shortlist = 200;

double hfov_of_lens(const Pose& truth, int lens) { return truth.hfov_deg * std::pow(1.1, lens - 8); }

/// For each column, where the ground begins; unknown if it does not.
Values skyline_px(const Values& distance_m, const Pose& pose) {
  Values line(pose.width, unknown);
  for (int pixel = pose.width * pose.height - 1; pixel >= 0; --pixel) {
    const int row = pixel / pose.width;
    if (std::isfinite(distance_m[pixel])) line[pixel % pose.width] = static_cast<float>(row);
  }
  return line;
}

void add_pattern(const Values& line_px, Pose seen_as, Patterns& patterns) {
  seen_as.heading_deg = 0;
  const CameraModel camera(seen_as);
  Pattern pattern{static_cast<int>(3 * samples * 360 / seen_as.hfov_deg),
                  static_cast<int>(patterns.groups.size())};
  const auto ray = [&](int sample) {
    const int column = sample * seen_as.width / samples;
    return camera.ray({static_cast<float>(column) + 0.5F, line_px[column]});
  };
  const auto step = [&](int sample) {
    return static_cast<int>(
        std::lround(std::atan2(ray(sample).x, ray(sample).y) * static_cast<float>(pattern.steps) / (2 * pi)));
  };
  const auto elevation_rad = [&](int sample) {
    return std::atan2(ray(sample).z, length(horizontal(ray(sample))));
  };
  for (int lag = 2; lag <= samples / 4; lag *= 2) {
    for (int first = lag; first + BendGroup::size + lag <= samples; first += BendGroup::size) {
      BendGroup& group = patterns.groups.emplace_back(BendGroup{.weight = 0.5F});
      for (int middle = first; Bend & bend : group.bends) {
        const float bend_rad =
            elevation_rad(middle - lag) - 2 * elevation_rad(middle) + elevation_rad(middle + lag);
        bend = is_known(bend_rad) ? Bend{step(middle - lag),       step(middle),
                                         step(middle + lag),       bend_rad,
                                         0.5F / camera.rad_per_px, 4}
                                  : Bend{.gain = 1 - stray_share};
        ++middle;
      }
      ++pattern.groups;
    }
  }
  patterns.patterns.push_back(pattern);
}

/// Strongest on the skyline, and masked in one corner.
Values edges_along(const Values& line_px, const Pose& pose) {
  Values edges;
  for (int row = 0; row < pose.height; ++row) {
    for (int column = 0; column < pose.width; ++column) {
      const float off =
          50 * (static_cast<float>(row) + 0.5F - line_px[column]) / static_cast<float>(pose.height);
      edges.push_back(
          10 * column < pose.width && 2 * row > pose.height ? unknown : larger(0.0F, 1 / (1 + square(off))));
    }
  }
  return edges;
}

/// Their number grows with the picture's pixels.
std::vector<Aim> aims_all_round(const CameraModel& camera) {
  const int pitches = std::max(1, (camera.pixels() + 120'000) / 245'000);
  std::vector<Aim> aims;
  for (int heading = 0; heading < 720; ++heading) {
    for (int pitch = -pitches / 2; pitch < pitches - pitches / 2; ++pitch) {
      for (const float zoom : {0.8F, 1.0F, 1.25F}) {
        aims.push_back({0.5F * static_cast<float>(heading) * rad_per_deg,
                        camera.pitch_rad + 0.5F * static_cast<float>(pitch) * rad_per_deg, 0.03F,
                        zoom * camera.rad_per_px});
      }
    }
  }
  return aims;
}

Values patterns_and_steps(const std::vector<Match>& matches) {
  Values values;
  for (const Match& match : matches)
    values.insert(values.end(), {static_cast<float>(match.pattern), static_cast<float>(match.step)});
  return values;
}

struct Fitting {
  Backend backend;
  Pose truth;
  RingedTerrain rings;
  CameraModel camera{truth};
  reference::RingedLand plain{rings, backend.threads};
  Sweep sweep{truth.position_m, 0, 2 * pi / static_cast<float>(9 * truth.width), 9 * truth.width};
  Values line_px = skyline_px(cast_distances(backend, rings, camera).read(), truth);
  Buffer<float> edges{backend, edges_along(line_px, truth)};
  Buffer<Aim> aims{backend, aims_all_round(camera)};
  Patterns patterns{};
  Buffer<Crest> crests{};
  Matches matches{};
  std::vector<Match> best{};
  Buffer<float> edge_scores{};

  [[nodiscard]] Values elevations_rad() const {
    Values values;
    for (const Crest crest : crests.read()) values.push_back(crest.elevation_rad);
    return values;
  }
  [[nodiscard]] std::vector<Match> sorted_matches() const {
    std::vector<Match> all = matches.best.read();
    std::ranges::stable_sort(all, std::greater(), &Match::score);
    all.resize(shortlist);
    return all;
  }
  /// The best match's heading and lens, less the true ones.
  [[nodiscard]] Values errors_deg() const {
    const Match match = best.front();
    return {static_cast<float>(std::remainder(
                360.0 * match.step / patterns.patterns[match.pattern].steps - truth.heading_deg, 360)),
            static_cast<float>(hfov_of_lens(truth, match.pattern) - truth.hfov_deg)};
  }
};

/// The plain way to score a camera warps a whole panorama, at the 480 px of the study. The two scores differ,
/// so the result is the heading that wins.
Case scoring_against_warps(const std::shared_ptr<Fitting>& f) {
  Pose image = f->truth;
  image.width = std::min(480, f->truth.width);
  image.height = std::max(1, f->truth.height * image.width / f->truth.width);
  const CameraModel camera(image);
  const Values edges =
      edges_along(skyline_px(cast_distances(f->backend, f->rings, camera).read(), image), image);
  const Pose round{.position_m = image.position_m,
                   .hfov_deg = 360,
                   .width = 9 * image.width,
                   .height = 2 * image.width,
                   .lens = {Projection::equirectangular}};
  const int headings = image.width * 3 / 2;
  std::vector<Aim> aims;
  for (int step = 0; step < headings; ++step) {
    aims.push_back({camera.heading_rad + 2 * pi * static_cast<float>(step) / static_cast<float>(headings),
                    camera.pitch_rad, static_cast<float>(radians(image.roll_deg)), camera.rad_per_px});
  }
  const auto winner = [](const Values& scores) {
    return Values{static_cast<float>(std::ranges::max_element(scores) - scores.begin())};
  };
  const auto scores = std::make_shared<Buffer<float>>();
  return {"fit-scoring",
          [=, there = Buffer(f->backend, edges), tried = Buffer(f->backend, aims)] {
            *scores = score_edges(f->backend, f->crests, there, camera, tried, image.width / 3);
          },
          [=] { return winner(scores->read()); },
          [=, round_m = cast_distances(f->backend, f->rings, CameraModel(round)).read()] {
            return winner(reference::warp_and_score(round_m, round, edges, image, aims, f->backend.threads));
          },
          to_within({}),
          {1.0 * headings, "cameras"}};
}

/// A batch of small views around the true one, against a photo that is the true one's shaded relief.
Case shading_of_candidates(const std::shared_ptr<Fitting>& f) {
  constexpr int candidates = 6;
  Pose pose = f->truth;
  pose.width = std::min(200, f->truth.width);
  pose.height = std::max(1, f->truth.height * pose.width / f->truth.width);
  const CameraModel camera(pose);
  const GBuffer seen = fill_gbuffer(f->backend, f->rings, camera,
                                    cast_distances(f->backend, f->rings, camera), {.sun = {0, 0, 1}});
  Thumbnail photo;
  for (const Rgb colour : shade_relief(f->backend, seen).read()) {
    const auto pixel = static_cast<int>(photo.usable.size());
    photo.lightness.push_back(100 * luminance(colour) + 10 * random_unit(pixel, 0, 1));
    photo.usable.push_back(pixel % pose.width < pose.width / 10 ? 0 : 1);
  }
  std::vector<Pose> poses;
  std::vector<Shot> shots;
  for (int candidate = 0; candidate < candidates; ++candidate) {
    poses.push_back(pose);
    shots.push_back({&f->rings, CameraModel(pose)});
    pose.heading_deg += candidate * candidate * pose.hfov_deg / pose.width + 0.05;
    pose.position_m.z += 1;
  }
  const auto scores = std::make_shared<Values>();
  return {"fit-shading",
          [=] { *scores = score_shading(f->backend, shots, cast_shots(f->backend, shots), photo); },
          [scores] { return *scores; },
          [=] {
            Values expected;
            for (const Pose& tried : poses) {
              const Values distance_m = cast_distances(f->backend, f->rings, CameraModel(tried)).read();
              expected.push_back(
                  static_cast<float>(reference::score_shading(f->plain, tried, distance_m, photo)));
            }
            return expected;
          },
          to_within({.absolute = 0.05, .relative = 2e-3}),
          {candidates, "cameras"}};
}

/// Patches of a panorama of noise, each slid round the whole of it.
Case matching_of_ground(const Backend& backend, const Pose& pose) {
  constexpr int patch = 24;
  const int headings = std::max(patch, pose.width / 4);
  const int pitches = std::max(1, pose.height / 4);
  std::vector<GroundCues> cues;
  for (int pixel = 0; pixel < headings * (pitches + patch); ++pixel) {
    const auto noise = [pixel](int cue) { return random_unit(pixel, cue, 2) - 0.5F; };
    cues.push_back({noise(0), noise(1), noise(2), noise(3)});
  }
  std::vector<GroundSample> patches;
  for (int sample = 0; sample < pitches * patch * patch; ++sample) {
    const int first_pixel = (sample / (patch * patch) + sample / patch % patch) * headings;
    patches.push_back(
        {first_pixel, sample % patch, cues[first_pixel + (sample % patch + 7) % headings].east});
  }
  const auto scores = std::make_shared<Buffer<float>>();
  return {"fit-ground",
          [=, there = Buffer(backend, cues), tried = Buffer(backend, patches)] {
            *scores = match_ground(backend, there, headings, tried, patch * patch);
          },
          [scores] { return scores->read(); },
          [=] { return reference::match_ground(cues, headings, patches, patch * patch, backend.threads); },
          to_within({.absolute = 1e-3, .relative = 1e-4}),
          {1.0 * headings * pitches, "cameras"}};
}

}  // namespace

void add_fit_cases(const Backend& backend, const Workload& workload, std::vector<Case>& cases) {
  const auto f = std::make_shared<Fitting>(
      backend, workload.pose, RingedTerrain{make_terrain(backend, workload.grids), workload.ring_outer_m});
  Pose seen_as = f->truth;
  for (int lens = 0; lens < lenses; ++lens) {
    seen_as.hfov_deg = hfov_of_lens(f->truth, lens);
    add_pattern(f->line_px, seen_as, f->patterns);
  }
  if (!f->backend.gpu_shaped) f->rings.block_tops_m = bound_blocks(f->backend, f->rings.terrain);
  const auto sweep = [f] {
    f->crests = sweep_silhouettes(f->backend, {{&f->rings, horizontal(f->sweep.eye_m), f->sweep}});
  };
  const auto match = [f] { f->matches = match_patterns(f->backend, f->crests, 1, f->patterns, 0); };
  const auto select = [f] { f->best = best_matches(f->backend, f->matches, shortlist); };
  cases.push_back({"silhouettes",
                   sweep,
                   [f] { return f->elevations_rad(); },
                   [f] { return reference::crest_elevations_rad(f->plain, f->sweep); },
                   to_within({.absolute = 5e-5, .share = 0.998}),
                   {1.0 * f->sweep.bearings, "bearings"}});
  cases.push_back(
      {"fit-shapes", match, [f] { return f->matches.scores.read(); },
       [f] { return reference::match_patterns(f->crests.read(), f->patterns, f->backend.threads); },
       to_within({.absolute = 5e-3})});
  cases.push_back({"fit-select", select, [f] { return patterns_and_steps(f->best); },
                   [f] { return patterns_and_steps(f->sorted_matches()); }, to_within({})});
  double shapes = 0;
  for (const Pattern& pattern : f->patterns.patterns) shapes += pattern.steps;
  count_in(cases, {shapes, "cameras"});
  // In float a column may fall on the next bearing, or just outside the image.
  cases.push_back(
      {"fit-edges",
       [f] { f->edge_scores = score_edges(f->backend, f->crests, f->edges, f->camera, f->aims, samples); },
       [f] { return f->edge_scores.read(); },
       [f] {
         return reference::score_edges(f->crests.read(), f->edges.read(), f->truth, f->aims.read(), samples,
                                       f->backend.threads);
       },
       to_within({.absolute = 1e-3, .share = 0.99}),
       {1.0 * f->aims.size(), "cameras"}});
  cases.push_back(scoring_against_warps(f));
  cases.push_back(shading_of_candidates(f));
  cases.push_back(matching_of_ground(backend, f->truth));
  cases.push_back({"fit-end-to-end",
                   [=] {
                     sweep();
                     match();
                     select();
                   },
                   [f] { return f->errors_deg(); },
                   [] { return Values{0, 0}; },
                   to_within({.absolute = 0.5, .unit = "deg"}),
                   {shapes, "cameras"},
                   true});
}

}  // namespace firn::bench
