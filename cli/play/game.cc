#include "cli/play/game.h"

#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "base/status.h"
#include "cli/play/board.h"
#include "cli/play/entry.h"
#include "engine/gtp/go_engine.h"

namespace spar::cli {
namespace {

class RankingOpponent final : public HouseOpponent {
 public:
  RankingOpponent(engine::Analyst analyst, uint64_t seed)
      : analyst_(std::move(analyst)), seed_(seed) {
    analyst_.top = analyst_.game->for_points() ? 1 : kCandidates;
  }

  absl::StatusOr<std::optional<Move>> Reply(
      const State& state, std::span<const Move> moves) override {
    SPAR_ASSIGN_OR_RETURN(const engine::Ranking ranking,
                          engine::RankMoves(analyst_, state));
    return engine::ChooseVaried(*analyst_.game, ranking, moves.size(),
                                DeriveSeed(seed_, ++replies_));
  }

  absl::StatusOr<Count> Settle(std::span<const Move> /*moves*/) override {
    return absl::InternalError("only Go is settled by a count");
  }

 private:
  static constexpr int kCandidates = 5;

  engine::Analyst analyst_;
  uint64_t seed_;
  uint64_t replies_ = 0;
};

// Passes once all is settled, and has the dead stones lifted, as people do.
class GoOpponent final : public HouseOpponent {
 public:
  GoOpponent(const go::Rules& rules, std::unique_ptr<engine::GoEngine> engine)
      : rules_(rules), engine_(std::move(engine)) {}

  absl::StatusOr<std::optional<Move>> Reply(
      const State& /*state*/, std::span<const Move> moves) override {
    SPAR_RETURN_IF_ERROR(Follow(moves));
    return engine_->Generate(engine_->game().mover, engine::GoPhase::kPlay);
  }

  absl::StatusOr<Count> Settle(std::span<const Move> moves) override {
    SPAR_RETURN_IF_ERROR(Follow(moves));
    SPAR_ASSIGN_OR_RETURN(const go::Verdict verdict, engine_->Judge());
    return Count{verdict.count.score, verdict.dead};
  }

 private:
  absl::Status Follow(std::span<const Move> moves) {
    engine::GoGame game = engine::GoGame::Start(rules_);
    game.friendly_pass = true;
    const auto position = go::Position::Start(rules_);
    for (const Move move : moves) {
      game.Add(position->mover(), move);
      position->Play(move);
    }
    game.mover = position->mover();
    return engine_->SetGame(std::move(game));
  }

