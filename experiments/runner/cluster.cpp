// A rank sends a Request, with its finished games and the number that it wants next. Rank 0 sends
// a Reply, with tasks or with `stop`. No rank sends twice without hearing back, so no two sends
// can block each other.
#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/experiments/runner/cluster.hpp>
#include <pitlab/experiments/runner/signature.hpp>

#include <fmt/format.h>

#ifdef PITLAB_WITH_MPI
#include <mpi.h>
#endif

#include <cstdlib>
#include <set>
#include <thread>

namespace pitlab::internal {
namespace {

// The number of ranks that mpirun or Slurm says it started, or 0 if neither started this process.
// Throws InputError for tasks that Slurm started without the means to form a cluster.
int launched_ranks() {
  const auto number = [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::atoi(value) : 0;
  };
  const int by_slurm = std::getenv("PMIX_RANK") != nullptr ? number("SLURM_STEP_NUM_TASKS") : 0;
  const int ranks = std::max({number("OMPI_COMM_WORLD_SIZE"), number("PMI_SIZE"), by_slurm});
  if (const int tasks = number("SLURM_STEP_NUM_TASKS"); ranks == 0 && tasks > 1) {
    throw InputError(
        fmt::format("srun started {} tasks that cannot reach each other. Pass --mpi=pmix to srun "
                    "(or --mpi=pmi2; "
                    "`srun --mpi=list` says which it has). For separate runs, start each with its "
                    "own `srun -n 1`",
                    tasks));
  }
  return ranks;
}

}  // namespace

#ifndef PITLAB_WITH_MPI

Cluster::Cluster() {
  if (launched_ranks() > 1) {
    throw InputError(
        fmt::format("started as {} ranks, but this pitlab was built without MPI. Install "
                    "libopenmpi-dev and run scripts/build, or start one process",
                    launched_ranks()));
  }
}

Cluster::~Cluster() = default;

void Cluster::serve(const std::function<Experiment(std::vector<Config>)>& /*prepare*/) {
  throw std::logic_error("there is only rank 0");
}

void Cluster::with_workers(const Experiment& /*experiment*/, const Signatures& /*signatures*/,
                           UserCode& /*code*/, const Coordinator& /*coordinate*/) {
  throw std::logic_error("there is only rank 0");
}

#else

namespace {

// A blocking receive would spin on a core that the games need.
constexpr std::chrono::microseconds kMessagePoll{200};

struct Message {
  int from;
  std::string bytes;
};

struct Reply {
  bool stop = false;
  // The first reply to a rank describes the run in these three members, and has no tasks.
  std::vector<std::string> configs{};
  std::vector<std::string> networks{};
  std::uint64_t signature = 0;
  std::deque<Task> tasks{};

  static void fields(auto& self, auto& visit) {
    visit(self.stop, self.configs, self.networks, self.signature, self.tasks);
  }
};

struct Request {
  std::int64_t games_wanted = 0;
  bool idle = true;  // The rank has no games under way.
  std::string error{};
  std::vector<Batch> finished{};
  std::vector<CodeDigest> code{};  // Sent once, before the rank is given any game.

  static void fields(auto& self, auto& visit) {
    visit(self.games_wanted, self.idle, self.error, self.finished, self.code);
  }
};

void send_to(int rank, const auto& message) {
  std::string bytes;
  ByteWriter{bytes}(message);
  MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, rank, 0, MPI_COMM_WORLD);
}

std::optional<Message> try_receive() {
  int arrived = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &arrived, &status);
  if (arrived == 0) return {};
  int size = 0;
  MPI_Get_count(&status, MPI_BYTE, &size);
  std::string bytes(size, '\0');
  MPI_Recv(bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return Message{status.MPI_SOURCE, std::move(bytes)};
}

Message receive() {
  for (;;) {
    if (auto message = try_receive()) return std::move(*message);
    std::this_thread::sleep_for(kMessagePoll);
  }
}

Reply ask_rank_0(const Request& request) {
  send_to(0, request);
  Reply reply;
  ByteReader{receive().bytes}(reply);
  return reply;
}

// Plays the tasks of `reply`, and of each later reply, until one says to stop.
void play_for_rank_0(WorkerPool& pool, Reply& reply) {
  std::int64_t games_under_way = 0;
  while (!reply.stop) {
    TaskQueue queue{std::move(reply.tasks)};
    games_under_way += queue.games();
    pool.submit(std::move(queue));
    Request request;
    if (games_under_way > 0) request.finished = pool.collect(std::chrono::milliseconds(200));
    for (const Batch& batch : request.finished) games_under_way -= batch.size();
    request.games_wanted = pool.games_wanted();
    request.idle = games_under_way == 0;
    reply = ask_rank_0(request);
  }
}

}  // namespace

