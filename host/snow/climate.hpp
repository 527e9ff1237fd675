// Guesses from latitude and date alone. Wet coasts lie some 500 m below them, and dry interiors as far above.
#pragma once

#include <chrono>

namespace firn {

/// Of level open ground, in an ordinary year.
double typical_snowline_m(double lat_deg, std::chrono::year_month_day date);
double late_summer_snowline_m(double lat_deg);

/// How far the melt has gone, as `Season::summer`: by the date, or by how far the snowline has still to
/// climb.
double summer_by_date(double lat_deg, std::chrono::year_month_day date);
/// If that is only guessed from the latitude, the change is spread over the guess's error.
double summer_by_snowline(double to_climb_m, bool guessed);

double typical_treeline_m(double lat_deg);

}  // namespace firn
