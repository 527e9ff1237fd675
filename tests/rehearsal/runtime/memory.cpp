#include "tests/rehearsal/runtime/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>

#include "tests/rehearsal/runtime/thread.hpp"

namespace firn::rehearsal {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr std::size_t widest_load_bytes = 16;
constexpr std::size_t guard_bytes = 16U << 20U;  // also stops an index that is many rows out
constexpr int private_zeros = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

std::atomic<const char*> running_kernel = nullptr;

struct Allocations {
  std::mutex mutex;
  std::map<std::size_t, std::size_t> bytes_by_offset;
  std::size_t next_offset = guard_bytes;
  std::size_t held_bytes = 0;
};

/// Never destroyed, because buffers with static lifetime may be freed later than it would be.
Allocations& allocations() {
  static auto* const all = new Allocations;
  return *all;
}

std::size_t rounded_up(std::size_t bytes, std::size_t step) { return (bytes + step - 1) / step * step; }

std::size_t offset_of(const void* address) { return address_of(address) - device_memory.first_address; }

void explain_signal(int signal, siginfo_t* cause, void* /*context*/) {
  if (signal == SIGFPE) fault("divided by zero");
  if (is_on_device(cause->si_addr)) fault("touched device memory");
  if (address_of(cause->si_addr) - address_of(device_memory.contents) < DeviceMemory::span_bytes)
    fault("touched device memory outside any buffer");
  fault("touched an illegal address");
}

DeviceMemory open_device_memory() {
  struct sigaction action{};
  action.sa_sigaction = explain_signal;
  action.sa_flags = SA_SIGINFO;
  for (const int signal : {SIGSEGV, SIGFPE}) sigaction(signal, &action, nullptr);
  void* const both = mmap(nullptr, 2 * DeviceMemory::span_bytes, PROT_NONE, private_zeros, -1, 0);
  if (both == MAP_FAILED) fault("cannot reserve addresses for the device; lift the limit of `ulimit -v`");
  return {address_of(both), static_cast<char*>(both) + DeviceMemory::span_bytes};
}

}  // namespace

[[gnu::init_priority(101)]] const DeviceMemory device_memory = open_device_memory();

void* allocate(std::size_t bytes) {
  Allocations& all = allocations();
  const std::scoped_lock lock(all.mutex);
  const std::size_t mapped_bytes = rounded_up(bytes, page_bytes);
  char* const pages = device_memory.contents + all.next_offset;
  const std::size_t offset = all.next_offset + mapped_bytes - rounded_up(bytes, widest_load_bytes);
  all.next_offset += mapped_bytes + guard_bytes;
  if (all.next_offset > DeviceMemory::span_bytes ||
      mprotect(pages, mapped_bytes, PROT_READ | PROT_WRITE) != 0)
    fault("used up the device's addresses; rehearse a smaller job");
  std::memset(pages, 0xFF, mapped_bytes);
  all.bytes_by_offset[offset] = bytes;
  all.held_bytes += bytes;
  return device_memory.contents - DeviceMemory::span_bytes + offset;
}

void release(void* address) {
  Allocations& all = allocations();
  const std::scoped_lock lock(all.mutex);
  const auto block = all.bytes_by_offset.extract(offset_of(address));
  if (!block) fault("freed memory that is not allocated");
  all.held_bytes -= block.mapped();
  char* const pages = device_memory.contents + block.key() / page_bytes * page_bytes;
  if (mmap(pages, rounded_up(block.mapped(), page_bytes), PROT_NONE, private_zeros | MAP_FIXED, -1, 0) !=
      pages)
    fault("could not give memory back");
}

bool is_on_device(const void* address) { return offset_of(address) < DeviceMemory::span_bytes; }

void* contents_of(const void* address, std::size_t bytes) {
  if (!is_on_device(address)) return const_cast<void*>(address);
  Allocations& all = allocations();
  const std::scoped_lock lock(all.mutex);
  auto block = all.bytes_by_offset.upper_bound(offset_of(address));
  if (block == all.bytes_by_offset.begin()) fault("copied outside any buffer");
  --block;
  if (offset_of(address) + bytes > block->first + block->second) fault("copied outside any buffer");
  return device_memory.contents + offset_of(address);
}

std::size_t held_bytes() {
  const std::scoped_lock lock(allocations().mutex);
  return allocations().held_bytes;
}

void blame_faults_on(const char* kernel) { running_kernel = kernel; }

void fault(const char* deed) {
  const char* const kernel = running_kernel;
  std::fprintf(stderr, "rehearsal: %s%s %s\n", kernel == nullptr ? "the host" : "the kernel ",
               kernel == nullptr ? "" : kernel, deed);
  _exit(fault_exit_code);
}

void refuse_address(std::uint64_t address) {
  fault(address - device_memory.first_address < DeviceMemory::span_bytes ? "used a misaligned address"
                                                                         : "touched the host's memory");
}

void trap() { fault("trapped: an index is outside its buffer"); }

}  // namespace firn::rehearsal
