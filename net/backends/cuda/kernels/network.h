#ifndef SPAR_NET_BACKENDS_CUDA_KERNELS_NETWORK_H_
#define SPAR_NET_BACKENDS_CUDA_KERNELS_NETWORK_H_

#include "net/backends/cuda/kernels/arguments.h"
#include "net/backends/cuda/kernels/intrinsics.h"

namespace spar::net::kernels {

// The whole network of net/model/architecture.h. A narrow one spends most of
// its time under cuDNN in moving maps to and from memory, so here each block of
// threads takes a tile of boards through all the layers in shared memory.
//
// A convolution is a product of the tile's rows, shifted for each tap, with the
// weights. Each of 8 warps sums a quarter of the rows and half of the channels.
template <NetworkShape Shape>
class Network {
 public:
  using Arguments = NetworkArguments;
  static constexpr int kBlocksPerMultiprocessor = 1;

  SPAR_INLINE static void Run(const Arguments& arguments) {
    Network network(arguments);
    for (int first = BlockIndex() * kBoards; first < arguments.count;
         first += BlockCount() * kBoards)
      network.Evaluate(first);
  }

 private:
  static constexpr int kBoards = Shape.boards();
  static constexpr int kPoints = Shape.points();
  static constexpr int kChannels = Shape.channels;
  static constexpr int kRowBytes = Shape.row_bytes();
  static constexpr int kMapsBytes = Shape.maps_bytes();
  static constexpr int kTableWidth = Shape.table_width();
  static constexpr int kHeadChannels = Shape.head_channels();
  static constexpr int kWarpRows = kTileRows / 4;
  static constexpr int kStrips = kWarpRows / 16;

  static constexpr int kExtrasAt = kPoints * Shape.policy_planes;
  static constexpr int kResultsAt = kExtrasAt + Shape.policy_extras;
  static constexpr int kOwnershipAt = kResultsAt + Shape.results;
  static constexpr int kOutputs =
      kOwnershipAt + (Shape.has_ownership * kPoints);

  enum Table : char { kPooled, kBias, kHidden };

  // A thread's part of a layer's result: for each 16 rows and 8 channels of its
  // warp's, two channels of two rows.
  template <int Channels>
  struct Sums {
    static constexpr int kColumns = Channels / 16;
    Vector<float, 4> at[kStrips][kColumns] = {};
  };

  SPAR_INLINE explicit Network(const Arguments& arguments)
      : arguments_(arguments) {
    for (int i = thread_; i < 8 * kRowBytes / 4; i += kThreads)
      Row(kTileRows)[i] = 0;
    for (int strip = 0; strip < kStrips; ++strip) {
      const int row = LoadedRow() + (16 * strip);
      for (int tap = 0; tap < 9; ++tap) {
        const int y = (row % kPoints / Shape.width) + (tap / 3) - 1;
        const int x = (row % Shape.width) + (tap % 3) - 1;
        if (row < kBoards * kPoints && y >= 0 && y < Shape.height && x >= 0 &&
            x < Shape.width)
          on_board_ |= 1ULL << ((kStrips * tap) + strip);
      }
    }
  }

  SPAR_INLINE void Evaluate(int first) {
    convolutions_ =
        static_cast<const Vector<Pair, 2>*>(arguments_.convolutions);
    parameters_ = arguments_.parameters;
    first_ = first;
    Sums<kChannels> trunk;
    Stem(trunk);
#pragma unroll 1
    for (int block = 1; block <= Shape.blocks; ++block) Block(block, trunk);
    Activate(trunk, Take(2 * kChannels));
    Heads();
  }

  SPAR_INLINE void Stem(Sums<kChannels>& trunk) {
    SyncThreads();
    for (int row = thread_; row < kBoards * kPoints; row += kThreads) {
      const unsigned bits = row < boards() * kPoints
                                ? arguments_.points[(first_ * kPoints) + row]
                                : 0;
      for (int i = 0; i < Shape.planes / 2; ++i) {
        Row(row)[i] =
            ToHalvesRelu((bits >> (2 * i)) & 1, (bits >> ((2 * i) + 1)) & 1);
      }
    }
    for (int i = thread_; i < kBoards * Shape.globals; i += kThreads) {
      TableRow(kPooled, i / Shape.globals)[i % Shape.globals] =
          i < boards() * Shape.globals
              ? arguments_.globals[(first_ * Shape.globals) + i]
              : 0;
    }
    SyncThreads();
    AddPooledBias<Shape.globals, kChannels>(trunk);
    Convolve<9, Shape.planes>(trunk);
  }

