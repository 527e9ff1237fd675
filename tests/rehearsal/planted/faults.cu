// Mistakes that the CPU backend forgives and a GPU does not. Usage: planted-faults NAME
#include <iostream>

#include "cuda/core/kernel.cuh"

namespace firn::on_cuda {

struct Reader {
  View<const float> from;
  int index;
  View<float> to;

  FIRN_KERNEL void operator()(int item) const { to[item] = from[index]; }
};

struct PointerReader {
  const float* from;
  View<float> to;

  FIRN_KERNEL void operator()(int item) const { to[item] = *from; }
};

float commit(const std::string& fault) {
  const Backend backend = choose_backend("cuda");
  const std::vector<float> on_host(fault == "just-past-the-end" ? 3 : 100, 7);
  const Buffer<float> values(backend, on_host);
  Buffer<float> result(backend, 1);
  if (fault == "host-read") return *BufferAccess::address(values, Target::cuda);
  if (fault == "host-pointer") {
    launch(backend, "read the host", 1, PointerReader{on_host.data(), result});
  } else {
    launch(backend, "read", 1, Reader{values, values.size() - (fault == "none" ? 1 : 0), result});
  }
  return result.read().front();
}

}  // namespace firn::on_cuda

int main(int /*argc*/, char** argv) { std::cout << firn::on_cuda::commit(argv[1]) << "\n"; }
