#ifndef SPAR_ENGINE_GTP_ANALYSIS_H_
#define SPAR_ENGINE_GTP_ANALYSIS_H_

#include <cstdint>
#include <limits>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "engine/gtp/go_game.h"
#include "engine/gtp/go_search.h"

// Live analysis in the formats of Leela Zero and of KataGo.

namespace spar::engine::gtp {

enum class Dialect : uint8_t { kLeelaZero, kKataGo };

struct AnalysisRequest {
  Dialect dialect;
  go::Colour colour;
  absl::Duration interval = absl::Seconds(1);
  int least_moves = 0;  // Made up with moves that have no visits.
  int most_moves = std::numeric_limits<int>::max();
  bool ownership = false;
  bool root_info = false;
  bool line_visits = false;
  search::MoveFilter filter = nullptr;
};

// Reads "[COLOUR] [CENTISECONDS] [KEY VALUE]...".
absl::StatusOr<AnalysisRequest> ParseAnalysisRequest(
    Dialect dialect, const GoGame& game, std::span<const std::string> words);

// One line: "info move E5 visits 40 ... pv E5 C3 info move ...".
absl::StatusOr<std::string> FormatAnalysis(const AnalysisRequest& request,
                                           GoSearch& search);

}  // namespace spar::engine::gtp

#endif  // SPAR_ENGINE_GTP_ANALYSIS_H_
