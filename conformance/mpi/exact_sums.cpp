#include "exact/kernels.hpp"
#include "spread.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("mpi/exact_sums");

template <class T>
Terms<T> own_terms(const Terms<T>& terms, const Split& split) {
  return terms.part(split[rank()], split[rank() + 1]);
}

/// The terms are dealt to the ranks in turn, so that each cell's are spread over them.
template <class T>
Terms<T> own_hand(const Terms<T>& terms) {
  Terms<T> hand;
  for (std::size_t i = rank(); i < terms.size(); i += ranks())
    hand.add(terms.cells[i], terms.values[i]);
  return hand;
}

u32 own_share(std::size_t count) {
  const Split split = even_split(count);
  return static_cast<u32>(split[rank() + 1] - split[rank()]);
}

template <class T>
void check_exact_sum(bf::Queue& queue, const std::vector<T>& own, T wanted) {
  Fenced<T> input{queue, own, 1};
  Fenced<T> result{queue, {77}};
  bf::mpi::exact_sum(queue, world(), input, result);
  check_sums(result.read(), {wanted});
  check_bits<T>({bf::mpi::exact_sum(queue, world(), input)}, {wanted});
}

template <class T>
std::vector<T> all_reduced(bf::Queue& queue, const Terms<T>& own, std::size_t cell_count,
                           const bf::AccumulatorOptions& options = {}) {
  bf::Accumulator<T> sums{queue, cell_count, options};
  spread(queue, sums, own);
  bf::mpi::all_reduce(queue, world(), sums);
  return totals_of(queue, sums);
}

TEST_CASE_TEMPLATE("exact sums over ranks give the known totals", T, f32, f64) {
  bf::Queue queue{device()};
  for (const KnownSum<T>& sum : known_sums<T>())
    check_exact_sum(queue, own_part(sum.terms, even_split(sum.terms.size())), sum.total);
  check_exact_sum<T>(queue, {}, 0);
  for (const auto& sums : {known_sums_in_every_order<T>(), sums_at_every_exponent<T>()})
    check_sums(all_reduced(queue, own_hand(in_own_cells(sums)), sums.size()), totals_of(sums));
}

