#include <cuda_runtime.h>

#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "gavel/error.hpp"
#include "kernels/curand_library.hpp"
#include "kernels/device.hpp"
#include "kernels/generating.hpp"

namespace gavel {
namespace {

constexpr unsigned threads_per_block = tile_width;

template <class Body>
__global__ void __launch_bounds__(threads_per_block) run_threads(Body body, std::size_t count) {
  const std::size_t thread = std::size_t{blockIdx.x} * threads_per_block + threadIdx.x;
  if (thread < count) threads::run_thread(body, thread);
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
  GAVEL_CUDA(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking);
  return {stream, cudaStreamDestroy};
}

std::shared_ptr<CUevent_st> make_event() {
  cudaEvent_t event = nullptr;
  GAVEL_CUDA(cudaEventCreate, &event);
  return {event, cudaEventDestroy};
}

/// It points into `launch`.
struct KernelCall {
  explicit KernelCall(const Launch& launch) {
    std::visit(
        [&]<class Body>(const Body& body) {
          node.func = reinterpret_cast<void*>(run_threads<Body>);
          arguments[0] = const_cast<Body*>(&body);
        },
        launch.kernel);
    if (launch.generated != nullptr) node.func = launch.generated;  // It takes only the body.
    arguments[1] = const_cast<std::size_t*>(&launch.thread_count);
    node.gridDim = dim3(static_cast<unsigned>(padded(launch.thread_count) / threads_per_block));
    node.blockDim = dim3(threads_per_block);
    node.kernelParams = arguments;
  }
  KernelCall(const KernelCall&) = delete;

  void* arguments[2] = {};
  cudaKernelNodeParams node{};
};

/// A chain of kernels that is made once, and then launched with new arguments.
class LaunchGraph {
 public:
  explicit LaunchGraph(std::span<const Launch> launches) {
    cudaGraph_t graph = nullptr;
    GAVEL_CUDA(cudaGraphCreate, &graph, 0);
    graph_.reset(graph, cudaGraphDestroy);
    for (const Launch& launch : launches) {
      const KernelCall call(launch);
      cudaGraphNode_t node = nullptr;
      GAVEL_CUDA(cudaGraphAddKernelNode, &node, graph, nodes_.empty() ? nullptr : &nodes_.back(),
                 nodes_.empty() ? 0 : 1, &call.node);
      nodes_.push_back(node);
    }
    cudaGraphExec_t runnable = nullptr;
    GAVEL_CUDA(cudaGraphInstantiateWithFlags, &runnable, graph, 0);
    runnable_.reset(runnable, cudaGraphExecDestroy);
  }

  void launch(std::span<const Launch> launches, cudaStream_t stream) {
    for (std::size_t k = 0; k < launches.size(); ++k) {
      const KernelCall call(launches[k]);
      GAVEL_CUDA(cudaGraphExecKernelNodeSetParams, runnable_.get(), nodes_[k], &call.node);
    }
    GAVEL_CUDA(cudaGraphLaunch, runnable_.get(), stream);
  }

 private:
  std::shared_ptr<CUgraph_st> graph_;
  std::vector<cudaGraphNode_t> nodes_;
  std::shared_ptr<CUgraphExec_st> runnable_;
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int number) : number_(number) {}

  std::string name() const override { return card_.name; }

  std::size_t resident_threads() const override {
    return static_cast<std::size_t>(card_.multiProcessorCount) * card_.maxThreadsPerMultiProcessor;
  }

  std::size_t free_bytes() const override {
    const auto lock = select();
    std::size_t free = 0;
    std::size_t total = 0;
    GAVEL_CUDA(cudaMemGetInfo, &free, &total);
    return free;
  }

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    const auto lock = select();
    graphs_.clear();  // They may name kernels of an earlier run, which are gone.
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
    const auto lock = select();
    generator_.fill(seed, first, words, count);
    GAVEL_CUDA(cudaEventRecord, filled_.get(), side_stream_.get());
    GAVEL_CUDA(cudaStreamWaitEvent, stream_.get(), filled_.get(), 0);
  }

  /// Events time the device itself, which may finish long before the host waits for it.
  void launch(std::span<const Launch> launches) override {
    const auto lock = select();
    if (!std::exchange(busy_, true)) GAVEL_CUDA(cudaEventRecord, began_.get(), stream_.get());
    if (launches.size() == 1) {
      KernelCall call(launches[0]);
      GAVEL_CUDA(cudaLaunchKernel, call.node.func, call.node.gridDim, call.node.blockDim,
                 call.arguments, 0, stream_.get());
    } else {
      std::vector<void*> functions;
      for (const Launch& each : launches) functions.push_back(KernelCall(each).node.func);
      graphs_.try_emplace(std::move(functions), launches)
          .first->second.launch(launches, stream_.get());
    }
    GAVEL_CUDA(cudaEventRecord, ended_.get(), stream_.get());
  }

  double wait() override {
    const auto lock = select();
    GAVEL_CUDA(cudaStreamSynchronize, stream_.get());
    float milliseconds = 0;
    if (busy_) GAVEL_CUDA(cudaEventElapsedTime, &milliseconds, began_.get(), ended_.get());
    busy_ = false;
    return milliseconds / 1000;
  }

  Generated generate([[maybe_unused]] const Tape& tape,
                     [[maybe_unused]] const std::stop_token& stop) const override {
    Generated generated;
#if CUDART_VERSION >= 12080
    // The runtime may load it lazily, so the image lasts as long as the library.
    const auto image =
        std::make_shared<std::string>(cubin_for(tape, 10 * card_.major + card_.minor, stop));
    const auto lock = select();
    cudaLibrary_t library = nullptr;
    GAVEL_CUDA(cudaLibraryLoadData, &library, image->data(), nullptr, nullptr, 0, nullptr, nullptr,
               0);
    generated.owner =
        std::shared_ptr<CUlib_st>(library, [image](cudaLibrary_t own) { cudaLibraryUnload(own); });
    const auto find = [&](const char* name) {
      cudaKernel_t kernel = nullptr;
      GAVEL_CUDA(cudaLibraryGetKernel, &kernel, library, name);
      return kernel;
    };
    generated.evolve = find("evolve");
    generated.evaluate = find("evaluate");
#endif
    return generated;
  }

 private:
  /// The runtime keeps a current card for each thread, and threads take turns with this one.
  std::unique_lock<std::mutex> select() const {
    GAVEL_CUDA(cudaSetDevice, number_);
    return std::unique_lock(mutex_);
  }

  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction) {
    const auto lock = select();
    GAVEL_CUDA(cudaMemcpyAsync, to, from, bytes, direction, stream_.get());
    GAVEL_CUDA(cudaStreamSynchronize, stream_.get());
  }

  mutable std::mutex mutex_;
  int number_;
  cudaDeviceProp card_ = open_card(number_);
  std::shared_ptr<CUstream_st> stream_ = make_stream();
  std::shared_ptr<CUevent_st> began_ = make_event();
  std::shared_ptr<CUevent_st> ended_ = make_event();
  std::shared_ptr<CUstream_st> side_stream_ = make_stream();
  std::shared_ptr<CUevent_st> filled_ = make_event();
  CurandGenerator generator_{side_stream_.get()};
  std::map<std::vector<void*>, LaunchGraph> graphs_;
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
