#include "algorithms/stored/stored_file.hpp"

#include <sys/stat.h>

#include <array>
#include <charconv>
#include <cstdint>
#include <utility>

#include <bifold/detail/whole_file.hpp>
#include "hal/support/record.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t longest_heading = 64;
constexpr std::size_t piece_bytes = std::size_t{1} << 20U;
constexpr std::size_t number_bytes = sizeof(std::uint64_t);

std::string heading_of(std::string_view kind, unsigned version) {
  return cat("bifold ", kind, " ", version, "\n");
}

template <class T>
std::span<std::byte> writable_bytes_of(T& value) {
  return std::as_writable_bytes(std::span{&value, 1});
}

}  // namespace

void FileWriter::add_later(std::size_t size, std::function<void(const Sink&)> make) {
  fields_.push_back({size, std::move(make)});
}

void FileWriter::write(std::string_view call, const std::filesystem::path& path,
                       FileFormat format) const {
  const auto check = [&](std::error_code error) {
    if (error)
      throw FileError{cat(call, ": ", path.string(), ": cannot write it: ", error.message())};
  };
  check(write_whole_file(path, [&](int descriptor) {
    std::uint64_t checksum = fingerprint("");
    const Sink put = [&](std::span<const std::byte> bytes) {
      check(write_to_descriptor(descriptor, bytes));
      checksum = fingerprint(checksum, bytes);
    };
    const std::string heading = heading_of(format.kind, format.version);
    put(std::as_bytes(std::span{heading}));
    const auto put_number = [&](std::uint64_t number) { put(writable_bytes_of(number)); };
    for (const Field& field : fields_) {
      put_number(field.size);
      field.make(put);
    }
    put_number(checksum);
    return std::error_code{};
  }));
}

void FileWriter::discard() const {
  for (const Field& field : fields_) field.make([](std::span<const std::byte>) {});
}

FileReader::FileReader(std::string_view call, const std::filesystem::path& path, FileFormat format,
                       FileRelay relay)
    : subject_{cat(call, ": ", path.string(), ": ")}, relay_{std::move(relay)} {
  if (relay_.opens) find_fields(open(path, format));
  std::size_t count = fields_.size();
  relay_.broadcast(writable_bytes_of(version_));
  relay_.broadcast(writable_bytes_of(count));
  fields_.resize(count);
  relay_.broadcast(std::as_writable_bytes(std::span{fields_}));
}

bool FileReader::read_more(std::size_t most) {
  const std::size_t had = bytes_.size();
  bytes_.resize(had + most);
  bytes_.resize(had + std::fread(&bytes_[had], 1, most, file_.get()));
  if (std::ferror(file_.get()) != 0) refuse(cat("cannot read it: ", last_file_error().message()));
  return bytes_.size() == had + most;
}

FileField FileReader::open(const std::filesystem::path& path, FileFormat format) {
  file_.reset(std::fopen(path.c_str(), "rb"));
  if (!file_) refuse(cat("cannot open it: ", last_file_error().message()));

  // The heading is checked first, so that a large file of another kind is never read.
  bool more = read_more(longest_heading);
  if (bytes_.empty()) refuse("it is empty");
  const std::string start = cat("bifold ", format.kind, " ");
  const std::string_view rest =
      std::string_view{bytes_}.substr(std::min(start.size(), bytes_.size()));
  unsigned version = 0;
  std::from_chars(rest.data(), rest.data() + rest.size(), version);
  const std::string heading = heading_of(format.kind, version);
  if (version == 0 || !bytes_.starts_with(heading))
    refuse(cat("it is not a saved ", format.kind, ", which starts with \"", start, format.version,
               "\""));
  if (version > format.version) {
    refuse(cat("it has format ", version, ", but this version of Bifold reads only up to ",
               format.version, "; upgrade"));
  }

  version_ = version;
  if (struct stat about{}; more && fstat(fileno(file_.get()), &about) == 0 &&
                           S_ISREG(about.st_mode) &&
                           std::cmp_greater(about.st_size, longest_heading))
    return {heading.size(), static_cast<std::size_t>(about.st_size) - heading.size()};
  while (more) more = read_more(piece_bytes);
  file_.reset();
  return {heading.size(), bytes_.size() - heading.size()};
}

void FileReader::find_fields(const FileField& rest) {
  constexpr std::string_view damaged = "it is damaged or cut short: its checksum does not match";
  const auto number_at = [&](std::size_t offset) {
    std::uint64_t number = 0;
    read_at(offset, writable_bytes_of(number));
    return number;
  };
  if (rest.size < number_bytes) refuse(damaged);
  const std::size_t end = rest.offset + rest.size - number_bytes;
  std::uint64_t checksum = fingerprint("");
  std::vector<std::byte> piece;
  for (std::size_t at = 0; at < end; at += piece.size()) {
    piece.resize(std::min(piece_bytes, end - at));
    read_at(at, piece);
    checksum = fingerprint(checksum, piece);
  }
  if (checksum != number_at(end)) refuse(damaged);

  for (std::size_t at = rest.offset; at < end;) {
    if (end - at < number_bytes) refuse(damaged);
    const FileField next{at + number_bytes, number_at(at)};
    if (next.size > end - next.offset) refuse(damaged);
    fields_.push_back(next);
    at = next.offset + next.size;
  }
}

void FileReader::read_at(std::size_t offset, std::span<std::byte> bytes) {
  if (!file_) {
    std::ranges::copy(std::as_bytes(std::span{bytes_}).subspan(offset, bytes.size()),
                      bytes.begin());
  } else if (fseeko(file_.get(), static_cast<off_t>(offset), SEEK_SET) != 0 ||
             std::fread(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    refuse(std::feof(file_.get()) != 0 ? "it was cut short while it was being read"
                                       : cat("cannot read it: ", last_file_error().message()));
  }
}

void FileReader::read(const FileField& field,
                      const std::function<void(std::size_t, std::span<const std::byte>)>& take) {
  std::vector<std::byte> piece;
  for (std::size_t at = 0; at < field.size; at += piece.size()) {
    piece.resize(std::min(piece_bytes, field.size - at));
    if (relay_.opens) read_at(field.offset + at, piece);
    relay_.broadcast(piece);
    take(at, piece);
  }
}

void FileReader::refuse(std::string_view cause) const { throw FileError{cat(subject_, cause)}; }

FileField FileReader::field(std::string_view name, std::size_t element_size,
                            std::optional<std::size_t> count) {
  if (at_end()) refuse(cat("it is damaged: it ends before the field of ", name));
  const FileField next = fields_[next_++];
  if (next.size % element_size != 0 || (count && next.size / element_size != *count))
    refuse(cat("it is damaged: the field of ", name, " has the wrong size"));
  return next;
}

}  // namespace bifold::detail
