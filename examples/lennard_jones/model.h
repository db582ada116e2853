// Both main.cpp and dynamics.kernel include this file, so the struct is declared once.
#ifndef MODEL_H
#define MODEL_H

#include <bifold/types.h>

// In reduced units: the mass, and the potential's depth and diameter, are 1.
typedef struct {  // NOLINT(modernize-use-using): kernels are C
  f64 side;       // Of the periodic cube.
  f64 cutoff;
  f64 temperature;
  f64 friction;  // The thermostat's rate.
  f64 time_step;
  u64 seed;
  u32 cells;  // Of the starting lattice, along each side. A cell has four atoms.
  u32 atoms;
} Model;

#endif
