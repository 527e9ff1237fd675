// Many small jobs for one kernel, in a single launch.
#pragma once

#include "cuda/core/kernel.cuh"
#include "cuda/core/upload.hpp"

namespace firn::FIRN_TARGET {

/// The last of the parts whose `first_item` is not past `item`. The first part must start at 0.
template <class Part>
FIRN_KERNEL int part_holding(View<const Part> parts, int item) {
  int index = 0;
  for (int end = parts.size(); end - index > 1;) {
    const int middle = (index + end) / 2;
    (parts[middle].first_item <= item ? index : end) = middle;
  }
  return index;
}

template <class Kernel>
struct Batched {
  struct Job {
    Kernel kernel;
    int first_item;
    int items;
  };

  View<const Job> jobs;

  FIRN_KERNEL void operator()(int item) const {
    const Job job = jobs[part_holding(jobs, item)];
    job.kernel(item - job.first_item);
  }
};

/// Jobs for `run_in_turn`. The buffers that they view must live until then. The CPU launches each job by
/// itself, and so keeps its twins.
template <class Kernel>
class Batch {
 public:
  explicit Batch(const char* name) : name_(name) {}

  void add(int items, const Kernel& kernel) {
    jobs_.push_back({kernel, items_, items});
    items_ += items;
  }

  void pack(const Backend& backend, Upload& upload) {
    if (backend.gpu_shaped && jobs_.size() > 1) table_ = upload.add(jobs_);
  }

  void run(const Backend& backend) const {
    if (table_.size() > 0) {
      launch(backend, name_, items_, Batched<Kernel>{table_});
    } else {
      for (const Job& job : jobs_) launch(backend, name_, job.items, job.kernel);
    }
  }

 private:
  using Job = typename Batched<Kernel>::Job;

  const char* name_;
  std::vector<Job> jobs_;
  Buffer<Job> table_;
  int items_ = 0;
};

/// Sends the batches' jobs with whatever else `upload` holds, and launches each batch after the one before.
template <class... Kernels>
void run_in_turn(const Backend& backend, Upload& upload, Batch<Kernels>&... batches) {
  (batches.pack(backend, upload), ...);
  upload.send();
  (batches.run(backend), ...);
}

}  // namespace firn::FIRN_TARGET
