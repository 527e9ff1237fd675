FIRN_KERNEL void run_lanes(const DepthShader& job, Items pixels) {
  const auto here_m = load_lanes<Real>(job.distance_m, pixels.first);
  const Real nearness =
      1 - 0.8F * saturate(log_of(larger(1.0F, here_m / job.nearest_m)) * job.per_log_distance);
  store_lanes(grey(pick(here_m < infinity, square(nearness), Real(0.0F))), job.picture, pixels.first);
}

FIRN_KERNEL void run_lanes(const Developer& job, Items pixels) {
  const auto radiance = load_lanes<Real3>(job.picture, pixels.first);
  const Real3 colour = job.straight ? radiance : film_response(job.film, radiance);
  const Real red = srgb_code(colour.x);
  const bool is_grey = every(colour.x == colour.y && colour.x == colour.z);
  Real3 codes = is_grey ? grey(red) : Real3{red, srgb_code(colour.y), srgb_code(colour.z)};
  if (job.dithered_width > 0) {
    // Roberts's R2 sequence, whose values are spread evenly over every few pixels.
    const Real2 place = places_in_rows(pixels, job.dithered_width);
    const Real turns = place.x * 0.7548777F + (place.y + static_cast<float>(job.first_row)) * 0.5698403F;
    codes = codes + grey(0.998F * (turns - floor_of(turns) - 0.5F));
  }
  for_each_lane<Vec3>(pixels, codes, [&](int pixel, Vec3 code) {
    job.pixels[pixel] = {static_cast<std::uint8_t>(code.x), static_cast<std::uint8_t>(code.y),
                         static_cast<std::uint8_t>(code.z)};
  });
}

FIRN_KERNEL void run_lanes(const ColourModeller& job, Items items) {
  const Real3 radiance = radiance_of(load_lanes<LaneAppearance>(job.looks, items.first), job.materials);
  store_lanes(lab_of(film_response(job.film, radiance * job.exposure)), job.colours, items.first);
}
