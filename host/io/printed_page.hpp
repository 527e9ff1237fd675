// A page of pictures and real text, as PDF or SVG. Lengths are in millimetres from the top left corner.
#pragma once

#include <functional>

#include "cuda/core/maths.hpp"
#include "host/io/image.hpp"

namespace firn {

struct PrintedPage {
  /// It shows a PNG file, or else is filled with its colour.
  struct Panel {
    Vec2 corner_mm;
    Vec2 size_mm;
    Path png{};
    Pixel colour{};
  };
  struct Words {
    std::string text;
    Vec2 baseline_mm;
    float size_mm;
    Pixel colour;
    float widest_mm;  ///< longer text is made smaller
    bool is_centred = false;
    bool runs_up = false;
  };

  std::string title;
  Vec2 size_mm;
  std::vector<Panel> panels{};
  std::vector<Words> words{};
};

/// `read` decodes a panel's file. One with a palette is kept exactly, and others as JPEG.
void write_pdf(const Path& path, const PrintedPage& page, const std::function<Image(const Path&)>& read);
/// The files are embedded as they are.
void write_svg(const Path& path, const PrintedPage& page);

}  // namespace firn
