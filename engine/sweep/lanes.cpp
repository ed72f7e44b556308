#include "sweep/lanes.hpp"

#include <future>

#include "gavel/error.hpp"
#include "run/crew.hpp"
#include "support/packing.hpp"

namespace gavel {
namespace {

struct Greeting {
  void serialize(auto& archive) { archive(fingerprint, lanes); }

  std::string fingerprint;
  int lanes = 0;
};

template <class Value>
Value received(Cluster& cluster, int from, int channel) {
  return unpacked<Value>(await_message(cluster, from, channel, {}).value_or(""));
}

/// A failure goes to rank 0, which would otherwise wait for ever.
void serve_lane(Cluster& cluster, int channel, const Lane& lane) {
  for (bool is_over = false; !is_over;) {
    const auto job = received<Job>(cluster, 0, channel);
    is_over = job.rows.empty();
    JobOutcome outcome;
    try {
      outcome = lane(job);
    } catch (const std::exception& error) {
      outcome.failure = error.what();
    }
    cluster.send(0, channel, packed(outcome));
  }
}

}  // namespace

std::vector<Lane> local_lanes(const Model& model, const std::vector<std::string>& names,
                              const Options& options) {
  const Devices cards =
      options.backend == Backend::gpu ? open_cards() : Devices(Workers(options.threads).count());
  std::vector<Lane> lanes;
  for (const std::shared_ptr<Device>& card : cards) {
    lanes.emplace_back(
        std::bind_front(&JobRunner::run, std::make_shared<JobRunner>(model, names, options, card)));
  }
  return lanes;
}

std::vector<Lane> remote_lanes(Cluster& cluster, std::string_view fingerprint) {
  std::vector<Lane> lanes;
  for (int rank = 1; rank < cluster.size(); ++rank) {
    const auto greeting = received<Greeting>(cluster, rank, 0);
    require_same_run(fingerprint, greeting.fingerprint);
    for (int channel = 1; channel <= greeting.lanes; ++channel) {
      lanes.emplace_back([&cluster, rank, channel](const Job& job) {
        cluster.send(rank, channel, packed(job));
        auto outcome = received<JobOutcome>(cluster, rank, channel);
        if (!outcome.failure.empty()) {
          throw Error("on rank " + std::to_string(rank) + ": " + outcome.failure);
        }
        return outcome;
      });
    }
  }
  return lanes;
}

void serve(Cluster& cluster, const std::string& fingerprint, const std::vector<Lane>& lanes) {
  cluster.send(0, 0, packed(Greeting{fingerprint, static_cast<int>(lanes.size())}));
  std::vector<std::future<void>> threads;
  for (const Lane& lane : lanes) {
    const int channel = 1 + static_cast<int>(threads.size());
    threads.push_back(
        std::async(std::launch::async, [&, channel] { serve_lane(cluster, channel, lane); }));
  }
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace gavel
