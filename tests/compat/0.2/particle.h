#ifndef PARTICLE_H
#define PARTICLE_H
#include <bifold/types.h>

/* NOLINTBEGIN(modernize-use-using): kernels include this too */
typedef struct {
  vec3f velocity;
  quatf orientation;
  Point3f position;
  f32 mass;
  mat2f stress;
  i32x2 cell;
  u64 id;
} Particle;
/* NOLINTEND(modernize-use-using) */

const u32 cell_count = 2;
#endif
