// The host code and snow.kernel both include this file, so the structs are declared once.
#ifndef MODEL_H
#define MODEL_H

#include <bifold/types.h>

// In SI units, for a slice that is one metre deep.
typedef struct {  // NOLINT(modernize-use-using): kernels are C
  f32 side;       // Of the square box.
  f32 spacing;    // Of the grid.
  f32 time_step;
  f32 gravity;
  f32 friction;  // Coulomb's coefficient, at the walls.
  f32 mass;      // Of each particle.
  f32 volume;    // Of each particle, at the start.
  f32 mu;        // The Lamé parameters of fresh snow.
  f32 lambda;
  f32 hardening;       // How quickly snow stiffens as it is packed.
  f32 max_stiffening;  // The greatest factor by which it does.
  f32 min_stretch;     // Snow yields outside this range.
  f32 max_stretch;
  u32 cells;  // Along each side of the box.
  u32 width;  // The nodes along each side of the grid, which reaches a cell beyond the box.
  u32 nodes;
  u32 particles;
} Model;

typedef struct {  // NOLINT(modernize-use-using): kernels are C
  vec2f position;
  vec2f velocity;
  mat2f velocity_gradient;  // C
  mat2f elastic;            // F_E, the elastic part of the deformation gradient.
  f32 plastic;              // J_P, the determinant of its plastic part.
  u32 id;                   // The particle's place before any shuffle or sort.
} Particle;

#endif
