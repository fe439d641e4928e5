#include "engine/loader/find_model.h"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>
#include <optional>
#include <string>
#include <system_error>

#include "absl/base/no_destructor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "games/registry.h"
#include "net/backends/select/probing.h"
#include "net/model/adapt.h"
#include "net/model/model_file.h"

namespace spar::engine {
namespace {

bool Exists(const Path& path) {
  std::error_code error;
  return std::filesystem::exists(path, error);
}

bool IsFolder(const Path& path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error);
}

// The shared library that holds this code, or else the program. Empty if it
// cannot be found.
Path OwnBinary() {
  Dl_info unused;
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&OwnBinary), &unused,
          reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const bool in_library = object != nullptr && object->l_name[0] != '\0';
  std::error_code error;
  return std::filesystem::canonical(
      in_library ? object->l_name : "/proc/self/exe", error);
}

// Found on loading: a library's name may be relative to the working folder,
// which the program can change.
const absl::NoDestructor<Path> kOwnBinary(OwnBinary());

// Installing puts the networks in share/, beside bin/ and lib/. The build
// folder has a link to the checkout's in the same place.
Path ShippedFolder() {
  return kOwnBinary->parent_path().parent_path() / "share/spar/models";
}

std::optional<Path> ShippedFile(std::string_view game) {
  if (kOwnBinary->empty() || absl::StrContains(game, '/')) return std::nullopt;
  std::error_code error;
  Path file = std::filesystem::canonical(
      ShippedFolder() / absl::StrCat(game, ".safetensors"), error);
  if (error) return std::nullopt;
  return file;
}

// A game with no network of its own gets that of its nearest relative.
std::optional<Path> ShippedModel(std::string_view name) {
  if (std::optional<Path> file = ShippedFile(name)) return file;
  const auto game = MakeGame(name);
  if (!game.ok()) return std::nullopt;
  if (!(*game)->any_board_size()) return ShippedFile((*game)->trained_as());
  // The smallest board that is no smaller, or else the largest.
  constexpr int kLargestShippedBoard = 19;
  std::optional<Path> nearest;
  for (int size = 1; size <= kLargestShippedBoard; ++size) {
    if (auto file = ShippedFile(absl::StrCat((*game)->family(), size))) {
      nearest = file;
      if (size >= (*game)->encoding().width) break;
    }
  }
  return nearest;
}

// The end of an error about a name that may have been meant as a game.
std::string WhyNotShipped(std::string_view name) {
  if (absl::StrContains(name, '/') || name.ends_with(".safetensors")) return "";
  const auto game = MakeGame(name);
  if (!game.ok()) return absl::StrCat(" (", game.status().message(), ")");
  return absl::StrCat(" (none for it is in ", ShippedFolder().string(), ")");
}

}  // namespace

absl::StatusOr<Path> FindModel(std::string_view argument) {
  const Path path = argument;
  const bool is_folder = IsFolder(path);
  Path file = is_folder ? path / "best.safetensors" : path;
  if (Exists(file)) return file;
  if (std::optional<Path> shipped = ShippedModel(argument)) return *shipped;
  if (is_folder) {
    return absl::NotFoundError(
        absl::StrCat(argument, " is not a run folder: it holds no ",
                     file.filename().string()));
  }
  return absl::NotFoundError(absl::StrCat(
      "no model '", argument,
      "': it is not a file, a run folder, or the game of a shipped network",
      WhyNotShipped(argument)));
}

bool NamesShippedModel(std::string_view argument) {
  const absl::StatusOr<Path> file = FindModel(argument);
  return file.ok() && *file == ShippedModel(argument);
}

absl::StatusOr<net::Model> LoadShippedModel(const Game& game) {
  const std::optional<Path> file = ShippedModel(game.name());
  if (!file)
    return absl::NotFoundError("no network is installed for " + game.name());
  SPAR_ASSIGN_OR_RETURN(net::Model model, net::LoadModel(*file));
  if (model.encoding != game.encoding()) {
    model =
        net::AdaptModel(std::move(model), game.encoding(), game.points_input());
    model.probes = net::ProbesFor(model, game.encoding());
    model.encoding = game.encoding();
  }
  model.game = game.name();
  return model;
}

absl::StatusOr<net::Model> LoadModelArgument(std::string_view argument) {
  if (const auto game = MakeGame(argument);
      game.ok() && NamesShippedModel(argument))
    return LoadShippedModel(**game);
  SPAR_ASSIGN_OR_RETURN(const Path file, FindModel(argument));
  return net::LoadModel(file);
}

}  // namespace spar::engine