  // The trunk waits in memory, as the registers have room for one layer only.
  SPAR_INLINE void Block(int number, Sums<kChannels>& trunk) {
    auto* const kept = reinterpret_cast<Vector<float, 4>*>(arguments_.trunks) +
                       (BlockIndex() * (kTileRows * kChannels / 4)) + thread_;
    const auto keep = [&](int strip, int column) -> Vector<float, 4>& {
      return kept[((column * kStrips) + strip) * kThreads];
    };
    const auto take_back = [&] {
      ForEach<kChannels>([&](int i, int j) { trunk.at[i][j] = keep(i, j); });
    };
    ForEach<kChannels>([&](int i, int j) { keep(i, j) = trunk.at[i][j]; });
    Activate(trunk, Take(2 * kChannels));
    Sums<kChannels> inner;
    Convolve<9, kChannels>(inner);
    const float* const norm = Take(2 * kChannels);
    Activate(inner, norm);
    if constexpr (Shape.pool_every > 0) {
      if (number % Shape.pool_every == 0) {
        constexpr int kLocal = kChannels - Shape.pool_channels;
        Pool<Shape.pool_channels>(kLocal, 0);
        AddPooledBias<2 * Shape.pool_channels, kLocal>(inner);
        Activate(inner, norm);
        take_back();
        Convolve<9, kLocal>(trunk);
        return;
      }
    }
    take_back();
    Convolve<9, kChannels>(trunk);
  }

  SPAR_INLINE void Heads() {
    constexpr int kPolicy = Shape.policy_channels;
    constexpr int kValue = Shape.value_channels;
    Sums<kHeadChannels> heads;
    Convolve<1, kChannels>(heads);
    const float* const norm = Take(2 * kHeadChannels);
    Activate(heads, norm);
    Pool<kPolicy>(kPolicy, 0);
    Pool<kValue>(2 * kPolicy, 2 * kPolicy);
    AddPooledBias<2 * kPolicy, kPolicy>(heads);
    Activate(heads, norm);

    Project<kPolicy, Shape.policy_planes>(0, 0);
    Project<kValue, Shape.has_ownership>(2 * kPolicy, kOwnershipAt);
    Dense<2 * kPolicy, Shape.policy_extras>(
        kPooled, 0, [&](int board, int i, float sum) {
          if (board < boards()) Outputs(board)[kExtrasAt + i] = sum;
        });
    const float* bias = Take(Shape.value_hidden);
    Dense<kValue, Shape.value_hidden>(
        kPooled, 2 * kPolicy, [&](int board, int i, float sum) {
          TableRow(kHidden, board)[i] = sum + bias[i] < 0 ? 0 : sum + bias[i];
        });
    SyncThreads();
    bias = Take(Shape.results);
    Dense<Shape.value_hidden, Shape.results>(
        kHidden, 0, [&](int board, int i, float sum) {
          if (board < boards()) Outputs(board)[kResultsAt + i] = sum + bias[i];
        });
  }

