#include "kernels/generating.hpp"

#include <condition_variable>

#include "gavel/error.hpp"
#include "kernels/kernel_cache.hpp"
#include "kernels/nvrtc_compiler.hpp"

namespace gavel {

std::string cubin_for(const Tape& tape, int architecture, const std::stop_token& stop) {
  // A run's end has to wait for the compiler to notice it.
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(50),
                                         [] { return false; });
  if (stop.stop_requested()) throw BackendError("the run ended before its kernels were compiled");

  const KernelSource source(tape);
  return cached(usual_cache_folder(), cubin_key(source, architecture),
                [&] { return compile_cubin(source, architecture, stop).image; });
}

}  // namespace gavel
