#include <csv.h>
#include <fmt/format.h>

#include <algorithm>

#include "gavel/error.hpp"
#include "gavel/sweep.hpp"
#include "support/text.hpp"
#include "sweep/parameters.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_rows_above_header = 50;

using Cells = std::vector<std::string>;

std::string_view trimmed(std::string_view text) {
  std::size_t first = text.size();
  std::size_t end = 0;
  for (std::size_t at = 0; at < text.size();) {
    const Character character = is_ascii(text[at]) ? Character{static_cast<char32_t>(text[at])}
                                                   : first_character(text.substr(at));
    if (!is_ascii_space(text[at]) && (is_ascii(text[at]) || !is_blank(character.code))) {
      first = std::min(first, at);
      end = at + character.bytes;
    }
    at += character.bytes;
  }
  return first < end ? text.substr(first, end - first) : "";
}

/// The records of a file, without blank ones, and without empty cells at their ends.
class Records {
 public:
  Records(const Source& source, char separator) : source_(source), offset_(source.start()) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, separator);
    csv_set_space_func(&parser_, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  }
  Records(const Records&) = delete;
  Records& operator=(const Records&) = delete;
  ~Records() { csv_free(&parser_); }

  /// From here on, a stray quote is a fault. It could swallow the cells that follow.
  void be_strict() { csv_set_opts(&parser_, CSV_STRICT | CSV_STRICT_FINI); }

  /// False at the end, or at a fault.
  bool next() {
    const std::string_view text = source_.text();
    cells.clear();
    for (is_whole_ = true; offset_ < text.size() && (!is_whole_ || cells.empty());) {
      if (std::exchange(is_whole_, false)) std::tie(start, line) = std::pair(offset_, lines_ + 1);
      std::size_t end = offset_;
      while (end < text.size() && text[end] != '\n' && text[end] != '\r') ++end;
      const bool is_blank_line = end == offset_ && offset_ == start;
      end = std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size());
      csv_parse(&parser_, &text[offset_], end - offset_, take_cell, end_record, this);
      has_stray_quote = csv_error(&parser_) != CSV_SUCCESS;
      if (has_stray_quote) return false;
      is_whole_ = is_whole_ || is_blank_line;
      offset_ = end;
      ++lines_;
    }
    if (!is_whole_) has_stray_quote = csv_fini(&parser_, take_cell, end_record, this) != 0;
    return !cells.empty() && !has_stray_quote;
  }

  Cells cells;
  std::size_t start = 0;
  std::size_t line = 0;
  bool has_stray_quote = false;

 private:
  static void take_cell(void* text, std::size_t length, void* self) noexcept {
    static_cast<Records*>(self)->cells.emplace_back(
        trimmed({static_cast<const char*>(text), length}));
  }
  static void end_record(int /*terminator*/, void* self) noexcept {
    Records& records = *static_cast<Records*>(self);
    while (!records.cells.empty() && records.cells.back().empty()) records.cells.pop_back();
    records.is_whole_ = true;
  }

  const Source& source_;
  csv_parser parser_{};
  std::size_t offset_;
  std::size_t lines_ = 0;
  bool is_whole_ = true;
};

/// "1,234" may be a thousand and more, as "0,234" and "1,25" cannot.
bool may_have_thousands(std::string_view number, char mark) {
  number.remove_prefix(std::min(number.find_first_of("0123456789"), number.size()));
  const std::size_t at = number.find(mark);
  return at >= 1 && at <= 3 && number[0] != '0' && number.size() == at + 4;
}

}  // namespace

class TableReader {
 public:
  TableReader(const Source& source, const Model& model)
      : source_(source), model_(model), table_({}, {}) {
    table_.file_ = source.name();
  }

