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

  std::span<double> push(Box box) {
    values_.insert(values_.end(), box.begin(), box.end());
    return std::span(values_).last(fields_);
  }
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

/// A point within a range: the middle, unless the range spans many magnitudes.
[[nodiscard]] double split_point(double low, double high);

/// Pushes two boxes that between them hold all of `box`'s points, or all its integer ones.
void push_halves(Box box, std::size_t variable, const BoundProgram& program, BoxStack& stack);

/// The box's share of `whole`. An unbounded axis is first squeezed by x / (1 + |x|).
[[nodiscard]] double volume_share(Box box, Box whole, const BoundProgram& program);

}  // namespace gavel
