// One line of text, shaped for Cairo.
#pragma once

#include <pango/pangocairo.h>

#include <memory>
#include <string>

namespace firn {

using TextLayout = std::unique_ptr<PangoLayout, decltype(&g_object_unref)>;

/// Pango shapes any script, and takes each letter that this font lacks from one that has it.
TextLayout lay_out(cairo_t* pen, const std::string& words, double size_px);
double width_of(const TextLayout& layout);

}  // namespace firn
