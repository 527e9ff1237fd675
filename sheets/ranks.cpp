#include "sheets/ranks.hpp"

#include <fmt/format.h>
#include <sched.h>
#if FIRN_WITH_MPI
#include <mpi.h>
#endif

#include <algorithm>
#include <limits>
#include <thread>

#include "cuda/core/backend.hpp"
#include "firn/errors.hpp"
#include "host/io/text.hpp"

namespace firn {
namespace {

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

int count_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? 1 : static_cast<int>(number_in(text).value_or(1));
}

}  // namespace

#if FIRN_WITH_MPI
namespace {

constexpr int head_tag = 1;
constexpr int body_tag = 2;

/// How many ranks of a node may run on the same first core as this one.
int sharing_cores(MPI_Comm node) {
  cpu_set_t allowed;
  int first = 0;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) {
    while (CPU_ISSET(first, &allowed) == 0) ++first;
  }
  MPI_Comm sharers = MPI_COMM_NULL;
  MPI_Comm_split(node, first, 0, &sharers);
  int count = 1;
  MPI_Comm_size(sharers, &count);
  MPI_Comm_free(&sharers);
  return count;
}

void send_bytes(int to, int tag, const std::string& bytes) {
  MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, to, tag, MPI_COMM_WORLD);
}

std::string receive_bytes(int from, int tag) {
  MPI_Status status;
  MPI_Probe(from, tag, MPI_COMM_WORLD, &status);
  int size = 0;
  MPI_Get_count(&status, MPI_BYTE, &size);
  std::string bytes(size, '\0');
  MPI_Recv(bytes.data(), size, MPI_BYTE, from, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return bytes;
}

}  // namespace

Ranks::Ranks(bool join)
    : joined_(join && (is_set("OMPI_COMM_WORLD_SIZE") || is_set("PMIX_RANK") || is_set("PMI_RANK"))),
      threads_(cpu_backend().threads) {
  if (join) stop_signal_.emplace();
  if (!joined_) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &count_);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &local_rank_);
  const int sharers = sharing_cores(node);
  if (!is_set("OMP_NUM_THREADS")) threads_ = std::max(1, threads_ / sharers);
  MPI_Comm_free(&node);
}

void Ranks::send(int to, const Message& message) const {
  if (message.body.size() > std::numeric_limits<int>::max()) {
    throw std::runtime_error(
        fmt::format("rank {} cannot send over 2 GB; use coarser terrain or one rank", rank_));
  }
  send_bytes(to, head_tag, message.kind + ' ' + message.head);
  send_bytes(to, body_tag, message.body);
}

std::optional<Executor::Message> Ranks::poll() {
  int found = 0;
  MPI_Status status;
  // A probe that finds nothing also moves messages along, so a second may find one.
  for (int probe = 0; probe < 2 && found == 0; ++probe)
    MPI_Iprobe(MPI_ANY_SOURCE, head_tag, MPI_COMM_WORLD, &found, &status);
  if (found == 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return std::nullopt;
  }
  const std::string head = receive_bytes(status.MPI_SOURCE, head_tag);
  const std::size_t gap = head.find(' ');
  Message message{head.substr(0, gap), head.substr(gap + 1), receive_bytes(status.MPI_SOURCE, body_tag),
                  status.MPI_SOURCE};
  if (message.kind != "leave") return message;
  exit_code_ = std::stoi(message.head);
  return std::nullopt;
}

int Ranks::leave(int exit_code) {
  if (!joined_) return exit_code;
  if (leads()) {
    for (int other = 1; other < count_; ++other) send(other, {"leave", std::to_string(exit_code)});
    for (int staying = count_ - 1; staying > 0;) staying -= poll().value_or(Message()).kind == "gone" ? 1 : 0;
  } else {
    while (!is_dismissed()) poll();
    send(0, {"gone"});
  }
  MPI_Finalize();
  return exit_code_.value_or(exit_code);
}

#else

Ranks::Ranks(bool join) : threads_(cpu_backend().threads) {
  if (join) stop_signal_.emplace();
}
void Ranks::send(int /*to*/, const Message& /*message*/) const {
  throw std::logic_error("there is no other rank");
}
std::optional<Executor::Message> Ranks::poll() { return std::nullopt; }
int Ranks::leave(int exit_code) { return exit_code; }

#endif

void Ranks::require_whole_job() const {
  const int slurm_tasks = count_in(
      is_set("SLURM_STEP_NUM_TASKS") || !is_set("SLURM_PROCID") ? "SLURM_STEP_NUM_TASKS" : "SLURM_NTASKS");
  if (const int launched = std::max({count_in("OMPI_COMM_WORLD_SIZE"), count_in("PMI_SIZE"), slurm_tasks});
      FIRN_WITH_MPI == 0 && launched > 1)
    throw InputError(
        fmt::format("{} processes were started, but this firn has no MPI, so each would do all the work; "
                    "start one, which uses "
                    "all its machine's cores, or install the conda package or a build from source",
                    launched));
  if (count_ > 1 || is_set("OMPI_COMM_WORLD_SIZE") || slurm_tasks <= 1) return;
  throw InputError(fmt::format(
      "Slurm started {} tasks, but MPI sees one; set FIRN_LAUNCHER in slurm/site.sh to 'srun --mpi=pmix' or "
      "'mpirun --bind-to none', or start firn with one of those",
      slurm_tasks));
}

}  // namespace firn