  ParameterTable read() && {
    for (std::size_t at = 0; at < source_.text().size();) {
      const char c = source_.text()[at];
      if (c <= 0) source_.require_utf8_at(at);
      at += is_ascii(c) ? 1 : first_character(source_.text().substr(at)).bytes;
    }
    find_header();
    Records records(source_, separator_);
    while (records.next() && records.start < header_start_) {
    }
    table_.columns_ = records.cells;
    for (const std::string& column : table_.columns_) {
      is_parameter_.push_back(find_parameter(model_, column) != nullptr);
    }
    for (records.be_strict(); records.next();) add_row(records);
    if (records.has_stray_quote) {
      source_.fail({records.start, 1}, "a quote in this row is never closed, or is inside a cell",
                   "put the whole cell in quotes, and double those within it");
    }
    check_decimal_marks();
    return std::move(table_);
  }

 private:
  /// A title may name a parameter too, so the row that names the most is the header.
  void find_header() {
    std::pair<std::ptrdiff_t, std::size_t> best{-1, 0};
    for (const char separator : {';', '\t', ','}) {
      Records records(source_, separator);
      for (std::size_t k = 0; k < most_rows_above_header && records.next(); ++k) {
        const auto is_parameter = [&](const std::string& cell) {
          return find_parameter(model_, cell) != nullptr;
        };
        const std::pair merit{std::ranges::count_if(records.cells, is_parameter),
                              records.cells.size()};
        if (merit <= best) continue;
        std::tie(best, separator_, header_start_) = std::tuple(merit, separator, records.start);
      }
    }
    if (best.first < 0) {
      source_.fail({0, 0}, "the table is empty", "it needs a row of names, and rows of values");
    }
  }

  void add_row(Records& records) {
    Cells& cells = records.cells;
    const Span where{records.start, 1};
    if (cells.size() > table_.columns_.size()) {
      source_.fail(
          where, fmt::format("{} cells under {} names", cells.size(), table_.columns_.size()),
          separator_ == ',' ? "write decimals with a point, or separate cells with semicolons"
                            : "name each column");
    }
    if (table_.size() == max_rows) {
      source_.fail(where, fmt::format("more than the limit of {} rows", max_rows),
                   "split the table");
    }
    cells.resize(table_.columns_.size());
    for (std::size_t k = 0; k < cells.size(); ++k) {
      if (is_parameter_[k]) normalize(cells[k], where);
      table_.add_cell(cells[k]);
    }
    table_.places_.push_back(records.line);
  }

  void normalize(std::string& cell, Span where) {
    if (cell.starts_with('\'')) cell.erase(0, 1);  // A spreadsheet's mark of text.
    if (cell.find_first_not_of("0123456789.,+-eE−") != std::string::npos) return;
    for (Marks* marks : {&commas_, &points_}) {
      if (cell.find(marks->mark) == std::string::npos) continue;
      if (!marks->first) marks->first = where;
      marks->is_clear = marks->is_clear || !may_have_thousands(cell, marks->mark);
    }
    std::ranges::replace(cell, ',', '.');
  }

  void check_decimal_marks() const {
    if (!commas_.first) return;
    if (points_.first) {
      source_.fail(commas_.first->offset > points_.first->offset ? *commas_.first : *points_.first,
                   "some numbers have a comma and some a point",
                   "use one decimal mark, and no separator of thousands");
    }
    const bool has_semicolons = separator_ == ';' && table_.columns_.size() > 1;
    if (commas_.is_clear || has_semicolons) return;
    source_.fail(*commas_.first, "the comma in this row's number may mark decimals or thousands",
                 "write decimals with a point, and no separator of thousands");
  }

  struct Marks {
    char mark;
    std::optional<Span> first{};
    bool is_clear = false;  ///< Some number shows that it marks decimals.
  };

  const Source& source_;
  const Model& model_;
  ParameterTable table_;
  char separator_ = ',';
  std::size_t header_start_ = 0;
  std::vector<bool> is_parameter_;
  Marks commas_{','};
  Marks points_{'.'};
};

ParameterTable ParameterTable::load(const std::filesystem::path& path, const Problem& problem) {
  return TableReader(Source::read(path), problem.model()).read();
}

}  // namespace gavel
