#pragma once

// Files that users keep. Each is a record (hal/support/record.hpp) with the heading "bifold KIND
// VERSION".

#include <bifold/error.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bifold::detail {

static_assert(std::endian::native == std::endian::little,
              "fields are stored as they lie in memory");

struct FileFormat {
  std::string_view kind;  ///< One word.
  unsigned version;       ///< The one that is written, and the newest that is read.
};

class FileWriter {
 public:
  using Sink = std::function<void(std::span<const std::byte>)>;

  template <std::ranges::contiguous_range Values>
  void add(const Values& values) {
    const std::span bytes = std::as_bytes(std::span{values});
    add_later(bytes.size(), [copy = std::vector<std::byte>{bytes.begin(), bytes.end()}](
                                const Sink& sink) { sink(copy); });
  }

  /// A field that is never held whole: `make` gives its sink `size` bytes, in any pieces.
  void add_later(std::size_t size, std::function<void(const Sink&)> make);

  /// Whole or not at all. Throws FileError.
  void write(std::string_view call, const std::filesystem::path& path, FileFormat format) const;

  /// Makes each field and writes nothing, for a process that only helps another to make them.
  void discard() const;

 private:
  struct Field {
    std::size_t size;
    std::function<void(const Sink&)> make;
  };

  std::vector<Field> fields_;
};

/// In bytes.
struct FileField {
  std::size_t offset = 0;
  std::size_t size = 0;
};

/// For processes that read a file in step. One opens it, and `broadcast` gives all its bytes.
struct FileRelay {
  bool opens = true;
  std::function<void(std::span<std::byte>)> broadcast = [](std::span<std::byte>) {};
};

/// Gives a file's fields in order. Whatever is wrong, it throws FileError with the cause. It reads
/// the file twice, first for its checksum, and holds it in memory only if it is a pipe.
class FileReader {
 public:
  FileReader(std::string_view call, const std::filesystem::path& path, FileFormat format,
             FileRelay relay = {});
  FileReader(const FileReader&) = delete;
  FileReader& operator=(const FileReader&) = delete;
  ~FileReader() = default;

  [[nodiscard]] unsigned version() const noexcept { return version_; }
  [[nodiscard]] bool at_end() const noexcept { return next_ == fields_.size(); }

  /// Passes the next field, which must hold whole elements, and `count` of them if that is given.
  FileField field(std::string_view name, std::size_t element_size,
                  std::optional<std::size_t> count = {});

  /// Gives `take` each piece of the field, with its offset there. Offsets are multiples of 1 MiB.
  void read(const FileField& field,
            const std::function<void(std::size_t, std::span<const std::byte>)>& take);

  template <class T>
  std::vector<T> list(std::string_view name, std::optional<std::size_t> count = {}) {
    const FileField next = field(name, sizeof(T), count);
    std::vector<T> values(next.size / sizeof(T));
    read(next, [&](std::size_t offset, std::span<const std::byte> piece) {
      std::ranges::copy(piece, std::as_writable_bytes(std::span{values}).subspan(offset).begin());
    });
    return values;
  }

  template <class T>
  T one(std::string_view name) {
    return list<T>(name, 1).front();
  }

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  struct Closer {
    void operator()(std::FILE* file) const noexcept { static_cast<void>(std::fclose(file)); }
  };

  /// Checks the heading, and returns the part of the file that follows it.
  FileField open(const std::filesystem::path& path, FileFormat format);
  bool read_more(std::size_t most);
  void find_fields(const FileField& rest);
  void read_at(std::size_t offset, std::span<std::byte> bytes);

  std::string subject_;
  FileRelay relay_;
  std::unique_ptr<std::FILE, Closer> file_;  // null once `bytes_` has all of a pipe
  std::string bytes_;
  std::vector<FileField> fields_;
  std::size_t next_ = 0;
  unsigned version_ = 0;
};

}  // namespace bifold::detail
