#include "net/training/backprop/convolver.h"

#include <algorithm>

#include "net/training/backprop/multiply.h"

namespace spar::net::backprop {
namespace {

constexpr int kTaps = 9;
// Tiles that share each fetch of the kernels' spectra.
constexpr int kTilesAtOnce = 32;
// Keeps the cells of one spectrum out of each other's cache sets.
constexpr int kSkew = 16;

int TilesOver(int length, int tile) { return (length + tile - 1) / tile; }

int CheapestTile(const Encoding& board) {
  return std::ranges::min(kTileSizes, {}, [&](int tile) {
    return TilesOver(board.height, tile) * TilesOver(board.width, tile) *
           (tile + 2) * (tile + 2);
  });
}

Grid Taps(float* first, ptrdiff_t step) { return {first, 3 * step, step}; }

// The same taps, turned by half a circle.
Grid TurnedTaps(float* first, ptrdiff_t step) {
  return Taps(first + ((kTaps - 1) * step), -step);
}

}  // namespace

Matrix Convolver::Spectra::At(int cell) const {
  return {first.data + (cell * step), first.rows, first.columns, first.stride};
}

Grid Convolver::Spectra::Row(int row) const {
  return {first[row], side * step, step};
}

Convolver::Convolver(const Encoding& board, int channels)
    : height_(board.height),
      width_(board.width),
      tile_(CheapestTile(board)),
      tiles_across_(TilesOver(width_, tile_)),
      tiles_(TilesOver(height_, tile_) * tiles_across_),
      cells_((tile_ + 2) * (tile_ + 2)),
      boards_at_once_(std::max(kTilesAtOnce / tiles_, 1)),
      one_exact_tile_(height_ == tile_ && width_ == tile_),
      canvas_width_((tiles_across_ * tile_) + 2),
      canvas_in_(((TilesOver(height_, tile_) * tile_) + 2) * canvas_width_,
                 channels),
      canvas_out_(canvas_in_.rows, channels),
      kernels_(cells_, (channels * channels) + kSkew),
      kernel_gradients_(cells_, kernels_.columns),
      windows_(cells_, (boards_at_once_ * tiles_ * channels) + kSkew),
      products_(cells_, windows_.columns) {}

void Convolver::Forward(const Weights& weights, Source input,
                        const Maps& output, Done done) {
  const int inputs = weights.values.rows / kTaps;
  const int outputs = weights.values.columns;
  const Spectra kernels = Shape(kernels_, inputs, outputs);
  Apply(Transform::kKernelToSpectrum, tile_,
        Taps(weights.values.data, inputs * outputs), kernels.Row(0),
        inputs * outputs);

  for (int first = 0; first < output.boards(); first += boards_at_once_) {
    const int count = std::min(boards_at_once_, output.boards() - first);
    const Spectra windows = Shape(windows_, count * tiles_, inputs);
    const Spectra products = Shape(products_, count * tiles_, outputs);
    for (int i = 0; i < count; ++i)
      ToSpectra(Transform::kWindowToSpectrum, input(first + i), windows, i);
    for (int cell = 0; cell < cells_; ++cell)
      Multiply(windows.At(cell), kernels.At(cell), products.At(cell));
    for (int i = 0; i < count; ++i) {
      FromSpectra(products, i, output[first + i]);
      done(first + i);
    }
  }
}

// The input's gradient is a convolution of the output's with the kernel turned
// round. The turned kernel's gradient is a convolution of the same windows with
// the input, which is summed over the batch while it is still a spectrum.
void Convolver::Backward(const Weights& weights, Source input,
                         Source output_gradient, const Maps& input_gradient,
                         Done done) {
  const int inputs = weights.values.rows / kTaps;
  const int outputs = weights.values.columns;
  const Spectra kernels = Shape(kernels_, outputs, inputs);
  const Spectra gradients = Shape(kernel_gradients_, inputs, outputs);
  for (int row = 0; row < outputs; ++row) {
    Apply(Transform::kKernelToSpectrum, tile_,
          TurnedTaps(weights.transposed[row], inputs), kernels.Row(row),
          inputs);
  }

  const int boards = input_gradient.boards();
  for (int first = 0; first < boards; first += boards_at_once_) {
    const int count = std::min(boards_at_once_, boards - first);
    const Spectra windows = Shape(windows_, count * tiles_, outputs);
    const Spectra tiles = Shape(products_, count * tiles_, inputs);
    for (int i = 0; i < count; ++i) {
      ToSpectra(Transform::kWindowToSpectrum, output_gradient(first + i),
                windows, i);
      ToSpectra(Transform::kTileToSpectrum, input(first + i), tiles, i);
    }
    for (int cell = 0; cell < cells_; ++cell) {
      MultiplyTransposed(tiles.At(cell), windows.At(cell), gradients.At(cell),
                         first == 0 ? Write::kReplace : Write::kAdd);
      Multiply(windows.At(cell), kernels.At(cell), tiles.At(cell));
    }
    for (int i = 0; i < count; ++i) {
      FromSpectra(tiles, i, input_gradient[first + i]);
      done(first + i);
    }
  }
  Apply(Transform::kSpectrumToKernel, tile_, gradients.Row(0),
        TurnedTaps(weights.gradient.data, inputs * outputs), inputs * outputs);
}

Convolver::Spectra Convolver::Shape(const Buffer& memory, int rows,
                                    int columns) const {
  return {{memory.data, rows, columns, columns}, memory.stride, tile_ + 2};
}

Grid Convolver::TileOf(const Matrix& canvas, int tile, int margin) const {
  const int top = (tile / tiles_across_ * tile_) + margin;
  const int left = (tile % tiles_across_ * tile_) + margin;
  return {canvas[(top * canvas_width_) + left], canvas_width_ * canvas.stride,
          canvas.stride};
}

void Convolver::ToSpectra(Transform transform, const Matrix& board,
                          const Spectra& spectra, int slot) const {
  const bool window = transform == Transform::kWindowToSpectrum;
  if (one_exact_tile_) {
    Apply(window ? Transform::kBoardToSpectrum : transform, tile_,
          {board.data, width_ * board.stride, board.stride}, spectra.Row(slot),
          board.columns);
    return;
  }
  for (int y = 0; y < height_; ++y) {
    Copy(board.Rows(y * width_, width_),
         canvas_in_.Rows(((y + 1) * canvas_width_) + 1, width_));
  }
  for (int tile = 0; tile < tiles_; ++tile) {
    Apply(transform, tile_, TileOf(canvas_in_, tile, window ? 0 : 1),
          spectra.Row((slot * tiles_) + tile), board.columns);
  }
}

void Convolver::FromSpectra(const Spectra& spectra, int slot,
                            const Matrix& board) const {
  if (one_exact_tile_) {
    Apply(Transform::kSpectrumToTile, tile_, spectra.Row(slot),
          {board.data, width_ * board.stride, board.stride}, board.columns);
    return;
  }
  for (int tile = 0; tile < tiles_; ++tile) {
    Apply(Transform::kSpectrumToTile, tile_,
          spectra.Row((slot * tiles_) + tile), TileOf(canvas_out_, tile, 0),
          board.columns);
  }
  for (int y = 0; y < height_; ++y) {
    Copy(canvas_out_.Rows(y * canvas_width_, width_).Columns(0, board.columns),
         board.Rows(y * width_, width_));
  }
}

}  // namespace spar::net::backprop
