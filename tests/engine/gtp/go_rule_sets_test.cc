#include "engine/gtp/go_rule_sets.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "games/go/go.h"
#include "games/record.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

go::Rules RulesInSgf(std::string_view name) {
  go::Rules rules;
  Must(ParseRecords("f", absl::StrCat("(;SZ[9]KM[7]RU[", name, "])"), {},
                    [&](const absl::StatusOr<Record>& record) {
                      if (record.ok()) rules = *go::RulesOf(*record->game);
                      return record.status();
                    }));
  return rules;
}

go::Rules RulesInGtp(std::string_view name) {
  return Must(WithRuleSet(GoGame(), name)).rules;
}

TEST(GoRuleSets, ANameMeansTheSameInGtpAndInSgf) {
  for (const char* name :
       {"chinese-kgs", "chinese-ogs", "japanese", "korean", "aga", "bga",
        "french", "tromp-taylor", "new_zealand", "nz", "goe", "ing"})
    EXPECT_EQ(RulesInGtp(name), RulesInSgf(name)) << name;
}

TEST(GoRuleSets, ChineseIsKataGosInGtpAndTheServersInSgf) {
  EXPECT_EQ(RulesInGtp("chinese").ko, go::Ko::kSimple);
  EXPECT_EQ(RulesInSgf("Chinese"), RulesInGtp("chinese-kgs"));
}

}  // namespace
}  // namespace spar::engine
