#ifndef SPAR_NET_TRAINING_BACKPROP_MATRIX_H_
#define SPAR_NET_TRAINING_BACKPROP_MATRIX_H_

#include <cstddef>
#include <memory>
#include <span>

namespace spar::net::backprop {

// A view of rows of floats. A board is a matrix of points by channels.
struct Matrix {
  float* operator[](ptrdiff_t row) const { return data + (row * stride); }

  Matrix Rows(int first, int count) const {
    return {(*this)[first], count, columns, stride};
  }
  Matrix Columns(int first, int count) const {
    return {data + first, rows, count, stride};
  }
  std::span<float> Row(int row) const {
    return {(*this)[row], static_cast<size_t>(columns)};
  }

  float* data = nullptr;
  int rows = 0;
  int columns = 0;
  ptrdiff_t stride = 0;  // From one row to the next.
};

// A view of a batch of boards.
struct Maps {
  Matrix operator[](int board) const {
    return all.Rows(board * points, points);
  }

  int boards() const { return all.rows / points; }
  int channels() const { return all.columns; }
  Maps Channels(int first, int count) const {
    return {all.Columns(first, count), points};
  }

  Matrix all;
  int points = 0;
};

// A matrix that owns its values, which start as zeros on a cache line.
class Buffer : public Matrix {
 public:
  Buffer() = default;
  Buffer(int row_count, int column_count);

  void Clear() const;
  Maps AsMaps(int points) const { return {*this, points}; }

 private:
  struct Free {
    void operator()(float* values) const;
  };

  std::unique_ptr<float, Free> values_;
};

// Values that lie row after row. They may be written only if they could be.
inline Matrix ViewOf(std::span<const float> values, int columns) {
  return {const_cast<float*>(values.data()),
          static_cast<int>(values.size() / columns), columns, columns};
}

void Copy(const Matrix& from, const Matrix& to);
void Transpose(Matrix from, Matrix to);

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_MATRIX_H_
