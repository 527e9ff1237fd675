#include "host/io/report.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace firn {

Report::Report(std::FILE* stream)
    : stream_(stream), on_terminal_(stream != nullptr && isatty(fileno(stream)) != 0) {}

void Report::note(const std::string& text) {
  if (std::ranges::count(notes_, text) > 0) return;
  notes_.push_back(text);
  end_progress();
  if (stream_ != nullptr) fmt::print(stream_, "note: {}\n", text);
}

void Report::expect_steps(int count) {
  steps_ = count;
  steps_begun_ = 0;
}

void Report::begin_step(const std::string& label) {
  if (!on_terminal_ || steps_ == 0) return;
  constexpr int width = 30;
  const int done = std::min(steps_begun_++, steps_ - 1);
  fmt::print(stream_, "\r\033[K[{:.<{}}] {:3}% {}", std::string(width * done / steps_, '#'), width,
             100 * done / steps_, label);
  bar_drawn_ = true;
}

void Report::end_progress() {
  if (std::exchange(bar_drawn_, false)) std::fputs("\r\033[K", stream_);
}

}  // namespace firn
