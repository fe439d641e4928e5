#include "net/backprop/matrix.h"

#include <algorithm>
#include <new>

namespace spar::backprop {
namespace {

constexpr std::align_val_t kCacheLine{64};

}  // namespace

Buffer::Buffer(int row_count, int column_count)
    : Matrix{nullptr, row_count, column_count, column_count},
      values_(static_cast<float*>(operator new(
          sizeof(float) * row_count * column_count, kCacheLine))) {
  data = values_.get();
  Clear();
}

void Buffer::Clear() const { std::fill_n(data, rows * stride, 0.0F); }

void Buffer::Free::operator()(float* values) const {
  operator delete(values, kCacheLine);
}

void Copy(const Matrix& from, const Matrix& to) {
  if (from.stride == from.columns && to.stride == from.columns) {
    std::copy_n(from.data, from.rows * from.stride, to.data);
    return;
  }
  for (int row = 0; row < from.rows; ++row)
    std::copy_n(from[row], from.columns, to[row]);
}

}  // namespace spar::backprop
