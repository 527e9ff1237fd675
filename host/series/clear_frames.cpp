#include "host/series/clear_frames.hpp"

#include "firn/errors.hpp"
#include "host/series/judge_frame.hpp"

namespace firn {
namespace {

template <class T>
std::vector<T> spread_evenly(const std::vector<T>& all, std::size_t most) {
  const std::size_t count = std::min(most, all.size());
  std::vector<T> some;
  for (std::size_t index = 0; index < count; ++index)
    some.push_back(all[(2 * index + 1) * all.size() / (2 * count)]);
  return some;
}

/// Detail, and more under a blue sky.
float clarity_of_frame(const Photo& photo) {
  constexpr int side_px = 400;
  const WorkingImage image(photo, Region(), side_px);
  float detail = 0;
  for (const float gradient : gradient_of(image, 0.6F).values) detail += larger(0.0F, std::sqrt(gradient));
  const auto blue =
      std::ranges::count_if(image.lab.values, [](Lab colour) { return colour.x > 35 && colour.z < -15; });
  const auto pixels = static_cast<float>(image.lab.values.size());
  return detail / pixels * (1 + std::min(0.5F, 2 * static_cast<float>(blue) / pixels));
}

}  // namespace

std::vector<const ListedFrame*> likely_clear_frames(const std::vector<ListedFrame>& frames, double lon_deg) {
  constexpr std::size_t most_looked_at = 40;
  std::vector<const ListedFrame*> by_day;
  for (const double within_h : {3, 12}) {
    if (by_day.size() >= 5) break;
    by_day.clear();
    for (const ListedFrame& frame : frames) {
      if (frame.time &&
          std::abs(std::remainder(frame.instant(lon_deg).unix_s / 3600 + lon_deg / 15 - 12, 24)) <= within_h)
        by_day.push_back(&frame);
    }
  }
  std::multimap<float, const ListedFrame*, std::greater<>> ranked;
  for (const ListedFrame* frame : spread_evenly(by_day, most_looked_at)) {
    try {
      ranked.emplace(clarity_of_frame(read_photo(frame->path)), frame);
    } catch (const InputError&) {
      continue;  // its row will say why
    }
  }
  std::vector<const ListedFrame*> likely;
  for (const auto& [clarity, frame] : ranked) likely.push_back(frame);
  return likely;
}

void mark_repeats(std::vector<DatedSigns>& frames) {
  std::map<std::vector<std::uint32_t>, const DatedSigns*> pictures;
  const DatedSigns* last = nullptr;
  for (DatedSigns& frame : frames) {
    std::string& fault = frame.signs.fault;
    if (!fault.empty()) continue;
    const DatedSigns* first = pictures.emplace(frame.signs.tiles, &frame).first->second;
    if (last != nullptr && last->day == frame.day) {
      fault = "duplicate: it has the time of " + last->name;
    } else if (first != &frame || (last != nullptr && shows_same_picture(last->signs, frame.signs))) {
      fault = "frozen: it repeats the picture of " + (first != &frame ? first : last)->name;
    } else {
      last = &frame;
    }
  }
}

std::vector<int> example_frames(const std::vector<DatedSigns>& frames) {
  constexpr std::size_t most_examples = 48;
  std::vector<int> clear;
  for (int index = 0; index < std::ssize(frames); ++index) {
    if (frames[index].signs.fault.empty() && !hides_skyline(frames[index].signs)) clear.push_back(index);
  }
  std::size_t settled = most_examples;
  while (settled + settled / 8 <= clear.size()) settled += settled / 8;
  clear.resize(std::min(settled, clear.size()));
  return spread_evenly(clear, most_examples);
}

std::vector<int> neighbours_of(double day, int side, const std::vector<int>& usable,
                               const std::vector<DatedSigns>& frames) {
  constexpr double least_days = 0.75;
  constexpr double most_days = 3.5;
  const auto day_of = [&](int index) { return frames[index].day; };
  const auto first_from = [&](double apart) {
    return std::ranges::lower_bound(usable, day + side * apart, {}, day_of);
  };
  std::vector<int> near(first_from(side < 0 ? most_days : least_days),
                        first_from(side < 0 ? least_days : most_days));
  std::vector<int> chosen;
  for (const double apart : {1, 2}) {
    if (near.empty()) break;
    const auto best = std::ranges::min_element(
        near, {}, [&](int index) { return std::abs(day_of(index) - day - side * apart); });
    chosen.push_back(*best);
    near.erase(best);
  }
  return chosen;
}

}  // namespace firn
