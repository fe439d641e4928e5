#ifndef SPAR_NET_BACKENDS_ONEDNN_PRIMITIVE_H_
#define SPAR_NET_BACKENDS_ONEDNN_PRIMITIVE_H_

#include <omp.h>

#include <oneapi/dnnl/dnnl.hpp>
#include <unordered_map>

#include "net/backends/cpu/folded_model.h"

namespace spar::net::onednn {

// A primitive always works on this many boards, so that a position's result
// does not depend on the size of its batch.
inline constexpr int kGroupSize = 8;

// Keeps oneDNN's work in the calling thread.
class OneThread {
 public:
  OneThread() { omp_set_num_threads(1); }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
  ~OneThread() { omp_set_num_threads(before_); }

 private:
  int before_ = omp_get_max_threads();
};

// A layer's convolution, with the residual sum or the next activation fused.
struct Primitive {
  cpu::Norm norm;  // Gives the input, in the units that the weights expect.
  dnnl::convolution_forward::primitive_desc description;
  dnnl::convolution_forward convolution;
  std::unordered_map<int, dnnl::memory> constants;  // By DNNL_ARG.
};

struct Quantisation {
  dnnl::memory::data_type activations;  // f32, bf16 or u8.
  // The rest is for u8 alone.
  float input_steps = 1;  // In an activation of 1.
  float output_steps = 1;
  float largest_weight = 0;
};

// Throws dnnl::error.
Primitive MakePrimitive(const dnnl::engine& engine,
                        const cpu::FoldedModel& model, int index,
                        const Quantisation& quantisation);

}  // namespace spar::net::onednn

#endif  // SPAR_NET_BACKENDS_ONEDNN_PRIMITIVE_H_
