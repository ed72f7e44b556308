#include <fmt/format.h>

#include <condition_variable>
#include <deque>
#include <future>
#include <map>
#include <mutex>

#include "gavel/gavel.hpp"
#include "support/catch.hpp"
#include "support/samples.hpp"

namespace gavel::test {
namespace {

struct Mailboxes {
  std::mutex mutex;
  std::condition_variable arrival;
  std::array<int, 2> sent{};  ///< By rank.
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
    ++mail_->sent.at(rank_);
    mail_->arrival.notify_all();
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

/// Each rank starts once the other has sent the number of messages in its `head_start`.
std::array<Result, 2> on_two_ranks(const Problem& problem, std::array<Options, 2> options,
                                   std::array<int, 2> head_start = {}) {
  Mailboxes mail;
  const auto run = [&](int rank) {
    std::unique_lock lock(mail.mutex);
    mail.arrival.wait(lock, [&] { return mail.sent.at(1 - rank) >= head_start.at(1 - rank); });
    lock.unlock();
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

TEST_CASE("another rank's point is not lost, whenever it reaches rank 0", "[cluster]") {
  // Rank 1 sends its fingerprint and then its point, and rank 0 sends only the order to end.
  const auto head_start = GENERATE(std::array{0, 2}, std::array{1, 0}, std::array{0, 0});
  const std::uint64_t evaluations = GENERATE(2, 3, 100);
  const char* const goal = GENERATE("", R"(, "minimize": "x")", R"(, "maximize": "x")");
  CAPTURE(head_start, evaluations, goal);
  const Problem needle = Problem::parse(fmt::format(
      R"({{"variables": {{"x": [0, 1]}}, "constraints": ["floor(1e9 * x) == 123456789"]{}}})",
      goal));
  const TemporaryFolder folder;
  Options brief{.max_evaluations = evaluations, .prove = false};
  brief.checkpoint = folder.path() / "run.checkpoint";
  const Options told{.max_evaluations = 100, .prove = false, .starts = {{{"x"}, {0.1234567895}}}};
  CHECK(on_two_ranks(needle, {brief, told}, head_start)[0].verdict == Verdict::feasible);
  CHECK(solve(needle, brief).verdict == Verdict::feasible);  // The checkpoint has it too.
}

}  // namespace gavel::test
