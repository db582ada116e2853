#pragma once

#include "command.hpp"

namespace cli {

// Each is defined in the folder of its name, and adds its subcommand to the program.
void add_devices(Command program);
void add_check(Command program);
void add_bvh(Command program);
void add_fluid(Command program);
void add_knn(Command program);
void add_noise(Command program);
void add_sort_image(Command program);
void add_view(Command program);

}  // namespace cli
