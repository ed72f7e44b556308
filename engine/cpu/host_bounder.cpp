#include "cpu/host_bounder.hpp"

#include <algorithm>

#include "cpu/aligned.hpp"

namespace gavel {
namespace {

class HostBounder final : public Bounder {
 public:
  HostBounder(const Relaxation& relaxation, const LaneKernels& kernels, std::size_t workers)
      : program_(relaxation.program()), kernels_(kernels), scratches_(workers) {}

  [[nodiscard]] std::size_t batch_size() const override { return 4 * box_tile_width; }
  [[nodiscard]] std::size_t granule() const override { return box_tile_width; }
  [[nodiscard]] std::size_t most_tasks() const override { return 32; }

  void prune(std::span<double> boxes, std::size_t count, const Aim& aim,
             std::size_t worker) override {
    Aligned<double>& scratch = scratches_[worker];
    if (!scratch) {
      scratch = allocate<double>(program_.scratch_rows() * box_tile_width);
      std::fill_n(used_row(scratch, 0), program_.output_count * box_tile_width, 0);
    }
    kernels_.prune(program_, scratch.get(), boxes.data(), count, aim);
  }

  std::vector<bool> used_outputs() override {
    std::vector<bool> used(program_.output_count);
    for (const Aligned<double>& scratch : scratches_) {
      for (std::size_t k = 0; scratch && k < used.size(); ++k) {
        if (std::ranges::max(std::span(used_row(scratch, k), box_tile_width)) > 0) used[k] = true;
      }
    }
    return used;
  }

 private:
  [[nodiscard]] double* used_row(const Aligned<double>& scratch, std::size_t output) const {
    return scratch.get() + program_.used_row(output) * box_tile_width;
  }

  BoundProgram program_;
  const LaneKernels& kernels_;
  std::vector<Aligned<double>> scratches_;
};

}  // namespace

std::unique_ptr<Bounder> make_host_bounder(const Relaxation& relaxation, const LaneKernels& kernels,
                                           std::size_t workers) {
  return std::make_unique<HostBounder>(relaxation, kernels, workers);
}

}  // namespace gavel
