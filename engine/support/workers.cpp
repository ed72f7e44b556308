#include "support/workers.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <vector>

namespace gavel {

struct Workers::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;
};

namespace {

int thread_count(int requested) {
  if (requested == 1) return 1;  // Spares the scheduler's start-up.
  const int cores = tbb::info::default_concurrency();
  return requested == 0 ? cores : std::min(requested, cores);
}

}  // namespace

Workers::Workers(int threads)
    : count_(thread_count(threads)), arena_(std::make_unique<Arena>(static_cast<int>(count_))) {}

Workers::~Workers() = default;

void Workers::for_each(std::size_t tasks, const Task& task) {
  // Indices are handed out in order, which `for_each_until` needs in order to stop early.
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t worker) {
    for (std::size_t index = next++; index < tasks; index = next++) task(index, worker);
  };
  const std::size_t team = std::min(count_, tasks);
  if (team <= 1) {
    work(0);
    return;
  }
  arena_->execute([&] { tbb::parallel_for(std::size_t{0}, team, work); });
}

void Workers::for_each_until(std::size_t tasks, const Task& task,
                             const std::function<bool(std::size_t)>& consume) {
  std::mutex mutex;
  std::vector<bool> finished(tasks);
  std::size_t consumed = 0;
  std::atomic<bool> wanted = true;
  for_each(tasks, [&](std::size_t index, std::size_t worker) {
    if (!wanted) return;
    task(index, worker);
    const std::scoped_lock lock(mutex);
    finished[index] = true;
    while (wanted && consumed < tasks && finished[consumed]) wanted = consume(consumed++);
  });
}

}  // namespace gavel
