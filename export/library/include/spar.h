// libspar: the rules, the search and the networks of Spar, for Go, draughts and
// backgammon. C99 or C++.
//
// Errors. A function that can fail returns a spar_status, and spar_error() then
// gives the cause. A failed call leaves its position as it was, and sets any
// handle that it was to make to NULL. The library prints nothing and throws
// nothing. No pointer may be NULL unless its comment says so, but every _free
// function takes NULL.
//
// Threads. A spar_model and a spar_stop may be used by any number of threads at
// once, and so may a spar_position that none of them changes. A spar_engine is
// for one thread at a time. Nothing may be freed during a call that uses it.
//
// Stability. Under one soname, functions, constants and fields are only added.
// A struct that you fill in starts with its `size`, and zero is the default of
// every other field. Of those that the library fills in, only spar_info and
// spar_report grow.

#ifndef SPAR_H_
#define SPAR_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming, modernize-use-using)

typedef enum spar_status {
  SPAR_OK = 0,
  SPAR_BAD_ARGUMENT = 1,  // A null pointer, or an option that cannot be met.
  SPAR_CANNOT_READ = 2,   // The model does not exist, or may not be read.
  SPAR_BAD_MODEL = 3,     // It is damaged, too large, or of a later release.
  SPAR_WRONG_GAME = 4,    // The model or position is for another game.
  SPAR_BAD_POSITION = 5,
  SPAR_ILLEGAL_MOVE = 6,
  SPAR_WRONG_TURN = 7,  // Such as a search of a finished game.
  SPAR_TOO_SMALL = 8,   // The buffer has no room for the answer.
  SPAR_OUT_OF_MEMORY = 9,
  SPAR_FAILED = 10  // Anything else, such as a network that overflows.
} spar_status;

// The cause of this thread's latest failure, valid until its next one.
const char* spar_error(void);

// Such as "0.1.0".
const char* spar_version(void);

// ---- Models

// A network that is ready to run, and the game that it plays. What is made from
// a model may outlive it.
typedef struct spar_model spar_model;

typedef struct spar_model_options {
  size_t size;            // sizeof(spar_model_options)
  const char* game;       // Such as "go19,komi=6.5". Default: the model's own.
  const char* backend;    // Default: the fastest.
  const char* precision;  // Default: the fastest that is accurate enough.
} spar_model_options;

typedef struct spar_info {
  const char* game;
  const char* origin;  // Where the network comes from, in words.
  const char* backend;
  const char* precision;
  size_t max_moves;  // No position has more legal moves.
  size_t outcomes;   // How many of spar_value's chances the game uses.
  size_t points;     // The length of spar_report's ownership, or 0.
} spar_info;

// `name` is a .safetensors file, a run folder, or the game of an installed
// network. `options` may be NULL.
spar_status spar_model_load(const char* name, const spar_model_options* options,
                            spar_model** model);
// The same from the contents of a file, which are not needed afterwards.
spar_status spar_model_parse(const void* bytes, size_t size,
                             const spar_model_options* options,
                             spar_model** model);
void spar_model_free(spar_model* model);
// Lasts as long as the model. NULL for NULL.
const spar_info* spar_model_info(const spar_model* model);

// ---- Positions

// A game in progress, with as much of its past as the rules need.
typedef struct spar_position spar_position;

// A whole turn, a roll of the dice or a cube action. Its bits are opaque.
typedef uint64_t spar_move;

// Room for the text of any move.
#define SPAR_MOVE_TEXT 128

typedef enum spar_turn {
  SPAR_FIRST = 0,  // The player who moves first at the usual start.
  SPAR_SECOND = 1,
  SPAR_DICE = 2,  // The legal moves are the rolls.
  SPAR_OVER = 3
} spar_turn;

// How a game has ended, or is expected to, for one side.
typedef struct spar_value {
  float value;       // From -1 to 1; in backgammon the cubeless equity.
  float lead;        // In points: in Go, and in a result of backgammon.
  float chances[6];  // Of each outcome, from best to worst.
} spar_value;

// The start of the model's game.
spar_status spar_position_new(const spar_model* model,
                              spar_position** position);
spar_status spar_position_clone(const spar_position* position,
                                spar_position** clone);
void spar_position_free(spar_position* position);

// Go: the moves so far ("E5 C3 pass"), after an optional set-up ("black=C3,G7
// white=E5 turn=W"). Draughts: a PDN FEN. Backgammon: a position ID and the
// dice ("4HPwATDgc/ABMA:31") or a match ID, or an XGID; the last two bring the
// cube and the score. Empty text is the start.
spar_status spar_position_set(spar_position* position, const char* text);

// These write the position as spar_position_set reads it, and as a board for
// people. `length`, which may be NULL, gets the length without the final zero,
// even with SPAR_TOO_SMALL. `text` may be NULL if `room` is 0.
spar_status spar_position_text(const spar_position* position, char* text,
                               size_t room, size_t* length);
