#include "net/backends/plugin/entry_points.h"

namespace spar::net {

const TorchEntryPoints spar_torch_entry_points = {
    FindGpu, UsageOf, MakeTorchNetwork, MakeTorchTrainer, ConnectGroup};

}  // namespace spar::net
