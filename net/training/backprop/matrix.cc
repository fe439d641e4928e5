#include "net/training/backprop/matrix.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace spar::net::backprop {
namespace {

// Large buffers get huge pages where the system has them. A transform touches
// 121 places at once, which is more small pages than the processor keeps track
// of.
float* Allocate(size_t bytes) {
  constexpr size_t kCacheLine = 64;
  constexpr size_t kHugePage = 2 << 20;
  const size_t unit = bytes >= kHugePage / 16 ? kHugePage : kCacheLine;
  const size_t rounded = (bytes + unit) / unit * unit;
  void* const memory = std::aligned_alloc(unit, rounded);
  if (memory == nullptr) throw std::bad_alloc();
  if (unit == kHugePage) madvise(memory, rounded, MADV_HUGEPAGE);
  return static_cast<float*>(memory);
}

}  // namespace

Buffer::Buffer(int row_count, int column_count)
    : Matrix{nullptr, row_count, column_count, column_count},
      values_(Allocate(sizeof(float) * row_count * column_count)) {
  data = values_.get();
  Clear();
}

void Buffer::Clear() const { std::fill_n(data, rows * stride, 0.0F); }

void Buffer::Free::operator()(float* values) const { std::free(values); }

void Copy(const Matrix& from, const Matrix& to) {
  if (from.stride == from.columns && to.stride == from.columns) {
    std::copy_n(from.data, from.rows * from.stride, to.data);
    return;
  }
  for (int row = 0; row < from.rows; ++row)
    std::copy_n(from[row], from.columns, to[row]);
}

void Transpose(const Matrix from, const Matrix to) {
  for (int row = 0; row < to.rows; ++row) {
    for (int column = 0; column < to.columns; ++column)
      to[row][column] = from[column][row];
  }
}

}  // namespace spar::net::backprop
