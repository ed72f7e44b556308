#include "kernels/nvrtc_compiler.hpp"

#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <algorithm>
#include <memory>
#include <sstream>
#include <vector>

#include "kernels/shared_library.hpp"
#include "search/island.hpp"

namespace gavel {
namespace {

constexpr std::size_t registers_in_a_multiprocessor = 65'536;
constexpr std::size_t most_registers = 256;
/// For breeding, addresses and the calls' own needs.
constexpr std::size_t registers_beside_values = 72;

const SharedLibrary& nvrtc() {
  static const SharedLibrary library(fmt::format("libnvrtc.so.{}", CUDART_VERSION / 1000));
  return library;
}

#define GAVEL_NVRTC(function, ...) nvrtc().call<decltype(function)>(#function, __VA_ARGS__)

/// The fewer registers that a thread takes, the more blocks run at once.
std::vector<std::string> options_for(std::size_t live_values, int architecture) {
  const std::size_t registers = std::min(registers_beside_values + 2 * live_values, most_registers);
  return {fmt::format("--gpu-architecture=sm_{}", architecture),
          fmt::format("-DGAVEL_BLOCKS={}", registers_in_a_multiprocessor / tile_width / registers),
          "--std=c++20",
          "--fmad=false",
          "--device-as-default-execution-space",
          "--ptxas-options=-v"};
}

/// The greatest number that comes just before `words` in the log.
int greatest_before(const std::string& log, std::string_view words) {
  int greatest = 0;
  for (std::size_t at = log.find(words); at != std::string::npos; at = log.find(words, at + 1)) {
    int number = 0;
    std::istringstream(log.substr(log.rfind(' ', at - 1), 12)) >> number;
    greatest = std::max(greatest, number);
  }
  return greatest;
}

Cubin compile_once(const std::string& text, const std::vector<std::string>& options,
                   [[maybe_unused]] std::stop_token stop) {
  nvrtcProgram program = nullptr;
  GAVEL_NVRTC(nvrtcCreateProgram, &program, text.c_str(), "formulas.cu", 0, nullptr, nullptr);
  const std::shared_ptr<nvrtcProgram> owner(
      &program, nvrtc().find<decltype(nvrtcDestroyProgram)>("nvrtcDestroyProgram"));
#if CUDART_VERSION >= 12080
  const auto is_cancelled = +[](void* token, void*) {
    return static_cast<std::stop_token*>(token)->stop_requested() ? 1 : 0;
  };
  GAVEL_NVRTC(nvrtcSetFlowCallback, program, is_cancelled, &stop);
#endif
  std::vector<const char*> words;
  for (const std::string& option : options) words.push_back(option.c_str());
  const nvrtcResult status = nvrtc().find<decltype(nvrtcCompileProgram)>("nvrtcCompileProgram")(
      program, static_cast<int>(words.size()), words.data());

  std::size_t size = 0;
  GAVEL_NVRTC(nvrtcGetProgramLogSize, program, &size);
  std::string log(size, '\0');
  GAVEL_NVRTC(nvrtcGetProgramLog, program, log.data());
  if (status != NVRTC_SUCCESS) throw BackendError(fmt::format("NVRTC failed: {:.2000}", log));
  GAVEL_NVRTC(nvrtcGetCUBINSize, program, &size);
  Cubin cubin{std::string(size, '\0'), greatest_before(log, " registers"),
              greatest_before(log, " bytes spill stores")};
  GAVEL_NVRTC(nvrtcGetCUBIN, program, cubin.image.data());
  return cubin;
}

}  // namespace

std::string cubin_key(const KernelSource& source, int architecture) {
  int major = 0;
  int minor = 0;
  GAVEL_NVRTC(nvrtcVersion, &major, &minor);
  return fmt::format("{}.{} {}\n{}", major, minor,
                     fmt::join(options_for(source.most_live_values, architecture), " "),
                     source.text);
}

Cubin compile_cubin(const KernelSource& source, int architecture, const std::stop_token& stop) {
  const std::vector<std::string> lean = options_for(source.most_live_values, architecture);
  const std::vector<std::string> ample = options_for(most_registers, architecture);
  Cubin cubin = compile_once(source.text, lean, stop);
  if (cubin.spilled_bytes > 0 && lean != ample) cubin = compile_once(source.text, ample, stop);
  return cubin;
}

}  // namespace gavel
