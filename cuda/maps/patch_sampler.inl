// A texel of either kind travels as the four bytes of a Real.

struct ColourSum {
  Real3 codes{};
  Real opacity = 0.0F;

  FIRN_KERNEL void add(Real texel, Real weight) {
    const Bits bytes = as_bits(recast<Whole>(texel));
    const auto code = [&](unsigned byte) { return real_of(as_whole((bytes >> (8 * byte)) & 255U)); };
    const Real share = weight * code(3);
    codes = codes + Real3{code(0), code(1), code(2)} * share;
    opacity = opacity + share;
  }
  [[nodiscard]] FIRN_KERNEL Real mean(Real weights) const {
    const Real3 code = codes * pick(opacity > 0, 1 / opacity, Real(0.0F)) + Real3{0.5F, 0.5F, 0.5F};
    const auto byte = [](Real value) { return as_bits(whole_of(value)); };
    return recast<Real>(as_whole(byte(code.x) + byte(code.y) * 0x100U + byte(code.z) * 0x10000U +
                                 byte(opacity / weights + 0.499F) * 0x1000000U));
  }
};

struct ValueSum {
  Real sum = 0.0F;
  Real known = 0.0F;

  FIRN_KERNEL void add(Real texel, Real weight) {
    const Truth counts = is_known(texel) && weight > 0;
    sum = pick(counts, sum + weight * texel, sum);
    known = pick(counts, known + weight, known);
  }
  [[nodiscard]] FIRN_KERNEL Real mean(Real weights) const {
    return pick(2 * known < weights, Real(unknown), sum / known);
  }
};

template <class Texel>
FIRN_KERNEL void run_lanes(const PatchSampler<Texel>& job, Items items) {
  const Vec2 size{static_cast<float>(job.width), static_cast<float>(job.height)};
  const auto in_texels = [&](Real2 px) {
    return Real2{px.x * job.texels_per_px.x, px.y * job.texels_per_px.y};
  };
  const Real2 middle =
      in_texels(each_lane<Real2>(items, [&](int item) { return job.patches[item].middle_px; }));
  const Truth inside = middle.x >= 0 && middle.y >= 0 && middle.x < size.x && middle.y < size.y;
  const auto texel_at = [&](Real2 at) { return Lookup{whole_of(at.y) * job.width + whole_of(at.x)}; };
  std::conditional_t<std::is_same_v<Texel, Rgba>, ColourSum, ValueSum> sum;
  Real mean = sum.mean(1.0F);
  if (any(inside) && job.filter.nearest) {
    mean = pick(inside, texel_at(pick(inside, middle, Real2{})).template read<Real>(job.texels), mean);
  } else if (any(inside)) {
    const Real2 first_side =
        in_texels(each_lane<Real2>(items, [&](int item) { return job.patches[item].first_side_px; }));
    const Real2 second_side =
        in_texels(each_lane<Real2>(items, [&](int item) { return job.patches[item].second_side_px; }));
    const auto taps_along = [&](Real2 side) {
      return clamped(-floor_of(-length(side)), 1.0F, static_cast<float>(job.filter.most_taps));
    };
    const Real2 taps{taps_along(first_side), taps_along(second_side)};
    const Real2 first_step = first_side * (1 / taps.x);
    const Real2 second_step = second_side * (1 / taps.y);
    const Real2 start = middle + (first_step - first_side + second_step - second_side) * 0.5F;
    const int right = job.width > 1 ? 1 : 0;
    const int below = job.height > 1 ? job.width : 0;
    for (int row = 0; any(inside && static_cast<float>(row) < taps.y); ++row) {
      for (int column = 0;; ++column) {
        const Vec2 tap{static_cast<float>(column), static_cast<float>(row)};
        const Truth counts = inside && tap.x < taps.x && tap.y < taps.y;
        if (!any(counts)) break;
        const Real2 place = start + first_step * tap.x + second_step * tap.y;
        const Real2 at{clamped(place.x - 0.5F, 0.0F, size.x - 1), clamped(place.y - 0.5F, 0.0F, size.y - 1)};
        const Real2 corner{floor_of(larger(0.0F, smaller(at.x, size.x - 2))),
                           floor_of(larger(0.0F, smaller(at.y, size.y - 2)))};
        const Real2 share = at - corner;
        const Lookup first = texel_at(corner);
        const Real2 rows = pick(counts, Real2{1 - share.y, share.y}, Real2{});
        sum.add(first.read<Real>(job.texels), (1 - share.x) * rows.x);
        sum.add(first.read<Real>(job.texels, right), share.x * rows.x);
        sum.add(first.read<Real>(job.texels, below), (1 - share.x) * rows.y);
        sum.add(first.read<Real>(job.texels, below + right), share.x * rows.y);
      }
    }
    mean = sum.mean(taps.x * taps.y);
  }
  for_each_lane<Texel>(items, mean, [&](int item, Texel texel) { job.means[item] = texel; });
}
