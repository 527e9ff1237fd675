// The name, unit, range and meaning of every setting.
#include <fmt/format.h>

#include <algorithm>

#include "firn/errors.hpp"
#include "host/io/http.hpp"
#include "host/io/text.hpp"
#include "host/settings/calibration_file.hpp"
#include "host/settings/option.hpp"
#include "host/snow/climate.hpp"

namespace firn {
namespace {

using Text = const std::string&;

Size parse_size(Text text) {
  const std::vector<std::string> sides = split(replaced(lower_case(text), "×", "x"), "x,");
  if (sides.size() != 2) throw InputError("write it as WIDTHxHEIGHT, such as 1920x1280");
  const Size size{parse_whole(sides[0], 1, longest_picture_side),
                  parse_whole(sides[1], 1, longest_picture_side)};
  if (static_cast<double>(size.width) * size.height > most_picture_pixels) {
    throw InputError(fmt::format("a picture is limited to {:.0f} million pixels; choose a smaller size",
                                 most_picture_pixels / 1e6));
  }
  return size;
}

Interval parse_hfov(Text text) {
  const std::vector<std::string> ends = split(text, ":");
  const Interval hfov_deg{parse_number(ends.front(), 0.05, 360), parse_number(ends.back(), 0.05, 360)};
  if (ends.size() > 2 || hfov_deg.low > hfov_deg.high)
    throw InputError("give one angle, or a range as MIN:MAX");
  return hfov_deg;
}

Region parse_region(Text text) {
  const std::vector<double> sides = parse_numbers(text, "X0,Y0,X1,Y1");
  const Region region{sides[0], sides[1], sides[2], sides[3]};
  if (region.left < 0 || region.top < 0 || region.right > 1 || region.bottom > 1 ||
      region.left >= region.right || region.top >= region.bottom) {
    throw InputError("give the top left and bottom right corners as shares from 0 to 1, such as 0,0,1,0.5");
  }
  return region;
}

/// The last four parts are its sides, so that a name may hold any character.
NamedBox parse_box(Text text, std::size_t earlier) {
  std::size_t start = text.size();
  for (int part = 0; part < 4 && start != std::string::npos; ++part)
    start = start == 0 ? std::string::npos : text.find_last_of(",:=", start - 1);
  const std::string name = start == std::string::npos ? "" : trimmed(text.substr(0, start));
  return {name.empty() ? fmt::format("box {}", earlier + 1) : name, parse_region(text.substr(start + 1))};
}

SunPosition parse_sun(Text text) {
  const std::vector<double> angles_deg = parse_numbers(text, "AZIMUTH,ELEVATION");
  if (std::abs(angles_deg[0]) > 360 || std::abs(angles_deg[1]) > 90) {
    throw InputError("give an azimuth from 0 to 360, then an elevation from -90 to 90");
  }
  return {angles_deg[0], angles_deg[1]};
}

void add_run(OptionTable& table, RunSettings& run) {
  table.begin_group(run_group);
  table.path("out", "PATH", "the file or folder to write", run.out);
  table.flag("json", "print the result as one JSON object", run.json);
  table.choice("backend", "where kernels run", run.backend, {"auto", "cuda", "cpu"});
  table.whole("threads", "how many CPU threads to use (all cores)", run.threads, 1, 4096);
  table.path("cache_dir", "DIR",
             "the folder for downloads and prepared snow (FIRN_CACHE_DIR, else the XDG cache)",
             run.cache_folder);
  table.flag("no_cache", "neither read nor write the cache", run.no_cache);
  NetworkOptions& network = run.network;
  table.flag("offline", "never use the network", network.offline);
  table.flag("recheck", "ask again for tiles that a server did not have", network.recheck);
  table.add("contact", "TEXT",
            "your e-mail or web address, which Commons needs with each request (FIRN_CONTACT)",
            [&](Text text) {
              if (text.find_first_of("\r\n") != std::string::npos) throw InputError("write it on one line");
              network.contact = text;
            });
  table.begin_group("Cache");
  table.number("keep", "MB", "how much of the cache to keep", run.keep_mb, {0, 1e9});
  table.begin_group(network_group);
  const auto url = [&](Text name, Text help, std::string& field) {
    table
        .add("url." + name, "URL", help,
             [&field](Text text) {
               if (!is_web_address(text)) throw InputError("start it with https:// or http://");
               field = text.substr(0, text.find_last_not_of('/') + 1);
             })
        .fallback = field;
  };
  url("3dep", "the 3DEP folder that holds 13/ and 1m/", network.urls.usgs);
  url("lidar_catalogue", "The National Map's product search", network.urls.lidar_catalogue);
  url("copernicus", "where Copernicus's 30 m tiles are served", network.urls.copernicus);
  url("copernicus_90", "where its 90 m tiles are served", network.urls.copernicus_90);
  url("worldcover", "where WorldCover's tiles are served", network.urls.worldcover);
  url("commons", "the API of Wikimedia Commons", network.urls.commons);
  table.whole("network.timeout_s", "the seconds without data after which a request has failed",
              network.timeout_s, 1, 3600);
  table.whole("network.retries", "how many more attempts follow a failure", network.retries, 0, 20);
  table.number("network.backoff_s", "S", "the first wait between attempts, which then doubles",
               network.backoff_s, {0, 60});
}

void add_terrain(OptionTable& table, Scene& scene) {
  SiteOptions& terrain = scene.terrain;
  table.begin_group("Terrain");
  table.paths(
      "dem",
      "heights in any GDAL format, or 3dep, 3dep-lidar, copernicus, demo for a made peak, or a landform's "
      "recipe; repeat it to nest them",
      terrain.dems);
  table.add("dem_crs", "EPSG:N", "the coordinate system of every input file that has none",
            [&](Text text) { terrain.fallback_crs = text; });
  // It is read before the places that it serves.
  table.add("crs", "EPSG:N",
            "a map's coordinate system, in which any place may be given as X,Y[,Z]; maps and located points "
            "are written in it (the finest DEM's)",
            [&](Text text) {
              parse_crs(text);
              scene.map.area.crs = scene.picture.overlay_crs = text;
            });
  table.add("z_unit", "UNIT", "the unit of the DEMs' heights, in place of their own: m, ft or us-ft",
            [&](Text text) { terrain.z_unit = text; });
  table
      .add("z_offset", "FILE=M",
           "metres to add to one DEM's heights, if its vertical datum is not the others'",
           [&](Text text) {
             const std::size_t equals = text.rfind('=');
             if (equals == std::string::npos)
               throw InputError("write it as FILE=METRES, such as lidar.tif=-47.5");
             terrain.z_offsets_m[Path(trimmed(text.substr(0, equals))).filename()] =
                 parse_number(text.substr(equals + 1), -5000, 5000);
           })
      .repeatable = true;
  table.choice("below_sea_level", "what a DEM's heights below 0 m are", terrain.below_sea_level,
               {"auto", "water", "land"});
  table.paths("cover",
              "land cover: a file of WorldCover's codes, or worldcover, or none (worldcover with downloaded "
              "heights, else estimated)",
              terrain.covers);
  table.paths("glaciers", "glacier outlines, or a raster that is positive on ice", terrain.glaciers);
  table.path("vegetation_height", "FILE",
             "a raster of the vegetation's height in metres, which says where forest is",
             terrain.vegetation_height);
  table.path("detail", "FILE", "a landform's detail.tif, for grass and boulders close up", terrain.detail);
  table
      .add("credit", "TEXT", "a data credit to store in the outputs",
           [&](Text text) { terrain.credits.push_back(text); })
      .repeatable = true;
  table.place("subject", "the place round which terrain and snow are finest (what the camera looks at)",
              scene.subject);
  table.number("range", "KM", "ground farther from the camera than this is ignored", scene.reach.range_km,
               {0.01, 500});
  table.number("near", "M", "ground closer to the camera than this is ignored", scene.reach.near_m,
               {0, 500'000});
  table.whole("seed", "the seed of invented detail and of landforms", scene.picture.detail.seed, 0,
              100'000'000);
}

void add_camera(OptionTable& table, ViewSettings& view) {
  table.begin_group("Camera");
  table.place("at", "the camera's position, or a place's name; without ALT it stands on the ground", view.at);
  table.number("eye_height", "M", "the camera's height above the ground, if its position has no ALT",
               view.eye_height_m, {0.1, 20'000});
  table.number("heading", "DEG", "the camera's direction, clockwise from true north", view.heading_deg,
               {-360, 360});
  table.number("pitch", "DEG", "how far the camera looks up from level", view.pitch_deg, {-90, 90});
  table.number("roll", "DEG", "positive lowers the camera's right side", view.roll_deg, {-180, 180});
  table.place("look_at", "a place to aim at, instead of a heading and pitch (the highest ground)",
              view.look_at);
  table.add(
      "hfov", "DEG",
      "the angle across the full width; a fit also takes a range MIN:MAX, and by default searches 3:130",
      [&](Text text) { view.hfov_deg = parse_hfov(text); }, Option::Kind::number);
  table.number("k1", "K", "radial distortion: a ray at tangent r lands at r (1 + k1 r^2)", view.k1,
               {-10, 10});
}

void add_lens(OptionTable& table, ViewSettings& view) {
  LensModel& lens = view.lens;
  table.begin_group("Lens");
  table.add("projection", "NAME",
            "perspective, cylindrical, equirectangular or fisheye (perspective; in a fit, what the photo's "
            "tags say)",
            [&](Text text) {
              const std::vector<std::string> names(projection_names.begin(), projection_names.end());
              view.lens.projection = static_cast<Projection>(
                  std::ranges::find(names, parse_choice(text, names)) - names.begin());
              view.names_projection = true;
            });
  table.number("k2", "K", "radial distortion: the factor on r^4, as in OpenCV", lens.k2, {-1000, 1000});
  table.number("k3", "K", "the factor on r^6", lens.k3, {-1e5, 1e5});
  table.number("k4", "K", "the factor on r^8, as in OpenCV's fisheye", lens.k4, {-1000, 1000});
  table.number("p1", "P", "tangential distortion down the picture, as in OpenCV", lens.p1, {-0.1, 0.1});
  table.number("p2", "P", "tangential distortion across it", lens.p2, {-0.1, 0.1});
  table.number("pixel_aspect", "RATIO", "the focal length down the picture, over that across it (1)",
               lens.pixel_aspect, {0.25, 4});
  table.number("tilt", "DEG", "how far a panorama's axis leans back", lens.tilt_deg, {-90, 90});
  // It is read after the settings that it stands for.
  table.add(
      "camera", "FILE",
      "a calibrated lens: OpenCV's YAML, XML or JSON, COLMAP's cameras.txt, or a camera.json",
      [&](Text text) { apply_calibration(read_calibration(text), view); }, Option::Kind::path);
}

void add_light(OptionTable& table, Scene& scene) {
  table.begin_group("Season");
  table.add("time", "ISO8601", "the date and time, such as 2020-07-01T19:30-07:00 (local noon in midsummer)",
            [&](Text text) { scene.time = parse_time(text); });
  table.number("snowline", "M",
               "the height at which level, open ground has just melted out; not the lowest snow (estimated "
               "from the date and latitude)",
               scene.snowline_m, {lowest_snowline_m, 9000});
  table.number("treeline", "M",
               "the height at which forest ends, where no cover is mapped (estimated from the place)",
               scene.cover.treeline_m, {-500, 9000});
  table.number("canopy", "M", "the height of the trees, for a DEM of bare earth", scene.picture.canopy_m,
               {0, 100});
  // Presets are read before the keys that they set, so that those win.
  table
      .add("snow_model", "NAME",
           "firn; firn-0.2 for the model of that release; or study for a simple baseline with only shelter "
           "and sliding",
           [&](Text text) {
             const std::string name = parse_choice(text, {"firn", "firn-0.2", "study"});
             if (name == "firn") return;
             scene.snow = name == "study" ? study_snow_model() : first_snow_model();
             scene.melt = name == "study" ? study_melt_model : first_melt_model;
           })
      .fallback = "firn";
  table.add("holding_law", "NAME",
            "how much snow a slope can hold: snowslide or gentle, in place of the snow model's own law",
            [&](Text text) {
              (parse_choice(text, {"snowslide", "gentle"}) == "gentle" ? hold_gently
                                                                       : hold_as_snowslide)(scene.snow);
            });
  Option& wind = table.add(
      "wind_from", "DEG",
      "the bearing that winter storms come from, which decides where snow drifts; or fit, for firn snow to "
      "find it",
      [&](Text text) {
        scene.map.fits_wind = lower_case(text) == "fit";
        if (!scene.map.fits_wind)
          scene.snow.wind_from_deg = static_cast<float>(parse_number(text, -360, 360));
      },
      Option::Kind::number);
  wind.fallback = fmt::format("{}", scene.snow.wind_from_deg);
  wind.check = [&scene] { parse_number(fmt::format("{}", scene.snow.wind_from_deg), -360, 360); };
  table.begin_group("Light");
  table.add("moment", "WHEN",
            "a time of day on the date of --time: noon, a solar time such as 15:30, or rising DEG or setting "
            "DEG for the sun's elevation",
            [&](Text text) { scene.moment = parse_moment(text); });
  table.add("sun", "AZ,EL", "the sun's azimuth and elevation, instead of the time's",
            [&](Text text) { scene.sun = parse_sun(text); });
  table.number("visual_range", "KM", "the distance at which haze at sea level leaves 2% contrast",
               scene.radiometry.air.visual_range_km, {1, 100'000});
  table
      .add("haze", "NAME", "physical, or simple to fade to the horizon's colour",
           [&](Text text) {
             scene.radiometry.air.simple_haze = parse_choice(text, {"physical", "simple"}) == "simple";
           })
      .fallback = "physical";
  table.number("overcast", "SHARE", "the share of the light that comes from an even sheet of cloud",
               scene.radiometry.air.overcast, {0, 1});
  table.number("exposure", "STOPS", "how much brighter than the automatic exposure",
               scene.radiometry.exposure_stops, {-20, 20});
  table.colour("white_balance", "the gain of each colour channel", scene.radiometry.film.white_balance,
               {0.001, 1000});
}

void add_picture(OptionTable& table, Scene& scene) {
  table.begin_group("Picture");
  table.choice("style", "the kind of picture", scene.picture.style,
               {"physical", "paint", "ridges", "depth", "hillshade"});
  table.add("size", "WxH",
            "the picture's size in pixels (1920x1280; 320x214 for paint; 4096x768 for a panorama)",
            [&](Text text) { scene.view.size = parse_size(text); });
  table.flag("panorama", "draw bearing and elevation linearly in x and y; hfov may then be 360",
             scene.view.panorama);
  table.whole("supersample", "N x N rays for each pixel (2; 3 to 1 for paint, by its size; 1 for depth)",
              scene.picture.supersample, 1, 8);
  table.whole("scale", "enlarge each pixel to N x N", scene.picture.scale, 1, 32);
  table.choice("debug_view", "show what a painting is made from", scene.picture.debug_view,
               {"material", "family", "band", "relief", "step", "lightness", "yellowness"});
  table.path("pair", "PHOTO", "put this photo on the left, and compare the two", scene.picture.pair);
  table.path("linear", "FILE.tif", "also write the physical style's radiance as floats",
             scene.picture.linear);
  table.path("gbuffer", "FILE.tif", "also write what each pixel sees, as named float bands",
             scene.picture.gbuffer);
}

void add_fit(OptionTable& table, FitSettings& fit) {
  table.begin_group("Photo");
  table.path("photo", "FILE",
             "the photo, if it does not follow the command; to fetch, a Commons title File:NAME", fit.photo);
  table.add("region", "X0,Y0,X1,Y1", "the part of the photo to use, as shares of its size",
            [&](Text text) { fit.region = parse_region(text); });
  table.path("mask", "FILE", "a picture that is white where the photo is to be ignored", fit.mask);
  table.begin_group("Fit");
  table
      .add("point", "LAT,LON,X,Y",
           "a control point: a place, or a summit's name, and its pixel; ALT may follow LON",
           [&](Text text) { fit.points.push_back(text); })
      .repeatable = true;
  table.path("points", "FILE.csv", "a table of control points", fit.points_file);
  table.add("points_crs", "EPSG:N",
            "the coordinate system of that table's x and y (that of --crs, else the finest DEM's)",
            [&](Text text) { fit.points_crs = text; });
  table.number("snap", "M", "move the camera to the highest ground within this distance", fit.snap_m,
               {0, 20'000});
  table.number("position_error", "M", "how far the camera may be from its position; 0 keeps it there",
               fit.position_error_m, {0, 200});
  table.flag("export", "also write the camera for COLMAP and as glTF", fit.exports);
  table.flag("crop", "the photo was cropped, so EXIF's focal length is no guide", fit.crop);
  table.flag("free_centre", "also fit the principal point", fit.free_centre);
  table.flag("ignore_exif", "take nothing but the orientation from EXIF", fit.ignore_exif);
  table.choice("score", "firn's cues, or the mean gradient as a baseline", fit.score,
               {"combined", "gradient"});
  table.begin_group("Search");
  table.number("radius", "KM", "how far from the given position to search", fit.search.radius_km, {0.01, 50});
  table.number("step", "M", "the distance between the standpoints that are tried", fit.search.step_m,
               {1, 20'000});
}

void add_measure(OptionTable& table, MeasureSettings& measure) {
  table.begin_group("Measure");
  table
      .add("box", "NAME:X0,Y0,X1,Y1", "a part of the photo to report on, as shares of its size",
           [&](Text text) { measure.boxes.push_back(parse_box(text, measure.boxes.size())); })
      .repeatable = true;
  table.path("zones", "FILE", "polygons that each get their own figures", measure.zones);
  table.number("camera_error", "DEG",
               "one standard deviation of the camera's aim (the misfit of the control points of the fit "
               "beside the scene)",
               measure.camera_error_deg, {0, 10});
  table
      .add("measure.undetermined", "KEY",
           "a setting that firn measure wrote, but that its photo does not determine", [](Text) {})
      .repeatable = true;
}

void add_viewer(OptionTable& table, ViewerSettings& viewer) {
  table.begin_group("Viewer");
  table.choice("look", "how the page first draws the terrain", viewer.look, {"ridges", "snow"});
  table.choice("palette", "the colours of the ridges", viewer.palette, {"print", "dawn", "ink"});
  table.number("exaggeration", "RATIO", "the factor by which heights are stretched", viewer.exaggeration,
               {0.5, 5});
  table.number("budget", "MB", "the largest size of the page's file", viewer.budget_mb, {0.3, 200});
}

void add_series(OptionTable& table, SeriesSettings& series) {
  table.begin_group("Series");
  table.add(
      "time_zone", "NAME",
      "the IANA zone of the camera's clock, such as Europe/Vienna (the longitude's, with no summer time)",
      [&](Text text) {
        offset_in_zone_s(text, parse_time("2000-01-01"));
        series.time_zone = text;
      });
  table.add("time_format", "FORMAT",
            "how times are written in the frames' names or table, such as %d.%m.%y_%H%M (year first)",
            [&](Text text) {
              if (text.find('%') == std::string::npos)
                throw InputError("write it with %Y or %y, %m, %d, %H, %M and %S");
              series.time_format = text;
            });
  table.whole("read_size", "the length in pixels to which the region of a larger frame is reduced",
              series.read_size_px, 200, 3000);
  table.flag("assimilate", "fit the snow model to each frame, and map its snow where the camera cannot see",
             series.assimilate);
}

void add_sheet(OptionTable& table, Scene& scene) {
  SheetSettings& sheet = scene.sheet;
  const auto names = [&](Text key, Text help, std::vector<std::string>& field) {
    table.add(key, "NAME,...", help, [&field](Text text) {
      std::ranges::transform(split(text, ","), std::back_inserter(field), as_name);
    });
  };
  table.begin_group(sheet_group);
  table.add("title", "TEXT", "the title of a page or a sheet, or of a sheet's peak, season or light",
            [&](Text text) { sheet.title = text; });
  names("peaks",
        "the sheet's peaks, from configs/peaks or its own file (the subject, else the highest ground)",
        sheet.peaks);
  table.add("distances", "KM,...", "the distances from the summit at which to find standpoints",
            [&](Text text) {
              for (Text part : split(text, ",")) sheet.distances_km.push_back(parse_number(part, 0.01, 500));
            });
  names("seasons", "the sheet's seasons, from configs/seasons or its own file", sheet.seasons);
  names("lights", "the sheet's lights, from configs/lights or its own file", sheet.lights);
  table.place("seen_from",
              "a place on the side of the peak where standpoints are wanted (the peak's viewpoints)",
              sheet.seen_from);
  table.flag("dry_run", "only list the work, with the cost of a sheet's", scene.run.dry_run);
}

}  // namespace

std::vector<Option> options_of(Scene& scene) {
  OptionTable table(&scene.map.area.crs);
  add_terrain(table, scene);
  add_camera(table, scene.view);
  add_lens(table, scene.view);
  add_light(table, scene);
  add_picture(table, scene);
  add_map_options(table, scene);
  add_fit(table, scene.fit);
  add_measure(table, scene.measure);
  add_series(table, scene.series);
  add_sheet(table, scene);
  add_viewer(table, scene.viewer);
  add_landform_options(table, scene.landform);
  add_run(table, scene.run);
  add_model_options(table, scene);
  return std::move(table).options();
}

}  // namespace firn
