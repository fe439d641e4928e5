#include "export/library/position.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/plain_text.h"
#include "base/status.h"
#include "export/library/boundary.h"
#include "export/library/model.h"
#include "export/library/report.h"

namespace spar::exports::capi {
namespace {

static_assert(static_cast<int>(Turn::kFirst) == SPAR_FIRST &&
              static_cast<int>(Turn::kSecond) == SPAR_SECOND &&
              static_cast<int>(Turn::kChance) == SPAR_DICE &&
              static_cast<int>(Turn::kOver) == SPAR_OVER);

absl::Status Set(spar_position& position, std::string_view text) {
  History history = {.start = std::string(text), .moves = {}};
  absl::StatusOr<std::unique_ptr<State>> state =
      text.empty() ? position.game->Start()
                   : position.game->ParsePosition(text);
  SPAR_RETURN_IF_ERROR(Coded(SPAR_BAD_POSITION, state.status()));
  position.state = *std::move(state);
  position.history = std::move(history);
  return absl::OkStatus();
}

// Go has no notation for a position but its moves, whose names do not depend on
// the position.
std::string TextOf(const spar_position& position) {
  if (std::optional<std::string> text = position.state->FormatInFull())
    return *std::move(text);
  std::string text = position.history.start;
  for (const Move move : position.history.moves) {
    absl::StrAppend(&text, text.empty() ? "" : " ",
                    position.state->FormatMove(move));
  }
  return text;
}

absl::Status CheckRoom(size_t needed, size_t room, std::string_view units) {
  if (needed <= room) return absl::OkStatus();
  return Refusal(SPAR_TOO_SMALL,
                 absl::StrCat("the answer needs room for ", needed, " ", units,
                              ", not ", room));
}

absl::Status WriteText(std::string_view answer, char* text, size_t room,
                       size_t* length) {
  if (length != nullptr) *length = answer.size();
  if (room > 0) SPAR_REFUSE_NULL(text);
  SPAR_RETURN_IF_ERROR(CheckRoom(answer.size() + 1, room, "bytes"));
  *std::ranges::copy(answer, text).out = '\0';
  return absl::OkStatus();
}

absl::Status ListMoves(const spar_position& position, spar_move* moves,
                       size_t room, size_t& count) {
  if (room > 0) SPAR_REFUSE_NULL(moves);
  const size_t most = position.game->max_legal_moves();
  if (room >= most) {
    count = position.state->LegalMoves({moves, most}).size();
    return absl::OkStatus();
  }
  std::vector<Move> spare(most);
  const std::span<const Move> legal = position.state->LegalMoves(spare);
  count = legal.size();
  SPAR_RETURN_IF_ERROR(CheckRoom(count, room, "moves"));
  std::ranges::copy(legal, moves);
  return absl::OkStatus();
}

absl::Status CheckPlayable(const spar_position* position) {
  SPAR_REFUSE_NULL(position);
  if (position->state->turn() != Turn::kOver) return absl::OkStatus();
  return Refusal(SPAR_ILLEGAL_MOVE, "the game is over");
}

absl::Status CheckLegal(const spar_position* position, Move move) {
  SPAR_RETURN_IF_ERROR(CheckPlayable(position));
  if (position->state->IsLegal(move)) return absl::OkStatus();
  return Refusal(SPAR_ILLEGAL_MOVE,
                 absl::StrCat("move ", move, " is not legal at this position"));
}

}  // namespace
}  // namespace spar::exports::capi

using spar::exports::capi::Guarded;
using spar::exports::capi::Refusal;

spar_status spar_position_new(const spar_model* model,
                              spar_position** position) {
  return Guarded([&] {
    SPAR_REFUSE_NULL(position);
    *position = nullptr;
    SPAR_REFUSE_NULL(model);
    *position = new spar_position{model->game, model->game->Start(), {}};
    return absl::OkStatus();
  });
}

