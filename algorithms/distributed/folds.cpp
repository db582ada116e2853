#include <bifold/detail/distributed.hpp>
#include <bifold/reduce.hpp>

#include <algorithm>

#include "algorithms/distributed/fold_tree.hpp"
#include "hal/fusion/fuse.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/runtime/spans.hpp"
#include "hal/scan/dispatch.hpp"

namespace bifold::detail {
namespace {

// What must be the same on all ranks. A struct's initial value is left out, for its padding.
std::string terms_of(const Fold& fold) {
  std::string terms = cat(signature_of({&fold}), fold.seeded ? 1 : 0);
  if (fold.type.kind == Kind::record) return terms;
  for (const std::byte byte : fold.seed) terms += static_cast<char>(byte);
  return terms;
}

std::size_t known_length(const Checks& check, const Spans& spans) {
  const LengthArgument length = spans.length();
  if (length.is_counted()) check.refuse("an operand is a counted span; give the part that counts");
  return length.capacity;
}

void scan_piece(Queue& queue, Fold fold, bool inclusive, Formula input, const Region& output,
                const FoldTree::Piece& piece) {
  if (piece.initial) {
    fold.seed = fold.empty = *piece.initial;
    fold.seeded = true;
  }
  Region& elements = input.terms.front().list.elements;
  elements = slice(elements, piece.first, piece.count);
  dispatch_scan(queue,
                {fold, input, {piece.count}, inclusive, slice(output, piece.first, piece.count)});
  if (inclusive && piece.last)
    upload(queue, *piece.last, slice(output, piece.first + piece.count - 1, 1));
}

// Calls `write` with an element on the device, and brings that to the host if the place is there.
void write_to(Queue& queue, const ResultPlace& place, const auto& write) {
  if (const auto* region = std::get_if<Region>(&place)) return write(*region);
  const auto bytes = std::get<std::span<std::byte>>(place);
  const Scratch result{queue, 1, bytes.size()};
  write(result.region());
  download(queue, result.region(), bytes);
}

void store_result(Queue& queue, const Fold& fold, const Bytes& total, const ResultPlace& place) {
  Fold last_step = bare_fold(fold);
  if (last_step.storing != fold.storing) {
    last_step.storing = fold.storing;
    const Scratch sum{queue, 1, total.size()};
    upload(queue, total, sum.region());
    write_to(queue, place, [&](const Region& result) {
      dispatch_scan(queue, {last_step, formula_of(fold, {sum.region()}), {1}, true, {}, result});
    });
  } else if (const auto* region = std::get_if<Region>(&place)) {
    upload(queue, total, *region);
  } else {
    std::ranges::copy(total, std::get<std::span<std::byte>>(place).begin());
  }
}

// A result on the host comes without its type. A struct's is left out, for its padding.
void end_with_result(Call& call, const Fold& fold, const ResultPlace& place) {
  if (const auto* region = std::get_if<Region>(&place)) return call.end({{"the result", *region}});
  if (fold.type.kind == Kind::record) return call.end();
  const auto bytes = std::get<std::span<std::byte>>(place);
  const std::size_t size = fold.type.size / (fold.type.kind == Kind::complex ? 2 : fold.type.lanes);
  const bool is_float = fold.type.kind == Kind::floating || fold.type.kind == Kind::complex;
  FindScalars scalars = nullptr;
  if (size == 2) scalars = scalars_of<std::uint16_t>;
  if (size == 4) scalars = is_float ? scalars_of<float> : scalars_of<std::uint32_t>;
  if (size == 8) scalars = is_float ? scalars_of<double> : scalars_of<std::uint64_t>;
  call.end({{"the result", {nullptr, 0, bytes.size() / size, size, scalars}, bytes.data()}});
}

}  // namespace

void scan_across(Queue& queue, Collective& collective, const Fold& fold, bool inclusive,
                 const Formula& input, const Region& output, const std::optional<Region>& total) {
  const std::string_view call = inclusive ? "mpi::inclusive_scan" : "mpi::exclusive_scan";
  if (collective.size() == 1) return scan(call, queue, fold, inclusive, input, {output}, total);

  Call recorded{call, queue};
  const Checks name{call};
  collective.attempt([&] {
    const Checks check{call, queue};
    check.supported(fold);
    Spans spans{check};
    spans.reads(input);
    spans.overwrites("the output", {output});
    if (total) spans.writes_one("the total", *total);
  });
  collective.agree(call, cat(terms_of(fold), total ? 1 : 0));

  FoldTree tree{name, queue, collective, fold, input, output.count};
  const std::vector<FoldTree::Piece> pieces = tree.pieces();
  const Bytes sum = total ? tree.total() : Bytes{};
  // No rank writes until it is known that all have sent true values.
  collective.agree(call);
  attempt_as(name, collective, [&] {
    for (const FoldTree::Piece& piece : pieces)
      scan_piece(queue, fold, inclusive, input, output, piece);
    if (total) upload(queue, sum, *total);
  });
  collective.agree(call);
  const Named written{"the output", output};
  total ? recorded.end({written, {"the total", *total}}) : recorded.end({written});
}

void reduce_across(std::string_view call, Queue& queue, Collective& collective, const Fold& fold,
                   const Formula& input, const ResultPlace& result) {
  const auto checked_length = [&] {
    const Checks check{call, queue};
    check.supported(fold);
    Spans spans{check};
    spans.reads(input);
    if (const auto* region = std::get_if<Region>(&result)) spans.writes_one("the result", *region);
    return known_length(check, spans);
  };
  Call recorded{call, queue};
  const Checks name{call};
  if (collective.size() == 1) {
    const std::size_t count = checked_length();
    name.naming_the_call([&] {
      write_to(queue, result, [&](const Region& region) {
        dispatch_scan(queue, {fold, input, {count}, true, {}, region});
      });
    });
    return end_with_result(recorded, fold, result);
  }

  std::size_t count = 0;
  collective.attempt([&] { count = checked_length(); });
  collective.agree(call, terms_of(fold));
  const Bytes total = FoldTree{name, queue, collective, fold, input, count}.total();
  collective.agree(call);
  attempt_as(name, collective, [&] { store_result(queue, fold, total, result); });
  collective.agree(call);
  end_with_result(recorded, fold, result);
}

}  // namespace bifold::detail
