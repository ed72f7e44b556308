#include "report/page.hpp"

#include <fmt/format.h>

#include "gavel/gavel.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace gavel {
namespace {

constexpr std::string_view signature = "<!DOCTYPE html><!-- Gavel report -->";
constexpr std::size_t most_table_rows = 200;

constexpr std::string_view head = R"(
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff; max-width: 1120px; margin: 24px auto; padding: 0 16px; }
h1 { font-size: 24px; margin: 0; overflow-wrap: anywhere; }
h2 { font-size: 16px; margin: 0 0 6px; }
p { margin: 6px 0; }
section { display: inline-block; vertical-align: top; width: 540px; max-width: 100%; margin: 18px 16px 0 0; overflow-x: auto; }
svg { width: 100%; font-size: 12px; }
i { display: inline-block; width: 11px; height: 11px; margin-right: 5px; }
span { margin-right: 14px; white-space: nowrap; }
small { color: #555; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
td, th { text-align: left; padding: 2px 16px 2px 0; border-bottom: 1px solid #ddd; }
</style>
)";

}  // namespace

void check_report_path(const std::filesystem::path& path) {
  if (!may_replace(path, signature)) {
    throw InputError(fault_in(path, "something that is not a report has that name"));
  }
  const AtomicFile can_be_written(path);
}

void save_report(const std::filesystem::path& path, std::string_view page) {
  check_report_path(path);
  AtomicFile file(path);
  file.append(page);
  file.commit();
}

namespace report {

std::string escaped(std::string_view text, std::size_t limit) {
  std::string html;
  for (const char c : printable(text, limit)) {
    const bool is_markup = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    html += is_markup ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return html;
}

Page::Page(std::string_view title, std::string_view description)
    : html_(fmt::format("{0}{1}<title>{2}</title>\n<h1>{2}</h1>\n<p>{3}</p>\n", signature, head,
                        escaped(title.empty() ? "Gavel report" : title, 200),
                        escaped(description, 2000))) {}

void Page::add_lead(std::string_view strong, std::string_view rest) {
  html_ += fmt::format("<p><strong>{}</strong> {}</p>\n", escaped(strong), escaped(rest, 400));
}

void Page::add_figure(std::string_view heading, std::string_view drawing,
                      const std::vector<Key>& keys, std::string_view caption) {
  html_ += fmt::format("<section><h2>{}</h2>\n{}\n<p>", escaped(heading), drawing);
  for (const auto& [colour, meaning] : keys) {
    html_ +=
        fmt::format(R"(<span><i style="background: {}"></i>{}</span> )", colour, escaped(meaning));
  }
  html_ += fmt::format("</p><small>{}</small></section>\n", escaped(caption, 400));
}

void Page::add_table(std::string_view heading, const std::vector<std::vector<std::string>>& rows) {
  html_ += fmt::format("<section><h2>{}</h2><table>\n", escaped(heading));
  for (std::size_t k = 0; k < std::min(rows.size(), most_table_rows + 1); ++k) {
    html_ += "<tr>";
    for (const std::string& cell : rows[k]) {
      html_ += fmt::format("<{0}>{1}</{0}>", k == 0 ? "th" : "td", escaped(cell));
    }
    html_ += "</tr>\n";
  }
  html_ += "</table>";
  if (rows.size() > most_table_rows + 1) {
    html_ += fmt::format("<small>The first {} of {}.</small>", most_table_rows, rows.size() - 1);
  }
  html_ += "</section>\n";
}

std::string Page::finish() && { return std::move(html_) + "</html>\n"; }

}  // namespace report
}  // namespace gavel
