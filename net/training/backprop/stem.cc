#include "net/training/backprop/stem.h"

#include <algorithm>

#include "net/training/backprop/multiply.h"
#include "net/training/backprop/pointwise.h"

namespace spar::net::backprop {
namespace {

constexpr int kTaps = 9;

int RingedSize(const Encoding& board) {
  return (board.height + 2) * (board.width + 2);
}

}  // namespace

Stem::Stem(WeightStore& store, const Encoding& encoding, const Act& exit)
    : encoding_(encoding),
      kernel_(store.Get("stem.conv")),
      from_globals_(store.Get("stem.globals")),
      exit_(exit),
      channels_(exit.input().channels()),
      patterns_(exit.input().boards() * RingedSize(encoding)),
      globals_(exit.input().boards(), encoding.globals),
      biases_(exit.input().boards(), channels_) {}

void Stem::Forward(const Samples& samples) {
  NumberPatterns(samples.points);
  SpellPatterns();
  for (int tap = 0; tap < kTaps; ++tap) {
    Multiply(planes_,
             kernel_.values.Rows(tap * encoding_.planes, encoding_.planes),
             InUse(table_).Columns(tap * channels_, channels_));
  }
  std::ranges::copy(samples.globals, globals_.data);
  from_globals_.Forward(globals_, biases_);
  for (int board = 0; board < samples.count; ++board) {
    Loops().look_up(table_, PatternsOf(board), encoding_.width, biases_[board],
                    exit_.input()[board]);
    exit_.Observe(board);
  }
  exit_.Settle();
}

void Stem::Backward() {
  std::fill_n(table_.data, numbers_.size() * table_.columns, 0.0F);
  for (int board = 0; board < biases_.rows; ++board) {
    const Matrix gradient = exit_.Propagate(board);
    Loops().tally(table_, PatternsOf(board), encoding_.width, gradient);
    Loops().sum(gradient, biases_[board]);
  }
  MultiplyTransposed(globals_, biases_, from_globals_.gradient, Write::kAdd);
  for (int tap = 0; tap < kTaps; ++tap) {
    MultiplyTransposed(
        planes_, InUse(table_).Columns(tap * channels_, channels_),
        kernel_.gradient.Rows(tap * encoding_.planes, encoding_.planes),
        Write::kAdd);
  }
}

void Stem::NumberPatterns(std::span<const PointBits> points) {
  numbers_.clear();
  numbers_[0] = 0;
  const int width = encoding_.width;
  auto point = points.begin();
  for (int board = 0; board < biases_.rows; ++board) {
    int* row = patterns_.data() + (board * RingedSize(encoding_)) + width + 3;
    for (int y = 0; y < encoding_.height; ++y, row += width + 2) {
      for (int x = 0; x < width; ++x)
        row[x] = numbers_.try_emplace(*point++, numbers_.size()).first->second;
    }
  }
}

void Stem::SpellPatterns() {
  const int count = static_cast<int>(numbers_.size());
  if (count > planes_.rows) {
    planes_ = Buffer(2 * count, encoding_.planes);
    table_ = Buffer(2 * count, kTaps * channels_);
  }
  for (const auto& [bits, number] : numbers_) {
    for (int plane = 0; plane < encoding_.planes; ++plane)
      planes_[number][plane] = static_cast<float>((bits >> plane) & 1);
  }
}

const int* Stem::PatternsOf(int board) const {
  return patterns_.data() + (board * RingedSize(encoding_));
}

Matrix Stem::InUse(const Matrix& matrix) const {
  return matrix.Rows(0, static_cast<int>(numbers_.size()));
}

}  // namespace spar::net::backprop