spar_status spar_position_clone(const spar_position* position,
                                spar_position** clone) {
  return Guarded([&] {
    SPAR_REFUSE_NULL(clone);
    *clone = nullptr;
    SPAR_REFUSE_NULL(position);
    *clone = new spar_position{position->game, position->state->Clone(),
                               position->history};
    return absl::OkStatus();
  });
}

void spar_position_free(spar_position* position) { delete position; }

spar_status spar_position_set(spar_position* position, const char* text) {
  return Guarded([&] {
    SPAR_REFUSE_NULL(position);
    SPAR_REFUSE_NULL(text);
    return spar::exports::capi::Set(*position, spar::TrimPlainText(text));
  });
}

spar_status spar_position_text(const spar_position* position, char* text,
                               size_t room, size_t* length) {
  return Guarded([&] {
    SPAR_REFUSE_NULL(position);
    return spar::exports::capi::WriteText(
        spar::exports::capi::TextOf(*position), text, room, length);
  });
}

spar_status spar_position_diagram(const spar_position* position, char* text,
                                  size_t room, size_t* length) {
  return Guarded([&] {
    SPAR_REFUSE_NULL(position);
    return spar::exports::capi::WriteText(position->state->Diagram(), text,
                                          room, length);
  });
}

spar_turn spar_position_turn(const spar_position* position) {
  if (position == nullptr) return SPAR_OVER;
  return static_cast<spar_turn>(position->state->turn());
}

spar_status spar_position_result(const spar_position* position,
                                 spar_value* result) {
  return Guarded([&] {
    SPAR_REFUSE_NULL(position);
    SPAR_REFUSE_NULL(result);
    if (position->state->turn() != spar::Turn::kOver)
      return Refusal(SPAR_WRONG_TURN, "the game is not over");
    *result = spar::exports::capi::ValueOf(*position->game,
                                           position->state->Result());
    return absl::OkStatus();
  });
}

spar_status spar_position_moves(const spar_position* position, spar_move* moves,
                                size_t room, size_t* count) {
  return Guarded([&] {
    SPAR_REFUSE_NULL(position);
    SPAR_REFUSE_NULL(count);
    return spar::exports::capi::ListMoves(*position, moves, room, *count);
  });
}

spar_status spar_position_play(spar_position* position, spar_move move) {
  return Guarded([&]() -> absl::Status {
    SPAR_RETURN_IF_ERROR(spar::exports::capi::CheckLegal(position, move));
    position->history.moves.push_back(move);
    position->state->Play(move);
    return absl::OkStatus();
  });
}

spar_status spar_move_parse(const spar_position* position, const char* text,
                            spar_move* move) {
  return Guarded([&]() -> absl::Status {
    SPAR_REFUSE_NULL(text);
    SPAR_REFUSE_NULL(move);
    SPAR_RETURN_IF_ERROR(spar::exports::capi::CheckPlayable(position));
    const auto parsed = position->state->ParseMove(spar::TrimPlainText(text));
    if (parsed.ok()) *move = *parsed;
    return spar::exports::capi::Coded(SPAR_ILLEGAL_MOVE, parsed.status());
  });
}

spar_status spar_move_text(const spar_position* position, spar_move move,
                           char* text, size_t room) {
  return Guarded([&]() -> absl::Status {
    SPAR_RETURN_IF_ERROR(spar::exports::capi::CheckLegal(position, move));
    return spar::exports::capi::WriteText(position->state->FormatMove(move),
                                          text, room, nullptr);
  });
}

spar_status spar_move_chance(const spar_position* position, spar_move move,
                             float* chance) {
  return Guarded([&]() -> absl::Status {
    SPAR_REFUSE_NULL(chance);
    SPAR_RETURN_IF_ERROR(spar::exports::capi::CheckLegal(position, move));
    if (position->state->turn() != spar::Turn::kChance)
      return Refusal(SPAR_WRONG_TURN, "no dice are to be rolled");
    *chance = position->state->Chance(move);
    return absl::OkStatus();
  });
}
