// Prints, for each file, whether the backend's real compiler builds it. NVRTC needs no GPU for
// that.
#include <bifold/error.hpp>
#include <bifold/program.hpp>

#include <fstream>
#include <iostream>
#include <span>
#include <sstream>

#ifdef WITH_NVRTC
#include "backends/cuda/nvrtc.hpp"
#include "hal/compiler/assemble.hpp"
#endif

namespace {

void compile(const bifold::Source& source) {
#ifdef WITH_NVRTC
  const bifold::backend::Description gpu{
      .info = {.name = "", .platform = "", .fp64 = true, .atomics64 = true},
      .capabilities = {.inline_ptx = true}};
  bifold::backend::compile_image(bifold::detail::assemble(gpu, source, {}).text, 75,
                                 {.checking = bifold::backend::Checking::errors});
#else
  const bifold::Program program{bifold::default_device(), source};
#endif
}

}  // namespace

int main(int count, char** arguments) try {
  std::cout << bifold::backend_name() << '\n';
  for (const char* path : std::span{arguments, static_cast<std::size_t>(count)}.subspan(1)) {
    std::ostringstream text;
    text << std::ifstream{path}.rdbuf();
    try {
      compile({path, text.view()});
      std::cout << path << " builds\n";
    } catch (const bifold::BuildError& error) {
      std::cout << path << " fails\n";
      std::cerr << error.what() << '\n';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
