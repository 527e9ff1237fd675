// Vectors for twins. Highway includes each twin's file once for each instruction set, and so this one too.
#if defined(FIRN_LANES_SEEN) == defined(HWY_TARGET_TOGGLE)
#ifdef FIRN_LANES_SEEN
#undef FIRN_LANES_SEEN
#else
#define FIRN_LANES_SEEN
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "cuda/core/maths.hpp"

HWY_BEFORE_NAMESPACE();
namespace firn::on_cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, 16> floats;
inline constexpr hn::RebindToSigned<decltype(floats)> ints;
inline constexpr int lanes = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;
using Mask = hn::Mask<decltype(floats)>;

HWY_INLINE Floats all(float value) { return hn::Set(floats, value); }
HWY_INLINE Ints all(int value) { return hn::Set(ints, value); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(floats, mask); }
HWY_INLINE Floats load(const float& first) { return hn::LoadU(floats, &first); }
HWY_INLINE void store(Floats values, float& first) { hn::StoreU(values, floats, &first); }
HWY_INLINE Floats pick(Mask mask, Floats yes, Floats no) { return hn::IfThenElse(mask, yes, no); }

/// Rounded towards zero. Highway's conversion also saturates, which costs more than it does.
HWY_INLINE Ints whole(Floats values) {
#if HWY_TARGET == HWY_AVX3
  return {_mm512_maskz_cvttps_epi32(0xFFFF, values.raw)};
#elif HWY_TARGET == HWY_AVX2
  return {_mm256_cvttps_epi32(values.raw)};
#else
  return hn::ConvertTo(ints, values);
#endif
}

// As their scalar namesakes, to the bit.
#if HWY_ARCH_X86
HWY_INLINE Floats larger(Floats kept, Floats other) { return hn::Max(other, kept); }
HWY_INLINE Floats smaller(Floats kept, Floats other) { return hn::Min(other, kept); }
#else
HWY_INLINE Floats larger(Floats kept, Floats other) { return pick(other > kept, other, kept); }
HWY_INLINE Floats smaller(Floats kept, Floats other) { return pick(other < kept, other, kept); }
#endif
HWY_INLINE Floats mix(Floats from, Floats to, Floats share) { return from + (to - from) * share; }

HWY_INLINE Floats quick_atan(Floats tangent) {
  const Floats size = Abs(tangent);
  const Floats x = smaller(size, all(1.0F)) / larger(size, all(1.0F));
  Floats series = all(0.0F);
  for (const float term : {0.0208351F, -0.0851330F, 0.1801410F, -0.3302995F, 0.9998660F})
    series = all(term) + x * x * series;
  return CopySign(pick(size > all(1.0F), all(pi / 2) - x * series, x * series), tangent);
}

struct Pair {
  Floats first;
  Floats second;
};

/// The values at each index and the next.
HWY_INLINE Pair gather_pairs(const float* values, Ints index) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  // Loading the pairs one by one is faster than the gather instruction.
  alignas(64) int at[lanes];
  hn::Store(index, ints, at);
  const auto two = [&](int lane) {
    return _mm_loadh_pi(_mm_castsi128_ps(_mm_loadu_si64(values + at[lane])),
                        reinterpret_cast<const __m64*>(values + at[lane + 1]));
  };
  const auto four = [&](int lane) { return _mm256_set_m128(two(lane + 4), two(lane)); };
#endif
#if HWY_TARGET == HWY_AVX3
  const auto eight = [&](int lane) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(four(lane)), four(lane + 8), 1);
  };
  const __m512 low = eight(0);
  const __m512 high = eight(2);
  return {{_mm512_shuffle_ps(low, high, 0x88)}, {_mm512_shuffle_ps(low, high, 0xDD)}};
#elif HWY_TARGET == HWY_AVX2
  const __m256 low = four(0);
  const __m256 high = four(2);
  return {{_mm256_shuffle_ps(low, high, 0x88)}, {_mm256_shuffle_ps(low, high, 0xDD)}};
#else
  return {hn::GatherIndex(floats, values, index), hn::GatherIndex(floats, values + 1, index)};
#endif
}

/// A vector's lanes, for work that is done one at a time.
struct Spilled {
  float at[lanes];

  explicit Spilled(Floats values) { store(values, at[0]); }
  [[nodiscard]] Floats joined() const { return load(at[0]); }
};

/// Calls `vector` with the first of each vector of items that lies within one row, and the functor with the
/// rest.
template <class Kernel, class Vector>
HWY_INLINE void for_vectors_in_rows(const Kernel& functor, int row_length, int begin, int end,
                                    const Vector& vector) {
  for (int item = begin; item < end;) {
    const int row_end = firn::smaller(end, (item / row_length + 1) * row_length);
    for (; item + lanes <= row_end; item += lanes) vector(item);
    for (; item < row_end; ++item) functor(item);
  }
}

/// One bit for each lane.
HWY_INLINE unsigned bits_of(Mask mask) {
  std::uint8_t bits[8]{};
  hn::StoreMaskBits(floats, mask, bits);
  return bits[0] + 256U * bits[1];
}

}  // namespace firn::on_cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
