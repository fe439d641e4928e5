#ifndef SPAR_GAMES_GO_RECORDS_BOOK_NOTATION_H_
#define SPAR_GAMES_GO_RECORDS_BOOK_NOTATION_H_

#include <optional>
#include <string_view>

#include "games/go/rules.h"

// The three ways of naming a point in H. F. Cheshire's "Goh or Wei Chi" (1911).
// Each function gives nothing for text that names no point of the board.

namespace spar::go {

// The quarter, then the rank and the file from its edges, with 0 for 10: "124".
std::optional<Move> ParseEnglishPoint(const Rules& rules,
                                      std::string_view text);

// The file from the right, with an i, then the rank from the top: "b3".
std::optional<Move> ParseJapanesePoint(const Rules& rules,
                                       std::string_view text);

// The quarter, then two numbers in a frame that turns with it: "B46", "D310".
std::optional<Move> ParseChinesePoint(const Rules& rules,
                                      std::string_view text);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RECORDS_BOOK_NOTATION_H_
