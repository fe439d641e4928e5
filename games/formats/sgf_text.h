#ifndef SPAR_GAMES_FORMATS_SGF_TEXT_H_
#define SPAR_GAMES_FORMATS_SGF_TEXT_H_

#include <cstddef>
#include <string>
#include <string_view>

// What can be told of SGF before it is parsed, and even before it is decoded.

namespace spar {

// The text without the space that it begins with. Three or more dashes, which
// some programs rule between nodes, count as space.
std::string_view SkipSgfSpace(std::string_view text);

// The property name with which the text begins, or "".
std::string_view LeadingSgfName(std::string_view text);
// Whether it begins with a name and a "[".
bool BeginsSgfProperty(std::string_view text);

// Whether the text begins with a game tree, and not with a remark in brackets.
bool BeginsSgfGame(std::string_view text);
// Whether that tree's first node has a property that only a root may have.
bool BeginsSgfRoot(std::string_view text);
// Where the first game tree begins, or npos.
size_t FindSgfGame(std::string_view text);
// Whether a game tree with a property follows whatever text comes first.
bool HoldsSgf(std::string_view text);

// A collection in UTF-8, with "\n" for each line end. Each game is decoded as
// its CA says, or else by a guess. This must come before parsing, as the second
// byte of a character may be that of "]" or "\".
std::string DecodeSgf(std::string_view bytes);

}  // namespace spar

#endif  // SPAR_GAMES_FORMATS_SGF_TEXT_H_
