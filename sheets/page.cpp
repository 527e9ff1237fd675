// A page for browsing a sheet.
#include <fmt/format.h>

#include "host/io/text.hpp"
#include "sheets/sheet.hpp"

namespace firn {
namespace {

constexpr const char* sheet_style = R"(
body { margin: 1.5rem; background: #16181c; color: #e8eaee; font: 15px/1.4 system-ui, sans-serif }
table { width: 100%; table-layout: fixed; border-spacing: 6px }
th { font-weight: normal; text-align: left; vertical-align: top }
thead td { width: 9rem }
td { vertical-align: top; font-size: 12px; color: #969ca6; overflow-wrap: anywhere }
img { display: block; width: 100%; height: auto }
a { color: #9cc4ff }
strong { display: block; color: #ffc45c; font-weight: normal }
)";

constexpr const char* light_sheet_style =
    "body { background: #fff; color: #000 } td { color: #555a62 } a { color: #1a56b0 } strong { color: "
    "#aa4600 }";

std::string cell_html(const Cell& cell, const CellRecord& record) {
  std::string html = "<td>";
  if (record.status.has_result()) {
    html += fmt::format(
        R"(<a href="{0}"><img src="{0}" alt="{1}" loading="lazy"></a>{2} · <a href="{3}">scene</a>)",
        Sheet::picture_of(cell), cell.name, html_text(record.caption), Sheet::scene_of(cell));
  }
  if (!record.warning.empty()) html += "<strong>" + html_text(record.warning) + "</strong>";
  return html + "</td>\n";
}

}  // namespace

void write_page(const Sheet& sheet) {
  const SheetPlan& plan = sheet.plan;
  std::string html =
      fmt::format(R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{0}</title><style>{1}</style>
<h1>{0}</h1><p><a href="sheet.png">The whole sheet</a> · <a href="manifest.json">Manifest</a></p>
<table><thead><tr><td></td>)",
                  html_text(plan.title),
                  std::string(sheet_style) +
                      (plan.settings.scene().sheet.theme == Theme::light ? light_sheet_style : ""));
  for (const std::string& column : plan.columns) html += "<th scope=\"col\">" + html_text(column) + "</th>";
  html += "</tr></thead>\n";
  for (std::size_t index = 0; const std::vector<std::string>& label : plan.rows) {
    html += "<tr><th scope=\"row\">";
    for (const std::string& line : label) html += html_text(line) + "<br>";
    html += "</th>\n";
    for (const std::size_t end = index + plan.columns.size(); index < end; ++index)
      html += cell_html(plan.cells[index], sheet.records[index]);
    html += "</tr>\n";
  }
  write_file(sheet.folder / "index.html", html + "</table><p>firn " FIRN_VERSION ". " +
                                              html_text(joined(sheet.credits, "; ")) + "</p></html>\n");
}

}  // namespace firn
