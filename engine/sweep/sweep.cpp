#include <fmt/format.h>

#include <condition_variable>
#include <mutex>
#include <thread>

#include "gavel/gavel.hpp"
#include "run/identity.hpp"
#include "support/float_environment.hpp"
#include "support/hash.hpp"
#include "sweep/lanes.hpp"
#include "sweep/output.hpp"
#include "sweep/schedule.hpp"
#include "sweep/store.hpp"

namespace gavel {
namespace {

namespace fs = std::filesystem;

/// Of all that can change a row's result. Stored journals depend on every detail of it.
std::string fingerprint_of(const Model& model, const ParameterTable& table,
                           std::span<const std::string> swept, const Options& options) {
  // A model's identity knows a parameter only by its value, so each swept one gets its own.
  Model marked = model;
  for (const std::string& name : swept) {
    marked.graph.rebind(model.names.at(name),
                        marked.graph.constant(Rational(Hash().add(name).value())));
  }
  Hash hash;
  hash.add(identity_of(marked)).add(aims_of(options)).add(model.maximize ? "maximize" : "minimize");
  hash.add(model.reread_text_hash);
  for (const auto& [name, value] : model.settings) hash.add(name).add(value);
  for (const auto& [name, value] : model.structure) hash.add(name).add(value.get_str());
  for (const Constraint& constraint : model.constraints) hash.add(constraint.name);
  for (const Variable& variable : model.variables) hash.add(variable.name);
  for (const Parameter& parameter : model.parameters) hash.add(parameter.name);
  hash.add(fmt::format("{} {} {} {} {} {}", options.seed, options.time_limit.count(),
                       options.max_evaluations.value_or(0), options.restarts, options.explain,
                       options.certificate.empty()));
  for (std::size_t column = 0; column < table.columns().size(); ++column) {
    hash.add(table.columns()[column]);
    for (std::size_t row = 0; row < table.size(); ++row) hash.add(table.cell(row, column));
  }
  return hash.digits();
}

fs::path journal_of(fs::path out) { return out += ".journal"; }

void check_outputs(const Options& options, const SweepOptions& sweep) {
  std::error_code error;
  if (!sweep.out.empty()) {
    const bool has_journal = exists(journal_of(sweep.out), error);
    if (exists(sweep.out, error) && !(sweep.resume && has_journal)) {
      throw InputError(
          fault_in(sweep.out, "the file exists, and is not replaced; remove it, or name another"));
    }
    if (has_journal && !sweep.resume) {
      throw InputError(
          fault_in(journal_of(sweep.out),
                   "an earlier sweep's rows are here; add --resume, or remove the file"));
    }
  } else if (sweep.resume) {
    throw InputError("error: only a sweep with an output file can be resumed");
  }
  if (options.certificate.empty()) return;
  create_directories(options.certificate, error);
  if (error) {
    throw InputError(fault_in(options.certificate, "cannot make the folder: " + error.message()));
  }
  for (const fs::path& file : fs::directory_iterator(options.certificate)) {
    if (sweep.resume || !file.filename().string().starts_with("row-")) continue;
    throw InputError(fault_in(file, "the file exists, and is not replaced; name another folder"));
  }
}

/// Gives each lane a thread that feeds it from the schedule.
class Dispatcher {
 public:
  Dispatcher(Schedule& schedule, std::stop_source stop)
      : schedule_(schedule), stop_(std::move(stop)) {}

  void run(const std::vector<Lane>& lanes,
           const std::function<void(const SweepProgress&)>& on_progress) {
    const auto start = Clock::now();
    {
      std::vector<std::jthread> threads;
      for (const Lane& lane : lanes) threads.emplace_back([&] { guarded([&] { feed(lane); }); });
      guarded([&] {
        for (bool is_over = false; !is_over;) {
          std::unique_lock lock(mutex_);
          is_over = ended_.wait_for(lock, stop_.get_token(), std::chrono::milliseconds(100), [&] {
            return schedule_.is_done();
          }) || stop_.stop_requested();
          SweepProgress progress = schedule_.progress();
          lock.unlock();
          progress.seconds = seconds_since(start);
          if (on_progress) on_progress(progress);
        }
      });
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void guarded(const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      stop_.request_stop();
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
    }
  }

  void feed(const Lane& lane) {
    const DefaultFloatEnvironment environment;
    std::unique_lock lock(mutex_);
    while (!stop_.stop_requested()) {
      std::optional<Job> job;
      changed_.wait(lock, stop_.get_token(),
                    [&] { return (job = schedule_.next()) || schedule_.is_done(); });
      if (!job) break;
      lock.unlock();
      const JobOutcome outcome = lane(*job);
      lock.lock();
      schedule_.finish(*job, outcome);
      changed_.notify_all();
    }
    ended_.notify_all();
  }

  Schedule& schedule_;
  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::condition_variable_any ended_;
  std::exception_ptr failure_;
};

/// With a structural parameter, rows may differ in their variables.
std::vector<std::string> variables_in(const Sweep& sweep) {
  std::vector<std::string> names;
  tsl::robin_map<std::string, bool> seen;
  for (std::size_t row = 0; row < sweep.table().size(); ++row) {
    for (const std::string& name : sweep.result(row).value_or(Result{}).point.names) {
      if (seen.emplace(name, true).second) names.push_back(name);
    }
  }
  return names;
}

}  // namespace

Sweep sweep(const Problem& problem, ParameterTable table, const Options& options,
            const SweepOptions& sweep_options) {
  const DefaultFloatEnvironment environment;
  const Model& model = problem.model();
  validate(model, options);
  if (!options.checkpoint.empty()) {
    throw InputError(
        "error: a sweep keeps a journal in place of a checkpoint; use --out and --resume");
  }
  const auto store = std::make_shared<Sweep::Store>(Sweep::Store{std::move(table)});
  const std::size_t rows = store->table.size();
  const SweptParameters parameters(model, store->table);
  store->parameters = parameters.names();
  const std::string fingerprint = fingerprint_of(model, store->table, parameters.names(), options);

  std::stop_source stop;
  const std::stop_callback pass_on(options.stop, [&] { stop.request_stop(); });
  Options own = options;
  own.stop = stop.get_token();
  std::vector<Lane> lanes = local_lanes(model, parameters.names(), own);
  if (options.cluster != nullptr && options.cluster->rank() > 0) {
    serve(*options.cluster, fingerprint, lanes);
    store->journal = std::make_unique<RowJournal>(rows);
    return Sweep(store);
  }

  check_outputs(options, sweep_options);
  store->journal =
      sweep_options.out.empty()
          ? std::make_unique<RowJournal>(rows)
          : std::make_unique<RowJournal>(journal_of(sweep_options.out), fingerprint, rows);
  const std::vector<Lane> remote = options.cluster == nullptr
                                       ? std::vector<Lane>()
                                       : remote_lanes(*options.cluster, fingerprint);
  lanes.insert(lanes.end(), remote.begin(), remote.end());
  Schedule schedule(model, parameters, own, *store->journal, rows, lanes.size());
  Dispatcher(schedule, stop).run(lanes, sweep_options.on_progress);
  for (const Lane& lane : remote) lane({});

  store->is_complete = schedule.is_done();
  Sweep result(store);
  for (const Variable& variable : model.variables) store->variables.push_back(variable.name);
  if (parameters.are_structural()) store->variables = variables_in(result);
  if (store->is_complete && !sweep_options.out.empty()) save_csv(result, sweep_options.out);
  store->journal->unlock();
  return result;
}

}  // namespace gavel
