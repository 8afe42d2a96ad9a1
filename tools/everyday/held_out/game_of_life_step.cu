// One generation of Conway's Game of Life on a small board whose edges wrap round.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kSide = 64;

__host__ __device__ inline bool lives_on(const unsigned char* board, unsigned x, unsigned y) {
  const unsigned left = (x + kSide - 1) % kSide, right = (x + 1) % kSide;
  const unsigned char* above = &board[(y + kSide - 1) % kSide * kSide];
  const unsigned char* level = &board[y * kSide];
  const unsigned char* below = &board[(y + 1) % kSide * kSide];
  const int neighbours = above[left] + above[x] + above[right] + level[left] + level[right] +
                         below[left] + below[x] + below[right];
  return neighbours == 3 || (neighbours == 2 && level[x] == 1);
}

__global__ void next_generation(const unsigned char* board, unsigned char* next) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  next[y * kSide + x] = lives_on(board, x, y) ? 1 : 0;
}

int main() {
  const auto board = random_values<unsigned char>(kSide * kSide, 0, 2, 1);
  const DeviceArray<unsigned char> device_board(board), next(board.size());

  timed([&](cudaStream_t stream) {
    next_generation<<<dim3(kSide / 16, kSide / 16), dim3(16, 16), 0, stream>>>(device_board.get(),
                                                                               next.get());
  });

  return spot_check(kSide * kSide, [&](int cell) {
    return next.read(cell) == (lives_on(board.data(), cell % kSide, cell / kSide) ? 1 : 0);
  });
}
