#ifndef SPAR_CONFIGS_RUN_CONFIG_H_
#define SPAR_CONFIGS_RUN_CONFIG_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/files.h"
#include "configs/config_draft.h"
#include "games/game.h"
#include "net/model/architecture.h"
#include "net/training/trainer.h"

namespace spar::configs {

// Whether a CONFIG argument names a file.
bool IsConfigFile(std::string_view argument);
absl::StatusOr<std::string> ReadConfigText(const Path& path);
absl::StatusOr<ConfigDraft> ReadDraft(const Path& path);

// The full, checked config for a CONFIG argument and its --set options. The
// argument is a file, a built-in config, or a GAME: that takes the config of
// the nearest board in its family. `text` is the file's, if it has been read.
absl::StatusOr<v1::Config> NewRunConfig(
    std::string_view argument, std::span<const std::string> settings,
    const std::optional<std::string>& text = std::nullopt);

// The built-in config that takes a GAME's place on a GPU, if there is one.
std::optional<std::string> GpuConfigFor(std::string_view argument);
// As NewRunConfig, with that config, which there must be.
absl::StatusOr<v1::Config> NewRunConfigForGpu(
    std::string_view argument, std::span<const std::string> settings);

// The config that a run stored, with the --set options applied. It is refused
// if the argument and the options ask for another game.
absl::StatusOr<v1::Config> ResumedConfig(
    const Path& stored, std::string_view argument,
    std::span<const std::string> settings,
    const std::optional<std::string>& text = std::nullopt);

// The config that a run stored, as it is.
absl::StatusOr<v1::Config> StoredConfig(const Path& stored);

// Whether a network of the one size can grow to the other.
absl::Status CheckGrowth(net::Architecture from, net::Architecture to,
                         const Game& game);

net::Architecture ArchitectureOf(const v1::NetworkStage& stage);
v1::NetworkStage StageOf(const net::Architecture& architecture);

// With the default device and threads.
net::TrainerOptions TrainerOptionsOf(const v1::TrainingConfig& training);

}  // namespace spar::configs

#endif  // SPAR_CONFIGS_RUN_CONFIG_H_