spar_status spar_position_diagram(const spar_position* position, char* text,
                                  size_t room, size_t* length);

// SPAR_OVER for NULL.
spar_turn spar_position_turn(const spar_position* position);
// For the first player, once the game is over.
spar_status spar_position_result(const spar_position* position,
                                 spar_value* result);

// Lists the legal moves, of which only a finished game has none. `count` is set
// even with SPAR_TOO_SMALL. `moves` may be NULL if `room` is 0.
spar_status spar_position_moves(const spar_position* position, spar_move* moves,
                                size_t room, size_t* count);
spar_status spar_position_play(spar_position* position, spar_move move);

// These take only the moves that are legal at the position.
spar_status spar_move_parse(const spar_position* position, const char* text,
                            spar_move* move);
spar_status spar_move_text(const spar_position* position, spar_move move,
                           char* text, size_t room);
// The probability of a roll, at SPAR_DICE.
spar_status spar_move_chance(const spar_position* position, spar_move move,
                             float* chance);

// ---- Evaluation and search

// The working memory for one model: batches, and a search tree. It takes the
// positions of any model whose spar_info has the same game.
typedef struct spar_engine spar_engine;

typedef struct spar_engine_options {
  size_t size;             // sizeof(spar_engine_options)
  uint64_t seed;           // Fixes the answers on one thread, with no clock.
  int32_t threads;         // Without dice, up to 1,024. Default: 1.
  int32_t tree_megabytes;  // A tree search ends there. Default: 1,024.
} spar_engine_options;

// A request to end a search. Once made, it stays made, so it cannot be missed
// by a search that has not yet begun.
typedef struct spar_stop spar_stop;

// A search ends at whichever limit comes first, and always has a move. With no
// limit at all it makes 800 visits.
typedef struct spar_limits {
  size_t size;     // sizeof(spar_limits)
  int32_t visits;  // 1 is the bare network, unless visits were kept.
  int32_t plies;   // In backgammon, the rolls to look ahead, up to 4.
  double seconds;
  const spar_stop* stop;
} spar_limits;

typedef struct spar_choice {
  spar_move move;
  float prior;       // The network's own probability of it.
  int32_t visits;    // With none, `value` is that of the position before it.
  spar_value value;  // For the side that plays it.
} spar_choice;

// The equities of a cube decision, for the side that may double or has done so.
// Its moves are "roll" and "double", or else "take" and "drop".
typedef struct spar_cube {
  float no_double;
  float double_take;
  float double_pass;
} spar_cube;

// It belongs to its engine, until that evaluates or searches again or is freed.
typedef struct spar_report {
  // SPAR_FIRST or SPAR_SECOND: whose move or roll it is, or would be.
  spar_turn side;
  spar_value value;  // For that side.
  // Every legal move, the one to play first. None at SPAR_DICE and SPAR_OVER.
  const spar_choice* choices;
  size_t choice_count;
  // From a search: the move to play and the best play after it.
  const spar_move* line;
  size_t line_length;
  // From an evaluation of Go, or else NULL: for each point, by rows from the
  // top left, from -1 to 1, where 1 is the first player's.
  const float* ownership;
  // In backgammon, or else NULL: each choice's equity with the cube and at the
  // score, where a single game at the present stake counts 1.
  const float* equities;
  // At a cube decision, or else NULL.
  const spar_cube* cube;
} spar_report;

// `options` may be NULL.
spar_status spar_engine_new(const spar_model* model,
                            const spar_engine_options* options,
                            spar_engine** engine);
void spar_engine_free(spar_engine* engine);

// Asks the bare network about `count` positions at once, in the calling thread,
// and fills in as many `reports`. A finished game gets its result. The arrays
// may be NULL if `count` is 0. In a plug-in, any dice must have been rolled.
spar_status spar_evaluate(spar_engine* engine,
                          const spar_position* const* positions, size_t count,
                          const spar_report** reports);

// Searches a position where a player is to move. If it is the last one
// searched, or follows from that by spar_position_play, the visits below it are
// kept and count towards the limit; a new engine has none. Alpha-beta, by which
// an NNUE is searched, keeps what it knows across a move, but counts afresh.
// `limits` may be NULL.
spar_status spar_search(spar_engine* engine, const spar_position* position,
                        const spar_limits* limits, const spar_report** report);

spar_status spar_stop_new(spar_stop** stop);
// Returns at once. The searches that have it in their limits return SPAR_OK.
void spar_stop_request(spar_stop* stop);
void spar_stop_free(spar_stop* stop);

// NOLINTEND(readability-identifier-naming, modernize-use-using)

#ifdef __cplusplus
}
#endif

#endif  // SPAR_H_
