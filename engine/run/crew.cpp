#include "run/crew.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <thread>

#include "gavel/error.hpp"
#include "run/identity.hpp"
#include "support/packing.hpp"

namespace gavel {
namespace {

constexpr int channel = 0;
/// So that a rank has the next in hand when it returns one.
constexpr int loans_for_each_rank = 2;
/// A loan costs rank 0 some milliseconds, so loans grow longer with the run.
constexpr double first_loan_seconds_for_each_rank = 0.01;
constexpr double share_of_the_run_for_a_loan = 0.04;
constexpr double longest_loan_seconds = 2;
constexpr double seconds_to_wait_for_farewell = 10;

/// To rank 0.
struct Note {
  void serialize(auto& archive) { archive(fingerprint, offer, loan, part, evaluations); }

  std::string fingerprint{};  ///< In the first.
  std::optional<Offer> offer{};
  std::uint64_t loan = 0;
  std::optional<ProofPart> part{};
  std::optional<std::uint64_t> evaluations{};  ///< In the last.
};

/// From rank 0. The last has no part.
struct Order {
  void serialize(auto& archive) { archive(loan, part, share); }

  std::uint64_t loan = 0;
  std::optional<ProofPart> part{};
  double share = 0;  ///< Of the proof's work to the search's.
};

class Leader final : public Crew {
 public:
  Leader(Cluster& cluster, std::string fingerprint)
      : cluster_(cluster), fingerprint_(std::move(fingerprint)), wanted_(cluster.size()) {}

  void begin(ProofRun* proof) override {
    proof_ = proof;
    if (proof != nullptr) proof->between_slices = [this] { correspond(); };
  }

  std::vector<double> advance(double work, const Standing& standing,
                              const Deadline& deadline) override {
    correspond();
    std::vector<double> point;
    if (proof_ != nullptr) point = proof_->advance(work, standing, deadline);
    if (points_.empty()) return point;
    point = std::move(points_.back());
    points_.pop_back();
    return point;
  }

  [[nodiscard]] bool settles(std::optional<double> best_cost) const override {
    return proof_ != nullptr && proof_->settles(best_cost);
  }
  [[nodiscard]] bool may_still_settle() const override {
    return !points_.empty() || (proof_ != nullptr && proof_->may_still_settle());
  }
  void describe(Progress& progress) const override {
    if (proof_ != nullptr) proof_->describe(progress);
  }

  Legacy leave(const Standing& /*standing*/, std::uint64_t /*evaluations*/,
               const Deadline& /*deadline*/) override {
    for (int rank = 1; rank < cluster_.size(); ++rank) {
      cluster_.send(rank, channel, packed(Order{}));
    }
    const Deadline patience = Deadline().within(seconds_to_wait_for_farewell);
    std::uint64_t evaluations = 0;
    for (int rank = 1; rank < cluster_.size(); ++rank) {
      while (std::optional<std::string> message =
                 await_message(cluster_, rank, channel, patience)) {
        const auto note = unpacked<Note>(std::move(*message));
        if (note.offer) offers_[rank] = *note.offer;
        if (!note.evaluations) continue;
        evaluations += *note.evaluations;
        break;
      }
    }
    const auto offers = std::views::values(offers_);
    return {evaluations, {offers.begin(), offers.end()}};
  }

 private:
  void correspond() {
    for (int rank = 1; rank < cluster_.size(); ++rank) {
      while (std::optional<std::string> message = cluster_.receive(rank, channel)) {
        read(rank, unpacked<Note>(std::move(*message)));
      }
      for (; proof_ != nullptr && wanted_[rank] > 0; --wanted_[rank]) {
        const Order order{last_loan_ + 1, proof_->lend(last_loan_ + 1), proof_->share()};
        if (!order.part) break;
        ++last_loan_;
        cluster_.send(rank, channel, packed(order));
      }
    }
  }

  void read(int rank, Note note) {
    if (!note.fingerprint.empty()) {
      require_same_run(fingerprint_, note.fingerprint);
      wanted_[rank] = loans_for_each_rank;
    }
    if (note.offer) {
      points_.push_back(note.offer->point);
      offers_[rank] = std::move(*note.offer);
    }
    if (!note.part) return;
    proof_->take_back(note.loan, *note.part);
    ++wanted_[rank];
  }