  // The weights of each step are fetched a step ahead, so the last fetch is
  // from beyond the layer.
  template <int Taps, int Inputs, int Channels>
  SPAR_INLINE void Convolve(Sums<Channels>& sums) {
    constexpr int kColumns = Sums<Channels>::kColumns;
    constexpr int kStep = 2 * kColumns * kWarpSize;
    const Vector<Pair, 2>* weights =
        convolutions_ + (half() * kColumns * kWarpSize) + lane();
    convolutions_ += Taps * Inputs / 16 * kStep;
    Vector<Pair, 2> next[kColumns];
#pragma unroll
    for (int j = 0; j < kColumns; ++j)
      next[j] = LoadConstant(weights + (j * kWarpSize));

#pragma unroll 1
    for (int tap = 4 - (Taps / 2); tap <= 4 + (Taps / 2); ++tap) {
      const int row =
          LoadedRow() + (((tap / 3) - 1) * Shape.width) + (tap % 3) - 1;
      const auto on_board = static_cast<unsigned>(on_board_ >> (kStrips * tap));
      int offsets[kStrips];
#pragma unroll
      for (int i = 0; i < kStrips; ++i) {
        const int source =
            (on_board >> i & 1) != 0 ? row + (16 * i) : kTileRows + (row & 7);
        offsets[i] = (source * kRowBytes) + (lane() & 16);
      }
#pragma unroll
      for (int k = 0; k < Inputs / 16; ++k) {
        weights += kStep;
        Vector<Pair, 2> b[kColumns];
#pragma unroll
        for (int j = 0; j < kColumns; ++j) {
          b[j] = next[j];
          next[j] = LoadConstant(weights + (j * kWarpSize));
        }
#pragma unroll
        for (int i = 0; i < kStrips; ++i) {
          const Vector<Pair, 4> a = LoadFragment(offsets[i] + (32 * k));
#pragma unroll
          for (int j = 0; j < kColumns; ++j)
            MultiplyAdd(a, b[j], sums.at[i][j]);
        }
      }
    }
  }

  // Writes the maps. `norm` has the scales and then the shifts.
  template <int Channels>
  SPAR_INLINE void Activate(const Sums<Channels>& sums, const float* norm) {
    const auto* const pairs = reinterpret_cast<const Vector<float, 2>*>(norm);
    SyncThreads();
#pragma unroll
    for (int j = 0; j < Sums<Channels>::kColumns; ++j) {
      const int pair = SummedPair<Channels>(j);
      const Vector<float, 2> scale = pairs[pair];
      const Vector<float, 2> shift = pairs[pair + (Channels / 2)];
#pragma unroll
      for (int i = 0; i < 2 * kStrips; ++i) {
        const float* const sum = &sums.at[i / 2][j][2 * (i % 2)];
        Row(SummedRow(i))[pair] = ToHalvesRelu((sum[0] * scale[0]) + shift[0],
                                               (sum[1] * scale[1]) + shift[1]);
      }
    }
    SyncThreads();
  }

  // Puts the means and then the maxima of some channels of the maps in kPooled.
  template <int Channels>
  SPAR_INLINE void Pool(int first_channel, int place) {
    constexpr int kPairs = Channels / 2;
    for (int task = thread_ / kWarpSize; task < kBoards * kPairs / 4;
         task += kThreads / kWarpSize) {
      const int board = 4 * task / kPairs;
      const int pair = (4 * task % kPairs) + (lane() % 4);
      Vector<float, 2> sum = {};
      Vector<float, 2> most = {};
      const auto take = [&](int i, float term, float rival) {
        sum[i] += term;
        most[i] = rival > most[i] ? rival : most[i];
      };
#pragma unroll 4
      for (int point = lane() / 4; point < kPoints; point += 8) {
        const Vector<float, 2> x = FromHalves(
            Row((board * kPoints) + point)[(first_channel / 2) + pair]);
        for (int i = 0; i < 2; ++i) take(i, x[i], x[i]);
      }
      float* const pooled = TableRow(kPooled, board) + place + (2 * pair);
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        for (int mask = 4; mask < kWarpSize; mask *= 2)
          take(i, Exchange(sum[i], mask), Exchange(most[i], mask));
        if (lane() >= 4) continue;
        pooled[i] = sum[i] / kPoints;
        pooled[Channels + i] = most[i];
      }
    }
    SyncThreads();
  }

  // Adds a linear function of kPooled to the first channels of each board.
  template <int Inputs, int Biased, int Channels>
  SPAR_INLINE void AddPooledBias(Sums<Channels>& sums) {
    Dense<Inputs, Biased>(kPooled, 0, [&](int board, int i, float sum) {
      TableRow(kBias, board)[i] = sum;
    });
    SyncThreads();
#pragma unroll
    for (int i = 0; i < 2 * kStrips; ++i) {
      const int board = SummedRow(i) / kPoints;
      const auto* const biases = reinterpret_cast<const Vector<float, 2>*>(
          TableRow(kBias, board < kBoards && kBoards > 1 ? board : 0));
#pragma unroll
      for (int j = 0; j < Sums<Channels>::kColumns; ++j) {
        const int pair = SummedPair<Channels>(j);
        if (2 * pair >= Biased) continue;
        const Vector<float, 2> bias = biases[pair];
        sums.at[i / 2][j][2 * (i % 2)] += bias[0];
        sums.at[i / 2][j][(2 * (i % 2)) + 1] += bias[1];
      }
    }
  }

