#ifndef SPAR_LEARNER_STORAGE_FRAME_H_
#define SPAR_LEARNER_STORAGE_FRAME_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spar::learner {

// The payload, compressed and checksummed, as docs/formats.md lays it out.
// It must be under 2 GiB.
std::string EncodeFrame(std::string_view payload);

// Where the frames that have a good checksum lie.
struct FrameIndex {
  struct Frame {
    std::string_view body;
    bool follows_damage = false;
  };

  std::vector<Frame> frames;
  // Where each damaged stretch before the last good frame begins.
  std::vector<size_t> damage;
  // Just past the last good frame.
  size_t end = 0;
};

// Finds every good frame in the bytes, whatever lies between them.
FrameIndex FindFrames(std::string_view bytes);

// The payload in a frame's body, or nothing if EncodeFrame did not make it.
std::optional<std::string> DecodeBody(std::string_view body);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_FRAME_H_
