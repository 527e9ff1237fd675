# The program with MPI, the library and the Python package. ./dev conda builds it.
# CUDAARCHS names the GPUs to build for; by default they are all that the toolkit knows.
package:
  name: firn
  version: 0.4.0

source:
  path: ../..

build:
  script:
    env:
      CUDAARCHS: ${{ env.get("CUDAARCHS", default="all") }}
    content:
      - >-
        cmake -B build -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=$PREFIX -DFIRN_CUDA=ON -DCMAKE_CUDA_ARCHITECTURES="$CUDAARCHS"
        -DFIRN_TESTS=OFF -DFIRN_EMBREE=OFF -DFIRN_PYTHON_PACKAGE=ON -DPython_EXECUTABLE=$PYTHON
      - cmake --build build --parallel $CPU_COUNT --target firn firn-bench firn-scaling-plot firn_library firn_python
      - cmake --install build
      - cp -rL build/python/firn $SP_DIR

requirements:
  build:
    - gxx_linux-64 14.*
    - sysroot_linux-64 2.28.*
    - cuda-nvcc
    - cmake >=3.25
    - ninja
    - pkg-config
  host:
    - python
    - pybind11
    - cuda-cudart-static
    - cuda-nvtx-dev
    - openmpi
    - libgdal-core
    - libgdal-netcdf  # this and numpy can lag behind, and the package must install beside them
    - numpy
    - libhwy
    - onednn * omp*
    - eigen
    - ceres-solver * cpu*
    - howardhinnant_date
    - libcurl
    - libheif
    - libwebp-base
    - libpng
    - cxxopts
    - tomlplusplus
    - yaml-cpp
    - nlohmann_json
    - fmt
    - xxhash
    - lcms2
    - libexif
    - libtiff
    - libjpeg-turbo
    - pango
    - cairo
    - fontconfig
    - glib
    - freetype
    - expat
    - zlib
    - xorg-xorgproto
    - cpp-httplib
  run:
    - python
    - numpy >=1.22
    - libgdal-netcdf
    - sqlite >=3.45  # PROJ accepts any, and an old one overwrites the library that GDAL needs
    - tzdata
    - font-ttf-dejavu-sans-mono
    - ${{ pin_compatible("howardhinnant_date") }}
    - ${{ pin_compatible("tomlplusplus") }}
  ignore_run_exports:
    by_name: [cuda-version, cuda-cudart, cuda-nvtx]  # the runtime is linked in, so only a driver is needed

tests:
  - script:
      - firn render --dem demo --size 300x200 --backend cpu --out demo.png
      - python -c "import firn; firn.Site(dem='demo', backend='cpu').render(size=(300, 200))"

about:
  summary: A research renderer for snowy mountains
  license: MIT
  license_file: LICENSE
