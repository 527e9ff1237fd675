# Everything that firn needs, without root: micromamba create -f environment.yml
# For GPUs, load the cluster's CUDA module too, or add cuda-nvcc and cuda-cudart-static.
name: firn
channels: [conda-forge, nodefaults]
dependencies:
  - gxx 13.*
  - cmake >=3.25
  - ninja
  - pkg-config
  - cccl
  - openmpi
  - libgdal-core
  - libhwy
  - eigen
  - cxxopts
  - tomlplusplus
  - nlohmann_json
  - fmt
  - xxhash
  - lcms2
  - libexif
  - libtiff
  - cairo
  - font-ttf-dejavu-sans-mono
  - gtest
  - gmock
  - cpp-httplib
