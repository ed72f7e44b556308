// Built as a library of its own, which the program loads only under mpirun.

#include <mpi.h>

#include <chrono>
#include <list>
#include <mutex>
#include <thread>

#include "gavel/cluster.hpp"

namespace gavel {
namespace {

/// MPI's default is to end the job at any error, so no call is checked.
class MpiCluster final : public Cluster {
 public:
  MpiCluster() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }
  MpiCluster(const MpiCluster&) = delete;
  MpiCluster& operator=(const MpiCluster&) = delete;
  ~MpiCluster() override {
    for (drop_sent(); !sending_.empty(); drop_sent()) {
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    MPI_Finalize();
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  // NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): `drop_sent` ends each request.
  void send(int to, int channel, std::string message) override {
    const std::scoped_lock lock(mutex_);
    Sending& sending = sending_.emplace_back(Sending{std::move(message)});
    MPI_Isend(sending.message.data(), static_cast<int>(sending.message.size()), MPI_BYTE, to,
              channel, MPI_COMM_WORLD, &sending.request);
    drop_sent();
  }
  // NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

  std::optional<std::string> receive(int from, int channel) override {
    const std::scoped_lock lock(mutex_);
    drop_sent();
    int has_come = 0;
    MPI_Status status;
    MPI_Iprobe(from, channel, MPI_COMM_WORLD, &has_come, &status);
    if (has_come == 0) return std::nullopt;
    int length = 0;
    MPI_Get_count(&status, MPI_BYTE, &length);
    std::string message(length, '\0');
    MPI_Recv(message.data(), length, MPI_BYTE, from, channel, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
  }

 private:
  struct Sending {
    std::string message;
    MPI_Request request{};
  };

  void drop_sent() {
    sending_.remove_if([](Sending& sending) {
      int is_done = 0;
      MPI_Test(&sending.request, &is_done, MPI_STATUS_IGNORE);
      return is_done != 0;
    });
  }

  int rank_ = 0;
  int size_ = 1;
  std::mutex mutex_;
  std::list<Sending> sending_;
};

}  // namespace
}  // namespace gavel

/// Deleting it ends MPI in good order, which waits for every rank.
extern "C" gavel::Cluster* gavel_join_mpi() { return new gavel::MpiCluster; }
