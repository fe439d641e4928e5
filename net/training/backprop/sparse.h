#ifndef SPAR_NET_TRAINING_BACKPROP_SPARSE_H_
#define SPAR_NET_TRAINING_BACKPROP_SPARSE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "base/encoding.h"
#include "net/training/backprop/matrix.h"

namespace spar::net::backprop {

// A view of a matrix that is mostly zeros, as an MLP's inputs and activations
// are. For each band of rows it lists the columns that hold anything else, and
// products skip the rest.
class SparseMatrix {
 public:
  // With fewer rows, a product waits for its loads.
  static constexpr int kBandRows = 3;

  // Views `matrix`, which must not change while it is in use.
  void Assign(const Matrix& matrix);

  const Matrix& matrix() const { return matrix_; }
  std::span<const int32_t> ColumnsOf(int band) const {
    return {columns_.data() + starts_[band],
            columns_.data() + starts_[band + 1]};
  }

 private:
  Matrix matrix_;
  std::vector<int32_t> starts_;  // Of each band in `columns_`, and the end.
  std::vector<int32_t> columns_;
};

// A matrix of zeros for the right side of these products. Its rows are padded,
// as rows that lie a power of two apart evict each other from the cache.
Buffer NewSparseFactor(int rows, int columns);

// What becomes of each row of a product.
struct Finish {
  const float* bias = nullptr;  // If there is one, it is added.
  // The rows of the left side are differences, each from the row before, so
  // those of the product are summed as they go.
  bool running = false;
  bool rectified = false;
};

void Multiply(const SparseMatrix& a, const Matrix& b, const Matrix& product,
              const Finish& finish = {});

// Adds the product of the transpose of `a` with `b` to `sum`.
void AddTransposedProduct(const SparseMatrix& a, const Matrix& b,
                          const Matrix& sum);

// Fills the first rows with the inputs of an MLP, one for each position, and
// returns those.
Matrix FlattenInputs(const Encoding& encoding,
                     std::span<const PointBits> points,
                     std::span<const float> globals, const Matrix& room);

// Each row of `from` less the row before it. The first is copied.
void Differences(const Matrix& from, const Matrix& to);

// Adds every row to `sum`.
void AddRows(const Matrix& matrix, float* sum);

// Zeroes the gradient of each unit whose activation is 0.
void GateByActivations(const Matrix& activations, const Matrix& gradient);

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_SPARSE_H_
