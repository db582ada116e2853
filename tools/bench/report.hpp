#pragma once

#include <cstddef>
#include <ostream>
#include <string>
#include <vector>

#include "measure.hpp"

namespace bench {

/// As in "scan_f32/2^24": what `--filter` looks in.
std::string label(const std::string& name, std::size_t n);

void print_heading(const bf::DeviceInfo& device);

/// Prints the row beside its targets, some of which depend on earlier rows.
void print(const Row& row, const std::vector<Row>& earlier, const bf::DeviceInfo& device);

void write_json(const std::vector<Row>& rows, const bf::DeviceInfo& device, std::ostream& out);

}  // namespace bench