  go::Rules rules_;
  std::unique_ptr<engine::GoEngine> engine_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<HouseOpponent>> HouseOpponent::Create(
    const engine::Analyst& analyst, int threads, uint64_t seed) {
  const std::unique_ptr<State> start = analyst.game->Start();
  const auto* board = dynamic_cast<const go::Position*>(start.get());
  if (board == nullptr) return std::make_unique<RankingOpponent>(analyst, seed);

  engine::GoEngineOptions options = {.limits = analyst.limits};
  options.search.threads = threads;
  options.search.seed = seed;
  // Whoever gives a handicap begins far behind, and waits for mistakes.
  if (board->rules().handicap > 0) options.resign_below = 0;
  const auto load = [network = analyst.network](const Game& /*game*/) {
    return network;
  };
  SPAR_ASSIGN_OR_RETURN(
      auto engine, engine::GoEngine::Create(
                       engine::GoGame::Start(board->rules()), load, options));
  return std::make_unique<GoOpponent>(board->rules(), std::move(engine));
}

namespace {

std::string SayWhoWins(float lead) {
  if (lead == 0) return "The game is drawn";
  return lead > 0 ? "You win" : "Spar wins";
}

std::string SayWhoWinsByPoints(float lead) {
  if (lead == 0) return SayWhoWins(lead);
  return absl::StrCat(SayWhoWins(lead), " by ", std::abs(lead),
                      std::abs(lead) == 1 ? " point" : " points");
}

}  // namespace

HouseGame::HouseGame(std::shared_ptr<const Game> game, const std::string& start,
                     HouseOpponent& opponent, Turn person, uint64_t seed,
                     std::ostream& out)
    : game_(std::move(game)),
      opponent_(opponent),
      person_(person),
      seed_(seed),
      out_(out),
      start_(game_->ParsePosition(start).value()),
      state_(start_->Clone()) {
  transcript_.start = start;
  transcript_.first_player = person == Turn::kFirst ? "Person" : "Spar";
  transcript_.second_player = person == Turn::kFirst ? "Spar" : "Person";
}

bool HouseGame::over() const {
  return state_->turn() == Turn::kOver || state_->stopped() ||
         transcript_.conceded_by != Turn::kOver;
}

std::optional<Move> HouseGame::last_move() const {
  if (transcript_.moves.empty()) return std::nullopt;
  return transcript_.moves.back();
}

absl::Status HouseGame::Advance() {
  while (!over()) {
    if (state_->turn() == Turn::kChance) {
      const Move thrown = ThrowDice();
      const std::string dice = state_->FormatMove(thrown);
      Add(thrown);
      out_ << (state_->turn() == person_ ? "You throw " : "Spar throws ")
           << dice << ".\n";
    } else if (state_->turn() != person_) {
      SPAR_RETURN_IF_ERROR(PlayForNetwork());
    } else if (const auto pass = state_->ParseMove("pass");
               game_->for_points() && pass.ok()) {
      out_ << "You cannot move.\n";
      Add(*pass);
    } else {
      break;
    }
  }
  if (state_->stopped()) {
    SPAR_ASSIGN_OR_RETURN(HouseOpponent::Count count,
                          opponent_.Settle(transcript_.moves));
    transcript_.judged_score = count.score;
    dead_ = std::move(count.dead);
  }
  return absl::OkStatus();
}

void HouseGame::Play(Move move) {
  choices_.push_back(transcript_.moves.size());
  Add(move);
}

bool HouseGame::Undo() {
  if (transcript_.conceded_by != person_) {
    if (choices_.empty()) return false;
    transcript_.moves.resize(choices_.back());
    choices_.pop_back();
  }
  transcript_.conceded_by = Turn::kOver;
  transcript_.judged_score.reset();
  dead_.clear();
  state_ = start_->Clone();
  for (const Move move : transcript_.moves) state_->Play(move);
  return true;
}

std::string HouseGame::DescribeResult() const {
  if (transcript_.conceded_by == person_) return "You resign. Spar wins.";
  if (transcript_.conceded_by != Turn::kOver) return "Spar resigns. You win.";
  if (transcript_.judged_score) {
    std::string dead;
    for (const Move stone : dead_)
      absl::StrAppend(&dead, " ", state_->FormatMove(stone));
    return absl::StrCat(
        dead.empty() ? "" : absl::StrCat("Counted as dead:", dead, ".\n"),
        SayWhoWinsByPoints(ForPerson(*transcript_.judged_score)), ".");
  }
  const Outcome result = state_->Result();
  return (result.score != 0 ? SayWhoWinsByPoints(ForPerson(result.score))
                            : SayWhoWins(ForPerson(game_->Value(result)))) +
         ".";
}

std::string HouseGame::FormatRecord() const {
  return game_->FormatRecord(transcript_);
}

absl::Status HouseGame::PlayForNetwork() {
  out_.flush();
  SPAR_ASSIGN_OR_RETURN(const std::optional<Move> move,
                        opponent_.Reply(*state_, transcript_.moves));
  if (!move) {
    transcript_.conceded_by = state_->turn();
    return absl::OkStatus();
  }
  const std::string name = NameMoveForPerson(*state_, *move, person_);
  out_ << (name == "pass" ? "Spar passes" : "Spar plays " + name) << ".\n";
  Add(*move);
  return absl::OkStatus();
}

Move HouseGame::ThrowDice() const {
  const std::vector<Move> throws = LegalMovesIn(*game_, *state_);
  float left = Random(DeriveSeed(seed_, transcript_.moves.size())).Uniform();
  for (const Move thrown : throws) {
    left -= state_->Chance(thrown);
    if (left < 0) return thrown;
  }
  return throws.back();
}

void HouseGame::Add(Move move) {
  transcript_.moves.push_back(move);
  state_->Play(move);
  const std::optional<Outcome> round = state_->RoundResult();
  if (round && !over()) {
    out_ << SayWhoWinsByPoints(ForPerson(round->score))
         << ", and the match goes on.\n";
  }
}

float HouseGame::ForPerson(float first_players) const {
  return person_ == Turn::kFirst ? first_players : -first_players;
}

}  // namespace spar::cli
