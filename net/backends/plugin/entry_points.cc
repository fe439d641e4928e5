#include "net/backends/plugin/entry_points.h"

namespace spar {

const TorchEntryPoints spar_torch_entry_points = {
    FindGpu, UsageOf, MakeTorchNetwork, MakeTorchTrainer};

}  // namespace spar
