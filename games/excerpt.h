#ifndef SPAR_GAMES_EXCERPT_H_
#define SPAR_GAMES_EXCERPT_H_

#include <string>
#include <string_view>

namespace spar {

// Any input, as an error may quote it: one short line of UTF-8, which ends in
// "..." if there is more.
std::string Excerpt(std::string_view text);

}  // namespace spar

#endif  // SPAR_GAMES_EXCERPT_H_
