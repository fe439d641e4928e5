#ifndef SPAR_GAMES_CHECK_TRAIL_H_
#define SPAR_GAMES_CHECK_TRAIL_H_

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

namespace spar {

// Text in a fixed room, beyond which it is cut.
template <size_t kBytes>
class FixedText {
 public:
  void Clear() { size_ = 0; }
  void Append(std::string_view text) {
    size_ += text.copy(bytes_.data() + size_, kBytes - size_);
  }
  // Whatever a stray write may have done to it.
  std::string_view text() const {
    return {bytes_.data(), std::min(size_, kBytes)};
  }

 private:
  std::array<char, kBytes> bytes_ = {};
  size_t size_ = 0;
};

// How far a check has come. It holds no pointers, so it can lie in memory that
// outlasts a process which crashes.
struct Trail {
  void Begin(std::string_view work) {
    doing.Clear();
    doing.Append(work);
    ++steps;
  }

  FixedText<1 << 16> moves;  // Their names, each after a space.
  FixedText<200> doing;      // Such as "while it listed the moves".
  std::atomic<int64_t> steps = 0;
  // In all games.
  int64_t moves_played = 0;
  bool a_player_has_moved = false;
};

}  // namespace spar

#endif  // SPAR_GAMES_CHECK_TRAIL_H_
