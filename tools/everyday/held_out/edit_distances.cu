// The edit distance from one DNA sequence to each of many others. Each thread keeps one row of its
// table in a local array.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kLongest = 64;

__host__ __device__ inline int smaller(int left, int right) { return left < right ? left : right; }

__host__ __device__ inline int edit_distance(const char* word, const char* query, int length) {
  int row[kLongest + 1];
  for (int column = 0; column <= length; ++column) row[column] = column;
  for (int line = 1; line <= length; ++line) {
    const char letter = word[line - 1];
    int diagonal = row[0];
    row[0] = line;
    for (int column = 1; column <= length; ++column) {
      const int replaced = diagonal + static_cast<int>(letter != query[column - 1]);
      diagonal = row[column];
      row[column] = smaller(replaced, smaller(diagonal, row[column - 1]) + 1);
    }
  }
  return row[length];
}

__global__ void compare_words(const char* words, int count, const char* query, int length,
                              int* distances) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) distances[index] = edit_distance(&words[index * length], query, length);
}

int main() {
  constexpr int kCount = scaled(300'000), kLength = 36;
  Random random(1);
  std::vector<char> words(kCount * kLength), query(kLength);
  for (char& letter : words) letter = "ACGT"[random.below(4)];
  for (char& letter : query) letter = "ACGT"[random.below(4)];
  const DeviceArray<char> device_words(words), device_query(query);
  const DeviceArray<int> distances(kCount);

  timed([&](cudaStream_t stream) {
    compare_words<<<blocks_for(kCount, 128), 128, 0, stream>>>(
        device_words.get(), kCount, device_query.get(), kLength, distances.get());
  });

  return spot_check(kCount, [&](int index) {
    return distances.read(index) == edit_distance(query.data(), &words[index * kLength], kLength);
  });
}
