#ifndef SPAR_NET_TRAINING_BACKPROP_CONVOLVER_H_
#define SPAR_NET_TRAINING_BACKPROP_CONVOLVER_H_

#include "absl/functional/function_ref.h"
#include "base/encoding.h"
#include "net/training/backprop/matrix.h"
#include "net/training/backprop/parameters.h"
#include "net/training/backprop/transform.h"

namespace spar::net::backprop {

// Winograd's 3x3 convolution and its gradients, with working memory that all
// the layers share. It takes a few boards at a time: it asks for each as it
// needs it and reports each as it is done, so that the caller's own work on the
// board finds it in cache.
class Convolver {
 public:
  using Source = absl::FunctionRef<Matrix(int board)>;
  using Done = absl::FunctionRef<void(int board)>;

  // For layers of up to `channels` inputs and outputs.
  Convolver(const Encoding& board, int channels);

  void Forward(const Weights& weights, Source input, const Maps& output,
               Done done);

  // Sets the weights' gradient too. A board of `input_gradient` is written only
  // after that of `output_gradient` has been read.
  void Backward(const Weights& weights, Source input, Source output_gradient,
                const Maps& input_gradient, Done done);

 private:
  // A matrix for each cell of the spectrum.
  struct Spectra {
    Matrix At(int cell) const;
    Grid Row(int row) const;

    Matrix first;
    ptrdiff_t step;  // From one cell's matrix to the next.
    int side;
  };

  Spectra Shape(const Buffer& memory, int rows, int columns) const;
  Grid TileOf(const Matrix& canvas, int tile, int margin) const;

  void ToSpectra(Transform transform, const Matrix& board,
                 const Spectra& spectra, int slot) const;
  void FromSpectra(const Spectra& spectra, int slot, const Matrix& board) const;

  int height_;
  int width_;
  int tile_;
  int tiles_across_;
  int tiles_;  // On a board.
  int cells_;  // Of a spectrum.
  int boards_at_once_;
  bool one_exact_tile_;
  // Other boards go by way of these, which cover whole tiles and a margin.
  int canvas_width_;
  Buffer canvas_in_;
  Buffer canvas_out_;
  // One row for each cell of the spectrum.
  Buffer kernels_;
  Buffer kernel_gradients_;
  Buffer windows_;
  Buffer products_;
};

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_CONVOLVER_H_
