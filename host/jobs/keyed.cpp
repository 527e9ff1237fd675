// From a call's keys to the options of Site's jobs, and to the files that those are saved in.
#include "host/jobs/glimpses.hpp"
#include "host/photo/heic.hpp"
#include "host/photo/photo.hpp"
#include "host/reports/fit_folder.hpp"
#include "host/reports/fitted_scene.hpp"
#include "host/reports/located_file.hpp"
#include "host/reports/measurement_folder.hpp"

namespace firn {
namespace {

bool downloads_heights(const SiteOptions& maps) {
  return std::ranges::any_of(maps.dems,
                             [](const std::string& dem) { return is_source_name(option_named("dem"), dem); });
}

/// A picture of one band, such as of classes or temperatures, cannot be matched with a photo.
bool is_photograph(const std::string& file) { return open_picture(file, "the photo")->GetRasterCount() >= 3; }

void require_photo(const Call& call) {
  if (call.scene.photo.file.empty() && !call.inputs.photo)
    throw InputError("there is no photo; give the scene.toml that firn fit wrote, or add `photo`");
}

/// Downloaded heights wait for a job that says where they are wanted.
Result keyed_open(Call& call) {
  if (!downloads_heights(call.scene.terrain)) call.session().site();
  return {};
}

Result keyed_render(Call& call) {
  if (call.settings.has("frames") || call.settings.has("sweep"))
    throw InputError("`frames` and `sweep` make many pictures; call frames with them");
  const OutputOptions output = output_options(call.scene);
  if (call.saves_file("render.png", require_image_path)) {
    require_picture_files(call.saved_to, output, call.input_test());
  } else if (output.has_16_bits || !output.gbuffer.empty() || !output.linear.empty()) {
    throw InputError(
        "`bits`, `gbuffer` and `linear` are of files; give `out` too, or use what the call returns");
  }
  RenderOptions options = render_options(call.scene);
  std::tie(options.picture.keeps_gbuffer, options.picture.keeps_radiance) =
      std::tie(call.inputs.keeps_gbuffer, call.inputs.keeps_radiance);
  return call.site().draw(camera_options(call.scene), options, output);
}

// The tasks of frames, of a series and of many fits travel as the call's own settings.
Result keyed_frames(Call& call) {
  return call.site().frames({}, {}, call.scene.motion, call.saved_to = call.out("frames"), call.executor);
}

Result keyed_series(Call& call) {
  SeriesOptions options = call.scene.series;
  std::tie(options.reference, options.dry_run) = std::tie(call.scene.photo, call.scene.dry_run);
  if (call.executor.leads() && !options.dry_run) call.fit();
  return call.site().series(call.inputs.photos, options, call.saved_to = call.out("series"), call.executor);
}

Result keyed_snowpack(Call& call) {
  return call.site().snowpack(snowpack_options(call.scene), call.saved_to = call.out("snowpack"),
                              call.executor);
}

Result keyed_snow(Call& call) {
  if (call.saves_file("snow.tif", require_tiff_path) && !call.scene.observed_depths.empty())
    call.outputs->claim(call.saved_to.filename().replace_extension(".html"));
  return call.site().map_snow(snow_map_options(call.scene));
}

Result keyed_fit(Call& call) {
  if (!call.inputs.photos.empty())
    return call.site().fit_many(call.inputs.photos, call.scene.fit, call.saved_to = call.out("fit"),
                                call.executor);
  call.scene.fit.keeps_overlay = call.saves_folder("fit", fit_file_names(call.scene.fit.exports));
  const Photo photo = call.photo();
  call.scene = placed_scene(call.scene, photo.exif, call.report);
  return call.site().fit(photo, fit_options(call.scene)).result;
}

Result keyed_possearch(Call& call) {
  if (!call.inputs.photos.empty())
    return call.site().possearch_many(call.inputs.photos, fit_options(call.scene), call.scene.search,
                                      call.saved_to = call.out("possearch"), call.executor);
  const Photo photo = call.photo();
  if (call.scene.search.within.empty() && (call.scene.view.at || photo.exif.place))
    call.scene = placed_scene(call.scene, photo.exif, call.report);
  return call.site()
      .possearch(photo, fit_options(call.scene), call.scene.search, call.saved_to = call.out("possearch"),
                 call.executor)
      .result;
}

Result keyed_measure(Call& call) {
  require_photo(call);
  call.settings.erase("seen");
  const bool saves = call.saves_folder("measure", measurement_files());
  if (call.inputs.photo && call.inputs.camera.contains("time") && !call.latest.has("time") &&
      !call.mountain.common.has("time"))
    call.report.note(
        "an array has no time, so the photo is taken to be of the camera's; give `time` if it is not");
  const Photo photo = call.photo(read_whole_photo);
  const Json fit = call.fit();
  call.settings = settings_to_measure(call.settings, fit, photo, call.report);
  call.scene = call.settings.scene();
  call.scene.measure.keeps_pictures = saves;
  const CameraOptions camera = at_photo_size(camera_options(call.scene), {photo.width, photo.height});
  return call.site()
      .measure(photo, call.site().aim(camera, call.scene.reach), measure_options(call.scene))
      .result;
}

Result keyed_locate(Call& call, bool has_places) {
  const Scene& scene = call.scene;
  if (!call.inputs.points && scene.pixels_file.empty() == scene.places_file.empty())
    throw InputError(
        "give either `pixels` FILE, to find pixels on the ground, or `places` FILE, to find places in the "
        "photo");
  LocateOptions options{has_places ? scene.places_file : scene.pixels_file,
                        call.inputs.points.value_or(LocateOptions().points), scene.area.crs, scene.reach};
  options.photo = scene.photo;
  options.keeps_picture = call.saves_file("located.csv", require_table_path) && has_places;
  if (options.keeps_picture) call.outputs->claim(call.saved_to.filename().replace_extension(".png"));
  const Json fit = call.fit();
  CameraOptions asked = camera_options(scene);
  if (!scene.photo.file.empty() &&
      (!(asked.size && call.inputs.points) || scene.photo.file != call.fitted_photo)) {
    const Photo photo = call.photo();
    call.follow_camera_into(photo);
    asked = at_photo_size(camera_options(scene), {photo.width, photo.height});
  }
  if (!asked.size)
    throw InputError(
        "the size of the picture is not known; give the scene.toml that firn fit wrote, or `photo`, or "
        "`size`");
  const Camera camera = call.site().aim(asked, scene.reach);
  if (has_places) return call.site().project(camera, options);
  options.errors = locating_errors(scene, fit, camera, call.report);
  return call.site().locate(camera, options);
}

Result keyed_rectify(Call& call) {
  require_photo(call);
  if (call.saves()) call.saved_to = call.out("ortho.tif");
  call.fit();
  if (call.settings.has("region") && !call.latest.has("region"))
    call.report.note("only the scene's region of the photo is used; give `region` 0,0,1,1 for all of it");
  if (call.inputs.photo) {
    call.follow_camera_into(*call.inputs.photo);
  } else if (call.scene.photo.file != call.fitted_photo && is_photograph(call.scene.photo.file)) {
    call.follow_camera_into(read_photo(call.scene.photo.file));
  }
  std::variant<Path, Photo> picture = Path(call.scene.photo.file);
  if (call.inputs.photo) picture = std::move(*call.inputs.photo);
  return call.site().rectify(std::move(picture), camera_options(call.scene), rectify_options(call.scene),
                             call.saved_to);
}

Result keyed_terrain(Call& call) {
  if (call.saves()) call.saved_to = call.out("terrain.tif");
  call.fit();
  LayerOptions options = layer_options(call.scene);
  if (std::ranges::count(options.layers, Layer::viewshed) > 0 &&
      (call.scene.view.at || call.scene.view.hfov_deg))
    options.observer = camera_options(call.scene);
  // A position in the call itself is seen from all round, even where its scene has a camera.
  if (call.latest.has("at") && !call.latest.has("hfov")) options.observer.hfov_deg.reset();
  // Files are mapped whole, so their frame starts from their own middle.
  SiteOptions maps = site_options(call.scene);
  if (!options.area.bounds && !downloads_heights(maps)) maps.subject.reset();
  return call.site(maps).terrain(options, call.saved_to);
}

Result keyed_viewer(Call& call) {
  call.saves_file("ridges.html", require_page_path);
  CameraOptions camera = camera_options(call.scene);
  camera.position = call.scene.view.at;
  return call.site().viewer(camera, call.scene, viewer_options(call.scene));
}

Result keyed_landform(Call& call) {
  const std::string dem = call.scene.measure.check;
  if (dem.empty()) {
    if (call.inputs.file.empty())
      throw InputError("there is no recipe; give one, such as " +
                       (configs_folder() / "landforms/meadow.toml").string() + ", or `check` DEM");
    call.saves_folder(call.inputs.file.stem(), landform_files());
    return make_landform_in(call.session());
  }
  if (!call.inputs.file.empty())
    throw InputError("`check` measures a DEM and makes nothing; leave out the recipe, or give it as the DEM");
  call.job = "gates";
  call.saves_folder("gates", {"gates.json", "gates.html"});
  call.scene = call.settings.erase("check").add("dem", dem).scene();
  return call.site().check_landform();
}

Result keyed_sheet(Call& call) {
  if (call.inputs.file.empty())
    throw InputError("there is no sheet file; give one, such as " +
                     (configs_folder() / "sheets/demo.toml").string());
  call.saved_to = call.out(call.inputs.file.stem().string() + "-sheet");
  return make_sheet_in(call.session(), call.mountain.common.under(call.latest), call.saved_to, call.executor);
}

}  // namespace

Result run_keyed(const std::string& job, Call& call) {
  static const std::map<std::string, Result (*)(Call&)> jobs{
      {"open", keyed_open},
      {"render", keyed_render},
      {"frames", keyed_frames},
      {"snow", keyed_snow},
      {"fit", keyed_fit},
      {"possearch", keyed_possearch},
      {"measure", keyed_measure},
      {"series", keyed_series},
      {"snowpack", keyed_snowpack},
      {"rectify", keyed_rectify},
      {"terrain", keyed_terrain},
      {"viewer", keyed_viewer},
      {"landform", keyed_landform},
      {"sheet", keyed_sheet},
      {"locate", [](Call& own) { return keyed_locate(own, !own.scene.places_file.empty()); }},
      {"project", [](Call& own) { return keyed_locate(own, true); }},
      {"glimpse-photo", glimpse_photo},
      {"glimpse-ridges", glimpse_ridges},
      {"glimpse-ground", glimpse_ground},
      {"glimpse-snow", glimpse_snow},
      {"glimpse-record", glimpse_record},
      {"fetch", [](Call& own) -> Result { return fetch_for(own.session(), own.latest); }},
      {"prune", [](Call& own) -> Result { return prune_cache(own.session()); }},
      {"info", [](Call& own) -> Result { return describe_site(own.session()); }}};
  if (!jobs.contains(job)) throw InputError("there is no job '" + job + "'; give the name of a command");
  return jobs.at(job)(call);
}

Result Site::sheet(const Path& file, const Keys& keys, const Path& folder, Executor& executor) {
  return Mountain({}, {&executor}).run("sheet", Settings::of(keys).add("out", folder).keys(), {file});
}

Result Site::landform(const Path& recipe, const Keys& keys) {
  return Mountain({}, {}).run("landform", keys, {recipe});
}

}  // namespace firn
