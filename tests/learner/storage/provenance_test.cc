#include "learner/storage/provenance.h"

#include <optional>

#include "gtest/gtest.h"
#include "net/model/model.h"

namespace spar::learner {
namespace {

TEST(Provenance, IsReadBackWithOrWithoutEarlierBatches) {
  for (const Provenance& made :
       {Provenance{"ab12", 0, 0, 0}, Provenance{"ab12", 900, 70, 70},
        Provenance{"ab12", 900, 70, 141016}}) {
    EXPECT_EQ(ParseProvenance(FormatProvenance(made)), made);
  }
}

TEST(Provenance, StepsAloneAreAllTheBatches) {
  EXPECT_EQ(ParseProvenance("run ab12 after 1921 games and 3772 steps"),
            (Provenance{"ab12", 1921, 3772, 3772}));
}

TEST(Provenance, OtherTextHasNone) {
  EXPECT_EQ(ParseProvenance(net::Model::kUntrained), std::nullopt);
  for (const char* origin :
       {"", "made by hand 3 times in 2 days",
        "run a after 1 games and -9 steps",
        "run a after 1 games and 9223372036854775807 steps",
        "run a after 1 games and 2 steps, many batches in all"}) {
    EXPECT_EQ(ParseProvenance(origin), std::nullopt) << origin;
  }
}

}  // namespace
}  // namespace spar::learner
