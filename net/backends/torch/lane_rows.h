#ifndef SPAR_NET_BACKENDS_TORCH_LANE_ROWS_H_
#define SPAR_NET_BACKENDS_TORCH_LANE_ROWS_H_

#include <span>

#include "base/encoding.h"
#include "net/backends/torch/batcher.h"
#include "net/backends/torch/packed_tensors.h"
#include "net/backends/torch/stream.h"

namespace spar::net {

// The most positions in one batch, so that its maps are of a bounded size.
int LaneCapacity(const Encoding& board);

// A lane's batch in host memory that the device can reach. "points", "globals"
// and "outputs" have a row for each position, which in the last is the policy,
// outcomes, score and ownership in turn.
class LaneRows : public PackedTensors {
 public:
  LaneRows(const Encoding& board, Stream& stream);

  // Returns the number of positions.
  int Gather(std::span<const Request> requests) const;
  void Scatter(std::span<const Request> requests) const;

 private:
  Encoding board_;
};

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_TORCH_LANE_ROWS_H_
