#pragma once

#include <optional>
#include <string>

namespace gavel {

/// Processes that share one run, such as the ranks of an MPI job. Each makes the same call of
/// `solve` or `sweep`, and rank 0 gets the answer. Any thread may call these methods.
class Cluster {
 public:
  Cluster() = default;
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  virtual ~Cluster() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  /// Neither waits. Messages on one channel between two ranks keep their order.
  virtual void send(int to, int channel, std::string message) = 0;
  [[nodiscard]] virtual std::optional<std::string> receive(int from, int channel) = 0;
};

}  // namespace gavel
