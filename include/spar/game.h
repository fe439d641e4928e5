// Makes a game of your own into a plug-in for Spar. It needs C++17 and nothing
// but the standard library:
//
//   c++ -std=c++17 -O2 -shared -fPIC NAME.cc -o NAME.so
//
// Write one class that holds a position, and end the file with
// SPAR_GAME(Class). The class must be copyable, and a new one is the start of
// the game. Spar uses different positions on different threads at once. Its
// members are:
//
//   static Spec Describe();
//   Turn ToMove() const;
//   void ListMoves(MoveList& moves) const;  // Or the rolls. Never none.
//   void Play(Move move);                   // One of those.
//   int Result() const;                     // 1, 0 or -1, for the first.
//   void Encode(Inputs& inputs) const;      // For the player to move.
//   std::string MoveName(Move move) const;  // One word.
//
// Any of these may be added:
//
//   int PolicyIndex(Move move) const;    // By default the move itself.
//   double Chance(Move roll) const;      // By default all are as likely.
//   std::optional<int> Solve() const;    // The Result under perfect play.
//   char Piece(int point) const;         // 'A' to 'Z' are the first player's,
//                                        // 'a' to 'z' the second's, '.' none.
//   std::pair<int, int> Step(Move move) const;  // Its two ends, or -1 and -1.
//   std::string Caption() const;         // Shown under the board.
//   std::string Diagram() const;         // Shown in place of the board.
//   static std::vector<Move> Opening(std::uint64_t seed);  // For matches.
//   static std::string WriteRecord(const Record& record);
//   static std::vector<Record> ReadRecords(const std::string& file);
//   std::optional<std::string> Answer(const std::string& command) const;
//
// The manual's page "A game of your own" has the rest.

#ifndef SPAR_GAME_H_
#define SPAR_GAME_H_

#include <stdint.h>  // NOLINT(modernize-deprecated-headers): it is C too.

