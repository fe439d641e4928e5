#ifndef SPAR_ENGINE_PLAYERS_FOUL_H_
#define SPAR_ENGINE_PLAYERS_FOUL_H_

#include <array>
#include <cstdint>
#include <string_view>

namespace spar {

// Why a player forfeits a game.
enum class Foul : uint8_t {
  kCrash,    // It exited, or closed a connection.
  kHang,     // It did not reply.
  kTime,     // Its clock ran out.
  kIllegal,  // Its reply was no legal move.
  kRefusal,  // It refused a command, such as a legal move.
  kNoise,    // It wrote without end.
};

// As records and JSON have them.
inline constexpr auto kFoulNames = std::to_array<std::string_view>(
    {"crash", "hang", "time", "illegal", "refusal", "noise"});

inline std::string_view FoulName(Foul foul) {
  return kFoulNames[static_cast<size_t>(foul)];
}

}  // namespace spar

#endif  // SPAR_ENGINE_PLAYERS_FOUL_H_
