#!/usr/bin/env bash
# Installs the newest CUDA toolkit on PyPI and compiles with it. It needs no GPU.
#
#   tools/compile_with_newest_toolkit.sh             the benchmark and the library page's examples
#   tools/compile_with_newest_toolkit.sh TARGET...   these CMake targets, such as `all`
set -euo pipefail
cd "$(dirname "$0")/.."

(($# > 0)) || set -- warpladder_bench page_examples_objects
folder="$PWD/build/newest-toolkit"

stop() {
  echo "FAILED: $*" >&2
  exit 1
}

# Afresh each time: CMake would not notice a new compiler at the old path.
rm -rf "$folder"
python3 -m venv "$folder/venv" || stop "cannot create $folder/venv"
"$folder/venv/bin/pip" install --quiet --disable-pip-version-check \
  'cuda-toolkit[nvcc,cudart,cccl,npp]' || stop "pip could not install the CUDA toolkit"

CUDACXX=$(echo "$folder"/venv/lib/python*/site-packages/nvidia/cu*/bin/nvcc)
export CUDACXX
version=$("$CUDACXX" --version | grep -oP ', V\K[0-9.]+') || stop "the toolkit has no working nvcc"
echo "== Compiling with nvcc $version: $CUDACXX"

options=(
  -DWARPLADDER_TESTS=ON -DWARPLADDER_COMPILE_ONLY=ON -DCMAKE_CUDA_ARCHITECTURES=90
  # CUB includes NVTX if it sees it, and here that could only be another toolkit's.
  -DCMAKE_CUDA_FLAGS=-DCCCL_DISABLE_NVTX
)
cmake -S . -B "$folder/gpu" -GNinja --log-level=NOTICE "${options[@]}" ||
  stop "CMake cannot configure with nvcc $version"
cmake --build "$folder/gpu" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@" ||
  stop "the project does not build with nvcc $version"
echo "Compiled with nvcc $version in $SECONDS s."
