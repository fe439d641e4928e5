#include "learner/learner.h"

#include <cmath>
#include <future>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/crc/crc32c.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/monitoring/run_status.h"
#include "learner/storage/audit.h"
#include "learner/storage/checkpoint.h"
#include "net/model/model_file.h"
#include "net/model/safetensors.h"
#include "rpc/connection.h"
#include "rpc/half_packing.h"
#include "rpc/retrying_client.h"
#include "tests/learner/records.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::learner {
namespace {

namespace fs = std::filesystem;
using Stub = v1::Learner::Stub;
using testing::Contains;
using testing::HasSubstr;

// A real learner, called over gRPC as a worker would.
class LearnerTest : public testing::Test {
 protected:
  LearnerTest() {
    options_.config = "go3";
    options_.dir = scratch_.path() / "run";
    options_.seed = 1;
    options_.resources.device = "cpu";
    options_.settings = {"networks=[{blocks: 1 channels: 16}]",
                         "training={batch_size: 8 publish_steps: 2 reuse: 1}",
                         "window.min_positions=1", "gate.min_seconds=1e6"};
    options_.notify = [this](std::string_view line) {
      notices_.emplace_back(line);
    };
    caller_.set_protocol_version(v1::PROTOCOL_VERSION);
    caller_.set_worker_id(42);
    caller_.set_role(v1::ROLE_ACTOR);
  }

  void Start() {
    learner_.reset();
    learner_ = Must(Learner::Start(options_, {}));
    stub_ = rpc::Dial(learner_->address());
    caller_.set_run_id(Must(Call(&Stub::Join)).run_id());
  }

  std::string Refusal() { return ErrorOf(Learner::Start(options_, {})); }

  template <typename Request, typename Reply>
  absl::StatusOr<Reply> Call(grpc::Status (Stub::*method)(grpc::ClientContext*,
                                                          const Request&,
                                                          Reply*),
                             Request request = {}) {
    *request.mutable_caller() = caller_;
    grpc::ClientContext context;
    Reply reply;
    const grpc::Status status = (*stub_.*method)(&context, request, &reply);
    if (status.ok()) return reply;
    return absl::Status(static_cast<absl::StatusCode>(status.error_code()),
                        status.error_message());
  }

  v1::SubmitGamesRequest Games(int first, int last) {
    v1::SubmitGamesRequest request;
    for (int i = first; i <= last; ++i) {
      *request.add_games() = RandomRecord(*game_, caller_.worker_id(), i);
    }
    return request;
  }

  v1::ModelInfo AwaitModel(uint64_t known_id = 0) {
    v1::AwaitModelRequest request;
    request.set_known_id(known_id);
    request.set_wait_ms(1000);
    for (int attempt = 0; attempt < 60; ++attempt) {
      const v1::ModelInfo model =
          Must(Call(&Stub::AwaitModel, request)).model();
      if (model.id() != known_id) return model;
    }
    ADD_FAILURE() << "no new model came";
    return {};
  }

  // The chunks, each checked against its checksum.
  std::vector<std::string> Fetch(uint64_t id,
                                 grpc::StatusCode code = grpc::OK) {
    v1::FetchModelRequest request;
    *request.mutable_caller() = caller_;
    request.set_id(id);
    grpc::ClientContext context;
    const auto reader = stub_->FetchModel(&context, request);
    std::vector<std::string> chunks;
    for (v1::ModelChunk chunk; reader->Read(&chunk);) {
      EXPECT_EQ(absl::crc32c_t{chunk.crc32c()},
                absl::ComputeCrc32c(chunk.data()));
      chunks.push_back(chunk.data());
    }
    EXPECT_EQ(reader->Finish().error_code(), code);
    return chunks;
  }

  // Trains until the actors have a new model.
  void TrainAWhile() {
    const uint64_t known = AwaitModel().id();
    std::stop_source stop;
    auto training = std::async(std::launch::async, [&] {
      return learner_->Train(budget_, stop.get_token());
    });
    AwaitModel(known);
    stop.request_stop();
    Must(training.get());
  }

  // Gates the final weights, which have that result in every game.
  void GateWith(int result) {
    auto gating = std::async(std::launch::async,
                             [&] { return learner_->GateFinalWeights({}); });
    caller_.set_role(v1::ROLE_EVALUATOR);
    v1::LeasePairsRequest ask;
    ask.set_max_pairs(64);
    ask.set_wait_ms(1000);
    v1::LeasePairsReply lease;
    while (lease.pairs().empty()) lease = Must(Call(&Stub::LeasePairs, ask));
    v1::ReportPairsRequest report;
    report.set_match_id(lease.match().id());
    for (const uint32_t pair : lease.pairs()) {
      v1::PairResult& games = *report.add_results();
      games.set_pair(pair);
      games.set_as_first(result);
      games.set_as_second(result);
    }
    Must(Call(&Stub::ReportPairs, report));
    v1::SendVerdictRequest verdict;
    verdict.set_match_id(lease.match().id());
    verdict.set_verdict(result > 0 ? v1::VERDICT_PROMOTED
                                   : v1::VERDICT_REJECTED);
    EXPECT_TRUE(Must(Call(&Stub::SendVerdict, verdict)).accepted());
    Must(gating.get());
  }

