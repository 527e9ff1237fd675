#include "sheets/board.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace firn {
namespace {

using State = Receipt::State;

/// Tasks 0 and 1 are two peaks' winters, and the cells that follow alternate between the peaks.
std::vector<Task> two_peaks() {
  std::vector<Task> tasks{{.site = "a"}, {.site = "b"}};
  for (int cell = 0; cell < 8; ++cell) tasks.push_back({.site = tasks[cell % 2].site, .cargo = cell % 2});
  return tasks;
}

bool nothing_saved(int) { return false; }

TEST(Board, PreparesPeaksInParallelAndKeepsEachRankOnItsOwn) {
  const std::vector<Task> tasks = two_peaks();
  Board board(tasks, 3, nothing_saved);
  EXPECT_EQ(board.take(0).value().task, 0);
  EXPECT_EQ(board.take(1).value().task, 1);
  EXPECT_FALSE(board.take(2)) << "no winter is prepared twice";
  for (const int rank : {0, 1}) board.settle(rank, {State::computed, "", rank});
  for (const int rank : {1, 1, 0, 1}) {
    const Assignment cell = board.take(rank).value();
    EXPECT_EQ(tasks[cell.task].cargo, rank);
    EXPECT_FALSE(cell.lacks_cargo);
  }
  EXPECT_TRUE(board.take(2).value().lacks_cargo);
  EXPECT_FALSE(board.take(2).value().lacks_cargo);
}

TEST(Board, SkipsAWinterWhoseCellsAreAllSaved) {
  const std::vector<Task> tasks = two_peaks();
  const Board board(tasks, 1, [&](int task) { return tasks[task].cargo == 0; });
  EXPECT_EQ(board.receipts()[0].state, State::needless);
  EXPECT_EQ(board.unsettled(), 5);
}

TEST(Board, ATaskThatIsHandedBackGoesToAnotherRank) {
  const std::vector<Task> tasks = two_peaks();
  Board board(tasks, 2, nothing_saved);
  board.hand_back(board.take(1).value().task, 1);
  EXPECT_EQ(board.running(), 0);
  while (const std::optional<Assignment> next = board.take(0)) board.settle(next->task, {State::computed});
  EXPECT_EQ(std::ranges::count(board.receipts(), State::computed, &Receipt::state), 10);
}

TEST(Board, AFailedWinterFailsOnlyItsOwnCells) {
  const std::vector<Task> tasks = two_peaks();
  Board board(tasks, 1, nothing_saved);
  while (const std::optional<Assignment> next = board.take(0))
    board.settle(next->task, next->task == 0 ? Receipt{State::failed, "no data"} : Receipt{State::computed});
  EXPECT_EQ(board.unsettled(), 0);
  EXPECT_EQ(std::ranges::count(board.receipts(), "no data", &Receipt::reason), 5);
  EXPECT_EQ(std::ranges::count(board.receipts(), State::computed, &Receipt::state), 5);
}

}  // namespace
}  // namespace firn
