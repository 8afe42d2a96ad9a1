// Encrypts a message with the Tiny Encryption Algorithm: 32 rounds on each pair of words.
#include "../everyday.hpp"

using namespace everyday;

constexpr unsigned kDelta = 0x9e3779b9;
constexpr int kRounds = 32;

__global__ void encrypt(const uint2* message, int count, uint4 key, uint2* encrypted) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  uint2 pair = message[index];
  unsigned sum = 0;
  for (int round = 0; round < kRounds; ++round) {
    sum += kDelta;
    pair.x += ((pair.y << 4) + key.x) ^ (pair.y + sum) ^ ((pair.y >> 5) + key.y);
    pair.y += ((pair.x << 4) + key.z) ^ (pair.x + sum) ^ ((pair.x >> 5) + key.w);
  }
  encrypted[index] = pair;
}

int main() {
  constexpr int kCount = scaled(8 << 20);
  Random random(1);
  const uint4 key = {random.bits(), random.bits(), random.bits(), random.bits()};
  std::vector<uint2> message(kCount);
  for (uint2& pair : message) pair = {random.bits(), random.bits()};
  const DeviceArray<uint2> device_message(message), encrypted(kCount);

  timed([&](cudaStream_t stream) {
    encrypt<<<blocks_for(kCount, 256), 256, 0, stream>>>(device_message.get(), kCount, key,
                                                         encrypted.get());
  });

  return spot_check(kCount, [&](int index) {
    uint2 pair = encrypted.read(index);
    for (unsigned round = kRounds; round > 0; --round) {
      const unsigned sum = round * kDelta;
      pair.y -= ((pair.x << 4) + key.z) ^ (pair.x + sum) ^ ((pair.x >> 5) + key.w);
      pair.x -= ((pair.y << 4) + key.x) ^ (pair.y + sum) ^ ((pair.y >> 5) + key.y);
    }
    return pair.x == message[index].x && pair.y == message[index].y;
  });
}
