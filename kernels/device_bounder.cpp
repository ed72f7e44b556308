#include "kernels/device_bounder.hpp"

#include <algorithm>

#include "kernels/device_array.hpp"

namespace gavel {
namespace {

constexpr std::size_t warp = 32;
constexpr std::size_t most_boxes = 1 << 15;
constexpr std::size_t most_batch_bytes = std::size_t{1} << 22;

std::size_t batch_size_for(const BoundProgram& program, const Device& device) {
  const std::size_t fitting = std::min(device.free_bytes() / 8 / program.scratch_rows(),
                                       most_batch_bytes / program.box_fields()) /
                              sizeof(double);
  return std::clamp(std::min(fitting, device.resident_threads()) / warp * warp, warp, most_boxes);
}

class DeviceBounder final : public Bounder {
 public:
  DeviceBounder(const Relaxation& relaxation, Device& device)
      : device_(device),
        program_(relaxation.program()),
        batch_size_(batch_size_for(program_, device)),
        steps_(device, relaxation.steps),
        links_(device, relaxation.links),
        outputs_(device, relaxation.outputs),
        axes_(device, relaxation.axes),
        scratch_(device, program_.scratch_rows() * batch_size_),
        boxes_(device, program_.hint_field(program_.output_count) * batch_size_) {
    program_.steps = steps_.get();
    program_.links = links_.get();
    program_.outputs = outputs_.get();
    program_.axes = axes_.get();
    const std::vector<double> zeros(batch_size_);
    for (std::size_t k = 0; k < program_.output_count; ++k) {
      device.upload(used_row(k), zeros.data(), batch_size_ * sizeof(double));
    }
  }

  [[nodiscard]] std::size_t batch_size() const override { return batch_size_; }
  [[nodiscard]] std::size_t granule() const override { return warp; }
  [[nodiscard]] std::size_t most_tasks() const override { return 1; }

  void prune(std::span<double> boxes, std::size_t count, const Aim& aim,
             std::size_t /*worker*/) override {
    device_.upload(boxes_.get(), boxes.data(), boxes.size_bytes());
    const threads::Prune kernel{program_, scratch_.get(), batch_size_, boxes_.get(), count, aim};
    device_.launch(std::array{Launch{kernel, count}});
    device_.wait();
    device_.download(boxes.data(), boxes_.get(), boxes.size_bytes());
  }

  std::vector<bool> used_outputs() override {
    std::vector<bool> used;
    std::vector<double> row(batch_size_);
    for (std::size_t k = 0; k < program_.output_count; ++k) {
      device_.download(row.data(), used_row(k), batch_size_ * sizeof(double));
      used.push_back(std::ranges::max(row) > 0);
    }
    return used;
  }

 private:
  [[nodiscard]] double* used_row(std::size_t output) const {
    return scratch_.get() + program_.used_row(output) * batch_size_;
  }

  Device& device_;
  BoundProgram program_;
  std::size_t batch_size_;
  DeviceArray<BoundStep> steps_;
  DeviceArray<Link> links_;
  DeviceArray<BoundOutput> outputs_;
  DeviceArray<BoxAxis> axes_;
  DeviceArray<double> scratch_;
  DeviceArray<double> boxes_;
};

}  // namespace

std::unique_ptr<Bounder> make_device_bounder(const Relaxation& relaxation, Device& device) {
  return std::make_unique<DeviceBounder>(relaxation, device);
}

}  // namespace gavel
