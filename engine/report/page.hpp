#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gavel/result.hpp"

namespace gavel::report {

// Okabe and Ito's colours, which stay apart under every common colour blindness.
inline constexpr std::string_view blue = "#0072B2";
inline constexpr std::string_view sky = "#56B4E9";
inline constexpr std::string_view orange = "#E69F00";
inline constexpr std::string_view vermilion = "#D55E00";
inline constexpr std::string_view grey = "#BBBBBB";
inline constexpr std::string_view black = "#000000";

/// Users' text, as it may stand in an element or an attribute.
[[nodiscard]] std::string escaped(std::string_view text, std::size_t limit = 80);

struct Key {
  std::string_view colour;
  std::string meaning;
};

/// Every text that it is given is escaped, apart from a figure's drawing.
class Page {
 public:
  Page(std::string_view title, std::string_view description);

  void add_lead(std::string_view strong, std::string_view rest);
  void add_figure(std::string_view heading, std::string_view drawing, const std::vector<Key>& keys,
                  std::string_view caption = {});
  /// The first row has the headings.
  void add_table(std::string_view heading, const std::vector<std::vector<std::string>>& rows);
  [[nodiscard]] std::string finish() &&;

 private:
  std::string html_;
};

}  // namespace gavel::report
