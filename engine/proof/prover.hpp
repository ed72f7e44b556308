#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "numeric/interval.hpp"
#include "proof/bounder.hpp"
#include "proof/boxes.hpp"
#include "proof/journal.hpp"
#include "proof/open_work.hpp"
#include "proof/relaxation.hpp"
#include "support/deadline.hpp"
#include "support/workers.hpp"

namespace gavel {

/// Branch and prune over a relaxation.
///
/// At all times, every solution that costs at most the latest cutoff lies in an open box or in one
/// that was set aside. Work is dealt out in counted slices, so the tree does not depend on the
/// number of threads.
class Prover {
 public:
  /// Says whether a point is known, exactly, to be no solution costing at most the cutoff.
  using Refutes = std::function<bool(std::span<const double> point, double cutoff)>;

  /// Takes the next chunk of a certificate's tree, and says whether it wants more.
  using Recorder = std::function<bool(std::string_view chunk)>;

  Prover(Method method, Bounder& bounder, Workers& workers, Refutes refutes,
         Recorder recorder = {});

  /// Goes on with another bounder of the same relaxation.
  void use(Bounder& bounder);

  /// Works through one slice, which grows with the proof. `cutoff` must never rise.
  void advance(double cutoff, const Deadline& deadline);

  [[nodiscard]] std::uint64_t boxes() const { return boxes_; }
  [[nodiscard]] bool has_open_boxes() const { return has_work() || !loans_.empty(); }
  /// Whether any open box is not lent out.
  [[nodiscard]] bool has_work() const;
  [[nodiscard]] bool is_best_first() const;
  /// Whether any box was too small to split, or found no room in memory.
  [[nodiscard]] bool has_set_aside() const { return aside_.count > 0; }
  [[nodiscard]] double set_aside_bound() const { return aside_.least_bound; }
  /// Whether `refutes` has been needed, which may have used any constraint.
  [[nodiscard]] bool has_refuted_points() const;
  /// No solution costs less than this.
  [[nodiscard]] double bound() const;
  [[nodiscard]] double excluded_share() const;
  /// The smallest box around all that is not excluded; empty if nothing is left.
  [[nodiscard]] std::vector<Interval> open_region() const;
  /// The middle of a box that the proof is finding hard to exclude. Each call takes another.
  [[nodiscard]] std::vector<double> suspect_point();

  [[nodiscard]] OpenWork snapshot() const;
  /// Returns all that it has, and is then left with nothing.
  [[nodiscard]] OpenWork give_up();
  void take_on(const OpenWork& work);
  /// For a prover that only works through loans: its bound and its share then mean nothing.
  void take_smallest_first(bool is_so) { is_smallest_first_ = is_so; }
  /// Some boxes, which count as open until they are taken back; or none, if there are few.
  [[nodiscard]] std::vector<double> lend(std::uint64_t loan);
  /// `work` is what is left of them. Returns false, and takes nothing, if there is no such loan.
  bool take_back(std::uint64_t loan, const OpenWork& work);

 private:
  struct Task {
    BoxStack stack;
    BoxBatch batch;
    Journal journal{};
    SetAside aside{};
    std::uint64_t boxes = 0;
    bool has_refuted_points = false;
  };

  [[nodiscard]] std::uint64_t slice() const;
  void run_tasks(std::size_t count, std::uint64_t budget, const Deadline& deadline);
  void deal(std::size_t tasks);
  void gather();
  void work(Task& task, std::uint64_t budget, std::size_t worker, const Deadline& deadline) const;
  certificate::Fate file(Box box, Task& task, const Deadline& deadline) const;
  void move_to_pool(BoxStack& stack, std::size_t count);
  void add_to_pool(Box box);
  void for_each_outside_pool(const auto& visit) const;
  [[nodiscard]] double share_of(Box box) const;

  BoundProgram program_;
  SplitRule rule_;
  Box first_box_;
  Bounder* bounder_ = nullptr;
  Workers* workers_;
  Refutes refutes_;
  Recorder recorder_;
  BoxPool pool_;
  std::vector<Task> tasks_;
  std::map<std::uint64_t, BoxStack> loans_;
  std::size_t last_return_ = 0;
  bool is_smallest_first_ = false;
  std::size_t most_stacked_ = 0;
  double seconds_for_a_box_;
  SetAside aside_;
  double cutoff_ = infinity;
  std::uint64_t boxes_ = 0;
  std::uint64_t next_number_ = 1;
  std::size_t suspects_ = 0;
};

}  // namespace gavel
