#ifndef SPAR_NET_BACKENDS_CUDA_KERNELS_INTRINSICS_H_
#define SPAR_NET_BACKENDS_CUDA_KERNELS_INTRINSICS_H_

#include "net/backends/cuda/kernels/arguments.h"

// All that the kernels ask of an NVIDIA GPU, from Ampere on. NVRTC compiles
// them when they are first needed, and it has no standard library. The tests
// compile them for the CPU, with a simulation of these functions.
//
// A kernel is a struct with the type `Arguments`, a function `Run` that takes
// them, and the number `kBlocksPerMultiprocessor`.

// Arrays stay in registers only if every function that sees them is inlined.
#ifdef __CUDACC_RTC__
#define SPAR_INLINE __attribute__((always_inline)) inline
#else
#define SPAR_INLINE
#endif

namespace spar::net::kernels {

template <typename T, int Count>
struct alignas(sizeof(T) * Count) Vector {
  SPAR_INLINE T& operator[](int i) { return values[i]; }
  SPAR_INLINE const T& operator[](int i) const { return values[i]; }

  T values[Count];
};

int ThreadIndex();
int BlockIndex();
int BlockCount();
char* SharedMemory();
void SyncThreads();

void AtomicAdd(float* sum, float term);
float InverseRoot(float x);
Vector<Pair, 2> LoadConstant(const Vector<Pair, 2>* from);

Pair ToHalvesRelu(float first, float second);
Vector<float, 2> FromHalves(Pair pair);
Pair ToBfloats(float first, float second);
Vector<float, 2> FromBfloats(Pair pair);

// A whole warp calls the rest together. Fragments are as in the PTX manual's
// mma.m16n8k16.

// The value of the lane whose number is this one's XOR `mask`.
float Exchange(float value, int mask);

// A 16x16 matrix of halves. Lane n names 8 of row n % 16, from n / 16 * 8 on.
Vector<Pair, 4> LoadFragment(int shared_offset);

void MultiplyAdd(const Vector<Pair, 4>& a, const Vector<Pair, 2>& b,
                 Vector<float, 4>& sums);

#ifdef __CUDACC_RTC__

SPAR_INLINE int ThreadIndex() { return threadIdx.x; }
SPAR_INLINE int BlockIndex() { return blockIdx.x; }
SPAR_INLINE int BlockCount() { return gridDim.x; }
SPAR_INLINE char* SharedMemory() {
  extern __shared__ __align__(16) char memory[];
  return memory;
}
SPAR_INLINE void SyncThreads() { __syncthreads(); }

SPAR_INLINE void AtomicAdd(float* sum, float term) { atomicAdd(sum, term); }
SPAR_INLINE float InverseRoot(float x) { return rsqrtf(x); }
SPAR_INLINE Vector<Pair, 2> LoadConstant(const Vector<Pair, 2>* from) {
  Vector<Pair, 2> pairs;
  asm volatile("ld.global.nc.v2.b32 {%0, %1}, [%2];"
               : "=r"(pairs[0]), "=r"(pairs[1])
               : "l"(from));
  return pairs;
}

SPAR_INLINE Pair ToHalvesRelu(float first, float second) {
  Pair pair;
  asm("cvt.rn.relu.f16x2.f32 %0, %2, %1;"
      : "=r"(pair)
      : "f"(first), "f"(second));
  return pair;
}
SPAR_INLINE Vector<float, 2> FromHalves(Pair pair) {
  Vector<float, 2> floats;
  asm("{ .reg .f16 a, b; mov.b32 {a, b}, %2;"
      "cvt.f32.f16 %0, a; cvt.f32.f16 %1, b; }"
      : "=f"(floats[0]), "=f"(floats[1])
      : "r"(pair));
  return floats;
}
SPAR_INLINE Pair ToBfloats(float first, float second) {
  Pair pair;
  asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(first), "f"(second));
  return pair;
}
SPAR_INLINE Vector<float, 2> FromBfloats(Pair pair) {
  return {{__uint_as_float(pair << 16), __uint_as_float(pair & 0xffff0000)}};
}

SPAR_INLINE float Exchange(float value, int mask) {
  return __shfl_xor_sync(0xffffffff, value, mask);
}

SPAR_INLINE Vector<Pair, 4> LoadFragment(int shared_offset) {
  const unsigned base = __cvta_generic_to_shared(SharedMemory());
  Vector<Pair, 4> a;
  asm volatile(
      "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
      : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
      : "r"(base + shared_offset)
      : "memory");
  return a;
}

SPAR_INLINE void MultiplyAdd(const Vector<Pair, 4>& a, const Vector<Pair, 2>& b,
                             Vector<float, 4>& sums) {
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3},"
      "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

#endif  // __CUDACC_RTC__

}  // namespace spar::net::kernels

#endif  // SPAR_NET_BACKENDS_CUDA_KERNELS_INTRINSICS_H_
