#include "engine/review.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <string>

#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "base/task_group.h"

namespace spar {
namespace {

// A position where a player moved.
struct Question {
  int ply;
  std::unique_ptr<State> state;
  std::string text;
  Move played;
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
  return answer;
}

absl::StatusOr<std::vector<ReviewedMove>> AnswerAll(
    const Analyst& analyst, std::span<const Question> questions, int threads) {
  std::vector<ReviewedMove> answers(questions.size());
  std::atomic<size_t> next = 0;
  const Task work = [&](const std::stop_token& stop) -> absl::Status {
    for (size_t i = next++; i < questions.size() && !stop.stop_requested();
         i = next++) {
      SPAR_ASSIGN_OR_RETURN(answers[i], Answer(analyst, questions[i]));
    }
    return absl::OkStatus();
  };
  const size_t workers = std::min<size_t>(threads, questions.size());
  SPAR_RETURN_IF_ERROR(RunTogether(std::vector(workers, work), {}));
  return answers;
}

}  // namespace

float ReviewedMove::loss() const {
  return std::max(0.0F, best().merit() - played().merit());
}

const Fault* ReviewedMove::fault() const {
  const Fault* worst = nullptr;
  for (const Fault& fault : faults) {
    if (loss() >= fault.least_loss) worst = &fault;
  }
  return worst;
}

absl::StatusOr<Review> ReviewGame(const Analyst& analyst, const Record& record,
                                  int threads) {
  std::vector<Question> questions;
  const std::unique_ptr<State> state = record.start->Clone();
  std::string text;
  int ply = 0;
  for (const Move move : record.moves) {
    ++ply;
    state->PlayOn();
    if (state->turn() != Turn::kChance)
      questions.push_back({ply, state->Clone(), text, move});
    text = PositionAfter(*state, text, move);
    state->Play(move);
  }

  Review review;
  SPAR_ASSIGN_OR_RETURN(review.moves, AnswerAll(analyst, questions, threads));
  if (state->turn() != Turn::kChance) {
    SPAR_ASSIGN_OR_RETURN(review.end, Analyse(analyst, *state, text));
  }
  return review;
}

std::vector<Annotation> Annotate(const Record& record, const Review& review) {
  std::vector<Annotation> annotations(record.moves.size());
  for (const ReviewedMove& move : review.moves) {
    const Fault* fault = move.fault();
    if (fault == nullptr) continue;
    annotations[move.ply - 1] = {
        .mark = std::string(fault->mark),
        .comment = absl::StrFormat("%s: %+.2f instead of %+.2f", fault->name,
                                   move.played().value, move.best().value),
        .better = move.best().move};
  }
  return annotations;
}

}  // namespace spar
