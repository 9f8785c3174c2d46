// A rank sends its finished games and says how many it wants; rank 0 answers with orders, or
// with stop. Nobody sends twice without hearing back, so no two sends can block each other.
#include <pitlab/agents/network/library.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/parallel.hpp>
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

int launched_ranks() {
  const auto number = [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::atoi(value) : 0;
  };
  const int by_slurm = std::getenv("PMIX_RANK") != nullptr ? number("SLURM_STEP_NUM_TASKS") : 0;
  return std::max({number("OMPI_COMM_WORLD_SIZE"), number("PMI_SIZE"), by_slurm});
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

std::unique_ptr<Workforce> Cluster::make_workforce(const Experiment& /*experiment*/,
                                                   const Signatures& /*signatures*/) {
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
  // Only in the first reply to a rank.
  std::vector<std::string> configs{};
  std::vector<std::string> networks{};
  std::uint64_t signatures = 0;
  std::deque<Order> orders{};

  static void fields(auto& self, auto& visit) {
    visit(self.stop, self.configs, self.networks, self.signatures, self.orders);
  }
};

struct Return {
  std::int64_t wanted = 0;
  bool idle = true;
  std::string error;
  std::vector<Batch> batches;

  static void fields(auto& self, auto& visit) {
    visit(self.wanted, self.idle, self.error, self.batches);
  }
};

std::uint64_t digest_of(const Signatures& signatures) {
  std::uint64_t digest = 0;
  for (const auto& signature : signatures) digest = combine(digest, signature.second);
  return digest;
}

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
  for (;; std::this_thread::sleep_for(kMessagePoll)) {
    if (auto message = try_receive()) return std::move(*message);
  }
}

}  // namespace

class Cluster::RankWorkforce final : public Workforce {
 public:
  RankWorkforce(Cluster& cluster, const Experiment& experiment, const Signatures& signatures)
      : cluster_(cluster),
        signatures_(digest_of(signatures)),
        own_(make_local_workforce(experiment, thread_count())) {
    for (const Config& config : experiment.stages) configs_.push_back(config.resolved());
    for (const NetworkPointer& network : networks_in(configs_.back()))
      networks_.push_back(network->file());
  }

  std::int64_t wanted() override {
    std::int64_t total = own_wanted_ = own_->wanted();
    for (const Request& request : cluster_.waiting_) total += request.wanted;
    return total;
  }

  // Too few games are shared out in proportion. An idle rank is left waiting until there is work.
  void submit(Orders orders) override {
    std::int64_t demand = own_wanted_;
    for (const Request& request : cluster_.waiting_) demand += request.wanted;
    std::int64_t supply = orders.games();
    std::erase_if(cluster_.waiting_, [&](const Request& request) {
      std::int64_t count =
          request.wanted == 0 ? 0 : (supply * request.wanted + demand - 1) / demand;
      demand -= request.wanted;
      supply -= count;
      if (count == 0 && request.idle) return false;
      Reply reply;
      for (; count > 0; count -= reply.orders.back().end - reply.orders.back().begin)
        reply.orders.push_back(orders.take(count));
      send_to(request.rank, reply);
      return true;
    });
    own_->submit(std::move(orders));
  }

  std::vector<Batch> collect(std::chrono::microseconds /*longest_wait*/) override {
    if (!failure_.empty()) throw std::runtime_error(failure_);
    std::vector<Batch> all = own_->collect(kMessagePoll);
    while (const auto message = try_receive()) {
      if (welcomed_.insert(message->from).second) {
        send_to(message->from, Reply{false, configs_, networks_, signatures_});
        continue;
      }
      Return returned;
      ByteReader{message->bytes}(returned);
      if (!returned.error.empty())
        failure_ = fmt::format("rank {}: {}", message->from, returned.error);
      cluster_.waiting_.push_back({message->from, returned.wanted, returned.idle});
      std::ranges::move(returned.batches, std::back_inserter(all));
    }
    return all;
  }

 private:
  Cluster& cluster_;
  std::vector<std::string> configs_;
  std::vector<std::string> networks_;
  std::uint64_t signatures_;
  std::set<int> welcomed_;
  std::unique_ptr<Workforce> own_;
  std::int64_t own_wanted_ = 0;
  std::string failure_;
};

Cluster::Cluster() : joined_(launched_ranks() > 1) {
  if (!joined_) return;
  const int launched = launched_ranks();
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
  if (!joined_) return;
  for (int stopped = 0; leads() && stopped < size_ - 1; ++stopped)
    send_to(stopped < std::ssize(waiting_) ? waiting_[stopped].rank : receive().from, Reply{true});
  MPI_Finalize();
}

void Cluster::serve(const std::function<Experiment(std::vector<Config>)>& prepare) {
  std::optional<Experiment> experiment;
  std::unique_ptr<Workforce> workforce;
  std::int64_t outstanding = 0;
  for (Return returned;;) {
    send_to(0, std::exchange(returned, {}));
    Reply reply;
    ByteReader{receive().bytes}(reply);
    if (reply.stop) return;
    try {
      if (!workforce) {
        for (const std::string& file : reply.networks)
          keep_network(hold_network(file, "from rank 0"));
        experiment.emplace(
            prepare(std::vector<Config>(reply.configs.begin(), reply.configs.end())));
        experiment->start_each_agent();
        if (digest_of(signatures_of(*experiment)) != reply.signatures)
          throw std::runtime_error("its build of pitlab plays differently from rank 0's");
        workforce = make_local_workforce(*experiment, thread_count());
      }
      Orders orders{std::move(reply.orders)};
      outstanding += orders.games();
      workforce->submit(std::move(orders));
      if (outstanding > 0) returned.batches = workforce->collect(std::chrono::milliseconds(200));
      for (const Batch& batch : returned.batches) outstanding -= batch.end - batch.begin;
      returned.wanted = workforce->wanted();
      returned.idle = outstanding == 0;
    } catch (const std::exception& failure) {
      returned.error = failure.what();
    }
  }
}

std::unique_ptr<Workforce> Cluster::make_workforce(const Experiment& experiment,
                                                   const Signatures& signatures) {
  return std::make_unique<RankWorkforce>(*this, experiment, signatures);
}

#endif

}  // namespace pitlab::internal
