#ifndef SPAR_NET_TRAINING_BACKPROP_MULTIPLY_H_
#define SPAR_NET_TRAINING_BACKPROP_MULTIPLY_H_

#include <cstdint>

#include "net/training/backprop/matrix.h"

namespace spar::net::backprop {

enum class Write : uint8_t { kReplace, kAdd };

// The product of `a` and `b`, in the shape of `product`. Any sizes will do, and
// multiples of 16 columns are fastest.
void Multiply(const Matrix& a, const Matrix& b, const Matrix& product,
              Write write = Write::kReplace);

// The same with the transpose of `a`.
void MultiplyTransposed(const Matrix& a, const Matrix& b, const Matrix& product,
                        Write write);

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_MULTIPLY_H_
