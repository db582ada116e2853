#pragma once
#include "../../backends/common/tune.hpp"
#include <sstream>
#include <fstream>
#include <thread>
#include <vector>
inline std::vector<std::string> variants_for(const std::string& name) {
  std::vector<std::string> all;
  std::ifstream in{std::getenv("VARIANTS") ? std::getenv("VARIANTS") : ""};
  for (std::string line; std::getline(in, line);) {
    std::istringstream words{line}; std::string w; words >> w;
    if (w.find("," + name + ",") == std::string::npos) continue;
    while (words >> w) all.push_back("," + w);
  }
  return all;
}
