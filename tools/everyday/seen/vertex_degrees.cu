// Counts the edges at each vertex of a random graph, from its list of edges.
#include "../everyday.hpp"

using namespace everyday;

__global__ void count_degrees(const int2* edges, int count, int* degrees) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const int2 edge = edges[index];
  atomicAdd(&degrees[edge.x], 1);
  atomicAdd(&degrees[edge.y], 1);
}

int main() {
  constexpr int kVertices = scaled(500'000), kEdges = scaled(8'000'000);
  Random random(1);
  std::vector<int2> edges(kEdges);
  std::vector<int> expected(kVertices);
  for (int2& edge : edges) {
    edge = {random.below(kVertices), random.below(kVertices)};
    ++expected[edge.x];
    ++expected[edge.y];
  }
  const DeviceArray<int2> device_edges(edges);
  const DeviceArray<int> degrees{std::vector<int>(kVertices)};

  timed([&](cudaStream_t stream) {
    count_degrees<<<blocks_for(kEdges, 256), 256, 0, stream>>>(device_edges.get(), kEdges,
                                                               degrees.get());
  });

  return degrees.read(0, kVertices) == expected ? 0 : 1;
}
