#include "web/server/film.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

namespace spar::web {
namespace {

constexpr size_t kChoicesShown = 5;
constexpr double kLeastShareShown = 0.005;

// Reads a record's opinions. A record that lacks a part gives none of it.
class StoredSearch {
 public:
  explicit StoredSearch(const RunGame& game)
      : line_(game.line), record_(game.record), starts_(1) {
    for (const uint32_t size : record_.policy_sizes())
      starts_.push_back(starts_.back() + size);
  }

  Json OpinionAt(size_t index, const State& state) const {
    const int outcomes = line_.game()->encoding().outcomes;
    const auto& chances = record_.expected_chances();
    if (std::cmp_greater((index + 1) * outcomes, chances.size()))
      return nullptr;
    Outcome expected;
    std::copy_n(chances.begin() + (index * outcomes), outcomes,
                expected.chances.begin());
    if (expected.chances == Outcome().chances) return nullptr;

    Json opinion = {{"value", line_.game()->Value(expected)},
                    {"moves", ChoicesAt(index, state)}};
    if (line_.game()->encoding().has_score &&
        std::cmp_less(index, record_.expected_scores_size()))
      opinion["lead"] = record_.expected_scores(index);
    return opinion;
  }

 private:
  Json ChoicesAt(size_t index, const State& state) const {
    Json choices = Json::array();
    for (const auto& [share, move] : SharesAt(index, state)) {
      if (choices.size() == kChoicesShown || share < kLeastShareShown) break;
      choices.push_back(line_.Describe(state, move));
      choices.back()["share"] = share;
    }
    return choices;
  }

  // The largest first.
  std::vector<std::pair<double, Move>> SharesAt(size_t index,
                                                const State& state) const {
    const auto& indices = record_.policy_indices();
    const auto& weights = record_.policy_weights();
    if (index + 1 >= starts_.size() || indices.size() != weights.size() ||
        std::cmp_greater(starts_[index + 1], indices.size()))
      return {};
    const size_t first = starts_[index];
    const size_t last = starts_[index + 1];
    const double total =
        std::accumulate(weights.begin() + first, weights.begin() + last, 0.0);
    if (total == 0 || line_.game()->encoding().policy_size() == 0) return {};

    std::vector<std::pair<double, Move>> shares;
    std::vector<Move> room(line_.game()->max_legal_moves());
    for (const Move move : state.LegalMoves(room)) {
      for (size_t entry = first; entry < last; ++entry) {
        if (std::cmp_equal(indices[entry], state.PolicyIndex(move)))
          shares.emplace_back(weights[entry] / total, move);
      }
    }
    std::ranges::sort(shares, std::greater());
    return shares;
  }

  const GameLine& line_;
  const v1::GameRecord& record_;
  std::vector<size_t> starts_;  // Of each move's policy, and then the end.
};

}  // namespace

Json FilmOf(const RunGame& game) {
  const GameLine& line = game.line;
  const StoredSearch search(game);
  Json frames = Json::array();
  line.ForEachPlay([&](size_t index, const State& state, Move move) {
    frames.push_back({{"board", line.view().Draw(state)},
                      {"play", line.Describe(state, move)},
                      {"opinion", search.OpinionAt(index, state)}});
  });
  frames.push_back({{"board", line.view().Draw(line.end())},
                    {"play", nullptr},
                    {"opinion", nullptr}});

  Json film = EntryOf(game);
  film["frames"] = std::move(frames);
  film["players"] = Json::array(
      {line.transcript().first_player, line.transcript().second_player});
  const Encoding& encoding = line.game()->encoding();
  if (encoding.has_ownership && line.end().turn() == Turn::kOver) {
    std::vector<int8_t> owners(encoding.points());
    line.end().Ownership(owners);
    film["owners"] = owners;
  }
  return film;
}

}  // namespace spar::web