  ScratchFolder scratch_;
  std::shared_ptr<const Game> game_ = Must(MakeGame("go3"));
  CoreBudget budget_{1};
  std::stop_source stop_;
  LearnerOptions options_;
  std::vector<std::string> notices_;
  std::unique_ptr<Learner> learner_;
  std::unique_ptr<Stub> stub_;
  v1::Caller caller_;
};

TEST_F(LearnerTest, AWorkerOfAnotherVersionOrRunIsToldSo) {
  Start();
  const v1::Caller member = caller_;
  caller_.set_protocol_version(2);
  EXPECT_THAT(ErrorOf(Call(&Stub::Join)), HasSubstr("protocol version"));
  caller_ = member;
  caller_.set_run_id("another");
  EXPECT_TRUE(absl::IsFailedPrecondition(
      Call(&Stub::SubmitGames, Games(1, 1)).status()));
  EXPECT_EQ(learner_->Describe().games(), 0);
}

TEST_F(LearnerTest, ABadGameIsRejectedAndCountedAndTheRestAreStoredOnce) {
  Start();
  v1::SubmitGamesRequest request = Games(1, 4);
  request.mutable_games(1)->set_moves(0, 77);
  request.mutable_games(2)->set_actor(43);
  const v1::SubmitGamesReply reply = Must(Call(&Stub::SubmitGames, request));
  EXPECT_EQ(reply.stored(), 2);
  ASSERT_EQ(reply.rejections_size(), 2);
  EXPECT_EQ(reply.rejections(0).sequence(), 2);
  EXPECT_EQ(reply.rejections(0).reason(), "move 1 is illegal");
  EXPECT_EQ(learner_->Describe().workers(0).rejected_games(), 2);

  Start();
  const v1::SubmitGamesReply again =
      Must(Call(&Stub::SubmitGames, Games(4, 5)));
  EXPECT_EQ(again.duplicates(), 1);
  EXPECT_EQ(Must(ReadRunStatus({options_.dir})).games(), 3);
}

TEST_F(LearnerTest, WrongResultsAndTargetsAreHeldAgainstTheirSenderAlone) {
  Start();
  Must(Call(&Stub::SubmitGames, Games(1, 1)));
  caller_.set_worker_id(43);
  caller_.set_name("faulty:7");
  v1::SubmitGamesRequest request = Games(1, 5);
  request.mutable_games(0)->set_result_score(99);
  request.mutable_games(1)->set_expected_scores(0, INFINITY);
  request.mutable_games(2)->set_result_chances(0, NAN);
  request.mutable_games(3)->set_odds_points(NAN);
  request.mutable_games(4)->set_expected_chances(0, NAN);
  EXPECT_EQ(Must(Call(&Stub::SubmitGames, request)).rejections_size(), 5);
  const v1::RunStatus status = learner_->Describe();
  EXPECT_EQ(status.games(), 1);
  EXPECT_EQ(status.rejected_games(), 5);
  EXPECT_EQ(status.workers(0).rejected_games(), 0);
  EXPECT_EQ(status.workers(0).positions(), status.positions());
  EXPECT_EQ(status.workers(1).rejected_games(), 5);
  EXPECT_THAT(status.workers(1).last_rejection(), HasSubstr("out of range"));
  EXPECT_THAT(notices_, Contains(HasSubstr("from faulty:7")));
}

TEST_F(LearnerTest, ARequestBeyondALimitIsRefusedWhole) {
  Start();
  v1::SubmitGamesRequest request = Games(1, 2);
  request.mutable_games(1)->mutable_moves()->Resize(1 << 18, 0);
  EXPECT_THAT(ErrorOf(Call(&Stub::SubmitGames, request)),
              HasSubstr("the limits are 65536 and 262144"));
  caller_.set_name(std::string(16 << 10, 'x'));
  EXPECT_THAT(ErrorOf(Call(&Stub::Join)), HasSubstr("the limit is 16384"));
  EXPECT_EQ(learner_->Describe().games(), 0);
}

TEST_F(LearnerTest, APauseHoldsTrainingBackAndNothingElse) {
  Start();
  const auto pause = [this](bool paused) {
    v1::PauseTrainingRequest request;
    request.set_paused(paused);
    v1::PauseTrainingReply reply;
    grpc::ClientContext context;
    ASSERT_TRUE(stub_->PauseTraining(&context, request, &reply).ok());
  };
  pause(true);
  auto training = std::async(std::launch::async, [this] {
    return learner_->Train(budget_, stop_.get_token());
  });
  const absl::Cleanup end = [this] { stop_.request_stop(); };
  EXPECT_EQ(Must(Call(&Stub::SubmitGames, Games(1, 10))).stored(), 10);
  v1::AwaitModelRequest wait;
  wait.set_known_id(AwaitModel().id());
  wait.set_wait_ms(300);
  EXPECT_EQ(Must(Call(&Stub::AwaitModel, wait)).model().id(), wait.known_id());
  EXPECT_EQ(learner_->Describe().steps(), 0);
  pause(false);
  EXPECT_GT(AwaitModel(wait.known_id()).steps(), 0);
  stop_.request_stop();
  Must(training.get());
}

TEST_F(LearnerTest, ALargeModelTravelsInChunks) {
  options_.settings.emplace_back("networks[0].channels=256");
  Start();
  const v1::ModelInfo info = AwaitModel();
  std::string file;
  for (const std::string& chunk : Fetch(info.id())) {
    EXPECT_LE(chunk.size(), 1 << 20);
    file += chunk;
  }
  EXPECT_GT(file.size(), 4 << 20);
  EXPECT_EQ(absl::ComputeCrc32c(file), absl::crc32c_t{info.crc32c()});
  EXPECT_EQ(Must(net::ParseModel(file)).architecture.channels, 256);
  Fetch(info.id() + 1, grpc::NOT_FOUND);
}

TEST_F(LearnerTest, ARestartResumesTrainingAndPassesOnNewSettings) {
  Start();
  Must(Call(&Stub::SubmitGames, Games(1, 10)));
  TrainAWhile();
  const v1::RunStatus before = learner_->Describe();
  EXPECT_GE(before.steps(), 2);
  EXPECT_LE(before.samples(), before.trainable_positions());

  options_.settings = {"self_play.simulations=5"};
  Start();
  const v1::RunStatus after = learner_->Describe();
  EXPECT_EQ(after.steps(), before.steps());
  EXPECT_EQ(after.window_positions(), before.trainable_positions());
  EXPECT_EQ(Must(Call(&Stub::AwaitModel)).self_play().simulations(), 5);
  EXPECT_EQ(Must(Call(&Stub::Join)).config().training().batch_size(), 8);
  EXPECT_EQ(Must(net::ParseModel(Fetch(AwaitModel().id()).at(0))).probes.count,
            32);
}

// A loss that counts for nothing cannot leap.
constexpr const char* kNoLoss =
    "training.loss_weights={policy: 0 reply: 0 value: 0 score: 0 ownership: 0}";

// A decay of 10 at a rate of 1 multiplies each weight by -9 at every step. With
// few snapshots the loss overflows before the weights are looked at.
TEST_F(LearnerTest, DivergedWeightsAreRolledBackAndNeverPublished) {
  Start();
  Must(Call(&Stub::SubmitGames, Games(1, 10)));
  TrainAWhile();
  const Path checkpoint = RunFolder{options_.dir}.checkpoint();
  const auto weights = [](const std::string& file) {
    return Must(net::ParseModel(file)).tensors;
  };
  const auto sound = weights(Must(ReadCheckpoint(checkpoint)).value().model());
  Must(Call(&Stub::SubmitGames, Games(11, 200)));
  for (const auto& [setting, cause] :
       {std::pair("training.publish_steps=1000", "the loss leapt"),
        {kNoLoss, "is not finite: its loss"},
        {"training.publish_steps=8", "has a value"}}) {
    options_.settings = {
        "training={learning_rate: 1 weight_decay: 10 warmup_steps: 0 reuse: 50 "
        "max_rollbacks: 2 checkpoint_seconds: 9999}",
        setting};
    Start();
    notices_.clear();
    EXPECT_THAT(ErrorOf(learner_->Train(budget_, {})),
                HasSubstr("diverged after 2 rollbacks in a row"));
    EXPECT_THAT(notices_,
                testing::ElementsAre(HasSubstr(cause),
                                     HasSubstr("new optimiser, at 1/4")));
    EXPECT_TRUE(weights(Fetch(AwaitModel().id()).at(0)) == sound);
    EXPECT_TRUE(weights(Must(ReadCheckpoint(checkpoint)).value().model()) ==
                sound);
  }
  EXPECT_EQ(Must(ReadCheckpoint(checkpoint)).value().progress().rollbacks(), 9);

  options_.settings = {"training={learning_rate: 0.004 weight_decay: 0}"};
  Start();
  TrainAWhile();
  EXPECT_FALSE(weights(Fetch(AwaitModel().id()).at(0)) == sound);
}

TEST_F(LearnerTest, ANewRunRollsBackToItsStartAndNotToACandidate) {
  options_.settings.emplace_back("gate={min_seconds: 0 rule: OFF}");
  options_.settings.emplace_back(kNoLoss);
  options_.settings.emplace_back(
      "training={learning_rate: 1 weight_decay: 2.2 warmup_steps: 0 reuse: 50 "
      "max_rollbacks: 0 checkpoint_seconds: 9999}");
  Start();
  Must(Call(&Stub::SubmitGames, Games(1, 50)));
  EXPECT_THAT(ErrorOf(learner_->Train(budget_, {})),
              HasSubstr("keeps its weights of step 0;"));
  EXPECT_GT(learner_->Describe().candidates(), 0);
}

TEST_F(LearnerTest, TrainingGoesOnPastASavedTrainerThatIsNotFinite) {
  Start();
  Must(Call(&Stub::SubmitGames, Games(1, 10)));
  TrainAWhile();
  const Path path = RunFolder{options_.dir}.checkpoint();
  v1::Checkpoint checkpoint = Must(ReadCheckpoint(path)).value();
  constexpr net::FileFormat kFormat{"spar-trainer", 1};
  net::Safetensors trainer =
      Must(net::ParseSafetensors(checkpoint.trainer(), kFormat));
  trainer.tensors.at("weights/value.conv")
      .values.assign(trainer.tensors.at("weights/value.conv").values.size(),
                     NAN);
  checkpoint.set_trainer(net::SerializeSafetensors(trainer, kFormat));
  Must(WriteCheckpoint(path, checkpoint));
  Start();
  Must(Call(&Stub::SubmitGames, Games(11, 20)));
  while (learner_->Describe().steps() == checkpoint.progress().steps())
    TrainAWhile();
  EXPECT_THAT(notices_, Contains(HasSubstr("with a new optimiser")));
  EXPECT_EQ(Must(ReadCheckpoint(path)).value().progress().rollbacks(), 2);
}

TEST_F(LearnerTest, TheNetworkGrowsAtItsStageAndStaysGrown) {
  options_.settings.emplace_back(
      "networks[1]={from_games: 5 blocks: 2 channels: 32}");
  Start();
  EXPECT_EQ(learner_->Describe().blocks(), 1);
  Must(Call(&Stub::SubmitGames, Games(1, 10)));
  TrainAWhile();
  options_.settings = {"networks=[{blocks: 1 channels: 16}]"};
  learner_.reset();
  EXPECT_THAT(Refusal(), HasSubstr("the present 2x32 cannot become"));
  options_.settings = {};
  Start();
  EXPECT_EQ(learner_->Describe().blocks(), 2);

  options_.from = scratch_ / "grown.safetensors";
  options_.dir = scratch_ / "next";
  Must(WriteFileAtomically(*options_.from,
                           absl::StrJoin(Fetch(AwaitModel().id()), "")));
  options_.config = "go5";
  Must(Learner::Start(options_, {}));
  EXPECT_THAT(notices_, Contains(HasSubstr("stays at 2x32")));
}

TEST_F(LearnerTest, TheNetworkGrowsOnceItHasPositionsEnoughForItsWeights) {
  options_.settings.emplace_back("networks[1]={blocks: 2 channels: 32}");
  Start();
  Must(Call(&Stub::SubmitGames, Games(1, 10)));
  TrainAWhile();
  EXPECT_EQ(learner_->Describe().blocks(), 1);
  options_.settings = {"training.positions_per_weight=1e-4"};
  Start();
  Must(Call(&Stub::SubmitGames, Games(11, 20)));
  TrainAWhile();
  EXPECT_EQ(learner_->Describe().blocks(), 2);
}

TEST_F(LearnerTest, ARestartLateInTheLimitDoesNotGrowTheNetwork) {
  Start();
  Must(Call(&Stub::SubmitGames, Games(1, 10)));
  TrainAWhile();
  options_.limits.steps = learner_->Describe().steps();
  options_.settings = {"networks[1]={blocks: 2 channels: 32}",
                       "training.positions_per_weight=1e-4"};
  Start();
  EXPECT_EQ(learner_->Describe().blocks(), 1);
  options_.limits = {};
  Start();
  EXPECT_EQ(learner_->Describe().blocks(), 2);
}

TEST_F(LearnerTest, TheFinalWeightsAreGatedAndActorsCanBeKeptToTheBest) {
  Start();
  Must(Call(&Stub::SubmitGames, Games(1, 10)));
  TrainAWhile();
  options_.settings = {"gate={max_pairs: 1 actors_get: BEST newest_games: 10}"};
  Start();
  EXPECT_EQ(AwaitModel().steps(), 0);

  caller_.set_role(v1::ROLE_EVALUATOR);
  Must(Call(&Stub::Join));
  auto gating = std::async(std::launch::async,
                           [&] { return learner_->GateFinalWeights({}); });
  v1::LeasePairsRequest ask;
  ask.set_max_pairs(5);
  ask.set_wait_ms(5000);
  v1::LeasePairsReply lease;
  for (int attempt = 0; attempt < 12 && lease.pairs().empty(); ++attempt) {
    lease = Must(Call(&Stub::LeasePairs, ask));
  }
  EXPECT_EQ(lease.match().candidate().steps(), learner_->Describe().steps());
  const std::string candidate = Fetch(lease.match().candidate().id()).at(0);

  v1::ReportPairsRequest report;
  report.set_match_id(lease.match().id());
  report.add_results()->set_as_first(1);
  EXPECT_EQ(Must(Call(&Stub::ReportPairs, report)).totals().pairs(3), 1);
  v1::SendVerdictRequest verdict;
  verdict.set_match_id(lease.match().id());
  verdict.set_verdict(v1::VERDICT_PROMOTED);
  EXPECT_TRUE(Must(Call(&Stub::SendVerdict, verdict)).accepted());
  Must(gating.get());
  EXPECT_EQ(Must(ReadFile(options_.dir / "best.safetensors", 1 << 20)),
            candidate);
}

TEST_F(LearnerTest, ARunCanStartFromAnotherBoardsNetwork) {
  Random random(1);
  const net::Model other =
      net::NewModel("go9", Must(MakeGame("go9"))->encoding(),
                    {.blocks = 1, .channels = 16}, random);
  options_.from = scratch_.path() / "other.safetensors";
  Must(net::SaveModel(other, *options_.from));
  options_.settings.emplace_back("networks[0].blocks=2");
  Start();
  const net::Model best =
      Must(net::LoadModel(options_.dir / "best.safetensors"));
  EXPECT_EQ(best.game, "go3");
  EXPECT_TRUE(best.tensors.at("stem.conv") == other.tensors.at("stem.conv"));
  EXPECT_EQ(learner_->Describe().blocks(), 2);
}

TEST_F(LearnerTest, TheRateGoesOnFromTheAgeOfTheFirstNetwork) {
  Random random(1);
  net::Model old = net::NewModel("go3", game_->encoding(),
                                 {.blocks = 1, .channels = 16}, random);
  old.origin = "run ab12 after 100000 games and 990000 steps";
  options_.from = scratch_ / "old.safetensors";
  Must(net::SaveModel(old, *options_.from));
  options_.settings.emplace_back(
      "training={learning_rate: 0.01 warmup_steps: 0 slowdown_steps: 10000}");
  int games = 0;
  const auto rate_after_a_start = [&] {
    Start();
    Must(Call(&Stub::SubmitGames, Games(games + 1, games + 10)));
    games += 10;
    TrainAWhile();
    return learner_->Describe().learning_rate();
  };
  EXPECT_NEAR(rate_after_a_start(), 0.001, 1e-6);
  EXPECT_NEAR(rate_after_a_start(), 0.001, 1e-6) << "resumed";

  GateWith(1);
  learner_.reset();
  const RunFolder run = {options_.dir};
  fs::remove(run.checkpoint());
  EXPECT_NEAR(rate_after_a_start(), 0.001, 1e-6) << "without its checkpoint";

  ASSERT_NE(Must(net::LoadModel(run.best())).origin, old.origin);
  options_.from = run.best();
  options_.dir = scratch_ / "next";
  caller_.clear_run_id();
  EXPECT_NEAR(rate_after_a_start(), 0.001, 1e-6) << "in the next run";
}

TEST_F(LearnerTest, BadOptionsAreRefusedBeforeAnythingIsWritten) {
  const LearnerOptions good = options_;
  options_.settings.emplace_back("gate.visits=0");
  EXPECT_THAT(Refusal(), HasSubstr("gate.visits"));
  options_ = good;
  options_.from = scratch_.path() / "absent.safetensors";
  EXPECT_THAT(Refusal(), HasSubstr("absent.safetensors"));
  options_ = good;
  options_.listen = "0.0.0.0:0";
  EXPECT_THAT(Refusal(), HasSubstr("--insecure"));
  options_.listen = "127.0.0.1";
  EXPECT_THAT(Refusal(), HasSubstr("HOST:PORT"));
  EXPECT_FALSE(fs::exists(options_.dir));
}

TEST_F(LearnerTest, AFolderOrPortThatIsTakenIsRefused) {
  Start();
  EXPECT_TRUE(Must(ReadRunStatus({options_.dir})).live());
  EXPECT_THAT(Refusal(), HasSubstr("in use by a running learner"));
  options_.dir = scratch_.path();
  EXPECT_THAT(Refusal(), HasSubstr("not a run folder, and is not empty"));
  EXPECT_FALSE(fs::exists(scratch_.path() / "lock"));
  options_.dir = scratch_.path() / "second";
  options_.listen = learner_->address();
  EXPECT_THAT(Refusal(), HasSubstr("cannot listen on"));
}

TEST_F(LearnerTest, AfterADamagedCheckpointItGoesOnFromTheLastCandidate) {
  Start();
  Must(Call(&Stub::SubmitGames, Games(1, 10)));
  TrainAWhile();
  Must(learner_->GateFinalWeights({}));
  const int64_t steps = learner_->Describe().steps();
  learner_.reset();
  const Path checkpoint = RunFolder{options_.dir}.checkpoint();
  fs::resize_file(checkpoint, fs::file_size(checkpoint) - 1);
  Start();
  EXPECT_EQ(learner_->Describe().steps(), steps);
  EXPECT_THAT(notices_, Contains(HasSubstr("state is damaged; going on")));
}

TEST_F(LearnerTest, AMuchWeakerCandidateTakesTheRunBackToTheBestAndItsGames) {
  Start();
  Must(Call(&Stub::SubmitGames, Games(1, 10)));
  TrainAWhile();
  GateWith(1);
  const int64_t good_positions = learner_->Describe().window_positions();
  const auto best =
      Must(net::LoadModel(options_.dir / "best.safetensors")).tensors;
  Must(Call(&Stub::SubmitGames, Games(11, 30)));
  TrainAWhile();
  GateWith(-1);
  ASSERT_FALSE(Must(net::ParseModel(Fetch(AwaitModel().id()).at(0))).tensors ==
               best);

  TrainAWhile();
  EXPECT_THAT(notices_,
              Contains(HasSubstr(
                  "back to network 1, and not training on the 20 games")));
  for (int start = 0; start < 2; ++start) {
    EXPECT_TRUE(Must(net::ParseModel(Fetch(AwaitModel().id()).at(0))).tensors ==
                best);
    EXPECT_EQ(learner_->Describe().window_positions(), good_positions);
    EXPECT_EQ(learner_->Describe().games(), 30);
    Start();
  }
  Must(Call(&Stub::SubmitGames, Games(31, 40)));
  TrainAWhile();
  EXPECT_EQ(learner_->Describe().rollbacks(), 1);
}

TEST_F(LearnerTest, RepeatedSetbacksLowerTheRateAndPromotionsRaiseIt) {
  options_.settings.emplace_back(
      "training={learning_rate: 0.008 warmup_steps: 0}");
  Start();
  int games = 0;
  const auto rate_after = [&](int result) {
    const int64_t steps = learner_->Describe().steps();
    if (steps > 0) GateWith(result);
    while (learner_->Describe().steps() < steps + 2) {
      Must(Call(&Stub::SubmitGames, Games(games + 1, games + 10)));
      games += 10;
      TrainAWhile();
    }
    return learner_->Describe().learning_rate();
  };
  EXPECT_FLOAT_EQ(rate_after(0), 0.008);
  EXPECT_FLOAT_EQ(rate_after(1), 0.008);
  EXPECT_FLOAT_EQ(rate_after(-1), 0.008);
  EXPECT_FLOAT_EQ(rate_after(-1), 0.002);
  EXPECT_FLOAT_EQ(rate_after(1), 0.004);
}

TEST_F(LearnerTest, ATimeLimitSpansRestartsUntilItsRunHasFinished) {
  options_.limits.seconds = 1000;
  Start();
  Must(Call(&Stub::SubmitGames, Games(1, 10)));
  TrainAWhile();
  const Path path = RunFolder{options_.dir}.checkpoint();
  v1::Checkpoint checkpoint = Must(ReadCheckpoint(path)).value();
  checkpoint.set_seconds(850);
  Must(WriteCheckpoint(path, checkpoint));
  options_.settings = {
      "training={warmup_steps: 0 slowdown_steps: 0 learning_rate: 0.01 "
      "decay_share: 0.3}"};
  Start();
  EXPECT_LE(learner_->SecondsLeft(), 150);
  Must(Call(&Stub::SubmitGames, Games(11, 20)));
  TrainAWhile();
  EXPECT_LT(learner_->Describe().learning_rate(), 0.006);
  GateWith(1);
  Start();
  EXPECT_GT(learner_->SecondsLeft(), 900);
}

TEST_F(LearnerTest, ABacklogThatUsesUpTheLimitIsTrainedOnWithTheWholeDecay) {
  options_.limits.games = 200;
  options_.settings.emplace_back("window.base_positions=100");
  options_.settings.emplace_back(
      "training={learning_rate: 0.004 final_rate: 0.1}");
  Start();
  Must(Call(&Stub::SubmitGames, Games(1, 200)));
  Must(learner_->Train(budget_, {}));
  const v1::RunStatus status = learner_->Describe();
  EXPECT_EQ(status.steps(), status.trainable_positions() / 8);
  EXPECT_NEAR(status.learning_rate(), 0.1 * 0.004, 1e-4);
  EXPECT_TRUE(Must(Call(&Stub::SubmitGames)).rest());
}

TEST_F(LearnerTest, AGamesFlopsCountOnceAndOutlastARestart) {
  Start();
  v1::SubmitGamesRequest request = Games(1, 3);
  request.mutable_games(0)->set_flops(1000);
  request.mutable_games(1)->set_flops(NAN);
  request.mutable_games(2)->set_flops(500);
  EXPECT_EQ(Must(Call(&Stub::SubmitGames, request)).rejections_size(), 1);
  Must(Call(&Stub::SubmitGames, request));
  TrainAWhile();
  const v1::RunStatus before = learner_->Describe();
  Start();
  const v1::RunStatus after = learner_->Describe();
  EXPECT_EQ(after.self_play_flops(), 1500);
  EXPECT_GT(after.training_flops(), 0);
  EXPECT_EQ(after.training_flops(),
            3 * after.samples() *
                net::EvaluationFlops({.blocks = 1, .channels = 16},
                                     game_->encoding()));
  EXPECT_GT(after.core_seconds(), before.core_seconds() / 2);
}

TEST_F(LearnerTest, ItsLineageHasEachRealChangeAndKeepsTheSeed) {
  options_.settings = {"training.reuse=2"};
  Start();
  options_.seed.reset();
  Start();
  Must(Call(&Stub::SubmitGames, Games(1, 3)));
  const Path config = RunFolder{options_.dir}.config();
  Must(WriteFileAtomically(
      config, absl::StrReplaceAll(Must(ReadFile(config, 1 << 20)),
                                  {{"  visits: 16", "  visits: 9"}})));
  Start();
  const v1::Lineage lineage = Must(ReadRunStatus({options_.dir})).lineage();
  ASSERT_EQ(lineage.starts_size(), 2);
  EXPECT_EQ(lineage.starts(1).seed(), 1);
  EXPECT_THAT(lineage.starts(1).version(),
              testing::ContainsRegex("^[0-9]+\\."));
  ASSERT_EQ(lineage.settings_size(), 2);
  EXPECT_EQ(lineage.settings(0).setting(), "training.reuse=2");
  EXPECT_EQ(lineage.settings(1).setting(), "gate.visits=9");
  EXPECT_EQ(lineage.settings(1).games(), 3);
}

TEST_F(LearnerTest, ASmallerNetworkIsRefusedHoweverTheRunBegins) {
  options_.settings = {"networks=[{blocks: 2 channels: 16}]"};
  Start();
  Must(Call(&Stub::SubmitGames, Games(1, 3)));
  std::stop_source stopped;
  stopped.request_stop();
  Must(learner_->Train(budget_, stopped.get_token()));
  learner_.reset();
  const RunFolder parent = {options_.dir};
  const std::string stored = Must(ReadFile(parent.config(), 1 << 20));

  options_.settings = {"networks[0].blocks=1"};
  EXPECT_THAT(Refusal(), HasSubstr("--games-from"));
  EXPECT_EQ(Must(ReadFile(parent.config(), 1 << 20)), stored);
  options_.dir = scratch_ / "new";
  options_.fork = parent.dir;
  EXPECT_THAT(Refusal(), HasSubstr("--games-from"));
  options_.fork.reset();
  options_.from = parent.best();
  EXPECT_THAT(Refusal(), HasSubstr("--games-from"));
  EXPECT_FALSE(fs::exists(options_.dir));
}

TEST_F(LearnerTest, AForkHasItsLiveParentsOptimiserWindowAndCounts) {
  Start();
  Must(Call(&Stub::SubmitGames, Games(1, 20)));
  TrainAWhile();
  LearnerOptions options;
  options.fork = options_.dir;
  options.dir = scratch_ / "fork";
  options.resources.device = "cpu";
  const v1::RunStatus fork = Must(Learner::Start(options, {}))->Describe();
  const v1::RunStatus parent = learner_->Describe();
  EXPECT_NE(fork.run_id(), parent.run_id());
  EXPECT_EQ(fork.lineage().parents(0).origin(), parent.run_id());
  EXPECT_EQ(fork.steps(), parent.steps());
  EXPECT_EQ(fork.window_positions(), parent.window_positions());
  EXPECT_EQ(fork.target_reuse(), 1);
  EXPECT_THAT(Must(net::LoadModel(RunFolder{options.dir}.best())).origin,
              HasSubstr(" and " + std::to_string(parent.steps()) + " steps"));
  const auto trainer_of = [](const Path& dir) {
    return Must(ReadCheckpoint(RunFolder{dir}.checkpoint()))->trainer();
  };
  EXPECT_TRUE(trainer_of(options.dir) == trainer_of(options_.dir));

  Must(Learner::Start(options, {}));
  std::swap(options.dir, *options.fork);
  learner_.reset();
  EXPECT_THAT(ErrorOf(Learner::Start(options, {})),
              HasSubstr("did not begin with this --fork"));
}

TEST_F(LearnerTest, AForkTakesOnlyTheSegmentsOfItsWindowAndIsFoundWhole) {
  options_.settings.emplace_back("window={base_positions: 200 slope: 0}");
  Start();
  std::stop_source stopped;
  stopped.request_stop();
  Must(learner_->Train(budget_, stopped.get_token()));
  learner_.reset();
  const RunFolder parent = {options_.dir};
  auto log =
      Must(GameLog::Open(FileSystem::Real(), parent.games(), options_.notify,
                         /*segment_bytes=*/1000));
  for (int i = 1; i <= 100; ++i) {
    const v1::GameRecord game = RandomRecord(*game_, 7, i);
    Must(log->Append(std::array{&game}));
  }
  options_.fork = std::exchange(options_.dir, scratch_ / "fork");
  caller_.clear_run_id();
  Start();
  EXPECT_EQ(learner_->Describe().games(), 100);
  EXPECT_GE(learner_->Describe().window_positions(), 200);
  const Audit audit = Must(AuditRun({options_.dir}, {}));
  EXPECT_THAT(audit.problems, testing::IsEmpty());
  EXPECT_GT(audit.deleted_games, 50);
}

TEST_F(LearnerTest, BorrowedGamesAreSplitOnceAndAreThoseOfTheStart) {
  Start();
  const v1::SubmitGamesRequest games = Games(1, 40);
  Must(Call(&Stub::SubmitGames, games));
  LearnerOptions options = options_;
  options.dir = scratch_ / "student";
  options.games_from = {options_.dir, options_.dir / "."};
  options.limits.steps = 5;
  const int64_t trained = learner_->Describe().trainable_positions() -
                          games.games(0).moves_size() -
                          games.games(20).moves_size();
  auto student = Must(Learner::Start(options, {}));
  EXPECT_EQ(student->Describe().window_positions(), trained);
  Must(student->Train(budget_, {}));
  EXPECT_EQ(student->Describe().steps(), 5);
  EXPECT_GT(student->Describe().held_out_losses().policy(), 1);

  Must(Call(&Stub::SubmitGames, Games(41, 60)));
  student.reset();
  options.games_from.clear();
  options.limits.steps = 10;
  EXPECT_EQ(Must(Learner::Start(options, {}))->Describe().window_positions(),
            trained);
  learner_.reset();
  fs::remove_all(options_.dir);
  EXPECT_THAT(ErrorOf(Learner::Start(options, {})), HasSubstr("is not in"));
  options.limits = {};
  EXPECT_FALSE(Must(Learner::Start(options, {}))->borrowing());
}

TEST_F(LearnerTest, ALargeNetworkReachesManyActorsWholeInHalfTheBytes) {
  options_.settings[0] = "networks=[{blocks: 4 channels: 96}]";
  Start();
  const v1::ModelInfo model = AwaitModel();
  const std::string file = absl::StrJoin(Fetch(model.id()), "");
  Must(net::ParseModel(file));
  EXPECT_LT(rpc::PackHalves(file).size(), 0.55 * file.size());

  std::vector<std::future<bool>> fetches(40);
  for (std::future<bool>& fetch : fetches) {
    fetch = std::async(std::launch::async, [&] {
      rpc::Connection actor(learner_->address(), v1::ROLE_ACTOR,
                            [](std::string_view) {});
      Must(actor.Join({}));
      return Must(actor.FetchModel(model, {})) == file;
    });
  }
  for (std::future<bool>& fetch : fetches) EXPECT_TRUE(fetch.get());
}

TEST_F(LearnerTest, ActorsThatStopReadingANetworkDoNotHoldUpTheNext) {
  options_.settings[0] = "networks=[{blocks: 8 channels: 192}]";
  Start();
  v1::FetchModelRequest request;
  *request.mutable_caller() = caller_;
  request.set_id(AwaitModel().id());
  std::vector<grpc::ClientContext> contexts(20);
  std::vector<std::unique_ptr<grpc::ClientReader<v1::ModelChunk>>> stuck;
  stuck.reserve(contexts.size());
  for (grpc::ClientContext& context : contexts)
    stuck.push_back(stub_->FetchModel(&context, request));
  contexts.back().TryCancel();  // While it waits for its turn.
  EXPECT_THAT(Fetch(request.id()), testing::Not(testing::IsEmpty()));
}

TEST_F(LearnerTest, OnlyAMemberOfTheGroupMayUseItsRendezvous) {
  Start();
  v1::TrainRequest request;
  *request.mutable_caller() = caller_;
  grpc::ClientContext context;
  v1::TrainerOrder order;
  const auto orders = stub_->Train(&context, request);
  ASSERT_TRUE(orders->Read(&order));
  EXPECT_EQ(order.invitation().host(), "127.0.0.1");

  v1::RendezvousRequest entry;
  entry.set_key("a key");
  entry.set_value("a value");
  caller_.set_worker_id(43);
  EXPECT_TRUE(absl::IsNotFound(Call(&Stub::Rendezvous, entry).status()));
  caller_.set_worker_id(42);
  Must(Call(&Stub::Rendezvous, entry));
  context.TryCancel();
}

}  // namespace
}  // namespace spar::learner
