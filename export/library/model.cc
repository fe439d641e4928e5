#include "export/library/model.h"

#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "engine/loader/open_model.h"
#include "export/library/boundary.h"
#include "games/endgame_tables.h"
#include "games/registry.h"
#include "net/backends/select/candidates.h"
#include "net/model/model_file.h"

namespace spar::exports::capi {
namespace {

absl::StatusOr<std::shared_ptr<const Game>> GameToPlay(
    const engine::ModelAndGame& opened, const char* name) {
  if (name == nullptr) return opened.game;
  auto game = MakeGame(name);
  SPAR_RETURN_IF_ERROR(Coded(SPAR_BAD_ARGUMENT, game.status()));
  if ((*game)->family() == opened.game->family()) return game;
  return Refusal(SPAR_WRONG_GAME,
                 absl::StrCat("the network plays ", opened.model.game, ", not ",
                              (*game)->name()));
}

absl::StatusOr<std::shared_ptr<const net::Network>> NetworkToRun(
    const engine::ModelAndGame& opened, const Game& game,
    const spar_model_options& options) {
  net::BackendOptions backend;
  if (options.backend != nullptr) backend.backend = options.backend;
  if (options.precision != nullptr) backend.precision = options.precision;
  SPAR_RETURN_IF_ERROR(
      Coded(SPAR_BAD_ARGUMENT,
            net::Candidates(backend, net::KindOf(opened.model)).status()));
  auto network = engine::LoadFittestNetwork(opened, game, backend);
  SPAR_RETURN_IF_ERROR(Coded(SPAR_BAD_MODEL, network.status()));
  OpenEndgameTables(game);
  return network;
}

absl::Status MakeModel(const engine::ModelAndGame& opened,
                       const spar_model_options* given, spar_model** made) {
  spar_model_options options = {};
  SPAR_RETURN_IF_ERROR(ReadSized(given, options, "spar_model_options"));
  auto model = std::make_unique<spar_model>();
  SPAR_ASSIGN_OR_RETURN(model->game, GameToPlay(opened, options.game));
  const Game& game = *model->game;
  SPAR_ASSIGN_OR_RETURN(model->network, NetworkToRun(opened, game, options));
  model->game_name = game.name();
  model->origin = opened.model.origin;
  model->backend = model->network->backend_name();
  model->precision = model->network->precision();
  const Encoding& shape = game.encoding();
  model->info = {
      .game = model->game_name.c_str(),
      .origin = model->origin.c_str(),
      .backend = model->backend.c_str(),
      .precision = model->precision.c_str(),
      .max_moves = static_cast<size_t>(game.max_legal_moves()),
      .outcomes = static_cast<size_t>(shape.outcomes),
      .points = static_cast<size_t>(shape.has_ownership ? shape.points() : 0)};
  *made = model.release();
  return absl::OkStatus();
}

absl::Status Load(const char* name, const spar_model_options* options,
                  spar_model** model) {
  SPAR_REFUSE_NULL(model);
  *model = nullptr;
  SPAR_REFUSE_NULL(name);
  const absl::StatusOr<engine::ModelAndGame> opened = engine::OpenModel(name);
  if (opened.ok()) return MakeModel(*opened, options, model);
  const bool unread = absl::IsNotFound(opened.status()) ||
                      absl::IsPermissionDenied(opened.status());
  return Coded(unread ? SPAR_CANNOT_READ : SPAR_BAD_MODEL, opened.status());
}

absl::Status Parse(const void* bytes, size_t size,
                   const spar_model_options* options, spar_model** model) {
  SPAR_REFUSE_NULL(model);
  *model = nullptr;
  SPAR_REFUSE_NULL(bytes);
  if (std::cmp_greater(size, net::kMaxModelBytes)) {
    return Refusal(SPAR_BAD_MODEL,
                   absl::StrCat("the model is larger than the limit of ",
                                net::kMaxModelBytes, " bytes"));
  }
  auto parsed = net::ParseModel({static_cast<const char*>(bytes), size});
  SPAR_RETURN_IF_ERROR(Coded(SPAR_BAD_MODEL, parsed.status()));
  const auto opened = engine::PairWithGame(*std::move(parsed), "the model");
  SPAR_RETURN_IF_ERROR(Coded(SPAR_BAD_MODEL, opened.status()));
  return MakeModel(*opened, options, model);
}

}  // namespace
}  // namespace spar::exports::capi

spar_status spar_model_load(const char* name, const spar_model_options* options,
                            spar_model** model) {
  return spar::exports::capi::Guarded(
      [&] { return spar::exports::capi::Load(name, options, model); });
}

spar_status spar_model_parse(const void* bytes, size_t size,
                             const spar_model_options* options,
                             spar_model** model) {
  return spar::exports::capi::Guarded(
      [&] { return spar::exports::capi::Parse(bytes, size, options, model); });
}

void spar_model_free(spar_model* model) { delete model; }

const spar_info* spar_model_info(const spar_model* model) {
  return model != nullptr ? &model->info : nullptr;
}
