// Fermat's test for primes: 2 to the power n - 1, modulo n, for many odd numbers n.
#include "../everyday.hpp"

using namespace everyday;

__global__ void fermat_residues(const unsigned* numbers, int count, unsigned* residues) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const unsigned modulus = numbers[index];
  unsigned long long result = 1, base = 2;
  for (unsigned exponent = modulus - 1; exponent > 0; exponent >>= 1) {
    if ((exponent & 1) != 0) result = result * base % modulus;
    base = base * base % modulus;
  }
  residues[index] = static_cast<unsigned>(result);
}

int main() {
  constexpr int kCount = scaled(2'000'000);
  auto numbers = random_values<unsigned>(kCount, 2.2e9, 4.2e9, 1);
  for (unsigned& number : numbers) number |= 1;
  const DeviceArray<unsigned> device_numbers(numbers), residues(kCount);

  timed([&](cudaStream_t stream) {
    fermat_residues<<<blocks_for(kCount, 256), 256, 0, stream>>>(device_numbers.get(), kCount,
                                                                 residues.get());
  });

  return spot_check(kCount, [&](int index) {
    const unsigned modulus = numbers[index];
    unsigned long long power = 1;
    for (int bit = 31; bit >= 0; --bit) {
      power = (power * power % modulus << ((modulus - 1) >> bit & 1)) % modulus;
    }
    return residues.read(index) == power;
  });
}
