#ifndef SPAR_NET_BACKENDS_CPU_ALIGNED_VECTOR_H_
#define SPAR_NET_BACKENDS_CPU_ALIGNED_VECTOR_H_

#include <cstddef>
#include <new>
#include <vector>

#include "hwy/aligned_allocator.h"

namespace spar::net::cpu {

// Highway's allocator, which by itself would hand a vector a null pointer when
// memory runs out.
template <typename T>
struct ThrowingAllocator : hwy::AlignedAllocator<T> {
  T* allocate(size_t count) {
    T* values = hwy::AlignedAllocator<T>::allocate(count);
    if (values == nullptr) throw std::bad_alloc();
    return values;
  }
};

template <typename T>
using AlignedVector = std::vector<T, ThrowingAllocator<T>>;

}  // namespace spar::net::cpu

#endif  // SPAR_NET_BACKENDS_CPU_ALIGNED_VECTOR_H_
