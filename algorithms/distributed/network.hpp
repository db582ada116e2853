#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace bifold::detail {

/// What the distributed algorithms ask of MPI. No span here reaches 2^31 bytes.
class Network {
 public:
  using Words = std::span<std::uint64_t>;

  struct Message {
    std::span<std::byte> bytes;
    std::size_t partner;
  };

  Network() = default;
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  virtual ~Network() = default;

  // All ranks make these calls. The first three work in place, word by word.

  virtual void maximize(Words words) = 0;
  virtual void sum(Words words) = 0;
  virtual void sum_lower_ranks(Words words) = 0;
  virtual void broadcast(std::span<std::byte> bytes, std::size_t root) = 0;

  /// Gives each rank its word, and returns the one that each had for this rank.
  virtual std::vector<std::uint64_t> deal(const std::vector<std::uint64_t>& words) = 0;

  /// Sends and receives at once. An empty side is left out, and `in` may have room to spare.
  virtual void pass(std::span<const std::byte> out, std::size_t to, std::span<std::byte> in,
                    std::size_t from) = 0;

  /// Sends and receives all of these at once, at most one each way for a partner.
  virtual void pass_all(const std::vector<Message>& out, const std::vector<Message>& in) = 0;

  /// All that this rank has given MPI to send, the buffers of collectives included.
  [[nodiscard]] virtual std::uint64_t bytes_sent() const noexcept = 0;
};

}  // namespace bifold::detail
