// Fits of real photos: as they are, made to deceive, and as an archive would hold them.
#include <fmt/core.h>

#include <algorithm>

#include "bench/figures/photos.hpp"
#include "cuda/core/random.hpp"
#include "host/fit/skyline_fit.hpp"
#include "host/io/statistics.hpp"

namespace firn::bench {
namespace {

constexpr const char* columns = " heading   pitch     hfov verdict   score rival   met     s";

std::vector<KnownPhoto> chosen_photos(const Trial& trial) {
  std::vector<KnownPhoto> photos = known_photos(trial);
  if (trial.sample) std::erase_if(photos, [](const KnownPhoto& photo) { return photo.name != "tacoma" && !photo.name.starts_with("AK01_"); });
  for (KnownPhoto& photo : photos) photo.settings.add("ignore_exif", "true");
  return photos;
}

Photo mirrored(Photo photo) {
  for (auto row = photo.image.pixels.begin(); row != photo.image.pixels.end(); row += photo.image.width) std::reverse(row, row + photo.image.width);
  return Photo::of(photo.image);
}

/// Clouds over a plain, with no mountain.
Photo cloudscape(int seed) {
  Image image{900, 600};
  for (int pixel = 0; pixel < image.width * image.height; ++pixel) {
    const int row = pixel / image.width;
    image.pixels.push_back(row > 400 ? Pixel{70, 90, 50} : Pixel{110, 150, 210});
  }
  return Photo::of(weathered(image, seed));
}

Photo archive_print(const Photo& photo, Vec2 corner_px, Size size) {
  Image print{size.width, size.height};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Pixel pixel = photo.image.pixels[(y + static_cast<int>(corner_px.y)) * photo.width + x + static_cast<int>(corner_px.x)];
      const auto grey = static_cast<std::uint8_t>((77 * pixel.red + 150 * pixel.green + 29 * pixel.blue) / 256);
      print.pixels.push_back({grey, grey, grey});
    }
  }
  return Photo::of(print);
}

}  // namespace

bool fit_photos(const Trial& trial) {
  fmt::print("errors in degrees, from the position alone, without EXIF\n{:<24}{} | baseline: heading   pitch\n", "photo", columns);
  std::vector<float> heading_errors_deg;
  std::vector<float> hfov_errors;
  std::array<int, 2> columbia_right{};
  int right = 0;
  int confident = 0;
  bool held = true;
  for (const KnownPhoto& known : chosen_photos(trial)) {
    Scene scene = known.settings.scene();
    const Photo photo = load_photo(scene);
    const Landscape land = open_landscape(scene, trial.context);
    const Attempt attempt = attempt_fit(scene, photo, land, known.truth, trial.context);
    scene.fit.score = "gradient";
    const Attempt baseline = attempt_fit(scene, photo, land, known.truth, trial.context);
    fmt::print("{:<24}{} | {:17.2f} {:7.2f}\n", known.name, attempt.row(), baseline.heading_error_deg, baseline.pitch_error_deg);
    right += attempt.within(1) ? 1 : 0;
    confident += attempt.fit.verdict.confident() ? 1 : 0;
    held = held && (attempt.within(1) || !attempt.fit.verdict.confident()) && (known.is_columbia() || attempt.within(0.3));
    if (!known.is_columbia()) continue;
    columbia_right[0] += attempt.within(1) ? 1 : 0;
    columbia_right[1] += baseline.within(1) ? 1 : 0;
    heading_errors_deg.push_back(static_cast<float>(attempt.heading_error_deg));
    hfov_errors.push_back(static_cast<float>(attempt.hfov_error));
  }
  const auto count = static_cast<int>(hfov_errors.size());
  fmt::print("Columbia: {} of {} within 1 degree (baseline {}); median errors {:.3f} in heading, {:.2f}% in hfov\nall: {} right, {} confident\n",
             columbia_right[0], count, columbia_right[1], median_size(heading_errors_deg), 100 * median_size(hfov_errors), right, confident);
  return held && 14 * columbia_right[0] >= 13 * count && median_size(heading_errors_deg) <= 0.15 && median_size(hfov_errors) <= 0.02 &&
         confident >= 0.8 * right;
}

