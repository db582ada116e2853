#include <iostream>

#include "kernels.hpp"

int main() { std::cout << kernels::text.name << '\n' << kernels::text.text; }