TEST_CASE_TEMPLATE("exact sums over ranks have the same bits however they are split", T, f32, f64) {
  bf::Queue queue{device()};
  Generator generator{1};
  const std::size_t count = std::min<std::size_t>(max_size(), 10'007);
  const std::vector<T> zeros(37);
  for (const Mix mix : mixes) {
    const std::vector<T> values = random_terms<T>(generator, mix, count);
    const Terms<T> terms = random_terms<T>(
        generator, mix, random_cells(generator, Sharing::crowded, count, zeros.size()));
    const T total = sum_of(values);
    const std::vector<T> totals = sums_of(terms, zeros);
    for (const Split& split : splits(count)) {
      INFO("mix ", static_cast<int>(mix), ", of which this rank's start at ", split[rank()]);
      check_exact_sum(queue, own_part(values, split), total);
      check_sums(all_reduced(queue, own_terms(terms, split), zeros.size()), totals);
    }
  }
}

TEST_CASE("an exact sum over ranks takes only the terms that count") {
  bf::Queue queue{device()};
  const bf::Buffer<f32> values = bf::to_device(queue, std::vector<f32>{1, 2, NAN});
  const bf::Buffer<u32> count = bf::to_device(queue, std::vector{is_last_rank() ? 2U : 1U});
  CHECK_EQ(bf::mpi::exact_sum(queue, world(), bf::counted(values, count)), ranks() + 2);
}

TEST_CASE_TEMPLATE("after all_reduce an accumulator takes more terms and clears", T, f32, f64) {
  bf::Queue queue{device()};
  Generator generator{2};
  const std::vector<T> zeros(19);
  const std::size_t count = std::min<std::size_t>(max_size(), 3000);
  for (const bf::AccumulatorOptions options : {bf::AccumulatorOptions{}, {4096, 0x1p-30}}) {
    bf::Accumulator<T> sums{queue, zeros.size(), options};
    bf::mpi::all_reduce(queue, world(), sums);
    check_sums(totals_of(queue, sums), zeros);
    for (const Mix mix : {Mix::spoiled, options.largest ? Mix::ordinary : Mix::cancelling}) {
      const Terms<T> terms = random_terms<T>(
          generator, mix, random_cells(generator, Sharing::in_runs, count, zeros.size()));
      spread(queue, sums, own_hand(terms.part(0, count / 2)));
      bf::mpi::all_reduce(queue, world(), sums);
      spread(queue, sums, terms.part(count / 2, count));
      check_sums(totals_of(queue, sums), sums_of(terms, zeros, options.resolution));
      sums.clear(queue);
      check_bits(totals_of(queue, sums), zeros);
    }
  }
  bf::Accumulator<T> none;
  CHECK_NOTHROW(bf::mpi::all_reduce(queue, world(), none));
}

TEST_CASE_TEMPLATE("[large] no word overflows unseen in a sum over ranks", T, f32, f64) {
  bf::Queue queue{device()};
  const Terms<T> terms = terms_that_carry<T>(sizeof(T) == 4 ? 1100 : 4200);
  check_sums(all_reduced(queue, own_hand(terms), 128), sums_of(terms, std::vector<T>(128)));

  // These fill the last word, and the carries beyond it. The first rank takes them back.
  constexpr u32 times = (1U << 22U) + (1U << 19U);
  for (const bool is_narrow : {false, true}) {
    const T term = is_narrow ? T{0x1p42} : std::numeric_limits<T>::max();
    bf::Accumulator<T> sums{queue, 2,
                            is_narrow ? bf::AccumulatorOptions{term, 1} : bf::AccumulatorOptions{}};
    spread_millions<T>(queue, sums, {term, -term}, {0, 1}, own_share(times));
    bf::mpi::all_reduce(queue, world(), sums);
    check_sums(totals_of(queue, sums), {term * times, -term * times});

    sums.clear(queue);
    spread_millions<T>(queue, sums, {term}, {0}, own_share(times));
    if (rank() == 0) spread_millions<T>(queue, sums, {-term}, {0}, times - 1);
    bf::mpi::all_reduce(queue, world(), sums);
    check_sums(totals_of(queue, sums), {term, 0});
  }
}

TEST_CASE_TEMPLATE("[two ranks] a sum that all_reduce multiplies is exact until it is a NaN", T,
                   f32, f64) {
  bf::Queue queue{device()};
  bf::Accumulator<T> sums{queue, 3, {2, 1}};
  spread<T>(queue, sums, {1, -1}, {0, 2});
  // The powers of the number of ranks, in base 2^16.
  std::array<u64, 7> power{1};
  for (;;) {
    ExactSum<T> wanted;
    u64 carry = 0;
    for (int place = 0; u64 & digit : power) {
      carry += digit * ranks();
      digit = carry % 65'536;
      carry /= 65'536;
      wanted.add(std::ldexp(T{1}, 16 * place++), digit);
    }
    bf::mpi::all_reduce(queue, world(), sums);
    const T total = wanted.rounded();
    const std::vector<T> got = totals_of(queue, sums);
    if (total > T{0x1p95}) {
      check_bits(got, {NAN, 0, NAN});
      break;
    }
    // A cell holds 96 bits with the sign, so only its negative extreme is as large as that.
    check_bits(got, {total < T{0x1p95} ? total : NAN, 0, -total});
  }
}

TEST_CASE("[large] an accumulator of many chunks is summed over ranks") {
  bf::Queue queue{device()};
  constexpr std::size_t cell_count = 2'200'003;
  Terms<f32> terms;
  std::vector<f32> wanted(cell_count);
  for (std::size_t cell = cell_count % 7; cell < cell_count; cell += 3) {
    terms.add(cell, static_cast<f32>(cell), 2);
    wanted[cell] = static_cast<f32>(2 * cell);
  }
  terms.add(cell_count - 1, wanted.back() = INFINITY);
  check_sums(all_reduced(queue, own_hand(terms), cell_count, {0x1p22, 1}), wanted);
}

TEST_CASE("[two ranks] ranks whose exact sums differ in size, type or range are all refused") {
  bf::Queue queue{device()};
  const bool odd = is_last_rank();
  const std::string cause = ": another rank is in a different call, or has other types or options";
  const auto check_refused = [&](std::size_t size, const bf::AccumulatorOptions& options) {
    bf::Accumulator<f32> sums{queue, odd ? size : 2, odd ? options : bf::AccumulatorOptions{8, 1}};
    spread<f32>(queue, sums, {3}, {0});
    CHECK_REFUSED(bf::InvalidArgument, "mpi::all_reduce" + cause,
                  bf::mpi::all_reduce(queue, world(), sums));
    CHECK_EQ(totals_of(queue, sums).front(), 3);
  };
  check_refused(1, {8, 1});
  check_refused(2, {9, 1});
  check_refused(2, {8, 0.5});
  check_refused(2, {});

  bf::Accumulator<f32> floats;
  bf::Accumulator<f64> doubles;
  CHECK_REFUSED(bf::InvalidArgument, cause,
                odd ? bf::mpi::all_reduce(queue, world(), floats)
                    : bf::mpi::all_reduce(queue, world(), doubles));
}

TEST_CASE("[two ranks] an exact sum of f32 on one rank and f64 on another is refused") {
  bf::Queue queue{device()};
  CHECK_REFUSED(bf::InvalidArgument, "mpi::exact_sum: another rank is in a different call",
                is_last_rank() ? bf::mpi::exact_sum(queue, world(), bf::Span<f32>{})
                               : bf::mpi::exact_sum(queue, world(), bf::Span<f64>{}));
}

TEST_CASE("an exact sum that fails on one rank throws on all and changes nothing") {
  bf::Queue queue{device()};
  const std::string last = from_rank(ranks() - 1);
  const bf::Buffer<f32> values = bf::to_device(queue, std::vector<f32>{1});
  bf::Buffer<f32> result = bf::to_device(queue, std::vector<f32>{7, 7});
  CHECK_REFUSED(
      bf::InvalidArgument, last + "mpi::exact_sum: the result holds 2 elements",
      bf::mpi::exact_sum(queue, world(), values, result.subspan(0, is_last_rank() ? 2 : 1)));
  check_bits(bf::to_host(queue, result), {7, 7});

  bf::Accumulator<f32> sums{queue, 1};
  spread<f32>(queue, sums, {1}, {is_last_rank() ? 1 : 0});
  CHECK_REFUSED(bf::KernelFault,
                last + "spread: accumulate: ", bf::mpi::exact_sum(queue, world(), values));
  CHECK_EQ(bf::mpi::exact_sum(queue, world(), values), ranks());
}

TEST_CASE("[two ranks] an all_reduce that fails on one rank leaves every accumulator as it was") {
  bf::Queue queue{device()};
  const std::string last = from_rank(ranks() - 1);
  bf::Accumulator<f32> sums{queue, 1000};
  const std::vector<f32> zeros(sums.size());
  spread<f32>(queue, sums, {1, 0}, {0, is_last_rank() ? 1000 : 0});
  CHECK_REFUSED(bf::KernelFault,
                last + "spread: accumulate: ", bf::mpi::all_reduce(queue, world(), sums));

  std::size_t failures = 0;
  for (std::size_t room = 0;; room = (2 * room) + 256, ++failures) {
    check_bits(totals_of(queue, sums), starting_with({1}, zeros));
    try {
      const auto squeeze = is_last_rank() ? std::make_unique<Squeeze>(room) : nullptr;
      bf::mpi::all_reduce(queue, world(), sums);
      break;
    } catch (const bf::OutOfMemory& error) {
      CHECK(contains(error.what(), last + "mpi::all_reduce: "));
    }
  }
  CHECK_GT(failures, 1);
  check_bits(totals_of(queue, sums), starting_with({static_cast<f32>(ranks())}, zeros));
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
