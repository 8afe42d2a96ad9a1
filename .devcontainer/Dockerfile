# Apple silicon emulates this platform, which is the only one that the simulator is tested on.
FROM --platform=linux/amd64 debian:12

RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    ca-certificates clang cmake g++ git libbenchmark-dev libboost-context-dev libgtest-dev \
    ninja-build nlohmann-json3-dev python3-venv sudo \
  && rm -rf /var/lib/apt/lists/*

# The toolkit alone. Where the host has a GPU, Docker adds the driver.
RUN python3 -m venv /opt/cuda \
  && /opt/cuda/bin/pip install --no-cache-dir "cuda-toolkit[nvcc,cudart,cccl,npp,sanitizer]>=13.1,<14" \
  && ln -s /opt/cuda/lib/python3*/site-packages/nvidia/cu13 /usr/local/cuda
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility

RUN useradd --create-home --shell /bin/bash learner \
  && echo "learner ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/learner
USER learner
