#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "proof/program.hpp"

namespace gavel {

/// A box's fields in order, as `BoundProgram` lists them.
using Box = std::span<const double>;

class BoxStack {
 public:
  explicit BoxStack(std::size_t fields) : fields_(fields) {}

  [[nodiscard]] std::size_t size() const { return values_.size() / fields_; }
  [[nodiscard]] bool empty() const { return values_.empty(); }
  [[nodiscard]] Box operator[](std::size_t k) const {
    return std::span(values_).subspan(k * fields_, fields_);
  }

  [[nodiscard]] const std::vector<double>& values() const { return values_; }

  std::span<double> push(Box box) {
    values_.insert(values_.end(), box.begin(), box.end());
    return std::span(values_).last(fields_);
  }
  void set(std::size_t k, std::size_t field, double value) { values_[k * fields_ + field] = value; }
  void pop(std::size_t count) { values_.resize(values_.size() - count * fields_); }
  void drop_bottom(std::size_t count) {
    values_.erase(values_.begin(), values_.begin() + static_cast<std::ptrdiff_t>(count * fields_));
  }

 private:
  std::size_t fields_;
  std::vector<double> values_;
};

/// Boxes that wait for a task: the lowest bound first and, among equals, the largest.
class BoxPool {
 public:
  explicit BoxPool(std::size_t fields) : fields_(fields) {}

  [[nodiscard]] std::size_t size() const { return heap_.size(); }
  [[nodiscard]] std::size_t bytes() const {
    return size() * (fields_ * sizeof(double) + sizeof(Entry));
  }
  [[nodiscard]] double least_bound() const {
    return heap_.empty() ? infinity : heap_.front().bound;
  }
  [[nodiscard]] double volume() const { return heap_.empty() ? 0 : volume_; }
  /// Number 0 is the next to go. The rest are in no order.
  [[nodiscard]] Box operator[](std::size_t k) const {
    return std::span(values_).subspan(heap_[k].offset, fields_);
  }

  void push(Box box, double bound, double volume);
  void pop();
  void pop_last();

 private:
  struct Entry {
    double bound;
    double volume;
    std::size_t offset;

    bool operator<(const Entry& other) const {
      return bound != other.bound ? bound > other.bound : volume < other.volume;
    }
  };

  std::size_t fields_;
  std::vector<Entry> heap_;
  std::vector<double> values_;
  std::vector<std::size_t> vacant_;
  double volume_ = 0;
};

/// Boxes as a `Bounder` takes them, a column each.
class BoxBatch {
 public:
  BoxBatch(const BoundProgram& program, std::size_t granule, bool with_hints = false)
      : program_(program),
        granule_(granule),
        rows_(program.hint_field(with_hints ? program.output_count : 0)),
        box_(program.box_fields()) {}

  /// Spare columns repeat the last box.
  template <class BoxAt>
  void load(std::size_t count, BoxAt box_at) {
    columns_ = (count + granule_ - 1) / granule_ * granule_;
    values_.resize(rows_ * columns_);
    Box box;
    for (std::size_t column = 0; column < columns_; ++column) {
      if (column < count) box = box_at(column);
      for (std::size_t k = 0; k < box.size(); ++k) values_[k * columns_ + column] = box[k];
    }
  }

  [[nodiscard]] std::span<double> values() { return values_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] double at(std::size_t field, std::size_t column) const {
    return values_[field * columns_ + column];
  }
  [[nodiscard]] double verdict(std::size_t column) const {
    return at(program_.verdict_field(), column);
  }
  /// Good until the next call.
  [[nodiscard]] Box box(std::size_t column) {
    for (std::size_t field = 0; field < box_.size(); ++field) box_[field] = at(field, column);
    return box_;
  }

 private:
  BoundProgram program_;
  std::size_t granule_;
  std::size_t rows_;
  std::size_t columns_ = 0;
  std::vector<double> values_;
  std::vector<double> box_;
};

/// A point within a range: the middle, unless the range spans many magnitudes.
[[nodiscard]] double split_point(double low, double high);

/// Pushes two boxes that between them hold all of `box`'s points, or all its integer ones.
void push_halves(Box box, std::size_t variable, const BoundProgram& program, BoxStack& stack);

/// The box's share of `whole`. An unbounded axis is first squeezed by x / (1 + |x|).
[[nodiscard]] double volume_share(Box box, Box whole, const BoundProgram& program);

}  // namespace gavel
