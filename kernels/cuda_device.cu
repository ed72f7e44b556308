#include <cuda_runtime.h>

#include <string>

#include "gavel/error.hpp"
#include "kernels/curand_library.hpp"
#include "kernels/device.hpp"

namespace gavel {
namespace {

constexpr unsigned threads_per_block = 128;

template <class Body>
__global__ void __launch_bounds__(threads_per_block) run_threads(Body body, std::size_t count) {
  const std::size_t thread = std::size_t{blockIdx.x} * threads_per_block + threadIdx.x;
  if (thread < count) body(thread);
}

void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  throw BackendError(std::string(call) + " failed: " + cudaGetErrorString(status));
}

#define GAVEL_CUDA(function, ...) check(function(__VA_ARGS__), #function)

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

cudaDeviceProp open_card(int number) {
  static_cast<void>(count_cuda_devices());
  cudaDeviceProp card{};
  GAVEL_CUDA(cudaGetDeviceProperties, &card, number);
  GAVEL_CUDA(cudaSetDevice, number);
  return card;
}

// A release can fail only after an error that was already thrown, so deleters drop its status.

std::shared_ptr<CUstream_st> make_stream() {
  cudaStream_t stream = nullptr;
  GAVEL_CUDA(cudaStreamCreate, &stream);
  return {stream, cudaStreamDestroy};
}

std::shared_ptr<CUevent_st> make_event() {
  cudaEvent_t event = nullptr;
  GAVEL_CUDA(cudaEventCreate, &event);
  return {event, cudaEventDestroy};
}

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int number) : number_(number) {}

  std::string name() const override { return card_.name; }

  std::size_t resident_threads() const override {
    return static_cast<std::size_t>(card_.multiProcessorCount) * card_.maxThreadsPerMultiProcessor;
  }

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    select();
    void* memory = nullptr;
    GAVEL_CUDA(cudaMalloc, &memory, bytes);
    return {memory, cudaFree};
  }

  void upload(void* to, const void* from, std::size_t bytes) override {
    copy(to, from, bytes, cudaMemcpyHostToDevice);
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    copy(to, from, bytes, cudaMemcpyDeviceToHost);
  }

  void fill_random(std::uint64_t seed, std::uint64_t first, std::uint32_t* words,
                   std::size_t count) override {
    timed([&] { generator_.fill(seed, first, words, count); });
  }

  void launch(const Kernel& kernel, std::size_t thread_count) override {
    const auto blocks =
        static_cast<unsigned>((thread_count + threads_per_block - 1) / threads_per_block);
    timed([&] {
      std::visit([&](const auto& body) { enqueue(body, blocks, thread_count); }, kernel);
    });
  }

  double wait() override {
    select();
    GAVEL_CUDA(cudaStreamSynchronize, stream_.get());
    float milliseconds = 0;
    if (busy_) GAVEL_CUDA(cudaEventElapsedTime, &milliseconds, began_.get(), ended_.get());
    busy_ = false;
    return milliseconds / 1000;
  }

 private:
  /// The runtime keeps a current card for each thread.
  void select() const { GAVEL_CUDA(cudaSetDevice, number_); }

  template <class Body>
  void enqueue(const Body& body, unsigned blocks, std::size_t thread_count) {
    run_threads<<<blocks, threads_per_block, 0, stream_.get()>>>(body, thread_count);
    check(cudaGetLastError(), "a kernel launch");
  }

  /// Events time the device itself, which may finish long before the host waits for it.
  template <class Work>
  void timed(const Work& work) {
    select();
    if (!busy_) GAVEL_CUDA(cudaEventRecord, began_.get(), stream_.get());
    busy_ = true;
    work();
    GAVEL_CUDA(cudaEventRecord, ended_.get(), stream_.get());
  }

  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction) {
    select();
    GAVEL_CUDA(cudaMemcpyAsync, to, from, bytes, direction, stream_.get());
    GAVEL_CUDA(cudaStreamSynchronize, stream_.get());
  }

  int number_;
  cudaDeviceProp card_ = open_card(number_);
  std::shared_ptr<CUstream_st> stream_ = make_stream();
  std::shared_ptr<CUevent_st> began_ = make_event();
  std::shared_ptr<CUevent_st> ended_ = make_event();
  CurandGenerator generator_{stream_.get()};
  bool busy_ = false;
};

}  // namespace

int count_cuda_devices() {
  int driver = 0;
  GAVEL_CUDA(cudaDriverGetVersion, &driver);
  if (driver == 0) throw BackendError("no NVIDIA driver is installed (libcuda.so.1 was not found)");
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw BackendError("the NVIDIA driver supports CUDA " + version_text(driver) +
                       ", but this build needs " + version_text(CUDART_VERSION));
  }
  if (status == cudaErrorNoDevice) throw BackendError("no CUDA card was found");
  check(status, "cudaGetDeviceCount");
  return count;
}

std::unique_ptr<Device> open_cuda_device(int number) {
  return std::make_unique<CudaDevice>(number);
}

}  // namespace gavel
