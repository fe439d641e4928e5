#include "net/backends/cpu/forward_pass.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/status.h"
#include "net/backends/cpu/heads.h"
#include "net/backends/cpu/pointwise.h"
#include "net/backends/cpu/stem.h"

namespace spar::net::cpu {
namespace {

class ForwardPass final : public Backend {
 public:
  ForwardPass(std::shared_ptr<const FoldedModel> model,
              std::unique_ptr<Convolver> convolver)
      : model_(std::move(model)),
        convolver_(std::move(convolver)),
        stem_(*model_),
        heads_(*model_),
        pooled_(size_t{2} * model_->channels()) {}

  absl::Status Submit(const Inputs& inputs, const Outputs& outputs) override {
    const int last = static_cast<int>(model_->layers.size()) - 1;
    const int group = convolver_->group_size();
    for (int first = 0; first < inputs.count; first += group) {
      const int boards = std::min(group, inputs.count - first);
      for (int board = 0; board < boards; ++board)
        Enter(inputs, first + board, board);
      for (int layer = 0; layer <= last; ++layer) {
        SPAR_RETURN_IF_ERROR(convolver_->Convolve(layer, boards));
        if (model_->layers[layer].pool.outputs > 0) PoolInto(layer + 1, boards);
      }
      for (int board = 0; board < boards; ++board)
        heads_.Evaluate(convolver_->raw(last).Board(board), outputs,
                        first + board);
    }
    return absl::OkStatus();
  }

  bool TakeWeights(const Network& network) override {
    const auto* next = dynamic_cast<const FoldedNetwork*>(&network);
    if (next == nullptr || next->model()->board != model_->board ||
        next->model()->architecture != model_->architecture ||
        !convolver_->TakeWeights(*next))
      return false;
    model_ = next->model();
    stem_.TakeWeights(*model_);
    heads_ = Heads(*model_);
    return true;
  }

 private:
  void Enter(const Inputs& inputs, size_t index, int board) {
    const size_t points = model_->board.points();
    const size_t globals = model_->board.globals;
    const FeatureMap<float> trunk = convolver_->trunk();
    stem_.Evaluate(inputs.points.subspan(index * points, points),
                   inputs.globals.subspan(index * globals, globals),
                   trunk.Board(board));
    convolver_->Activate(0, board, trunk, convolver_->norm(0));
  }

  // Makes the input of a pooling block's second layer.
  void PoolInto(int layer, int boards) {
    const Layer& before = model_->layers[layer - 1];
    const FeatureMap<float> raw = convolver_->raw(layer - 1);
    for (int board = 0; board < boards; ++board) {
      Pool(raw.Board(board).From(before.pool.outputs), before.pool_norm,
           pooled_);
      AddPooledBias(convolver_->norm(layer), pooled_, before.pool, biased_);
      convolver_->Activate(layer, board, raw, biased_);
    }
  }

  std::shared_ptr<const FoldedModel> model_;
  std::unique_ptr<Convolver> convolver_;
  Stem stem_;
  Heads heads_;
  std::vector<float> pooled_;
  Norm biased_;
};

}  // namespace

std::unique_ptr<Backend> NewForwardPass(
    std::shared_ptr<const FoldedModel> model,
    std::unique_ptr<Convolver> convolver) {
  return std::make_unique<ForwardPass>(std::move(model), std::move(convolver));
}

}  // namespace spar::net::cpu
