#include "document.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <system_error>
#include <utility>

#include "file_bytes.hpp"
#include "lines.hpp"

namespace cases {

struct Node {
  std::shared_ptr<const toml::table> owner;
  const toml::node* own;
};

namespace {

constexpr std::size_t most_document_bytes = std::size_t{16} << 20U;

/// With LF for each line's end.
std::string toml_text(const std::filesystem::path& path) {
  std::error_code no_size;
  if (std::filesystem::file_size(path, no_size) > most_document_bytes && !no_size)
    formats::refuse("a case has at most 16 MiB; keep meshes and long tables in files of their own");
  const std::string bytes = formats::decode_text(formats::read_file(path));
  std::string text;
  for (formats::Lines lines{bytes}; !lines.unread().empty();) {
    const std::string_view line = lines.take_line();
    // toml++ recurses on each part of a dotted key, with no limit.
    std::size_t dots = 0;
    for (const char c : line.substr(0, line.find('#'))) {
      dots = c == ',' ? 0 : dots + (c == '.' ? 1 : 0);
      if (dots > 200) lines.fail("a key has over 200 parts");
    }
    text.append(line).push_back('\n');
  }
  return text;
}

std::string listed(std::span<const std::string_view> words) {
  std::string text;
  for (const std::string_view word : words) text.append(text.empty() ? "" : ", ").append(word);
  return text;
}

std::string_view kind_of(const toml::node& node) {
  if (node.is_number()) return "a number";
  if (node.is_string()) return "text in quotes";
  if (node.is_boolean()) return "true or false";
  if (node.is_array()) return "a list";
  return node.is_table() ? "a table" : "a date or a time of day";
}

}  // namespace

Document::Document(const std::filesystem::path& path) : files{path} {
  const std::string text = formats::naming_file(path, [&] { return toml_text(path); });
  try {
    const auto table = std::make_shared<const toml::table>(toml::parse(text));
    root = std::make_shared<const Node>(Node{table, table.get()});
  } catch (const toml::parse_error& error) {
    throw formats::FileError{path, "this is not TOML. " + std::string{error.description()},
                             error.source().begin.line};
  }
}

bool Value::is_text() const { return node_->own->is_string(); }

bool Value::is_list() const { return node_->own->is_array(); }

double Value::number() const {
  const toml::node& node = *node_->own;
  if (!node.is_number()) refuse_type("a number");
  const double value = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                         : node.as_floating_point()->get();
  if (!std::isfinite(static_cast<float>(value))) refuse(value, " is not finite as a float");
  hash(std::array{value});
  return value;
}

double Value::positive() const {
  const double value = number();
  if (!(static_cast<float>(value) > 0)) refuse("it must be above 0, but is ", value);
  return value;
}

double Value::not_negative() const {
  const double value = number();
  if (value < 0) refuse("it must be 0 or more, but is ", value);
  return value;
}

bool Value::flag() const {
  if (!node_->own->is_boolean()) refuse_type("true or false");
  const bool value = node_->own->as_boolean()->get();
  hash(std::array{value});
  return value;
}

std::string Value::text() const {
  if (!is_text()) refuse_type("text in quotes");
  const std::string& value = node_->own->as_string()->get();
  hash(value + '\0');
  return value;
}

std::size_t Value::choice(std::span<const std::string_view> words) const {
  const std::string word = text();
  const auto found = std::ranges::find(words, formats::lower_case(word));
  if (found == words.end()) refuse(formats::excerpt(word), " is not one of ", listed(words));
  return static_cast<std::size_t>(found - words.begin());
}

std::vector<bool> Value::choices(std::span<const std::string_view> words) const {
  std::vector<bool> is_chosen(words.size());
  for (const Value& item : is_text() ? std::vector{*this} : items(words.size()))
    is_chosen[item.choice(words)] = true;
  return is_chosen;
}

std::vector<double> Value::numbers(std::size_t count) const {
  if (!is_list()) refuse_type(formats::message("a list of ", count, " numbers"));
  if (const std::size_t found = node_->own->as_array()->size(); found != count)
    refuse("expected ", count, " numbers, but found ", found);
  std::vector<double> values;
  for (const Value& item : items(count)) values.push_back(item.number());
  return values;
}

std::array<double, 3> Value::triple() const {
  const std::vector<double> values = numbers(3);
  return {values[0], values[1], values[2]};
}

bifold::Point3f Value::point() const {
  const auto [x, y, z] = triple();
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

bifold::Box3f Value::box() const {
  const toml::array* const list = node_->own->as_array();
  if (list == nullptr || list->size() != 2 || !list->front().is_array())
    refuse("expected two corners, as in [[0, 0, 0], [2, 1, 1]]");
  const std::vector<Value> corners = items(2);
  const bifold::Point3f a = corners[0].point();
  const bifold::Point3f b = corners[1].point();
  return {{std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)},
          {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}};
}

std::vector<Value> Value::items(std::size_t most) const {
  if (node_->own->is_table()) return {*this};
  if (!is_list()) refuse_type("a list");
  const toml::array& list = *node_->own->as_array();
  if (list.size() > most) refuse("there are ", list.size(), ", but at most ", most, " are taken");
  std::vector<Value> values;
  for (const toml::node& item : list) values.push_back(child({node_->owner, &item}, ""));
  return values;
}

void Value::allow_keys(std::initializer_list<std::string_view> keys) const {
  if (!node_->own->is_table()) refuse_type("a table");
  for (const auto& [key, node] : *node_->own->as_table()) {
    if (std::ranges::find(keys, key.str()) != keys.end()) continue;
    const std::string place = key_.empty() ? "a case" : key_;
    const bool has_heading = !key_.empty() && !node_->own->as_table()->is_inline();
    throw formats::FileError{
        document_->files.front(),
        formats::message("unknown key ", formats::excerpt(key.str()), "; ", place, " takes ",
                         listed(keys),
                         has_heading ? ". The case's own keys go above its first [heading]" : ""),
        key.source().begin.line};
  }
}

std::optional<Value> Value::find(std::string_view key) const {
  const toml::node* const node = node_->own->as_table()->get(key);
  if (node == nullptr) return std::nullopt;
  Value found = child({node_->owner, node}, key);
  found.hash(key);
  return found;
}

Value Value::at(std::string_view key) const {
  if (std::optional<Value> found = find(key)) return *std::move(found);
  refuse("the key \"", key, "\" is missing");
}

void Value::forbid_keys(std::initializer_list<std::string_view> keys,
                        std::string_view reason) const {
  for (const std::string_view key : keys) {
    if (const std::optional<Value> found = find(key)) found->refuse(reason);
  }
}

std::filesystem::path Value::file() const {
  if (!is_text()) refuse_type("a file's name in quotes");
  const std::string& name = node_->own->as_string()->get();
  if (name.empty() || name.find('\0') != std::string::npos) refuse("this is no file's name");
  return document_->files.emplace_back(document_->files.front().parent_path() / name);
}

std::size_t Value::line() const { return node_->own->source().begin.line; }

formats::FileError Value::error(const std::string& cause) const {
  if (key_.empty()) return {document_->files.front(), cause};
  return {document_->files.front(), key_ + ": " + cause, line()};
}

void Value::refuse_type(std::string_view wanted) const {
  refuse("expected ", wanted, ", but found ", kind_of(*node_->own));
}

Value Value::child(const Node& node, std::string_view key) const {
  Value made = *this;
  made.node_ = std::make_shared<const Node>(node);
  if (section_.empty()) made.section_ = key;
  if (!key.empty()) made.key_.append(key_.empty() ? "" : ".").append(key);
  return made;
}

}  // namespace cases