bool fit_deceptions(const Trial& trial) {
  const std::vector<KnownPhoto> sites = known_photos(trial);
  std::map<std::string, std::array<int, 3>> verdicts;
  float highest_ratio = 0;
  int seed = 0;
  for (const KnownPhoto& known : chosen_photos(trial)) {
    const Scene scene = known.settings.scene();
    const Photo photo = load_photo(scene);
    const auto tempt = [&](const std::string& kind, const Scene& told, const Photo& shown) {
      const Fit fit = attempt_fit(told, shown, open_landscape(told, trial.context), known.truth, trial.context).fit;
      ++verdicts[kind].at(static_cast<int>(fit.verdict.level));
      if (!fit.rivals.empty() && fit.best.score() > 10) highest_ratio = std::max(highest_ratio, fit.best.score() / fit.rivals.front().score());
      if (fit.verdict.confident()) fmt::print("{}, {}: {}\n", known.name, kind, fit.verdict.reason);
    };
    Scene changed = scene;
    changed.fit.region = {1 - scene.fit.region.right, scene.fit.region.top, 1 - scene.fit.region.left, scene.fit.region.bottom};
    tempt("mirrored", changed, mirrored(photo));

    ++seed;
    changed = sites.at(known.is_columbia() ? sites.size() - 1 - seed % 3 : seed % 14).settings.scene();
    changed.fit = scene.fit;
    tempt("another site's terrain", changed, photo);

    changed = scene;
    changed.fit.region = {};
    tempt("no mountain", changed, cloudscape(seed));

    // The pixel of one point of the skyline is given the position of another, a fifth of the region away.
    const Landscape land = open_landscape(scene, trial.context);
    const Pose pose = attempt_fit(scene, photo, land, known.truth, trial.context).fit.best.pose;
    const Panorama panorama = silhouettes_in_view(pose, {.near_m = 300}, land, Plate(photo, {}, 800), trial.context);
    const auto skyline_point_m = [&](double share) {
      const auto bearing_rad = static_cast<float>(radians(pose.heading_deg + (scene.fit.region.left + share * (scene.fit.region.right - scene.fit.region.left) - 0.5) * pose.hfov_deg));
      return land.highest_near(horizontal(pose.position_m) + bearing_vector(bearing_rad) * larger(5000.0F, panorama.skyline(bearing_rad).distance_m), 100);
    };
    const Camera camera(pose);
    const Vec2 at_px = camera.project(camera.towards(skyline_point_m(0.6), standard_refraction));
    const LatLon other = land.frame().to_earth(horizontal(skyline_point_m(0.4)));
    changed = scene;
    changed.fit.points = {fmt::format("{},{},{},{}", other.lat_deg, other.lon_deg, at_px.x, std::max(0.0F, at_px.y))};
    tempt("a point on the wrong summit", changed, photo);
  }
  fmt::print("{:<28} confident ambiguous failed\n", "deception");
  for (const auto& [kind, counts] : verdicts) fmt::print("{:<28} {:9} {:9} {:6}\n", kind, counts[0], counts[1], counts[2]);
  fmt::print("the highest ratio of a score over 10 to its rival's is {:.2f}\n", highest_ratio);
  return std::ranges::all_of(verdicts, [](const auto& kind) { return kind.second[0] == 0; });
}

bool fit_archive(const Trial& trial) {
  fmt::print("grey, cropped to 70% off-centre, no EXIF; gaps in px at 1,000 px wide\n{:<24} {:<9} {:>21} {:>22}\n", "photo", "verdict",
             "rms to the whole fit", "median to the photo's");
  std::vector<float> gaps_px;
  for (const KnownPhoto& known : chosen_photos(trial)) {
    if (!known.is_columbia()) continue;
    Scene scene = known.settings.scene();
    const Photo photo = load_photo(scene);
    const Landscape land = open_landscape(scene, trial.context);
    const Fit whole = attempt_fit(scene, photo, land, known.truth, trial.context).fit;
    const Vec2 corner_px{std::round(0.27F * static_cast<float>(photo.width)), 0};
    const Size size{photo.width * 7 / 10, photo.height * 7 / 10};
    scene.fit.crop = scene.fit.free_centre = true;
    const Fit cut = attempt_fit(scene, archive_print(photo, corner_px, size), land, known.truth, trial.context).fit;
    const Panorama panorama = silhouettes_in_view(whole.best.pose, {.near_m = whole.near_m}, land, Plate(photo, {}, 800), trial.context);
    float squares = 0;
    float count = 0;
    for (int bearing = 0; bearing < panorama.sweep().bearings; ++bearing) {
      const Vec3 direction = direction_at(panorama.sweep().bearing_rad(bearing), panorama.crest(bearing, 0).elevation_rad);
      const Vec2 wanted_px = Camera(whole.best.pose).project(direction) - corner_px;
      if (!(wanted_px.x > 0 && wanted_px.x < static_cast<float>(size.width))) continue;
      squares += square(panorama.skyline_above_rad(Camera(cut.best.pose).ray(wanted_px)) / Camera(cut.best.pose).rad_per_px);
      ++count;
    }
    const float scale = 1000 / static_cast<float>(size.width);
    gaps_px.push_back(smaller(999.0F, scale * std::sqrt(squares / count)));
    fmt::print("{:<24} {:<9} {:21.2f} {:22.2f}\n", known.name, cut.verdict.name(), gaps_px.back(), scale * cut.best.misfit_px);
  }
  fmt::print("{} of {} are within 2 px of the whole photo's fit\n", std::ranges::count_if(gaps_px, [](float gap) { return gap <= 2; }), gaps_px.size());

  Scene scene = trial.settings({{"photo", "engabreen/engabreen.jpg"}, {"dem", "engabreen/engabreen_3m.tif"},
                                {"points", "engabreen/control_points.csv"}, {"points_crs", "EPSG:32633"}}).scene();
  const Photo photo = load_photo(scene);
  const Landscape land = open_landscape(scene, trial.context);
  const Evidence evidence = gather_evidence(scene, photo, land, {}, trial.context);
  const Vec3 eye_m = place_points({{{{{}, 770}}, {{446'722, 7'396'671}}, {}}}, scene.fit, land, {1, 1}).front().position_m;
  bool held = quantile(gaps_px, 0.5F) <= 2;
  for (const std::optional<Vec3> given_m : {std::optional(eye_m), std::optional<Vec3>()}) {
    const Pose pose = solve_points(evidence, given_m);
    const float rms_px = points_rms_px(pose, evidence);
    fmt::print("Engabreen, position {}: {:.2f} px rms, hfov {:.2f}, k1 {:.3f}, {:.1f} m from the surveyed camera\n", given_m ? "given" : "sought",
               rms_px, pose.hfov_deg, pose.k1, length(pose.position_m - eye_m));
    held = held && rms_px <= 3.5;
  }
  return held;
}

}  // namespace firn::bench
