// Highway's vectors with ordinary arithmetic, so that a kernel reads like the scalar code that it stands for.
// Include it after hwy/foreach_target.h; it is compiled once for each instruction set.
#if defined(MOONSITE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MOONSITE_LANES_INL
#undef MOONSITE_LANES_INL
#else
#define MOONSITE_LANES_INL
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <array>
#include <bit>

#include "moonsite/core/raster.h"

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, max_lanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
inline constexpr std::size_t lanes = hn::MaxLanes(FloatTag());

/// A yes or no for each lane.
struct Mask {
    hn::Mask<FloatTag> raw;
};

/// A scalar converts to all lanes alike.
struct Floats {
    hn::Vec<FloatTag> raw;

    HWY_INLINE Floats(hn::Vec<FloatTag> values) : raw(values) {}
    HWY_INLINE Floats(float value) : raw(hn::Set(FloatTag(), value)) {}
};

struct Ints {
    hn::Vec<IntTag> raw;

    HWY_INLINE Ints(hn::Vec<IntTag> values) : raw(values) {}
    HWY_INLINE Ints(int value) : raw(hn::Set(IntTag(), value)) {}
};

// clang-format off
HWY_INLINE Mask operator&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
HWY_INLINE Mask operator|(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
HWY_INLINE Mask operator!(Mask a) { return {hn::Not(a.raw)}; }
HWY_INLINE bool any(Mask a) { return !hn::AllFalse(FloatTag(), a.raw); }

HWY_INLINE Floats operator+(Floats a, Floats b) { return {hn::Add(a.raw, b.raw)}; }
HWY_INLINE Floats operator-(Floats a, Floats b) { return {hn::Sub(a.raw, b.raw)}; }
HWY_INLINE Floats operator*(Floats a, Floats b) { return {hn::Mul(a.raw, b.raw)}; }
HWY_INLINE Floats operator/(Floats a, Floats b) { return {hn::Div(a.raw, b.raw)}; }
HWY_INLINE Mask operator<(Floats a, Floats b) { return {hn::Lt(a.raw, b.raw)}; }
HWY_INLINE Mask operator<=(Floats a, Floats b) { return {hn::Le(a.raw, b.raw)}; }
HWY_INLINE Mask operator>(Floats a, Floats b) { return {hn::Gt(a.raw, b.raw)}; }
HWY_INLINE Mask operator>=(Floats a, Floats b) { return {hn::Ge(a.raw, b.raw)}; }
HWY_INLINE Floats operator-(Floats a) { return {hn::Neg(a.raw)}; }
HWY_INLINE Floats multiply_add(Floats a, Floats b, Floats c) { return {hn::MulAdd(a.raw, b.raw, c.raw)}; }
HWY_INLINE Floats select(Mask where, Floats yes, Floats no) { return {hn::IfThenElse(where.raw, yes.raw, no.raw)}; }
HWY_INLINE Floats min(Floats a, Floats b) { return {hn::Min(a.raw, b.raw)}; }
HWY_INLINE Floats max(Floats a, Floats b) { return {hn::Max(a.raw, b.raw)}; }
HWY_INLINE Floats abs(Floats a) { return {hn::Abs(a.raw)}; }
HWY_INLINE Floats sqrt(Floats a) { return {hn::Sqrt(a.raw)}; }
HWY_INLINE Floats exp(Floats a) { return {hn::Exp(FloatTag(), a.raw)}; }
HWY_INLINE Floats expm1(Floats a) { return {hn::Expm1(FloatTag(), a.raw)}; }
HWY_INLINE Floats log1p(Floats a) { return {hn::Log1p(FloatTag(), a.raw)}; }
HWY_INLINE Floats atan(Floats a) { return {hn::Atan(FloatTag(), a.raw)}; }
HWY_INLINE float least_lane(Floats a) { return hn::GetLane(hn::MinOfLanes(FloatTag(), a.raw)); }

HWY_INLINE Ints operator+(Ints a, Ints b) { return {hn::Add(a.raw, b.raw)}; }
HWY_INLINE Ints operator-(Ints a, Ints b) { return {hn::Sub(a.raw, b.raw)}; }
HWY_INLINE Ints operator*(Ints a, Ints b) { return {hn::Mul(a.raw, b.raw)}; }
HWY_INLINE Ints operator&(Ints a, Ints b) { return {hn::And(a.raw, b.raw)}; }
HWY_INLINE Ints operator|(Ints a, Ints b) { return {hn::Or(a.raw, b.raw)}; }
HWY_INLINE Ints operator^(Ints a, Ints b) { return {hn::Xor(a.raw, b.raw)}; }
HWY_INLINE Ints operator<<(Ints a, Ints b) { return {hn::Shl(a.raw, b.raw)}; }
HWY_INLINE Ints operator>>(Ints a, Ints b) { return {hn::Shr(a.raw, b.raw)}; }
HWY_INLINE Mask operator==(Ints a, Ints b) { return {hn::RebindMask(FloatTag(), hn::Eq(a.raw, b.raw))}; }
HWY_INLINE Mask operator<(Ints a, Ints b) { return {hn::RebindMask(FloatTag(), hn::Lt(a.raw, b.raw))}; }
HWY_INLINE Ints operator<<(Ints a, int bits) { return {hn::ShiftLeftSame(a.raw, bits)}; }
HWY_INLINE Ints operator>>(Ints a, int bits) { return {hn::ShiftRightSame(a.raw, bits)}; }
HWY_INLINE Ints min(Ints a, Ints b) { return {hn::Min(a.raw, b.raw)}; }
HWY_INLINE Ints select(Mask where, Ints yes, Ints no) {
    return {hn::IfThenElse(hn::RebindMask(IntTag(), where.raw), yes.raw, no.raw)};
}
HWY_INLINE int first_lane(Mask where, Ints a) {
    std::array<int, lanes> values{};
    hn::StoreU(a.raw, IntTag(), values.data());
    return values[hn::FindKnownFirstTrue(FloatTag(), where.raw)];
}

HWY_INLINE Floats to_floats(Ints a) { return {hn::ConvertTo(FloatTag(), a.raw)}; }
HWY_INLINE Ints bits_of(Floats a) { return {hn::BitCast(IntTag(), a.raw)}; }
HWY_INLINE Ints floor_ints(Floats a) { return {hn::ConvertTo(IntTag(), hn::Floor(a.raw))}; }
HWY_INLINE Floats load(const float* from) { return {hn::LoadU(FloatTag(), from)}; }
HWY_INLINE void store(Floats a, float* to) { hn::StoreU(a.raw, FloatTag(), to); }
HWY_INLINE Floats gather(const float* table, Ints at) { return {hn::GatherIndex(FloatTag(), table, at.raw)}; }
HWY_INLINE Ints gather(const std::int32_t* table, Ints at) { return {hn::GatherIndex(IntTag(), table, at.raw)}; }
// clang-format on

/// Of magnitudes below 2^22. Adding a large number leaves the result in the low bits, which is much quicker
/// than a conversion.
HWY_INLINE Ints nearest_ints(Floats a) {
    constexpr float large = 0x1.8p23F;
    return bits_of(a + large) - std::bit_cast<int>(large);
}

HWY_INLINE Floats mix(Floats a, Floats b, Floats share) {
    return multiply_add(b - a, share, a);
}

/// A vector's lanes, to be read one by one.
HWY_INLINE std::array<float, lanes> each_lane(Floats a) {
    std::array<float, lanes> values;
    store(a, values.data());
    return values;
}

#if HWY_TARGET == HWY_SCALAR

template <class T>
HWY_INLINE auto gather_runs(const T* table, Ints at) {
    return std::array{gather(table, at), gather(table + 1, at), gather(table + 2, at), gather(table + 3, at)};
}

#else

/// Fills each block of four lanes with four values in a row, from the place that the block's first lane
/// names.
template <class D, class T>
HWY_INLINE hn::Vec<D> load_runs(D d, const T* table, const int* places) {
    constexpr std::size_t half = hn::MaxLanes(D()) / 2;
    if constexpr (half == 2) {
        return hn::LoadU(d, table + *places);
    } else {
        return hn::Combine(d, load_runs(hn::Half<D>(), table, places + half),
                           load_runs(hn::Half<D>(), table, places));
    }
}

/// `gather` at `at` and at each of the next three places, which must all be in the table. Plain loads and a
/// transposition take a fraction of the time of four gathers.
template <class T>
HWY_INLINE auto gather_runs(const T* table, Ints at) {
    using Lanes = decltype(gather(table, at));
    const hn::Rebind<T, FloatTag> d;
    std::array<int, lanes> places;
    hn::StoreU(at.raw, IntTag(), places.data());
    const auto runs = [&](int lane) HWY_ATTR { return load_runs(d, table, &places[lane]); };
    const auto early_even = hn::InterleaveLower(d, runs(0), runs(2));
    const auto early_odd = hn::InterleaveLower(d, runs(1), runs(3));
    const auto late_even = hn::InterleaveUpper(d, runs(0), runs(2));
    const auto late_odd = hn::InterleaveUpper(d, runs(1), runs(3));
    return std::array<Lanes, 4>{
        hn::InterleaveLower(d, early_even, early_odd), hn::InterleaveUpper(d, early_even, early_odd),
        hn::InterleaveLower(d, late_even, late_odd), hn::InterleaveUpper(d, late_even, late_odd)};
}

#endif

/// The fields of up to `lanes` records that hold only floats, each as a vector. The last record fills any
/// lanes that are left over.
template <class Record>
class Transposed {
public:
    HWY_INLINE explicit Transposed(std::span<const Record> records) {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            const auto record =
                std::bit_cast<std::array<float, fields>>(records[std::min(lane, records.size() - 1)]);
            for (std::size_t field = 0; field < fields; ++field) columns_[field][lane] = record[field];
        }
    }

    /// The float that is `offset` bytes into each record.
    HWY_INLINE Floats at(std::size_t offset) const { return load(columns_[offset / sizeof(float)].data()); }

private:
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a record may be a single float.
    static constexpr std::size_t fields = sizeof(Record) / sizeof(float);
    std::array<std::array<float, lanes>, fields> columns_;
};

/// Stores as many lanes as `to` has room for.
HWY_INLINE void store(Floats a, std::span<float> to) {
    if (to.size() >= lanes) return store(a, to.data());
    std::copy_n(each_lane(a).begin(), to.size(), to.begin());
}

/// A vector in space, of doubles or of lanes.
template <class Real>
struct Triple {
    Real x;
    Real y;
    Real z;

    HWY_INLINE Triple operator+(const Triple& b) const { return {x + b.x, y + b.y, z + b.z}; }
    HWY_INLINE Triple operator-(const Triple& b) const { return {x - b.x, y - b.y, z - b.z}; }
    HWY_INLINE Triple operator*(Real scale) const { return {x * scale, y * scale, z * scale}; }
    HWY_INLINE Real dot(const Triple& b) const { return x * b.x + y * b.y + z * b.z; }
    HWY_INLINE Real squared() const { return dot(*this); }
    HWY_INLINE Triple cross(const Triple& b) const {
        return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
    }
};

template <class Record>
HWY_INLINE Triple<Floats> triple_at(const Transposed<Record>& records, std::size_t offset) {
    return {records.at(offset), records.at(offset + sizeof(float)), records.at(offset + 2 * sizeof(float))};
}

}  // namespace moonsite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