  Cluster& cluster_;
  std::string fingerprint_;
  ProofRun* proof_ = nullptr;
  std::vector<int> wanted_;  // Loans, by rank.
  std::uint64_t last_loan_ = 0;
  std::vector<std::vector<double>> points_;  // That the search has yet to see.
  std::map<int, Offer> offers_;              // The last of each rank, which is its best.
};

class Follower final : public Crew {
 public:
  Follower(Cluster& cluster, std::string fingerprint)
      : cluster_(cluster), fingerprint_(std::move(fingerprint)) {}

  void begin(ProofRun* proof) override {
    proof_ = proof;
    tell({.fingerprint = fingerprint_});
  }

  std::vector<double> advance(double work, const Standing& standing,
                              const Deadline& deadline) override {
    offer(standing);
    credit_ = std::min(credit_, 0.0) + work * share_;
    while (credit_ >= 0 && !is_over_ && !deadline.passed()) {
      std::optional<std::string> message = cluster_.receive(0, channel);
      if (!message) break;
      obey(unpacked<Order>(std::move(*message)), deadline);
    }
    return {};
  }

  [[nodiscard]] bool settles(std::optional<double> /*best_cost*/) const override {
    return is_over_;
  }
  [[nodiscard]] bool may_still_settle() const override { return true; }
  void describe(Progress& /*progress*/) const override {}

  Legacy leave(const Standing& standing, std::uint64_t evaluations,
               const Deadline& deadline) override {
    offer(standing);
    while (!is_over_) {
      obey(unpacked<Order>(await_message(cluster_, 0, channel, {}).value_or("")), deadline);
    }
    tell({.evaluations = evaluations});
    return {};
  }

 private:
  void tell(const Note& note) { cluster_.send(0, channel, packed(note)); }

  void offer(const Standing& standing) {
    if (standing.best.empty() || std::ranges::equal(standing.best, offered_)) return;
    offered_.assign(standing.best.begin(), standing.best.end());
    tell({.offer = Offer{standing.best_cost.value_or(infinity), offered_}});
  }

  void obey(const Order& order, const Deadline& deadline) {
    is_over_ = !order.part;
    if (!order.part) return;
    const auto start = Clock::now();
    const double seconds = std::min(first_loan_seconds_for_each_rank * cluster_.size() +
                                        share_of_the_run_for_a_loan * deadline.elapsed(),
                                    longest_loan_seconds);
    tell({.loan = order.loan,
          .part =
              proof_ == nullptr ? *order.part : proof_->work_on(*order.part, seconds, deadline)});
    share_ = order.share;
    credit_ -= 1e9 * seconds_since(start);
  }

  Cluster& cluster_;
  std::string fingerprint_;
  ProofRun* proof_ = nullptr;
  std::vector<double> offered_;
  double share_ = 1;
  double credit_ = 0;
  bool is_over_ = false;
};

}  // namespace

std::unique_ptr<Crew> Crew::join(Cluster& cluster, const Model& model) {
  if (cluster.rank() == 0) return std::make_unique<Leader>(cluster, identity_of(model));
  return std::make_unique<Follower>(cluster, identity_of(model));
}

Options share_of(Options options) {
  const auto rank = static_cast<std::uint64_t>(options.cluster->rank());
  const auto size = static_cast<std::uint64_t>(options.cluster->size());
  if (options.max_evaluations) {
    options.max_evaluations = (*options.max_evaluations + size - 1 - rank) / size;
  }
  if (rank == 0) return options;
  options.seed = mix_hash(options.seed, rank);
  options.certificate.clear();
  options.checkpoint.clear();
  options.explain = false;
  return options;
}

std::optional<std::string> await_message(Cluster& cluster, int from, int channel,
                                         const Deadline& deadline) {
  using namespace std::chrono_literals;
  for (auto pause = 20us; !deadline.passed();
       pause = std::min<std::chrono::microseconds>(pause + pause / 4, 1ms)) {
    if (std::optional<std::string> message = cluster.receive(from, channel)) return message;
    std::this_thread::sleep_for(pause);
  }
  return std::nullopt;
}

void require_same_run(std::string_view ours, std::string_view theirs) {
  if (ours == theirs) return;
  throw InputError(
      "error: the ranks were given different problems or options; they all work on one");
}

}  // namespace gavel
