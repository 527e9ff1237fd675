// The processes of one job, and the messages between them. Nothing else calls MPI.
#pragma once

#include <optional>

#include "host/io/json.hpp"

namespace firn {

struct Message {
  std::string kind;
  Json head;
  std::string body;
  int from = 0;
};

/// Any one thread at a time may use it. Waiting sleeps, because Open MPI's own blocking calls spin.
class Ranks {
 public:
  /// Outside a launcher, or unless `join`, this process is the only rank and MPI is not started.
  explicit Ranks(bool join);
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks() = default;

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] bool leads() const { return rank_ == 0; }
  [[nodiscard]] int local_rank() const { return local_rank_; }
  /// This rank's part of the cores that it shares with others.
  [[nodiscard]] int threads() const { return threads_; }

  /// Refuses a job whose Slurm tasks would each do all of the work.
  void require_whole_job() const;

  void send(int to, const Message& message) const;
  /// A message if one has come; otherwise it sleeps for a moment. Rank zero's word to leave is kept back.
  std::optional<Message> poll();
  [[nodiscard]] bool dismissed() const { return exit_code_.has_value(); }

  /// Every rank must call it, last. It returns rank zero's exit code.
  int leave(int exit_code);

 private:
  bool joined_ = false;
  int rank_ = 0;
  int count_ = 1;
  int local_rank_ = 0;
  int threads_;
  std::optional<int> exit_code_;
};

}  // namespace firn
