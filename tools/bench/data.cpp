#include "data.hpp"

#include <map>
#include <string>

#include "kernels.hpp"

namespace bench {

bf::Program data_program(const bf::Device& device, bool floating, std::size_t size) {
  static std::map<std::string, bf::Program> built;  // the benchmark uses one device
  const std::string type = (floating ? "f" : "u") + std::to_string(8 * size);
  const bf::ProgramOptions options{.defines = {{"T", type}, {"IS_FLOAT", floating ? "1" : "0"}}};
  return built.try_emplace(type, device, kernels::data, options).first->second;
}

}  // namespace bench
