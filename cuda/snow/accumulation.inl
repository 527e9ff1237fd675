/// A(z), the winter's snowfall on level ground out of the wind.
FIRN_SHARED Real accumulation_m(const SnowModel& snow, Real height_m) {
  return clamped(
      snow.accumulation_per_m * (height_m - snow.accumulation_base_m) + snow.accumulation_at_base_m, 0.0F,
      snow.accumulation_cap_m);
}
