#ifndef SPAR_NET_TRAINING_BACKPROP_POINTWISE_H_
#define SPAR_NET_TRAINING_BACKPROP_POINTWISE_H_

#include "net/training/backprop/matrix.h"
#include "net/training/backprop/multiply.h"

namespace spar::net::backprop {

// Vector loops over the points of one board, whose channels are a multiple of
// 16. Each pointer is to one value for each channel.
struct Pointwise {
  // to += from. With a stride of 0, `from` is one row for all the points.
  void (*add)(Matrix from, Matrix to);

  // sum += x;  squares += x * x.
  void (*add_moments)(Matrix x, float* sum, float* squares);

  // out = relu(x * gain + offset).
  void (*activate)(Matrix x, const float* gain, const float* offset,
                   Matrix out);

  // Zeroes the gradient wherever `activate` gives 0, and then
  // sum += gradient;  product += gradient * x.
  void (*gate)(Matrix x, const float* gain, const float* offset,
               Matrix gradient, float* sum, float* product);

  // out = gradient * gain + x * slope + shift.
  void (*propagate)(Matrix x, Matrix gradient, const float* gain,
                    const float* slope, const float* shift, Matrix out,
                    Write write);

  void (*sum)(Matrix x, float* sum);

  // The sum and the maximum of values that are not negative.
  void (*pool)(Matrix x, float* sum, float* max);

  // The gradient of `pool`. Points that tie share that of the maximum.
  void (*unpool)(Matrix x, const float* sum_gradient, const float* max,
                 const float* max_gradient, Matrix gradient);

  // out[p] = bias + the sum over the 9 taps t of table[pattern at p + t][t],
  // and the gradient of that. Patterns have a ring of cells around the board's.
  void (*look_up)(Matrix table, const int* patterns, int width,
                  const float* bias, Matrix out);
  void (*tally)(Matrix table, const int* patterns, int width, Matrix gradient);
};

// Those for this processor.
const Pointwise& Loops();

// One row of values, repeated for every point.
inline Matrix Repeated(float* row) { return {.data = row}; }

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_POINTWISE_H_
