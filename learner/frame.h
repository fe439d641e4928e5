#ifndef SPAR_LEARNER_FRAME_H_
#define SPAR_LEARNER_FRAME_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace spar {

// The payload, compressed and checksummed, as docs/run-folder.md lays it out.
// It must be under 2 GiB.
std::string EncodeFrame(std::string_view payload);

struct DecodedFrames {
  std::vector<std::string> payloads;
  // Where each damaged stretch before the last good frame begins.
  std::vector<size_t> damage;
  // Just past the last good frame.
  size_t end = 0;
};

// Every good frame in the bytes, whatever lies between them.
DecodedFrames DecodeFrames(std::string_view bytes);

}  // namespace spar

#endif  // SPAR_LEARNER_FRAME_H_
