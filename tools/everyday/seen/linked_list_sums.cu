// Adds up the values in each of some linked lists, whose nodes lie anywhere. A thread walks a list.
#include "../everyday.hpp"

using namespace everyday;

struct Node {
  int next;
  int value;
};

__global__ void walk_lists(const Node* nodes, const int* heads, int lists, int* sums) {
  const unsigned list = blockIdx.x * blockDim.x + threadIdx.x;
  if (list >= lists) return;
  int sum = 0;
  for (int node = heads[list]; node >= 0; node = nodes[node].next) sum += nodes[node].value;
  sums[list] = sum;
}

int main() {
  constexpr int kLists = scaled_side(4096), kLength = scaled_side(1000);
  const auto places = random_permutation(kLists * kLength, 1);
  Random random(2);
  std::vector<Node> nodes(places.size());
  std::vector<int> heads(kLists, -1), expected(kLists);
  for (int index = 0; index < kLists * kLength; ++index) {
    const int list = index / kLength, value = 1 + random.below(1000);
    nodes[places[index]] = {heads[list], value};
    heads[list] = places[index];
    expected[list] += value;
  }
  const DeviceArray<Node> device_nodes(nodes);
  const DeviceArray<int> device_heads(heads), sums(kLists);

  timed([&](cudaStream_t stream) {
    walk_lists<<<blocks_for(kLists, 64), 64, 0, stream>>>(device_nodes.get(), device_heads.get(),
                                                          kLists, sums.get());
  });

  return sums.read(0, kLists) == expected ? 0 : 1;
}