// Rank 0's view of all the workers: its own threads, and the other ranks.
class Cluster::RankPool final : public WorkerPool {
 public:
  RankPool(Cluster& cluster, WorkerPool& local, const Experiment& experiment,
           const Signatures& signatures, UserCode& code)
      : cluster_(cluster), local_(local), code_(code) {
    first_reply_.signature = combined_signature(signatures);
    for (const Config& config : experiment.configs)
      first_reply_.configs.push_back(config.resolved());
    for (const NetworkPointer& network : networks_in(first_reply_.configs.back()))
      first_reply_.networks.push_back(network->bytes());
  }

  std::int64_t games_wanted() override {
    locally_wanted_ = local_.games_wanted();
    return total_wanted();
  }

  // If there are fewer games than are wanted, each rank gets a share in proportion to its request.
  // An idle rank whose share is nothing gets no reply yet, so that it waits instead of polling.
  void submit(TaskQueue queue) override {
    std::int64_t demand = total_wanted();
    std::int64_t supply = queue.games();
    std::erase_if(cluster_.waiting_, [&](const WaitingRank& waiting) {
      std::int64_t share =
          waiting.games_wanted == 0 ? 0 : (supply * waiting.games_wanted + demand - 1) / demand;
      demand -= waiting.games_wanted;
      supply -= share;
      if (share == 0 && waiting.idle) return false;
      Reply reply;
      while (share > 0) {
        reply.tasks.push_back(queue.take(share));
        share -= reply.tasks.back().games();
      }
      send_to(waiting.rank, reply);
      return true;
    });
    local_.submit(std::move(queue));
  }

  std::vector<Batch> collect(std::chrono::microseconds /*longest_wait*/) override {
    if (!failure_.empty()) throw std::runtime_error(failure_);
    std::vector<Batch> finished = local_.collect(kMessagePoll);
    while (const auto message = try_receive()) {
      if (known_ranks_.insert(message->from).second) {
        send_to(message->from, first_reply_);
        continue;
      }
      Request request;
      ByteReader{message->bytes}(request);
      if (const auto difference = code_.difference_from(request.code)) {
        request.error = fmt::format("its code is not rank 0's: {}. Give every host the same files",
                                    *difference);
      }
      if (!request.error.empty())
        failure_ = fmt::format("rank {}: {}", message->from, request.error);
      cluster_.waiting_.push_back({message->from, request.games_wanted, request.idle});
      std::ranges::move(request.finished, std::back_inserter(finished));
    }
    return finished;
  }

 private:
  [[nodiscard]] std::int64_t total_wanted() const {
    std::int64_t total = locally_wanted_;
    for (const WaitingRank& waiting : cluster_.waiting_) total += waiting.games_wanted;
    return total;
  }

  Cluster& cluster_;
  WorkerPool& local_;
  UserCode& code_;
  Reply first_reply_;
  std::set<int> known_ranks_;  // The ranks that have been sent the first reply.
  std::int64_t locally_wanted_ = 0;
  std::string failure_;
};

Cluster::Cluster() {
  const int launched = launched_ranks();
  if (launched <= 1) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  if (size_ > 1) return;
  MPI_Finalize();
  throw InputError(fmt::format(
      "started as {} ranks, but MPI sees only this one. The launcher belongs to another MPI than "
      "pitlab was built with; use that one's mpirun",
      launched));
}

Cluster::~Cluster() {
  if (alone()) return;
  if (is_rank_0()) {
    const Reply stop{.stop = true};
    for (const WaitingRank& waiting : waiting_) send_to(waiting.rank, stop);
    for (auto stopped = std::ssize(waiting_); stopped < size_ - 1; ++stopped)
      send_to(receive().from, stop);
  }
  MPI_Finalize();
}

void Cluster::with_workers(const Experiment& experiment, const Signatures& signatures,
                           UserCode& code, const Coordinator& coordinate) {
  with_local_workers(experiment, thread_count(), [&](WorkerPool& local) {
    RankPool all(*this, local, experiment, signatures, code);
    coordinate(all);
  });
}

void Cluster::serve(const std::function<Experiment(std::vector<Config>)>& prepare) {
  Reply reply = ask_rank_0({});
  if (reply.stop) return;
  try {
    for (const std::string& file : reply.networks) pin_network(load_network(file, "from rank 0"));
    const Experiment experiment =
        prepare(std::vector<Config>(reply.configs.begin(), reply.configs.end()));
    UserCode code(experiment);
    experiment.check_agents_start();
    if (combined_signature(signatures_of(experiment)) != reply.signature)
      throw std::runtime_error("its build of pitlab plays differently from rank 0's");
    reply = ask_rank_0({.idle = false, .code = code.digests()});
    with_local_workers(experiment, thread_count(),
                       [&](WorkerPool& pool) { play_for_rank_0(pool, reply); });
  } catch (const std::exception& failure) {
    while (!reply.stop) reply = ask_rank_0({.error = failure.what()});
  }
}

#endif

}  // namespace pitlab::internal
