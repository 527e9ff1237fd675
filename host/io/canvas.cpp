#include "host/io/canvas.hpp"

#include "host/io/text_layout.hpp"

namespace firn {

struct Canvas::Cairo {
  std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)> surface;
  std::unique_ptr<cairo_t, decltype(&cairo_destroy)> pen{cairo_create(surface.get()), cairo_destroy};

  [[nodiscard]] std::uint32_t* row(int y) const {
    return reinterpret_cast<std::uint32_t*>(cairo_image_surface_get_data(surface.get()) +
                                            std::ptrdiff_t{y} *
                                                cairo_image_surface_get_stride(surface.get()));
  }
  void dip(Pixel colour, double opacity = 1) const {
    cairo_set_source_rgba(pen.get(), colour.red / 255.0, colour.green / 255.0, colour.blue / 255.0, opacity);
  }
};

Canvas::Canvas(int width, int height, Pixel background)
    : cairo_(
          new Cairo{{cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height), cairo_surface_destroy}}) {
  cairo_t* pen = cairo_->pen.get();
  if (cairo_status(pen) != CAIRO_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cannot draw: ") + cairo_status_to_string(cairo_status(pen)));
  cairo_->dip(background);
  cairo_paint(pen);
  cairo_set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
}

Canvas::Canvas(const Image& image) : Canvas(image.width, image.height, {}) { paste(image, 0, 0); }

void Canvas::paste(const Image& image, int left, int top) {
  cairo_surface_t* surface = cairo_->surface.get();
  cairo_surface_flush(surface);
  const int width = std::min(image.width, cairo_image_surface_get_width(surface) - left);
  for (int y = 0; y < std::min(image.height, cairo_image_surface_get_height(surface) - top); ++y) {
    std::uint32_t* row = cairo_->row(top + y) + left;
    for (int x = 0; x < width; ++x) {
      const Pixel pixel = image.pixels[y * image.width + x];
      row[x] = pixel.red << 16U | pixel.green << 8U | pixel.blue;
    }
  }
  cairo_surface_mark_dirty(surface);
}

void Canvas::line(const std::vector<Vec2>& points_px, Pixel colour, float width_px, float opacity) {
  cairo_t* pen = cairo_->pen.get();
  for (const Vec2 point : points_px) {
    if (length(point) < 1e6F) {
      cairo_line_to(pen, point.x, point.y);
    } else {
      cairo_new_sub_path(pen);
    }
  }
  cairo_->dip(colour, opacity);
  cairo_set_line_width(pen, width_px);
  cairo_stroke(pen);
}

void Canvas::ring(Vec2 centre_px, float radius_px, Pixel colour, float width_px) {
  cairo_arc(cairo_->pen.get(), centre_px.x, centre_px.y, radius_px, 0, 2 * pi);
  line({}, colour, width_px);
}

void Canvas::text(const std::string& words, Vec2 baseline_px, const Lettering& style) {
  cairo_t* pen = cairo_->pen.get();
  TextLayout layout = lay_out(pen, words, style.size_px);
  if (width_of(layout) > style.widest_px)
    layout = lay_out(pen, words, std::max(1.0, style.size_px * style.widest_px / width_of(layout)));
  cairo_move_to(pen, baseline_px.x - style.anchor * width_of(layout), baseline_px.y);
  pango_cairo_layout_line_path(pen, pango_layout_get_line_readonly(layout.get(), 0));
  if (style.outlined) {
    cairo_->dip({0, 0, 0}, 0.7);
    cairo_set_line_width(pen, style.size_px / 5);
    cairo_stroke_preserve(pen);
  }
  cairo_->dip(style.colour);
  cairo_fill(pen);
}

Image Canvas::image() const {
  cairo_surface_t* surface = cairo_->surface.get();
  cairo_surface_flush(surface);
  Image image{cairo_image_surface_get_width(surface), cairo_image_surface_get_height(surface)};
  image.pixels.reserve(static_cast<std::size_t>(image.width) * image.height);
  for (int y = 0; y < image.height; ++y) {
    for (const std::uint32_t word : std::span(cairo_->row(y), image.width)) {
      image.pixels.push_back({static_cast<std::uint8_t>(word >> 16U), static_cast<std::uint8_t>(word >> 8U),
                              static_cast<std::uint8_t>(word)});
    }
  }
  return image;
}

bool has_glyphs_for(const std::string& words) {
  const Canvas scrap(1, 1, {});
  return pango_layout_get_unknown_glyphs_count(
             lay_out(scrap.cairo_->pen.get(), words, Lettering().size_px).get()) == 0;
}

}  // namespace firn
