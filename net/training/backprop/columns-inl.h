// Some columns of a row, in vectors. Highway includes this file once for each
// instruction set, hence the guard that toggles.
#if defined(SPAR_NET_TRAINING_BACKPROP_COLUMNS_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef SPAR_NET_TRAINING_BACKPROP_COLUMNS_INL_H_
#undef SPAR_NET_TRAINING_BACKPROP_COLUMNS_INL_H_
#else
#define SPAR_NET_TRAINING_BACKPROP_COLUMNS_INL_H_
#endif

#include <cstddef>

#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace spar::net::backprop::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Tag>;
inline constexpr int kLanes = hn::MaxLanes(Tag());

// Columns that fill whole vectors.
template <int Count>
struct Whole {
  static constexpr int kVectors = Count;
  Vector Load(const float* from) const { return hn::LoadU(Tag(), from); }
  void Store(Vector value, float* to) const { hn::StoreU(value, Tag(), to); }
};

// The last few columns.
struct Partial {
  static constexpr int kVectors = 1;
  Vector Load(const float* from) const { return hn::LoadN(Tag(), from, count); }
  void Store(Vector value, float* to) const {
    hn::StoreN(value, Tag(), to, count);
  }
  size_t count;
};

}  // namespace spar::net::backprop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // SPAR_NET_TRAINING_BACKPROP_COLUMNS_INL_H_
