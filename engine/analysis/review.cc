#include "engine/analysis/review.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>
#include <ranges>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/task_group.h"
#include "search/expectimax.h"
#include "search/tree.h"

namespace spar::engine {
namespace {

constexpr size_t kMostMistakes = 10;
constexpr float kLeastPointsLost = 2;
// Among mistakes, a point weighs as much as one per cent of the win rate.
constexpr float kValuePerPoint = 0.02F;
// A double that would lose less than this is close, as in GNU Backgammon.
constexpr float kCloseDouble = 0.16F;

// A position where a player moved.
struct Question {
  int ply;
  std::unique_ptr<State> state;
  std::string text;
  Move played;
  std::unique_ptr<State> before_roll;  // Null unless a roll has just come.
  Move roll;
};

absl::StatusOr<ReviewedMove> Answer(const Analyst& analyst,
                                    const Question& question) {
  ReviewedMove answer;
  answer.ply = question.ply;
  answer.mover = question.state->turn();
  if (analyst.game->for_points()) answer.faults = kEquityFaults;
  SPAR_ASSIGN_OR_RETURN(
      answer.analysis,
      Analyse(analyst, *question.state, question.text, question.played));
  const std::vector<AnalysedMove>& moves = answer.analysis.moves;
  answer.rank = static_cast<int>(
      std::ranges::find(moves, question.played, &AnalysedMove::move) -
      moves.begin());
  std::vector<Move> room(analyst.game->max_legal_moves());
  answer.counts = question.state->LegalMoves(room).size() > 1;
  if (const auto decision = question.state->cube_decision();
      decision && question.played == decision->no_double) {
    const search::CubeEquities& cube = answer.analysis.cube.value();
    answer.counts = cube.no_double - cube.doubled() < kCloseDouble;
  }
  if (question.before_roll != nullptr && analyst.game->for_points()) {
    const State& before = *question.before_roll;
    SPAR_ASSIGN_OR_RETURN(const auto luck,
                          search::Expectimax(analyst.game, *analyst.network)
                              .Luck(before, before, question.roll));
    answer.luck = search::SignOf(answer.mover) * luck.utility;
  }
  return answer;
}

absl::StatusOr<std::vector<ReviewedMove>> AnswerAll(
    const Analyst& analyst, std::span<const Question> questions, int threads,
    const ReviewProgress& progress) {
  std::vector<ReviewedMove> answers(questions.size());
  std::atomic<size_t> next = 0;
  std::atomic<size_t> done = 0;
  const Task work = [&](const std::stop_token& stop) -> absl::Status {
    for (size_t i = next++; i < questions.size() && !stop.stop_requested();
         i = next++) {
      SPAR_ASSIGN_OR_RETURN(answers[i], Answer(analyst, questions[i]));
      if (progress) progress(++done, questions.size());
    }
    return absl::OkStatus();
  };
  const size_t workers = std::min<size_t>(threads, questions.size());
  SPAR_RETURN_IF_ERROR(RunTogether(std::vector(workers, work), {}));
  return answers;
}

// A few lines: the prospects after the move, any mistake, and the best moves.
std::string CommentOnProspects(const ReviewedMove& move) {
  const Prospect prospect = ProspectOf(move.played(), move.mover);
  return absl::StrFormat("Spar: Black wins %.1f%%, %s\n%sbest: %s",
                         100 * prospect.win_rate, FormatLead(prospect.lead),
                         move.IsMistake() ? DescribeMistake(move) + "\n" : "",
                         FormatBestMoves(move.analysis, move.mover));
}

}  // namespace

float ReviewedMove::loss() const {
  return std::max(0.0F, best().merit() - played().merit());
}

float ReviewedMove::points_lost() const {
  return std::max(0.0F, best().lead.value_or(0) - played().lead.value_or(0));
}

const Fault* ReviewedMove::fault() const {
  const Fault* worst = nullptr;
  for (const Fault& fault : faults) {
    if (loss() >= fault.least_loss) worst = &fault;
  }
  return worst;
}

bool ReviewedMove::IsMistake() const {
  return fault() != nullptr || points_lost() >= kLeastPointsLost;
}

absl::StatusOr<Review> ReviewGame(const Analyst& analyst, const Record& record,
                                  int threads, const ReviewProgress& progress) {
  std::vector<Question> questions;
  std::unique_ptr<State> state;
  std::string text;
  std::unique_ptr<State> before_roll;
  Move roll = 0;
  int ply = 0;
  for (const Record* stretch : record.Stretches()) {
    state = stretch->start->Clone();
    text = stretch->FormatStart();
    for (int i = 0; const Move move : stretch->moves) {
      state->PlayOn();
      const bool held = !std::ranges::binary_search(stretch->implied, i++);
      if (held) ++ply;
      if (state->turn() == Turn::kChance) {
        before_roll = state->IsLegal(move) ? state->Clone() : nullptr;
        roll = move;
      } else if (held) {
        questions.push_back({ply, state->Clone(), text, move,
                             std::exchange(before_roll, nullptr), roll});
      }
      text = PositionAfter(*state, text, move);
      state->PlayAsRecorded(move);
    }
  }

  Review review;
  SPAR_ASSIGN_OR_RETURN(review.moves,
                        AnswerAll(analyst, questions, threads, progress));
  if (state->turn() != Turn::kChance && !state->cube_decision()) {
    SPAR_ASSIGN_OR_RETURN(review.end, Analyse(analyst, *state, text));
  }
  return review;
}

std::vector<Annotation> Annotate(const Record& record, const Review& review) {
  size_t moves = 0;
  for (const Record* stretch : record.Stretches())
    moves += stretch->moves.size() - stretch->implied.size();
  std::vector<Annotation> annotations(moves);
  for (const ReviewedMove& move : review.moves) {
    Annotation& annotation = annotations[move.ply - 1];
    const Fault* fault = move.fault();
    if (fault != nullptr) {
      annotation = {
          .mark = std::string(fault->mark),
          .comment = absl::StrFormat("%s: %+.2f instead of %+.2f", fault->name,
                                     move.played().value, move.best().value),
          .better = move.best().move};
    }
    if (move.played().lead) {
      annotation.comment = CommentOnProspects(move);
      annotation.win_rate = ProspectOf(move.played(), move.mover).win_rate;
      if (move.IsMistake()) annotation.better = move.best().move;
    }
  }
  return annotations;
}

std::vector<const ReviewedMove*> LargestMistakes(const Review& review) {
  std::vector<const ReviewedMove*> mistakes;
  for (const ReviewedMove& move : review.moves) {
    if (move.IsMistake()) mistakes.push_back(&move);
  }
  std::ranges::stable_sort(
      mistakes, std::greater(), [](const ReviewedMove* move) {
        return move->loss() + (kValuePerPoint * move->points_lost());
      });
  mistakes.resize(std::min(mistakes.size(), kMostMistakes));
  return mistakes;
}

Prospect ProspectOf(const Worth& move, Turn mover) {
  const float sign = mover == Turn::kFirst ? 1 : -1;
  return {WinRate(sign * move.value), sign * move.lead.value_or(0)};
}

std::string FormatLead(float black_lead) {
  return absl::StrFormat("%s+%.1f", black_lead >= 0 ? "B" : "W",
                         std::abs(black_lead));
}

std::string DescribeMistake(const ReviewedMove& move) {
  const Fault* fault = move.fault();
  return absl::StrFormat("%s: gives away %.1f%% and %.1f points against %s",
                         fault != nullptr ? fault->name : "slack",
                         100 * move.loss() / 2, move.points_lost(),
                         move.best().name);
}

std::string FormatBestMoves(const Analysis& analysis, Turn mover) {
  std::string text;
  for (const AnalysedMove& move : analysis.moves | std::views::take(3)) {
    const Prospect prospect = ProspectOf(move, mover);
    absl::StrAppendFormat(&text, "%s%s %.0f%% %s", text.empty() ? "" : ", ",
                          move.name, 100 * prospect.win_rate,
                          FormatLead(prospect.lead));
  }
  return text;
}

}  // namespace spar::engine
