# Everything that Warp Ladder needs but the NVIDIA driver, with no root.
# See docs/reference/install.md.
name: warpladder
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Building
  - cmake>=3.22
  - ninja
  - gxx_linux-64=14 # the newest that this nvcc accepts
  # A GPU run. 12.8 is the first toolkit that knows sm_120, and it runs on older drivers than 13.
  - cuda-version=12.8
  - cuda-nvcc
  - cuda-cudart-static
  - cuda-nvml-dev
  - cuda-sanitizer-api
  - libnpp-dev
  - benchmark>=1.7
  # The simulator
  - clangxx>=14
  - libboost-devel
  - nlohmann_json
  # The command
  - python>=3.10
  - pip
  - jinja2
  - matplotlib-base
  - numpy
  - pillow
  - py-opencv=*=headless*
  - rich
  - tifffile
  - typer
  # The tests
  - gtest
  - ml_dtypes
  - pandas
  - pytest
  - scikit-image