// The C interface, which is all that Spar sees of a plug-in. Any language that
// can export spar_game_1 can fill it. Its fields are as in the C++ below.

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)
#ifdef __cplusplus
extern "C" {
#endif

typedef struct spar_game_list {
  const int* items;
  int count;
} spar_game_list;

typedef struct spar_game_symmetry {
  spar_game_list points, planes, globals, point_moves, other_moves;
} spar_game_symmetry;

typedef struct spar_game_record {
  const char *first_player, *second_player, *moves, *result, *remark;
} spar_game_record;

// Hands Spar some text, which it copies.
typedef struct spar_game_text {
  void (*add)(void* context, const char* text);
  void* context;
} spar_game_text;

typedef struct spar_game {
  const char* name;
  int version, rows, columns, planes, globals, point_moves, other_moves;
  int max_length;
  const spar_game_symmetry* symmetries;
  int symmetry_count;
  const char* settings;  // One on each line.
  const char* record_extension;

  void* (*start)(void);
  void (*destroy)(void* position);
  void (*copy)(const void* from, void* to);
  int (*to_move)(const void* position);
  // Writes as many as there is room for, and returns how many there are.
  int (*list_moves)(const void* position, uint64_t* moves, int room);
  void (*play)(void* position, uint64_t move);
  int (*result)(const void* position);
  // Bit i of a point is its plane i. Both arrays come zeroed.
  void (*encode)(const void* position, uint32_t* points, float* globals);
  void (*move_name)(const void* position, uint64_t move, spar_game_text name);

  // These may be null.
  int (*policy_index)(const void* position, uint64_t move);
  double (*chance)(const void* position, uint64_t roll);
  int (*solve)(const void* position, int* result);  // Whether it knows.
  char (*piece)(const void* position, int point);
  void (*step)(const void* position, uint64_t move, int* from, int* to);
  void (*caption)(const void* position, spar_game_text text);
  void (*diagram)(const void* position, spar_game_text text);
  int (*opening)(uint64_t seed, uint64_t* moves, int room);  // As list_moves.
  void (*write_record)(const spar_game_record* record, spar_game_text text);
  void (*read_records)(const char* file, void* context,
                       void (*take)(void* context, const spar_game_record*),
                       spar_game_text error);
  // Whether the command is the game's own.
  int (*answer)(const void* position, const char* command,
                spar_game_text reply);
} spar_game;

// The 1 is the version of this interface. Spar calls it once, and the result
// must last.
__attribute__((visibility("default"))) const spar_game* spar_game_1(void);

#ifdef __cplusplus
}
// NOLINTEND(modernize-use-using, readability-identifier-naming)

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace spar::game {

// A move or a roll, in any bits that suit the game.
using Move = std::uint64_t;

// A player may move several times running, and so may the dice.
enum class Turn { kFirst, kSecond, kDice, kOver };

// Item i of a list says where number i goes. An empty list changes nothing.
struct Symmetry {
  std::vector<int> points = {};
  std::vector<int> planes = {};
  std::vector<int> globals = {};
  std::vector<int> point_moves = {};
  std::vector<int> other_moves = {};
};

struct Spec {
  // Lower-case letters, digits, - and _. The library is best called NAME.so.
  std::string name;
  // Raise it with a change of the rules that random games might not meet.
  int version = 1;

  // Points are numbered from 0, by rows from the top left. 0 for no board.
  int rows = 0;
  int columns = 0;

  // The network's inputs: up to 31 yes-or-no planes at each point, and real
  // numbers for the whole position, which are best kept near 0 to 1.
  int planes = 0;
  int globals = 0;

  // The policy. Move k at point p has the index p * point_moves + k, and the
  // other moves, such as a pass, follow those of the last point.
  int point_moves = 0;
  int other_moves = 0;

  // Ways to turn a game into an equal one from the same start. Spar adds all
  // their combinations.
  std::vector<Symmetry> symmetries;

  // Moves and rolls, after which Spar calls a game a draw.
  int max_length = 10000;
  // Each as after --set, over the config that Spar works out.
  std::vector<std::string> settings;
  // Of the files that WriteRecord fills, without a dot.
  std::string record_extension = "txt";

  Symmetry LeftToRight() const {
    return Points(
        [&](int y, int x) { return (y * columns) + columns - 1 - x; });
  }
  Symmetry TopToBottom() const {
    return Points([&](int y, int x) { return ((rows - 1 - y) * columns) + x; });
  }
  Symmetry HalfTurn() const {
    return Points([&](int y, int x) { return ((rows - y) * columns) - 1 - x; });
  }
  Symmetry Transpose() const {
    return Points([&](int y, int x) { return (x * columns) + y; });
  }
  // `to` gives the point to which a row and a column go.
  template <typename To>
  Symmetry Points(To to) const {
    Symmetry symmetry;
    for (int point = 0; point < rows * columns; ++point)
      symmetry.points.push_back(to(point / columns, point % columns));
    return symmetry;
  }
};

class MoveList {
 public:
  MoveList(Move* moves, int room) : moves_(moves), room_(room) {}

  void Add(Move move) {
    if (count_ < room_) moves_[count_] = move;
    ++count_;
  }
  int size() const { return count_; }

 private:
  Move* moves_;
  int room_;
  int count_ = 0;
};

// What the network sees. It all begins as 0.
class Inputs {
 public:
  Inputs(const spar_game& game, std::uint32_t* points, float* globals)
      : game_(game), points_(points), globals_(globals) {}

  void Set(int plane, int point, bool on = true) {
    Check("plane", plane, game_.planes);
    Check("point", point, game_.rows * game_.columns);
    points_[point] |= std::uint32_t{on} << plane;
  }
  void SetGlobal(int global, double value) {
    Check("global", global, game_.globals);
    globals_[global] = static_cast<float>(value);
  }

 private:
  static void Check(const char* what, int index, int count) {
    if (index >= 0 && index < count) return;
    throw std::out_of_range("Encode sets " +
                            (what + (" " + std::to_string(index))) +
                            ", but the Spec has " + std::to_string(count));
  }

  const spar_game& game_;
  std::uint32_t* points_;
  float* globals_;
};

// One game of a file. For `match --records` to resume, a record must hold the
// remark as it is, which is one line.
struct Record {
  std::string first_player;
  std::string second_player;
  std::string moves;   // Their names, with spaces between.
  std::string result;  // 1-0, 0-1, 1/2-1/2, or * if it has none.
  std::string remark;
};

// The rest turns a class into the C interface. An exception ends the program,
// but for one from ReadRecords, which refuses the file.
// It is hidden, so that two plug-ins whose classes have one name stay apart.
#pragma GCC visibility push(hidden)
namespace internal {

#define SPAR_GAME_DETECT(member)           \
  template <typename G, typename = void>   \
  struct Has##member : std::false_type {}; \
  template <typename G>                    \
  struct Has##member<G, std::void_t<decltype(&G::member)>> : std::true_type {}
SPAR_GAME_DETECT(PolicyIndex);
SPAR_GAME_DETECT(Chance);
SPAR_GAME_DETECT(Solve);
SPAR_GAME_DETECT(Piece);
SPAR_GAME_DETECT(Step);
SPAR_GAME_DETECT(Caption);
SPAR_GAME_DETECT(Diagram);
SPAR_GAME_DETECT(Opening);
SPAR_GAME_DETECT(WriteRecord);
SPAR_GAME_DETECT(Answer);
#undef SPAR_GAME_DETECT

// A private Chance would go unseen, and leave the dice fair. It shows by making
// the name ambiguous in a class that also inherits another.
struct OtherChance {
  int Chance;  // NOLINT(readability-identifier-naming)
};
template <typename G>
struct WithOtherChance : std::conditional_t<std::is_final_v<G>, Spec, G>,
                         OtherChance {};

template <typename G>
class Adapter {
 public:
  static const spar_game& Get() {
    // Never destroyed, as other threads may still be playing at exit.
    static const Adapter* const adapter = new Adapter;
    return adapter->game_;
  }

 private:
  Adapter() : spec_(G::Describe()) {
    AddSpec();
    AddRules();
    AddOptionalRules();
    AddPresentation();
  }

  static const G& Of(const void* position) {
    return *static_cast<const G*>(position);
  }
  static void Say(spar_game_text to, const std::string& text) {
    to.add(to.context, text.c_str());
  }
  static spar_game_list List(const std::vector<int>& items) {
    return {items.data(), static_cast<int>(items.size())};
  }

  void AddSpec() {
    for (const Symmetry& each : spec_.symmetries) {
      symmetries_.push_back({List(each.points), List(each.planes),
                             List(each.globals), List(each.point_moves),
                             List(each.other_moves)});
    }
    for (const std::string& setting : spec_.settings)
      settings_ += setting + "\n";
    game_.name = spec_.name.c_str();
    game_.version = spec_.version;
    game_.rows = spec_.rows;
    game_.columns = spec_.columns;
    game_.planes = spec_.planes;
    game_.globals = spec_.globals;
    game_.point_moves = spec_.point_moves;
    game_.other_moves = spec_.other_moves;
    game_.max_length = spec_.max_length;
    game_.symmetries = symmetries_.data();
    game_.symmetry_count = static_cast<int>(symmetries_.size());
    game_.settings = settings_.c_str();
    game_.record_extension = spec_.record_extension.c_str();
  }

  void AddRules() {
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): it ends the program.
    game_.start = []() noexcept -> void* { return new G(); };
    game_.destroy = [](void* p) noexcept { delete static_cast<G*>(p); };
    game_.copy = [](const void* from, void* to) noexcept {
      *static_cast<G*>(to) = Of(from);
    };
    game_.to_move = [](const void* p) noexcept {
      return static_cast<int>(Turn{Of(p).ToMove()});
    };
    game_.list_moves = [](const void* p, Move* moves, int room) noexcept {
      MoveList list(moves, room);
      Of(p).ListMoves(list);
      return list.size();
    };
    game_.play = [](void* p, Move move) noexcept {
      static_cast<G*>(p)->Play(move);
    };
    game_.result = [](const void* p) noexcept -> int { return Of(p).Result(); };
    game_.encode = [](const void* p, std::uint32_t* points,
                      float* globals) noexcept {
      Inputs inputs(Get(), points, globals);
      Of(p).Encode(inputs);
    };
    game_.move_name = [](const void* p, Move move, spar_game_text to) noexcept {
      Say(to, Of(p).MoveName(move));
    };
  }

  void AddOptionalRules() {
    static_assert(HasChance<G>::value || HasChance<WithOtherChance<G>>::value,
                  "Chance must be one public member function");
    if constexpr (HasPolicyIndex<G>::value) {
      game_.policy_index = [](const void* p, Move move) noexcept -> int {
        return Of(p).PolicyIndex(move);
      };
    }
    if constexpr (HasChance<G>::value) {
      game_.chance = [](const void* p, Move roll) noexcept -> double {
        return Of(p).Chance(roll);
      };
    }
    if constexpr (HasSolve<G>::value) {
      game_.solve = [](const void* p, int* result) noexcept -> int {
        const std::optional<int> known = Of(p).Solve();
        *result = known.value_or(0);
        return known.has_value();
      };
    }
    if constexpr (HasOpening<G>::value) {
      game_.opening = [](std::uint64_t seed, Move* moves, int room) noexcept {
        MoveList list(moves, room);
        for (const Move move : G::Opening(seed)) list.Add(move);
        return list.size();
      };
    }
  }

  void AddPresentation() {
    if constexpr (HasPiece<G>::value) {
      game_.piece = [](const void* p, int point) noexcept -> char {
        return Of(p).Piece(point);
      };
    }
    if constexpr (HasStep<G>::value) {
      game_.step = [](const void* p, Move move, int* from, int* to) noexcept {
        const std::pair<int, int> ends = Of(p).Step(move);
        *from = ends.first;
        *to = ends.second;
      };
    }
    if constexpr (HasCaption<G>::value) {
      game_.caption = [](const void* p, spar_game_text to) noexcept {
        Say(to, Of(p).Caption());
      };
    }
    if constexpr (HasDiagram<G>::value) {
      game_.diagram = [](const void* p, spar_game_text to) noexcept {
        Say(to, Of(p).Diagram());
      };
    }
    if constexpr (HasAnswer<G>::value) {
      game_.answer = [](const void* p, const char* command,
                        spar_game_text to) noexcept -> int {
        const std::optional<std::string> reply = Of(p).Answer(command);
        if (reply) Say(to, *reply);
        return reply.has_value();
      };
    }
    if constexpr (HasWriteRecord<G>::value) {
      game_.write_record = WriteRecord;
      game_.read_records = ReadRecords;
    }
  }

  static void WriteRecord(const spar_game_record* record,
                          spar_game_text to) noexcept {
    Say(to, G::WriteRecord({record->first_player, record->second_player,
                            record->moves, record->result, record->remark}));
  }
  static void ReadRecords(const char* file, void* context,
                          void (*take)(void*, const spar_game_record*),
                          spar_game_text error) noexcept {
    try {
      for (const Record& read : G::ReadRecords(file)) {
        const spar_game_record record = {
            read.first_player.c_str(), read.second_player.c_str(),
            read.moves.c_str(), read.result.c_str(), read.remark.c_str()};
        take(context, &record);
      }
    } catch (const std::exception& refusal) {
      Say(error, std::string("it cannot be read: ") + refusal.what());
    }
  }

  Spec spec_;
  std::vector<spar_game_symmetry> symmetries_;
  std::string settings_;
  spar_game game_ = {};
};

}  // namespace internal
#pragma GCC visibility pop
}  // namespace spar::game

#define SPAR_GAME(Class)                                 \
  extern "C" const spar_game* spar_game_1() {            \
    return &spar::game::internal::Adapter<Class>::Get(); \
  }

#endif  // __cplusplus
#endif  // SPAR_GAME_H_
