// The instruction sets that twins are compiled for: those with at most eight lanes that fit in a structure.
#pragma once

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
