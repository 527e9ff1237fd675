/// The column and the row of each item, in rows of `columns`.
FIRN_SHARED Real2 places_in_rows(Items items, int columns) {
  const int row = items.first / columns;
  Real2 place{static_cast<float>(items.first - row * columns) + lane_numbers(items), static_cast<float>(row)};
  for (const auto length = static_cast<float>(columns); any(place.x >= length);)
    place = pick(place.x >= length, place + Vec2{-length, 1}, place);
  return place;
}

/// What `scalar` makes of each lane's value.
template <class Result, class Value, class Lanes, class Scalar>
FIRN_KERNEL Result map_lanes(Items items, const Lanes& values, const Scalar& scalar) {
  decltype(scalar(Value())) results[lane_count]{};
  for_each_lane<Value>(items, values,
                       [&](int item, const Value& value) { results[item - items.first] = scalar(value); });
  return each_lane<Result>(items, [&](int item) { return results[item - items.first]; });
}
