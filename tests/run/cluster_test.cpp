#include <deque>
#include <future>
#include <map>
#include <mutex>

#include "gavel/gavel.hpp"
#include "support/catch.hpp"

namespace gavel::test {
namespace {

struct Mailboxes {
  std::mutex mutex;
  std::map<std::array<int, 3>, std::deque<std::string>> queues;
};

/// One of two ranks, each of which is a thread.
class ThreadRank final : public Cluster {
 public:
  ThreadRank(Mailboxes& mail, int rank) : mail_(&mail), rank_(rank) {}

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return 2; }
  void send(int to, int channel, std::string message) override {
    const std::scoped_lock lock(mail_->mutex);
    mail_->queues[{rank_, to, channel}].push_back(std::move(message));
  }
  std::optional<std::string> receive(int from, int channel) override {
    const std::scoped_lock lock(mail_->mutex);
    std::deque<std::string>& queue = mail_->queues[{from, rank_, channel}];
    if (queue.empty()) return std::nullopt;
    std::string message = std::move(queue.front());
    queue.pop_front();
    return message;
  }

 private:
  Mailboxes* mail_;
  int rank_;
};

std::array<Result, 2> on_two_ranks(const Problem& problem, std::array<Options, 2> options) {
  Mailboxes mail;
  const auto run = [&](int rank) {
    ThreadRank cluster(mail, rank);
    options.at(rank).cluster = &cluster;
    options.at(rank).threads = 1;
    return solve(problem, options.at(rank));
  };
  std::future<Result> second = std::async(std::launch::async, run, 1);
  return {run(0), second.get()};
}

}  // namespace

TEST_CASE("only rank 0 gives a proof's verdict", "[cluster]") {
  const auto [first, second] =
      on_two_ranks(Problem::load("bench/problems/trig8/mixing-far.json"), {});
  CHECK(first.verdict == Verdict::infeasible);
  CHECK(second.verdict == Verdict::unknown);
}

TEST_CASE("a point that reaches rank 0 after its search is not lost", "[cluster]") {
  const Problem needle = Problem::parse(
      R"({"variables": {"x": [0, 1]}, "constraints": ["floor(1e9 * x) == 123456789"]})");
  const Options brief{.max_evaluations = 2, .prove = false};
  const Options told{.prove = false, .starts = {{{"x"}, {0.1234567895}}}};
  CHECK(on_two_ranks(needle, {brief, told})[0].verdict == Verdict::feasible);
}

}  // namespace gavel::test
