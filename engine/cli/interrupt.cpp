#include "interrupt.hpp"

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace gavel::cli {

std::stop_token stop_on_interrupt() {
  // A signal handler may not request a stop, so a thread waits for the signals instead.
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  const std::stop_source source;
  std::thread([signals, source]() mutable {
    using Clock = std::chrono::steady_clock;
    int signal = 0;
    sigwait(&signals, &signal);
    source.request_stop();
    // Wrappers such as `timeout` deliver one interrupt twice.
    for (const auto first = Clock::now(); Clock::now() - first < std::chrono::milliseconds(200);) {
      sigwait(&signals, &signal);
    }
    std::_Exit(128 + signal);
  }).detach();
  return source.get_token();
}

}  // namespace gavel::cli
