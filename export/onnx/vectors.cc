#include "export/onnx/vectors.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "export/values.h"

namespace spar::exports {
namespace {

// A network without a policy judges the position after a play. Before a round's
// first roll there is no position yet.
bool IsEvaluated(const State& state, const Encoding& encoding, size_t moves) {
  if (encoding.policy_size() > 0) return state.turn() != Turn::kChance;
  return state.turn() == Turn::kChance && moves > 0 && !state.RoundResult();
}

// Spelt out, so that a reader need not know a handicap's points or a game's
// FEN.
std::string StartOf(const Game& game) {
  const std::unique_ptr<State> start = game.Start();
  return start->turn() == Turn::kChance ? "" : start->FormatStart();
}

// Lists within lists, the last dimension of `shape` innermost.
template <typename T>
FloatJson Nest(std::span<const T> values, std::span<const int> shape) {
  if (shape.empty()) return values.front();
  FloatJson lists = FloatJson::array();
  const size_t length = values.size() / shape.front();
  for (size_t at = 0; at < values.size(); at += length)
    lists.push_back(Nest(values.subspan(at, length), shape.subspan(1)));
  return lists;
}

FloatJson InputsJson(const Encoding& encoding, const net::Inputs& inputs) {
  FloatJson json;
  if (encoding.has_board()) {
    std::vector<uint8_t> planes;
    AppendPlanes(encoding, inputs.points, planes);
    json["planes"] = Nest<uint8_t>(
        planes, std::array{encoding.planes, encoding.height, encoding.width});
  }
  json["globals"] = Nest(inputs.globals, std::array{encoding.globals});
  return json;
}

absl::StatusOr<FloatJson> OutputsJson(const Encoding& encoding,
                                      const net::Inputs& inputs,
                                      const OutcomeSet& ruled_out,
                                      net::Backend& backend) {
  std::vector<float> policy(encoding.policy_size());
  std::vector<float> outcomes(encoding.outcomes);
  std::vector<float> score(encoding.has_score ? 1 : 0);
  std::vector<float> ownership(encoding.has_ownership ? encoding.points() : 0);
  SPAR_RETURN_IF_ERROR(
      backend.Evaluate(inputs, {policy, outcomes, score, ownership}));
  for (const auto* output : {&policy, &outcomes, &score, &ownership})
    SPAR_RETURN_IF_ERROR(CheckNoOverflow(*output));
  for (int i = 0; i < encoding.outcomes; ++i) {
    if (ruled_out[i]) outcomes[i] = kRuledOutLogit;
  }
  FloatJson json;
  if (!policy.empty()) json["policy_logits"] = policy;
  json["outcome_logits"] = outcomes;
  if (!score.empty()) json["score"] = score.front();
  if (!ownership.empty()) {
    json["ownership_logits"] =
        Nest<float>(ownership, std::array{encoding.height, encoding.width});
  }
  return json;
}

FloatJson PolicyIndexes(const Game& game, const State& state) {
  FloatJson indexes = FloatJson::object();
  std::vector<Move> room(game.max_legal_moves());
  for (const Move move : state.LegalMoves(room))
    indexes[state.FormatMove(move)] = state.PolicyIndex(move);
  return indexes;
}

}  // namespace

std::vector<VectorPosition> SampleRandomGame(const Game& game, int count,
                                             Random& random) {
  std::vector<Move> room(game.max_legal_moves());
  std::vector<std::string> moves;
  std::vector<VectorPosition> sample;
  int seen = 0;
  for (const auto state = game.Start(); state->turn() != Turn::kOver;) {
    // Reservoir sampling: each position is as likely to stay as any other.
    if (IsEvaluated(*state, game.encoding(), moves.size())) {
      const int slot = seen < count ? seen : random.Below(seen + 1);
      if (seen++ < count) sample.emplace_back();
      if (slot < count) sample[slot] = {"", moves, state->Clone()};
    }
    const std::span<const Move> choices = state->PlausibleMoves(room);
    const Move move = choices[random.Below(static_cast<int>(choices.size()))];
    moves.push_back(state->FormatMove(move));
    state->Play(move);
  }
  std::ranges::sort(sample, {}, [](const VectorPosition& position) {
    return position.moves.size();
  });
  return sample;
}

absl::StatusOr<std::string> FormatVector(const Game& game,
                                         const VectorPosition& position,
                                         net::Backend& backend) {
  const Encoding& encoding = game.encoding();
  const State& state = *position.state;
  if (state.turn() == Turn::kOver)
    return BadInput("the game is over, and a network judges no finished game");
  std::vector<PointBits> points(encoding.points());
  std::vector<float> globals(encoding.globals);
  state.Encode(points, globals);
  const net::Inputs inputs = {.count = 1, .points = points, .globals = globals};

  const std::string as_moves =
      absl::StrCat(position.start, " ", absl::StrJoin(position.moves, " "));
  FloatJson json;
  json["game"] = game.name();
  json["feature_version"] = encoding.version;
  json["position"] = state.FormatPosition().value_or(
      std::string(absl::StripAsciiWhitespace(as_moves)));
  json["start"] = position.start.empty() ? StartOf(game) : position.start;
  json["moves"] = position.moves;
  if (encoding.policy_size() > 0) json["legal"] = PolicyIndexes(game, state);
  json["inputs"] = InputsJson(encoding, inputs);
  SPAR_ASSIGN_OR_RETURN(
      json["outputs"],
      OutputsJson(encoding, inputs, state.RuledOut(), backend));
  return json.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/false,
                   FloatJson::error_handler_t::replace) +
         "\n";
}

}  // namespace spar::exports
