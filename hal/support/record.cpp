#include "hal/support/record.hpp"

#include <cstddef>

namespace bifold::detail {
namespace {

constexpr std::size_t number_width = 8;

void put_number(std::string& record, std::uint64_t number) {
  for (std::size_t i = 0; i < number_width; ++i) record += static_cast<char>(number >> (8 * i));
}

std::uint64_t number_at(std::string_view bytes) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < number_width; ++i) {
    number |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  }
  return number;
}

}  // namespace

std::uint64_t fingerprint(std::string_view bytes) noexcept {
  return fingerprint(0xcbf29ce484222325, std::as_bytes(std::span{bytes}));
}

std::uint64_t fingerprint(std::uint64_t so_far, std::span<const std::byte> bytes) noexcept {
  for (const std::byte byte : bytes)
    so_far = (so_far ^ std::to_integer<unsigned>(byte)) * 0x100000001b3;
  return so_far;
}

std::string seal(std::string_view heading, std::span<const std::string_view> fields) {
  std::string record{heading};
  for (const std::string_view field : fields) {
    put_number(record, field.size());
    record += field;
  }
  put_number(record, fingerprint(record));
  return record;
}

std::optional<std::vector<std::string_view>> unseal(std::string_view heading,
                                                    std::string_view record) {
  if (!record.starts_with(heading) || record.size() < heading.size() + number_width) return {};
  std::string_view rest = record.substr(0, record.size() - number_width);
  if (fingerprint(rest) != number_at(record.substr(rest.size()))) return {};

  std::vector<std::string_view> fields;
  for (rest.remove_prefix(heading.size()); !rest.empty();) {
    if (rest.size() < number_width || number_at(rest) > rest.size() - number_width) return {};
    fields.push_back(rest.substr(number_width, number_at(rest)));
    rest.remove_prefix(number_width + fields.back().size());
  }
  return fields;
}

}  // namespace bifold::detail
