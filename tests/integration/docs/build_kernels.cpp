// Builds each file that it is given as a program.
#include <bifold/program.hpp>

#include <fstream>
#include <iostream>
#include <span>
#include <sstream>

int main(int count, char** arguments) try {
  for (const char* path : std::span{arguments, static_cast<std::size_t>(count)}.subspan(1)) {
    std::ostringstream text;
    text << std::ifstream{path}.rdbuf();
    const bifold::Program program{bifold::default_device(), bifold::Source{path, text.view()}};
    std::cout << path << ": " << program.kernel_names().size() << " kernels\n";
  }
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
