#include "command.hpp"

#include <CLI/CLI.hpp>

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <span>
#include <utility>

namespace cli {
namespace {

std::span<char*> command_line;

}  // namespace

Option Option::required() { return Option{option_->required()}; }

Option Option::needs(Option other) { return Option{option_->needs(other.option_)}; }

Option Option::excludes(Option other) { return Option{option_->excludes(other.option_)}; }

Option Option::value_name(const std::string& name) { return Option{option_->type_name(name)}; }

Option Option::group(const std::string& heading) { return Option{option_->group(heading)}; }

Command Command::add_subcommand(const std::string& name, const std::string& help) {
  return Command{app_->add_subcommand(name, help)};
}

void Command::add_program(const std::string& name, const std::string& help,
                          const std::string& file) {
  app_->add_subcommand(name, help)->preparse_callback([name, file](std::size_t remaining) {
    std::string path = std::filesystem::read_symlink("/proc/self/exe").replace_filename(file);
    std::vector<char*> words{path.data()};
    for (char* const word : command_line.last(remaining)) words.push_back(word);
    words.push_back(nullptr);
    execv(path.c_str(), words.data());
    throw UsageError{name, "cannot run " + path + ": " + std::generic_category().message(errno)};
  });
}

Option Command::add_flag(const std::string& name, bool& target, const std::string& help) {
  return Option{app_->add_flag(name, target, help)};
}

Option Command::add_text(const std::string& name, const TakeText& take, const std::string& help) {
  return Option{app_->add_option_function<std::string>(name, take, help)};
}

Option Command::add_list(const std::string& name, std::vector<std::string>& target,
                         const std::string& help) {
  return Option{app_->add_option(name, target, help)->allow_extra_args(!name.starts_with('-'))};
}

Option Command::add_path(const std::string& name, std::string& target, const std::string& help) {
  const auto take = [name, &target](const std::string& text) {
    if (text.empty()) throw UsageError{name, "the name is empty"};
    target = text;
  };
  return add_text(name, take, help).value_name("FILE");
}

Option Command::add_choice(const std::string& name, const std::vector<std::string>& words,
                           const TakeText& take, const std::string& help) {
  return Option{
      app_->add_option_function<std::string>(name, take, help)->check(CLI::IsMember(words))};
}

Option Command::add_size(const std::string& name, std::array<std::uint32_t, 2>& target, int most,
                         const std::string& help) {
  return Option{app_->add_option(name, target, help)->delimiter('x')->check(CLI::Range(1, most))}
      .value_name("WIDTHxHEIGHT");
}

Option Command::add_up(bool& z_is_up) {
  return add_choice(
      "--up", {"y", "z"}, [&z_is_up](const std::string& axis) { z_is_up = axis == "z"; },
      "The mesh's axis that points up; y by default");
}

void Command::require_subcommand() { app_->require_subcommand(1); }

void Command::allow_one_subcommand() { app_->require_subcommand(0, 1); }

bool Command::has_run_subcommand() const { return !app_->get_subcommands().empty(); }

Command Command::allow_any_arguments() { return Command{app_->allow_extras()}; }

void Command::on_run(std::function<void()> run) { app_->callback(std::move(run)); }

int run_program(const std::string& name, const std::string& help, int count, char** arguments,
                const std::function<void(Command)>& describe) {
  command_line = {arguments, static_cast<std::size_t>(count)};
  CLI::App app{help, name};
  app.set_version_flag("--version", BIFOLD_VERSION_TEXT);
  describe(Command{&app});
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const UsageError& error) {
    app.exit(CLI::ValidationError{error.what()});
    return 2;
  }
  return 0;
}

}  // namespace cli
