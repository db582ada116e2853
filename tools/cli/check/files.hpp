#pragma once

#include <bifold/source.hpp>

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "finding.hpp"

namespace check {

/// One of the user's files.
class File {
 public:
  /// `name` is what `#include` knows it by. Throws formats::FileError.
  File(const std::filesystem::path& path, std::string_view name);

  [[nodiscard]] const std::string& path() const noexcept { return path_; }
  [[nodiscard]] const bifold::Source& source() const noexcept { return source_; }

  [[nodiscard]] std::size_t line_count() const noexcept { return lines_.size(); }

  /// Empty if there is no such line.
  [[nodiscard]] std::string_view line(std::size_t number) const;

  /// Whether a comment on the finding's line, or alone on the line above, allows its rule.
  [[nodiscard]] bool allows(const Finding& finding) const;

 private:
  std::string path_;
  bifold::Source source_;
  std::vector<std::string> lines_;
};

/// The files of one program: the main one, and then all that it may include.
class ProgramFiles {
 public:
  /// An include is sought beside the file that names it, then in `folders`, and then among `named`
  /// by its name without the folder, which is how `bifold_embed_kernels` names files.
  ProgramFiles(const std::filesystem::path& main, std::span<const std::string> folders,
               std::span<const std::string> named);

  [[nodiscard]] const File& main() const { return files_.front(); }
  [[nodiscard]] std::span<const File> all() const { return files_; }
  [[nodiscard]] std::span<const File> includes() const { return all().subspan(1); }

  /// The file that a compiler's messages call so; null for the library's texts and the defines.
  [[nodiscard]] const File* find(std::string_view name) const;

  [[nodiscard]] bool mentions(std::string_view text) const;
  [[nodiscard]] bool allows(const Finding& finding) const;

 private:
  std::vector<File> files_;
};

/// The programs that the named files make up. A file that another includes is a part of that one's
/// program, for it need not be complete on its own.
std::vector<ProgramFiles> read_programs(std::span<const std::string> named,
                                        std::span<const std::string> folders);

/// Where `word` stands in `text` as a whole identifier, or `npos`.
std::size_t find_word(std::string_view text, std::string_view word);

/// The identifier or number that `text` starts with, if any.
std::string_view first_word(std::string_view text);

}  // namespace check
