#ifndef SPAR_NET_BACKENDS_PLUGIN_ENTRY_POINTS_H_
#define SPAR_NET_BACKENDS_PLUGIN_ENTRY_POINTS_H_

#include "net/backends/torch/devices.h"
#include "net/backends/torch/torch_network.h"
#include "net/training/process_group.h"
#include "net/training/torch/torch_trainer.h"

namespace spar::net {

// All that the rest of Spar calls in its LibTorch code. A bundle's programs
// reach it in a library that is compiled on the node, against the node's
// LibTorch.
struct TorchEntryPoints {
  decltype(&FindGpu) find_gpu;
  decltype(&UsageOf) usage_of;
  decltype(&MakeTorchNetwork) make_network;
  decltype(&MakeTorchTrainer) make_trainer;
  decltype(&ConnectGroup) connect_group;
};

extern "C" const TorchEntryPoints spar_torch_entry_points;

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_PLUGIN_ENTRY_POINTS_H_
