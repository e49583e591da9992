// A cheap cosine for sums of waves. Highway includes this once for each instruction set.
#if defined(MOONSITE_COSINE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MOONSITE_COSINE_INL_H
#undef MOONSITE_COSINE_INL_H
#else
#define MOONSITE_COSINE_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {

/// Good to 1 %, and level at half a turn so that it joins smoothly: a cubic in the squared fraction.
template <class D, class V>
HWY_INLINE V cosine_of_turns(D d, V turns) {
    namespace hn = hwy::HWY_NAMESPACE;
    const V fraction = hn::Sub(turns, hn::Round(turns));
    const V s = hn::Mul(fraction, fraction);
    return hn::MulAdd(hn::MulAdd(hn::MulAdd(hn::Set(d, -56.0F), s, hn::Set(d, 60.0F)), s, hn::Set(d, -19.5F)),
                      s, hn::Set(d, 1));
}

}  // namespace moonsite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
