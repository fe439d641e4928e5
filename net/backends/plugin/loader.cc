// Stands in for the LibTorch code in a bundle's programs, and passes each call
// on to the library lib/libspar_torch.so.

#include <dlfcn.h>

#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "net/backends/plugin/entry_points.h"

namespace spar::net {
namespace {

absl::StatusOr<const TorchEntryPoints*> Open() {
  // LibTorch may bring a Protobuf of another version than ours, and DEEPBIND
  // keeps it to its own. MKL needs its parts to be GLOBAL.
  void* library = dlopen("$ORIGIN/../lib/libspar_torch.so",
                         RTLD_NOW | RTLD_GLOBAL | RTLD_DEEPBIND);
  const void* found =
      library != nullptr ? dlsym(library, "spar_torch_entry_points") : nullptr;
  if (found != nullptr) return static_cast<const TorchEntryPoints*>(found);
  return absl::FailedPreconditionError(absl::StrCat(
      dlerror(), "; start Spar with the bundle's `run`, which builds that"));
}

absl::StatusOr<const TorchEntryPoints*> EntryPoints() {
  static const absl::NoDestructor opened(Open());
  return *opened;
}

}  // namespace

absl::StatusOr<std::optional<Gpu>> FindGpu(std::string_view device) {
  SPAR_ASSIGN_OR_RETURN(const TorchEntryPoints* torch, EntryPoints());
  return torch->find_gpu(device);
}

absl::StatusOr<DeviceUsage> UsageOf(std::string_view device) {
  SPAR_ASSIGN_OR_RETURN(const TorchEntryPoints* torch, EntryPoints());
  return torch->usage_of(device);
}

absl::StatusOr<std::shared_ptr<const Network>> MakeTorchNetwork(
    const Model& model, const Encoding& board, std::string_view device,
    std::string_view precision, Execution execution) {
  SPAR_ASSIGN_OR_RETURN(const TorchEntryPoints* torch, EntryPoints());
  return torch->make_network(model, board, device, precision, execution);
}

absl::StatusOr<std::unique_ptr<Trainer>> MakeTorchTrainer(
    const Model& start, const TrainerOptions& options, GradientMethod method,
    Execution execution) {
  SPAR_ASSIGN_OR_RETURN(const TorchEntryPoints* torch, EntryPoints());
  return torch->make_trainer(start, options, method, execution);
}

absl::StatusOr<std::shared_ptr<ProcessGroup>> ConnectGroup(
    const GroupOptions& options, std::shared_ptr<Rendezvous> rendezvous) {
  SPAR_ASSIGN_OR_RETURN(const TorchEntryPoints* torch, EntryPoints());
  return torch->connect_group(options, std::move(rendezvous));
}

}  // namespace spar::net
