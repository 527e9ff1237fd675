// cuda/core/one_lane.hpp and the algebra of maths.hpp, for vectors. Highway includes it once for each
// instruction set.
#if defined(FIRN_MANY_LANES_SEEN) == defined(HWY_TARGET_TOGGLE)
#ifdef FIRN_MANY_LANES_SEEN
#undef FIRN_MANY_LANES_SEEN
#else
#define FIRN_MANY_LANES_SEEN
#endif

#include <array>
#include <concepts>
#include <cstring>

#include "cuda/simd/lanes.hpp"

#undef FIRN_LANES
#define FIRN_LANES _Pragma("GCC unroll 8")
#undef FIRN_LARGE
#define FIRN_LARGE inline HWY_NOINLINE HWY_FLATTEN

/// After the model's source: the loop over a job's vectors.
#define FIRN_VECTOR_LOOP(Job)                                                  \
  HWY_FLATTEN int run_##Job(const Job& given, int begin, int end) {            \
    const Job job = given;                                                     \
    for (; begin + lanes <= end; begin += lanes) run_lanes(job, Items{begin}); \
    return begin;                                                              \
  }

/// Once, in firn::on_cpu: the choice among those loops.
#define FIRN_VECTOR_DISPATCH(Job) \
  HWY_EXPORT(run_##Job);          \
  FIRN_VECTORISED(Job) { return HWY_DYNAMIC_DISPATCH(run_##Job)(job, begin, end); }

HWY_BEFORE_NAMESPACE();
namespace firn::on_cpu::HWY_NAMESPACE {

inline constexpr hn::RebindToUnsigned<decltype(floats)> unsigneds;

// A scalar converts to each of these, as it does in the models' source.
// NOLINTBEGIN(google-explicit-constructor)
struct Real {
  Floats raw;
  Real() = default;
  Real(Floats values) : raw(values) {}
  Real(float value) : raw(all(value)) {}
};

struct Whole {
  Ints raw;
  Whole() = default;
  Whole(Ints values) : raw(values) {}
  Whole(std::same_as<int> auto value) : raw(all(value)) {}
};

struct Bits {
  hn::Vec<decltype(unsigneds)> raw;
  Bits(hn::Vec<decltype(unsigneds)> values) : raw(values) {}
  Bits(std::same_as<std::uint32_t> auto value) : raw(hn::Set(unsigneds, value)) {}
};

struct Truth {
  Mask raw;
  Truth(Mask mask) : raw(mask) {}
  Truth(std::same_as<bool> auto value) : raw(hn::FirstN(floats, value ? lanes : 0)) {}
};

struct Real2 {
  Real x, y;
  Real2() : x(0.0F), y(0.0F) {}
  Real2(Real first, Real second) : x(first), y(second) {}
  Real2(Vec2 value) : x(value.x), y(value.y) {}
};

struct Real3 {
  Real x, y, z;
  Real3() : x(0.0F), y(0.0F), z(0.0F) {}
  Real3(Real first, Real second, Real third) : x(first), y(second), z(third) {}
  Real3(Vec3 value) : x(value.x), y(value.y), z(value.z) {}
};
// NOLINTEND(google-explicit-constructor)

constexpr int lane_count = lanes;

struct Items {
  int first;
};

HWY_INLINE Real operator+(Real a, Real b) { return a.raw + b.raw; }
HWY_INLINE Real operator-(Real a, Real b) { return a.raw - b.raw; }
HWY_INLINE Real operator*(Real a, Real b) { return a.raw * b.raw; }
HWY_INLINE Real operator/(Real a, Real b) { return a.raw / b.raw; }
HWY_INLINE Truth operator<(Real a, Real b) { return a.raw < b.raw; }
HWY_INLINE Truth operator>(Real a, Real b) { return a.raw > b.raw; }
HWY_INLINE Truth operator<=(Real a, Real b) { return a.raw <= b.raw; }
HWY_INLINE Truth operator>=(Real a, Real b) { return a.raw >= b.raw; }
HWY_INLINE Truth operator==(Real a, Real b) { return a.raw == b.raw; }
HWY_INLINE Real operator-(Real a) { return hn::Neg(a.raw); }
HWY_INLINE Whole operator+(Whole a, Whole b) { return a.raw + b.raw; }
HWY_INLINE Whole operator-(Whole a, Whole b) { return a.raw - b.raw; }
HWY_INLINE Whole operator*(Whole a, Whole b) { return a.raw * b.raw; }
HWY_INLINE Whole operator>>(Whole a, int places) { return hn::ShiftRightSame(a.raw, places); }
HWY_INLINE Bits operator+(Bits a, Bits b) { return a.raw + b.raw; }
HWY_INLINE Bits operator*(Bits a, Bits b) { return a.raw * b.raw; }
HWY_INLINE Bits operator^(Bits a, Bits b) { return hn::Xor(a.raw, b.raw); }
HWY_INLINE Bits operator&(Bits a, Bits b) { return hn::And(a.raw, b.raw); }
HWY_INLINE Bits operator>>(Bits a, unsigned places) {
  return hn::ShiftRightSame(a.raw, static_cast<int>(places));
}
HWY_INLINE Truth operator&&(Truth a, Truth b) { return hn::And(a.raw, b.raw); }
HWY_INLINE Truth operator||(Truth a, Truth b) { return hn::Or(a.raw, b.raw); }
HWY_INLINE Truth operator!(Truth a) { return hn::Not(a.raw); }

HWY_INLINE Real lane_numbers(Items) { return hn::Iota(floats, 0); }
HWY_INLINE bool any(Truth condition) { return !hn::AllFalse(floats, condition.raw); }
HWY_INLINE bool every(Truth condition) { return hn::AllTrue(floats, condition.raw); }
HWY_INLINE Real pick(Truth condition, Real yes, Real no) {
  return hn::IfThenElse(condition.raw, yes.raw, no.raw);
}
HWY_INLINE Real2 pick(Truth condition, Real2 yes, Real2 no) {
  return {pick(condition, yes.x, no.x), pick(condition, yes.y, no.y)};
}
HWY_INLINE Real3 pick(Truth condition, Real3 yes, Real3 no) {
  return {pick(condition, yes.x, no.x), pick(condition, yes.y, no.y), pick(condition, yes.z, no.z)};
}

HWY_INLINE Real root_of(Real value) { return hn::Sqrt(value.raw); }
HWY_INLINE Real size_of(Real value) { return hn::Abs(value.raw); }
HWY_INLINE Real floor_of(Real value) { return hn::Floor(value.raw); }
HWY_INLINE Real with_sign_of(Real size, Real sign) { return hn::CopySign(size.raw, sign.raw); }
HWY_INLINE Whole whole_of(Real value) { return whole(value.raw); }
HWY_INLINE Real real_of(Whole value) { return hn::ConvertTo(floats, value.raw); }
HWY_INLINE Bits as_bits(Whole value) { return hn::BitCast(unsigneds, value.raw); }
HWY_INLINE Whole as_whole(Bits bits) { return hn::BitCast(ints, bits.raw); }
template <class To, class From>
HWY_INLINE To recast(From from) {
  return hn::BitCast(hn::DFromV<decltype(To().raw)>(), from.raw);
}

HWY_INLINE Truth is_known(Real value) { return value == value; }  // NOLINT(misc-redundant-expression)
HWY_INLINE Real larger(Real kept, Real other) { return larger(kept.raw, other.raw); }
HWY_INLINE Real smaller(Real kept, Real other) { return smaller(kept.raw, other.raw); }
HWY_INLINE Whole smaller(Whole kept, Whole other) { return hn::Min(kept.raw, other.raw); }
HWY_INLINE Real clamped(Real value, Real low, Real high) { return smaller(high, larger(low, value)); }
HWY_INLINE Real square(Real value) { return value * value; }
HWY_INLINE Real saturate(Real value) { return clamped(value, 0.0F, 1.0F); }
HWY_INLINE Real quick_atan(Real tangent) { return quick_atan(tangent.raw); }
HWY_INLINE Real smoothstep(Real from, Real to, Real value) {
  const Real share = saturate((value - from) / (to - from));
  return share * share * (3 - 2 * share);
}

HWY_INLINE Real2 operator+(Real2 a, Real2 b) { return {a.x + b.x, a.y + b.y}; }
HWY_INLINE Real2 operator-(Real2 a, Real2 b) { return {a.x - b.x, a.y - b.y}; }
HWY_INLINE Real2 operator*(Real2 a, Real scale) { return {a.x * scale, a.y * scale}; }
HWY_INLINE Real3 operator+(Real3 a, Real3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Real3 operator-(Real3 a, Real3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Real3 operator*(Real3 a, Real3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
HWY_INLINE Real3 operator/(Real3 a, Real3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
HWY_INLINE Real3 operator*(Real3 a, Real scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
HWY_INLINE Real mix(Real from, Real to, Real share) { return from + (to - from) * share; }
HWY_INLINE Real2 mix(Real2 from, Real2 to, Real share) { return from + (to - from) * share; }
HWY_INLINE Real3 mix(Real3 from, Real3 to, Real share) { return from + (to - from) * share; }
HWY_INLINE Real dot(Real2 a, Real2 b) { return a.x * b.x + a.y * b.y; }
HWY_INLINE Real dot(Real3 a, Real3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Real length(Real2 a) { return root_of(dot(a, a)); }
HWY_INLINE Real length(Real3 a) { return root_of(dot(a, a)); }
HWY_INLINE Real3 unit(Real3 a) { return a * (1 / length(a)); }
HWY_INLINE Real2 horizontal(Real3 a) { return {a.x, a.y}; }
HWY_INLINE Real3 normal_of(Real2 gradient) { return unit(Real3{-gradient.x, -gradient.y, 1}); }
HWY_INLINE Real3 grey(Real value) { return {value, value, value}; }
HWY_INLINE Real luminance(Real3 colour) { return dot(colour, Real3{0.2126F, 0.7152F, 0.0722F}); }

/// A structure of floats, and the same structure of Reals, are both arrays.
template <class Lanes>
inline constexpr int parts_in = sizeof(Lanes) / sizeof(Real);  // NOLINT(bugprone-sizeof-expression)

template <class Lanes, class Scalar>
HWY_INLINE Lanes each_lane(Items items, const Scalar& scalar) {
  alignas(64) float parts[parts_in<Lanes>][lanes];
  for (int lane = 0; lane < lanes; ++lane) {
    // Part by part: a load of the whole would wait for the stores of its parts.
    const auto& value = scalar(items.first + lane);
    static_assert(sizeof value == parts_in<Lanes> * sizeof(float));
    HWY_UNROLL(32)
    for (int part = 0; part < parts_in<Lanes>; ++part)
      std::memcpy(&parts[part][lane], reinterpret_cast<const char*>(&value) + part * sizeof(float),
                  sizeof(float));
  }
  Lanes values{};
  std::memcpy(static_cast<void*>(&values), parts, sizeof values);
  return values;
}

template <class Value, class Lanes, class Scalar>
HWY_INLINE void for_each_lane(Items items, const Lanes& values, const Scalar& scalar) {
  alignas(64) float parts[parts_in<Lanes>][lanes];
  std::memcpy(parts, &values, sizeof values);
  for (int lane = 0; lane < lanes; ++lane) {
    std::array<float, parts_in<Lanes>> value{};
    for (int part = 0; part < parts_in<Lanes>; ++part) value[part] = parts[part][lane];
    scalar(items.first + lane, std::bit_cast<Value>(value));
  }
}

template <class Lanes, class T>
HWY_INLINE Lanes load_lanes(const View<T>& table, int first, int offset = 0) {
  if constexpr (parts_in<Lanes> == 1) {
    return load((&table[first])[offset]);
  } else if constexpr (parts_in<Lanes> == 3 || parts_in<Lanes> == 4) {
    Lanes values{};
    auto* part = reinterpret_cast<Real*>(&values);
    const auto* from = reinterpret_cast<const float*>(&table[first] + offset);
    if constexpr (parts_in<Lanes> == 3) {
      hn::LoadInterleaved3(floats, from, part[0].raw, part[1].raw, part[2].raw);
    } else {
      hn::LoadInterleaved4(floats, from, part[0].raw, part[1].raw, part[2].raw, part[3].raw);
    }
    return values;
  } else {
    return each_lane<Lanes>(Items{first + offset}, [&](int item) -> const T& { return table[item]; });
  }
}

template <class Lanes, class T>
HWY_INLINE void store_lanes(const Lanes& values, const View<T>& table, int first) {
  if constexpr (parts_in<Lanes> == 1) {
    store(values.raw, table[first]);
  } else if constexpr (std::same_as<Lanes, Real2>) {
    hn::StoreInterleaved2(values.x.raw, values.y.raw, floats, reinterpret_cast<float*>(&table[first]));
  } else if constexpr (parts_in<Lanes> == 3) {
    hn::StoreInterleaved3(values.x.raw, values.y.raw, values.z.raw, floats,
                          reinterpret_cast<float*>(&table[first]));
  } else if constexpr (parts_in<Lanes> == 4) {
    const auto* part = reinterpret_cast<const Real*>(&values);
    hn::StoreInterleaved4(part[0].raw, part[1].raw, part[2].raw, part[3].raw, floats,
                          reinterpret_cast<float*>(&table[first]));
  } else {
    const auto parts = std::bit_cast<std::array<std::array<float, lanes>, parts_in<Lanes>>>(values);
    auto* to = reinterpret_cast<float*>(&table[first]);
    for (int lane = 0; lane < lanes; ++lane) {
      for (const auto& part : parts) *to++ = part[lane];
    }
  }
}

/// Neighbouring pixels mostly read the same entry of a smooth table, and a map's cells one node after
/// another. Neither needs a gather.
struct Lookup {
  Whole index;
  int shared = hn::GetLane(index.raw);
  bool is_shared = hn::AllTrue(ints, index.raw == all(shared));

  [[nodiscard]] HWY_INLINE bool is_run() const {
    return hn::AllTrue(ints, index.raw == hn::Iota(ints, 0) + all(shared));
  }

  template <class Lanes, class T>
  [[nodiscard]] HWY_INLINE Lanes read(const View<T>& table, int offset = 0) const {
    constexpr int parts = parts_in<Lanes>;
    static_assert(sizeof(T) == parts * sizeof(float));
    const auto* entries = reinterpret_cast<const float*>(&table[0] + offset);
    Lanes values{};
    auto* out = reinterpret_cast<Real*>(&values);
    if (is_shared) {
      for (int part = 0; part < parts; ++part) out[part] = entries[std::ptrdiff_t{shared} * parts + part];
      return values;
    }
    if constexpr (parts == 2) {
      if (is_run()) {
        hn::LoadInterleaved2(floats, entries + std::ptrdiff_t{shared} * parts, out[0].raw, out[1].raw);
        return values;
      }
    }
    for (int part = 0; part + 1 < parts; part += 2) {
      const Pair pair = gather_pairs(entries + part, index.raw * all(parts));
      out[part] = pair.first;
      out[part + 1] = pair.second;
    }
    if (parts % 2 == 1) out[parts - 1] = gather_pairs(entries + parts - 1, index.raw * all(parts)).first;
    return values;
  }

  [[nodiscard]] HWY_INLINE Real2 read_pair(const View<const float>& table, int offset = 0) const {
    if (is_shared) return {table[shared + offset], table[shared + offset + 1]};
    if (is_run()) return {load(table[shared + offset]), load(table[shared + offset + 1])};
    const Pair pair = gather_pairs(&table[0] + offset, index.raw);
    return {pair.first, pair.second};
  }
};

#include "cuda/core/exponentials.inl"
#include "cuda/core/items.inl"

}  // namespace firn::on_cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
