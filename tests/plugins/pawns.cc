// Breakthrough on 5 rows of 3. Its pieces move, its mirror also swaps two
// planes and two kinds of move, and it replaces all that Spar would supply.

#include <algorithm>
#include <sstream>

#include "spar/game.h"

using namespace spar::game;  // NOLINT(google-build-using-namespace)

// A move is three times its first point, and then 0, 1 or 2 for left, straight
// on or right.
class Position {
 public:
  static Spec Describe() {
    Spec spec;
    spec.name = "pawns";
    spec.rows = 5;
    spec.columns = 3;
    spec.planes = 4;
    spec.globals = 1;
    spec.point_moves = 3;
    Symmetry mirror = spec.LeftToRight();
    mirror.planes = {0, 1, 3, 2};
    mirror.point_moves = {2, 1, 0};
    spec.symmetries = {mirror};
    spec.settings = {"self_play.simulations=12"};
    spec.record_extension = "pawns";
    return spec;
  }

  Turn ToMove() const {
    MoveList moves(nullptr, 0);
    ListMoves(moves);
    if (moves.size() == 0 || board_.find('P') < 3 ||
        board_.find('p', 12) != std::string::npos)
      return Turn::kOver;
    return mover_ == 'P' ? Turn::kFirst : Turn::kSecond;
  }

  void ListMoves(MoveList& moves) const {
    for (Move move = 0; move < 45; ++move) {
      if (CanPlay(move)) moves.Add(move);
    }
  }

  void Play(Move move) {
    const auto [from, to] = Step(move);
    board_[to] = std::exchange(board_[from], '.');
    mover_ = mover_ == 'P' ? 'p' : 'P';
  }

  int Result() const { return mover_ == 'P' ? -1 : 1; }

  void Encode(Inputs& inputs) const {
    for (int point = 0; point < 15; ++point) {
      inputs.Set(0, point, board_[point] == 'P');
      inputs.Set(1, point, board_[point] == 'p');
      inputs.Set(2, point, CanPlay(3 * point));
      inputs.Set(3, point, CanPlay((3 * point) + 2));
    }
    inputs.SetGlobal(0, mover_ == 'P' ? 1 : 0);
  }

  std::string MoveName(Move move) const {
    const auto [from, to] = Step(move);
    return {"abc"[from % 3], "54321"[from / 3], '-', "abc"[to % 3],
            "54321"[to / 3]};
  }

  char Piece(int point) const { return board_[point]; }

  std::pair<int, int> Step(Move move) const {
    const auto from = static_cast<int>(move / 3);
    return {from, from + (mover_ == 'P' ? -4 : 2) + static_cast<int>(move % 3)};
  }

  std::string Caption() const { return "<b>Reach the far row</b>"; }

  static std::vector<Move> Opening(std::uint64_t seed) {
    return {37 + (3 * (seed % 3))};
  }

  static std::string WriteRecord(const Record& record) {
    return record.first_player + "\t" + record.second_player + "\t" +
           record.moves + "\t" + record.result + "\t" + record.remark + "\n";
  }

  static std::vector<Record> ReadRecords(const std::string& file) {
    std::vector<Record> records;
    std::istringstream lines(file);
    for (std::string line; std::getline(lines, line);) {
      Record& record = records.emplace_back();
      std::istringstream fields(line);
      for (std::string* field : {&record.first_player, &record.second_player,
                                 &record.moves, &record.result})
        std::getline(fields, *field, '\t');
    }
    return records;
  }

  std::optional<std::string> Answer(const std::string& command) const {
    if (command != "count P") return std::nullopt;
    return std::to_string(std::count(board_.begin(), board_.end(), 'P'));
  }

 private:
  bool CanPlay(Move move) const {
    const auto [from, to] = Step(move);
    const int column = (from % 3) + static_cast<int>(move % 3) - 1;
    if (board_[from] != mover_ || column < 0 || column > 2 || to < 0 || to > 14)
      return false;
    return move % 3 == 1 ? board_[to] == '.' : board_[to] != mover_;
  }

  std::string board_ = "ppp.........PPP";
  char mover_ = 'P';
};

SPAR_GAME(Position)