  // Calls `use` with each board, output and sum of a product with a table.
  template <int Inputs, int Count>
  SPAR_INLINE void Dense(Table table, int place, const auto& use) {
    const float* const weights = Take(Inputs * Count);
    if constexpr (Count > 0) {
      for (int task = thread_; task < kBoards * Count; task += kThreads) {
        const float* const inputs = TableRow(table, task / Count) + place;
        float sum = 0;
#pragma unroll 16
        for (int i = 0; i < Inputs; ++i)
          sum += inputs[i] * weights[(i * Count) + (task % Count)];
        use(task / Count, task % Count, sum);
      }
    }
  }

  // Gives each point so many outputs, which are linear in its channels.
  template <int Channels, int Count>
  SPAR_INLINE void Project(int first_channel, int place) {
    const float* const all_weights = Take(Channels * Count);
    if constexpr (Count > 0) {
      for (int task = thread_; task < boards() * kPoints * Count;
           task += kThreads) {
        const Pair* const pairs = Row(task / Count) + (first_channel / 2);
        const float* const weights = all_weights + (task % Count * Channels);
        float sum = 0;
        for (int i = 0; i < Channels; i += 2) {
          const Vector<float, 2> x = FromHalves(pairs[i / 2]);
          sum += (x[0] * weights[i]) + (x[1] * weights[i + 1]);
        }
        Outputs(task / (kPoints * Count))[place + (task % (kPoints * Count))] =
            sum;
      }
    }
  }

  template <int Channels>
  SPAR_INLINE static void ForEach(const auto& visit) {
#pragma unroll
    for (int i = 0; i < kStrips; ++i) {
#pragma unroll
      for (int j = 0; j < Sums<Channels>::kColumns; ++j) visit(i, j);
    }
  }

  SPAR_INLINE const float* Take(int count) {
    parameters_ += count;
    return parameters_ - count;
  }

  SPAR_INLINE static Pair* Row(int row) {
    return reinterpret_cast<Pair*>(SharedMemory() + (row * kRowBytes));
  }
  SPAR_INLINE static float* TableRow(Table table, int board) {
    return reinterpret_cast<float*>(SharedMemory() + kMapsBytes) +
           (((table * kBoards) + board) * kTableWidth);
  }
  SPAR_INLINE float* Outputs(int board) const {
    return arguments_.outputs + ((first_ + board) * kOutputs);
  }

  // Those of this tile that hold a position.
  SPAR_INLINE int boards() const {
    const int left = arguments_.count - first_;
    return left < kBoards ? left : kBoards;
  }
  SPAR_INLINE int lane() const { return thread_ % kWarpSize; }
  SPAR_INLINE int half() const { return thread_ / (kThreads / 2); }
  SPAR_INLINE int FirstRow() const {
    return thread_ / kWarpSize % 4 * kWarpRows;
  }
  SPAR_INLINE int LoadedRow() const { return FirstRow() + (lane() % 16); }
  SPAR_INLINE int SummedRow(int i) const {
    return FirstRow() + (8 * i) + (lane() / 4);
  }
  template <int Channels>
  SPAR_INLINE int SummedPair(int column) const {
    return (half() * Channels / 4) + (4 * column) + (lane() % 4);
  }

  const Arguments& arguments_;
  const unsigned thread_ = ThreadIndex();
  // For each tap and strip, whether the row that this thread loads is a point.
  unsigned long long on_board_ = 0;
  int first_ = 0;  // The tile's first position.
  const Vector<Pair, 2>* convolutions_ = nullptr;
  const float* parameters_ = nullptr;
};

}  // namespace spar::net::kernels

#endif  // SPAR_NET_BACKENDS_CUDA_KERNELS_NETWORK_H_
