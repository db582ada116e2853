#include "peers.hpp"

void bench::add_host_sort(Peers& /*peers*/, bf::Queue& /*queue*/,
                          const bf::Span<std::uint32_t>& /*keys*/,
                          const bf::Span<std::uint32_t>& /*values*/) {}
