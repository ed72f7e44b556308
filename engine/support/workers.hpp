#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace gavel {

/// The threads of one run.
class Workers {
 public:
  /// Zero, or more threads than cores, means one for each core.
  explicit Workers(int threads);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  using Task = std::function<void(std::size_t index, std::size_t worker)>;

  [[nodiscard]] std::size_t count() const { return count_; }

  /// Runs `task` for each index below `tasks`. `worker`, below `count()`, picks scratch space.
  /// A task may call this in its turn, with scratch space of its own.
  void for_each(std::size_t tasks, const Task& task);

  /// As `for_each`, but hands each finished index to `consume`, one at a time and in order, until
  /// that returns false. What `consume` sees therefore does not depend on the number of threads.
  void for_each_until(std::size_t tasks, const Task& task,
                      const std::function<bool(std::size_t index)>& consume);

 private:
  struct Arena;

  std::size_t count_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace gavel
