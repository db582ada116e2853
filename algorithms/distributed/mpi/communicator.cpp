#include <bifold/error.hpp>
#include <bifold/mpi.hpp>

#include <algorithm>
#include <array>

#include "algorithms/distributed/collective.hpp"
#include "hal/support/text.hpp"

namespace bifold::mpi {
namespace {

using bifold::detail::cat;

// Unless the user's communicator returns errors, MPI has already ended the job.
void check(int status, std::string_view call) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw Error{cat(call, " failed: ", text.data())};
}

bool holds(int (*ask)(int*)) {
  int answer = 0;
  check(ask(&answer), "asking for MPI's state");
  return answer != 0;
}

int answer_of(int (*ask)(MPI_Comm, int*), MPI_Comm communicator) {
  int answer = 0;
  check(ask(communicator, &answer), "asking about the communicator");
  return answer;
}

int as_int(std::size_t number) { return static_cast<int>(number); }

class MpiNetwork final : public bifold::detail::Network {
 public:
  // A duplicate keeps Bifold's messages apart from the user's.
  explicit MpiNetwork(MPI_Comm communicator) {
    check(MPI_Comm_dup(communicator, &ranks_), "MPI_Comm_dup");
  }

  ~MpiNetwork() override {
    if (int over = 0; MPI_Finalized(&over) == MPI_SUCCESS && over == 0) MPI_Comm_free(&ranks_);
  }

  void maximize(Words words) override { combine(words, MPI_MAX); }
  void sum(Words words) override { combine(words, MPI_SUM); }

  void sum_lower_ranks(Words words) override {
    bytes_sent_ += words.size_bytes();
    check(
        MPI_Exscan(MPI_IN_PLACE, words.data(), as_int(words.size()), MPI_UINT64_T, MPI_SUM, ranks_),
        "MPI_Exscan");
    if (answer_of(MPI_Comm_rank, ranks_) == 0) std::ranges::fill(words, 0);
  }

  void broadcast(std::span<std::byte> bytes, std::size_t root) override {
    bytes_sent_ += bytes.size();
    check(MPI_Bcast(bytes.data(), as_int(bytes.size()), MPI_BYTE, as_int(root), ranks_),
          "MPI_Bcast");
  }

  std::vector<std::uint64_t> deal(const std::vector<std::uint64_t>& words) override {
    bytes_sent_ += std::span{words}.size_bytes();
    std::vector<std::uint64_t> dealt(words.size());
    check(MPI_Alltoall(words.data(), 1, MPI_UINT64_T, dealt.data(), 1, MPI_UINT64_T, ranks_),
          "MPI_Alltoall");
    return dealt;
  }

  void pass(std::span<const std::byte> out, std::size_t to, std::span<std::byte> in,
            std::size_t from) override {
    bytes_sent_ += out.size();
    check(MPI_Sendrecv(out.data(), as_int(out.size()), MPI_BYTE,
                       out.empty() ? MPI_PROC_NULL : as_int(to), 0, in.data(), as_int(in.size()),
                       MPI_BYTE, in.empty() ? MPI_PROC_NULL : as_int(from), 0, ranks_,
                       MPI_STATUS_IGNORE),
          "MPI_Sendrecv");
  }

  void pass_all(const std::vector<Message>& out, const std::vector<Message>& in) override {
    std::vector<MPI_Request> requests(in.size() + out.size(), MPI_REQUEST_NULL);
    auto next = requests.begin();
    for (const auto& [bytes, from] : in) {
      check(MPI_Irecv(bytes.data(), as_int(bytes.size()), MPI_BYTE, as_int(from), 0, ranks_,
                      &*next++),
            "MPI_Irecv");
    }
    for (const auto& [bytes, to] : out) {
      bytes_sent_ += bytes.size();
      check(
          MPI_Isend(bytes.data(), as_int(bytes.size()), MPI_BYTE, as_int(to), 0, ranks_, &*next++),
          "MPI_Isend");
    }
    check(MPI_Waitall(as_int(requests.size()), requests.data(), MPI_STATUSES_IGNORE),
          "MPI_Waitall");
  }

  [[nodiscard]] std::uint64_t bytes_sent() const noexcept override { return bytes_sent_; }

 private:
  // Some MPIs compare unsigned words as signed ones, so they are shifted into that order.
  void combine(Words words, MPI_Op op) {
    bytes_sent_ += words.size_bytes();
    const std::uint64_t shift = op == MPI_MAX ? std::uint64_t{1} << 63U : 0;
    for (std::uint64_t& word : words) word ^= shift;
    check(MPI_Allreduce(MPI_IN_PLACE, words.data(), as_int(words.size()),
                        op == MPI_MAX ? MPI_INT64_T : MPI_UINT64_T, op, ranks_),
          "MPI_Allreduce");
    for (std::uint64_t& word : words) word ^= shift;
  }

  MPI_Comm ranks_ = MPI_COMM_NULL;
  std::uint64_t bytes_sent_ = 0;
};

void check_usable(MPI_Comm communicator) {
  const auto refuse = [](std::string_view cause) {
    throw InvalidArgument{cat("mpi::Communicator: ", cause)};
  };
  if (!holds(MPI_Initialized)) refuse("MPI is not running; call MPI_Init first");
  if (holds(MPI_Finalized)) refuse("MPI_Finalize has been called");
  if (communicator == MPI_COMM_NULL) refuse("the communicator is MPI_COMM_NULL");
  if (answer_of(MPI_Comm_test_inter, communicator) != 0)
    refuse("this is an intercommunicator; merge it with MPI_Intercomm_merge");
}

int rank_on_node(MPI_Comm communicator) {
  MPI_Comm node = MPI_COMM_NULL;
  check(MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node),
        "MPI_Comm_split_type");
  const int rank = answer_of(MPI_Comm_rank, node);
  check(MPI_Comm_free(&node), "MPI_Comm_free");
  return rank;
}

}  // namespace

Communicator::Communicator(MPI_Comm communicator) {
  check_usable(communicator);
  rank_ = answer_of(MPI_Comm_rank, communicator);
  size_ = answer_of(MPI_Comm_size, communicator);
  node_rank_ = rank_on_node(communicator);
  collective_ = std::make_shared<bifold::detail::Collective>(
      std::make_unique<MpiNetwork>(communicator), static_cast<std::size_t>(rank_),
      static_cast<std::size_t>(size_));
}

Device Communicator::choose_device() const {
  const auto choose = [&] {
    return bifold::detail::device_for(static_cast<std::size_t>(node_rank_));
  };
  together([&] { static_cast<void>(choose()); });
  return choose();
}

std::uint64_t Communicator::bytes_sent() const noexcept {
  return collective_->network().bytes_sent();
}

void Communicator::together(const std::function<void()>& work) const {
  collective_->together(work);
}

}  // namespace bifold::mpi
