#include "net/backends/kernel_shape.h"

#include "base/status.h"

namespace spar::net {

absl::StatusOr<kernels::NetworkShape> KernelShape(
    const Architecture& architecture, const Encoding& board, const Gpu& gpu) {
  const kernels::NetworkShape shape = {
      .height = board.height,
      .width = board.width,
      .planes = (board.planes + 15) / 16 * 16,
      .globals = board.globals,
      .policy_planes = board.policy_planes,
      .policy_extras = board.policy_extras,
      .results = board.outcomes + (board.has_score ? 1 : 0),
      .has_ownership = board.has_ownership ? 1 : 0,
      .blocks = architecture.blocks,
      .channels = architecture.channels,
      .pool_every = architecture.pool_every,
      .pool_channels = architecture.pool_channels,
      .policy_channels = architecture.policy_channels,
      .value_channels = architecture.value_channels,
      .value_hidden = architecture.value_hidden};
  const auto refuse = [](const auto&... cause) {
    return BadInput("the backend cuda ", cause..., "; use libtorch");
  };
  if (!gpu.is_ampere_or_later) return refuse("needs Ampere or a later GPU");
  if (!board.has_board() || board.points() > kernels::kTileRows)
    return refuse("needs a board of up to ", kernels::kTileRows, " points");
  if (shape.widest() > kernels::kMaxChannels) {
    return refuse("takes up to ", kernels::kMaxChannels,
                  " channels, and this network has ", shape.widest());
  }
  if (shape.shared_bytes() > gpu.shared_bytes ||
      shape.globals > shape.table_width())
    return refuse("has too little shared memory for this network on ",
                  gpu.name);
  return shape;
}

}  // namespace spar::net
