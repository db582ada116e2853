#include "files.hpp"

#include <bifold/detail/inspection.hpp>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "file_bytes.hpp"

namespace check {
namespace {

namespace fs = std::filesystem;

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

// As a compiler counts them: LF, CR LF and a lone CR each end one.
std::vector<std::string> split_lines(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::vector<std::string> lines;
  for (;;) {
    const std::size_t end = text.find_first_of("\r\n");
    lines.emplace_back(text.substr(0, end));
    if (end == std::string_view::npos) return lines;
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  }
}

bool has_allowing_comment(std::string_view line, std::string_view rule) {
  constexpr std::string_view opening = "bifold check: allow(";
  const std::size_t start = line.find(opening);
  if (start == std::string_view::npos) return false;
  line.remove_prefix(start + opening.size());
  std::string rules = ' ' + std::string{line.substr(0, line.find(')'))} + ' ';
  std::ranges::replace(rules, ',', ' ');
  return rules.find(' ' + std::string{rule} + ' ') != std::string::npos;
}

std::optional<fs::path> find_include(const std::string& name, const fs::path& including,
                                     std::span<const std::string> folders,
                                     std::span<const std::string> named) {
  std::vector<fs::path> candidates{including.parent_path() / name};
  for (const std::string& folder : folders) candidates.push_back(fs::path{folder} / name);
  for (const std::string& file : named) {
    if (fs::path{file}.filename() == name) candidates.emplace_back(file);
  }
  const auto found = std::ranges::find_if(candidates, [](const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
  });
  return found == candidates.end() ? std::nullopt : std::optional{*found};
}

fs::path identity_of(const File& file) {
  std::error_code error;
  const fs::path canonical = fs::canonical(file.path(), error);
  return error ? fs::path{file.path()} : canonical;
}

// "kernels/../common/a.kernel" is shown as "common/a.kernel", unless a link makes that another
// file.
std::string shown_path(const fs::path& path) {
  std::error_code ignored;
  const fs::path normal = path.lexically_normal();
  return fs::equivalent(path, normal, ignored) ? normal : path;
}

}  // namespace

File::File(const fs::path& path, std::string_view name)
    : path_{shown_path(path)},
      source_{name, formats::read_file(path)},
      lines_{split_lines(source_.text)} {}

std::string_view File::line(std::size_t number) const {
  return number >= 1 && number <= lines_.size() ? std::string_view{lines_[number - 1]} : "";
}

bool File::allows(const Finding& finding) const {
  if (finding.rule == error_rule) return false;
  std::string_view above = line(finding.place.line - 1);
  above.remove_prefix(std::min(above.find_first_not_of(" \t"), above.size()));
  const bool is_comment = above.starts_with("//") || above.starts_with("/*");
  return has_allowing_comment(line(finding.place.line), finding.rule) ||
         (is_comment && has_allowing_comment(above, finding.rule));
}

ProgramFiles::ProgramFiles(const fs::path& main, std::span<const std::string> folders,
                           std::span<const std::string> named) {
  files_.emplace_back(main, main.filename().string());
  std::set<std::string> known{main.filename()};
  for (std::size_t next = 0; next < files_.size(); ++next) {
    const fs::path including = files_[next].path();
    for (const std::string& name : bifold::detail::included_names(files_[next].source().text)) {
      if (name.starts_with("bifold/") || known.contains(name)) continue;
      // One that is missing is an error only if the preprocessor reaches it.
      if (const auto path = find_include(name, including, folders, named)) {
        files_.emplace_back(*path, name);
        known.insert(name);
      }
    }
  }
}

const File* ProgramFiles::find(std::string_view name) const {
  const auto found = std::ranges::find_if(files_, [&](const File& file) {
    return bifold::detail::name_in_messages(file.source().name) == name;
  });
  return found == files_.end() ? nullptr : &*found;
}

bool ProgramFiles::mentions(std::string_view text) const {
  return std::ranges::any_of(files_, [&](const File& file) {
    return std::string_view{file.source().text}.find(text) != std::string_view::npos;
  });
}

bool ProgramFiles::allows(const Finding& finding) const {
  return std::ranges::any_of(files_, [&](const File& file) {
    return file.path() == finding.place.path && file.allows(finding);
  });
}

std::vector<ProgramFiles> read_programs(std::span<const std::string> named,
                                        std::span<const std::string> folders) {
  std::vector<ProgramFiles> candidates;
  std::set<fs::path> included;
  for (const std::string& path : named) {
    for (const File& file : candidates.emplace_back(path, folders, named).includes())
      included.insert(identity_of(file));
  }
  // The included ones go last. Those that only include each other are then still checked.
  std::ranges::stable_partition(candidates, [&](const ProgramFiles& program) {
    return !included.contains(identity_of(program.main()));
  });

  std::vector<ProgramFiles> programs;
  std::set<fs::path> covered;
  for (ProgramFiles& program : candidates) {
    if (covered.contains(identity_of(program.main()))) continue;
    for (const File& file : program.all()) covered.insert(identity_of(file));
    programs.push_back(std::move(program));
  }
  return programs;
}

std::size_t find_word(std::string_view text, std::string_view word) {
  if (word.empty()) return std::string_view::npos;
  for (std::size_t at = text.find(word); at != std::string_view::npos;
       at = text.find(word, at + 1)) {
    const bool starts_a_word = at == 0 || !is_word_character(text[at - 1]);
    if (starts_a_word && first_word(text.substr(at)) == word) return at;
  }
  return std::string_view::npos;
}

std::string_view first_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_word_character)};
}

}  // namespace check
