#ifndef SPAR_TESTS_FUZZ_TARGETS_H_
#define SPAR_TESTS_FUZZ_TARGETS_H_

#include <array>
#include <string_view>

namespace spar::fuzz {

// Each gives any bytes to one reader, and throws if it breaks a promise. It
// returns whether the reader accepted them, or a part of them.
bool TryModel(std::string_view input);
bool TrySgf(std::string_view input);
bool TryServerRecord(std::string_view input);
bool TryPdn(std::string_view input);
bool TryMat(std::string_view input);
bool TryMoveList(std::string_view input);
bool TryPosition(std::string_view input);
bool TryGtp(std::string_view input);
bool TryHub(std::string_view input);
bool TryFibs(std::string_view input);

struct Target {
  std::string_view name;  // Also that of its folder in corpus/.
  bool (*run)(std::string_view input);
};

inline constexpr auto kTargets = std::to_array<Target>({
    {"model", TryModel},
    {"sgf", TrySgf},
    {"servers", TryServerRecord},
    {"pdn", TryPdn},
    {"mat", TryMat},
    {"moves", TryMoveList},
    {"position", TryPosition},
    {"gtp", TryGtp},
    {"hub", TryHub},
    {"fibs", TryFibs},
});

}  // namespace spar::fuzz

#endif  // SPAR_TESTS_FUZZ_TARGETS_H_
