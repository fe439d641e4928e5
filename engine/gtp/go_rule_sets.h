#ifndef SPAR_ENGINE_GTP_GO_RULE_SETS_H_
#define SPAR_ENGINE_GTP_GO_RULE_SETS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "engine/gtp/go_game.h"

// Rules in the words of KataGo's GTP extensions.

namespace spar::engine {

// `game` under other rules: a name such as "japanese", or settings such as
// {"ko":"SIMPLE","suicide":true} or "ko SIMPLE". The komi stays.
absl::StatusOr<GoGame> WithRuleSet(GoGame game, std::string_view text);

// Of the four names that `kgs-rules` takes.
std::string_view NearestKgsRules(const go::Rules& rules);

// As a JSON object.
std::string FormatRuleSet(const GoGame& game);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GTP_GO_RULE_SETS_H_
