// What libFuzzer calls. SPAR_FUZZ_TARGET names the target.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "tests/fuzz/targets.h"

namespace spar::fuzz {
namespace {

const Target& ChosenTarget() {
  const char* name = std::getenv("SPAR_FUZZ_TARGET");
  const auto* target =
      std::ranges::find(kTargets, name != nullptr ? name : "", &Target::name);
  if (target != kTargets.end()) return *target;
  std::cerr << "error: SPAR_FUZZ_TARGET names no target\n";
  std::_Exit(2);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const Target& target = ChosenTarget();
  target.run({reinterpret_cast<const char*>(data), size});
  return 0;
}

}  // namespace spar::fuzz
