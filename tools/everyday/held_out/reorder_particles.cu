// Moves particles, kept as an array of structs, one time step on and into a new order.
#include "../everyday.hpp"

using namespace everyday;

struct Particle {
  float x, y, z;
  float velocity_x, velocity_y, velocity_z;
  float mass;
};

__global__ void drift_and_reorder(const Particle* particles, const int* ranks, int count,
                                  float step, Particle* ordered) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  Particle particle = particles[index];
  particle.x += step * particle.velocity_x;
  particle.y += step * particle.velocity_y;
  particle.z += step * particle.velocity_z;
  ordered[ranks[index]] = particle;
}

int main() {
  constexpr int kCount = scaled(3'000'000);
  constexpr float kStep = 0.1F;
  Random random(1);
  const auto next = [&] { return random.real(-1, 1); };
  std::vector<Particle> particles(kCount);
  for (Particle& one : particles)
    one = {next(), next(), next(), next(), next(), next(), 2 + next()};
  const auto ranks = random_permutation(kCount, 2);
  const DeviceArray<Particle> device_particles(particles), ordered(kCount);
  const DeviceArray<int> device_ranks(ranks);

  timed([&](cudaStream_t stream) {
    drift_and_reorder<<<blocks_for(kCount, 256), 256, 0, stream>>>(
        device_particles.get(), device_ranks.get(), kCount, kStep, ordered.get());
  });

  return spot_check(kCount, [&](int index) {
    const Particle before = particles[index], after = ordered.read(ranks[index]);
    return after.mass == before.mass && is_close(after.z, before.z + kStep * before.velocity_z);
  });
}
