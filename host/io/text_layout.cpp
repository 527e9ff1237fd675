#include "host/io/text_layout.hpp"

#include <fontconfig/fontconfig.h>

#include <mutex>

#include "host/io/bundle.hpp"

namespace firn {

TextLayout lay_out(cairo_t* pen, const std::string& words, double size_px) {
  static std::once_flag started;
  std::call_once(started, [] {
    const std::optional<Path> own = bundled("fonts.conf");
    if (!own) return;
    FcConfig* fonts = FcConfigCreate();
    FcConfigParseAndLoad(fonts, reinterpret_cast<const FcChar8*>(own->c_str()), FcTrue);
    FcConfigSetCurrent(fonts);
  });
  TextLayout layout(pango_cairo_create_layout(pen), g_object_unref);
  pango_context_set_round_glyph_positions(pango_layout_get_context(layout.get()), FALSE);
  const std::unique_ptr<PangoFontDescription, decltype(&pango_font_description_free)> font(
      pango_font_description_from_string("DejaVu Sans"), pango_font_description_free);
  pango_font_description_set_absolute_size(font.get(), size_px * PANGO_SCALE);
  pango_layout_set_font_description(layout.get(), font.get());
  pango_layout_set_single_paragraph_mode(layout.get(), TRUE);
  const std::unique_ptr<char, decltype(&g_free)> text(g_utf8_make_valid(words.c_str(), -1), g_free);
  pango_layout_set_text(layout.get(), text.get(), -1);
  return layout;
}

double width_of(const TextLayout& layout) {
  int width = 0;
  pango_layout_get_size(layout.get(), &width, nullptr);
  return pango_units_to_double(width);
}

}  // namespace firn
