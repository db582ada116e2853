#pragma once

// A case's TOML, read by the type that each key must have. What fails throws a FileError with the
// line. Only document.cpp includes toml++.

#include <bifold/error.hpp>
#include <bifold/geometry.hpp>

#include <array>
#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "file_error.hpp"
#include "fnv.hpp"

namespace cases {

struct Node;

struct Document {
  explicit Document(const std::filesystem::path& path);

  std::shared_ptr<const Node> root;
  std::vector<std::filesystem::path> files;    ///< Its own, and those that its values have named.
  std::map<std::string, formats::Fnv> hashes;  ///< Of what has been read under each top-level key.
};

/// It must not outlive its document.
class Value {
 public:
  /// The whole document.
  explicit Value(Document& document) : document_{&document}, node_{document.root} {}

  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_list() const;

  /// Finite, even as a float.
  [[nodiscard]] double number() const;
  [[nodiscard]] double positive() const;
  [[nodiscard]] double not_negative() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::string text() const;

  /// The index of its text among `words`.
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> words) const;

  /// For each of `words`, whether this list has it.
  [[nodiscard]] std::vector<bool> choices(std::span<const std::string_view> words) const;

  [[nodiscard]] std::vector<double> numbers(std::size_t count) const;
  [[nodiscard]] std::array<double, 3> triple() const;
  [[nodiscard]] bifold::Point3f point() const;

  /// From any two opposite corners.
  [[nodiscard]] bifold::Box3f box() const;

  /// A table counts as a list of one.
  [[nodiscard]] std::vector<Value> items(std::size_t most) const;

  /// Refuses what is not a table, or has any other key.
  void allow_keys(std::initializer_list<std::string_view> keys) const;
  [[nodiscard]] std::optional<Value> find(std::string_view key) const;
  [[nodiscard]] Value at(std::string_view key) const;

  /// Refuses each of `keys` that this table has, for the reason given.
  void forbid_keys(std::initializer_list<std::string_view> keys, std::string_view reason) const;

  /// A file, named from the document's folder. Its name is not hashed.
  [[nodiscard]] std::filesystem::path file() const;
  void hash(const auto& elements) const { document_->hashes[section_].add(elements); }

  [[nodiscard]] std::size_t line() const;
  [[nodiscard]] formats::FileError error(const std::string& cause) const;
  [[noreturn]] void refuse(const auto&... cause) const { throw error(formats::message(cause...)); }

  /// Calls `work`, and blames this value for what the library or a file's reader refuses.
  auto blaming(const auto& work) const try {
    return work();
  } catch (const bifold::InvalidArgument& refusal) {
    const std::string_view text = refusal.what();
    refuse(text.substr(text.find(": ") + 2));
  } catch (const formats::FileError& refusal) {
    refuse(refusal.what());
  }

 private:
  [[noreturn]] void refuse_type(std::string_view wanted) const;
  [[nodiscard]] Value child(const Node& node, std::string_view key) const;

  Document* document_;
  std::shared_ptr<const Node> node_;
  std::string section_;  ///< The top-level key above it.
  std::string key_;      ///< With all those above it, as in body.motion.period.
};

}  // namespace cases
