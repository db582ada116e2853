#include "fluid_picture.hpp"

#include <bifold/transfer.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "kernels.hpp"
#include "legend.hpp"
#include "rotation.hpp"

namespace cases {
namespace {

/// In pixels. A thinner sphere or wire could fall between the samples.
constexpr float least_radius = 0.375F;

/// A photograph sorts out the hidden particles once it has as many as this.
constexpr std::size_t particles_in_hand = std::size_t{1} << 18U;

bf::Point3f turned_to_scene(const Paint& paint, const bf::vec3d& vector) {
  return narrowed({dot(vector, widened(paint.right)), dot(vector, widened(paint.up)),
                   dot(vector, widened(paint.front))});
}

bf::Point3f in_scene(const Paint& paint, const bf::vec3d& point) {
  return turned_to_scene(paint, point - widened(paint.origin));
}

bf::vec3d turned_to_tank(const Paint& paint, const bf::Point3f& vector) {
  const auto [x, y, z] = widened(vector);
  return (x * widened(paint.right)) + (y * widened(paint.up)) + (z * widened(paint.front));
}

bf::Box3f in_scene(const Paint& paint, const bf::Box3f& box, const bf::vec3d& margin) {
  const bf::Point3f a = in_scene(paint, widened(box.low) - margin);
  const bf::Point3f b = in_scene(paint, widened(box.high) + margin);
  return {{std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)},
          {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}};
}

float to_two_digits(double value) {
  const double unit = std::pow(10, std::floor(std::log10(value)) - 1);
  return static_cast<float>(unit * std::round(value / unit));
}

/// The sound speed is ten times the flow's top speed, or is meant to be.
std::array<float, 2> default_range(Field field, const bf::FluidOptions& options) {
  const double speed = options.sound_speed.value_or(0) / 10;
  if (field == Field::pressure) return {0, to_two_digits(options.rest_density * speed * speed / 2)};
  if (field == Field::density)
    return {options.rest_density, options.rest_density + to_two_digits(options.rest_density / 200)};
  return {field == Field::speed ? 0 : -to_two_digits(speed), to_two_digits(speed)};
}

Paint paint_of(const Case& setup, const bf::FluidOptions& options) {
  // With x, y or z up: the scene's right, up and front.
  constexpr std::array<std::array<bf::Point3f, 3>, 3> axes{{{{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}},
                                                            {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
                                                            {{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}}}};
  const auto& [right, up, front] = axes.at(setup.up);
  const Look& look = setup.output.look;
  const auto [low, high] = look.range.value_or(default_range(look.field, options));
  return {setup.box.low, right, up, front, {}, 0, look.field, low, high};
}

/// How far, at most, a point of the box strays along each axis as the tank moves.
bf::vec3d tank_travel(const Case& setup) {
  if (!setup.tank) return {};
  const auto& [motion, pivot] = *setup.tank;
  bf::vec3d shift{};
  bf::vec3d angle{};
  bf::vec3d arm{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto i = static_cast<std::size_t>(axis);
    for (const bf::FluidKeyframe& row : motion.table) {
      shift[axis] = std::max(shift[axis], std::abs(row.translation[i]));
      angle[axis] = std::max(angle[axis], std::abs(row.rotation[i]));
    }
    for (const bf::FluidSinusoid& sinusoid : motion.sinusoids) {
      shift[axis] += std::abs(sinusoid.translation[i]);
      angle[axis] += std::abs(sinusoid.rotation[i]);
    }
    arm[axis] = std::max((widened(pivot) - widened(setup.box.low))[axis],
                         (widened(setup.box.high) - widened(pivot))[axis]);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const int next = (axis + 1) % 3;
    const int last = (axis + 2) % 3;
    shift[axis] += std::min((angle[next] * arm[last]) + (angle[last] * arm[next]), length(arm));
  }
  return shift;
}

/// A narrow tank is seen almost from the side.
bf::Point3f default_view(const bf::Box3f& tank) {
  const bf::vec3d sides = widened(tank.high) - widened(tank.low);
  if (sides.z < 0.15 * sides.x) return {0.12F, 0.15F, 1};
  if (sides.x < 0.15 * sides.z) return {1, 0.15F, 0.12F};
  return {0.42F, 0.40F, 1};
}

/// A vessel would hide its water, and so gets no triangles.
std::vector<render::SmoothMesh> meshes_of(const Case& setup) {
  std::vector<render::SmoothMesh> meshes;
  for (const Body& body : setup.bodies) {
    std::vector<bf::Point3f> corners;
    if (std::ranges::count(setup.water, std::optional{meshes.size()}, &bf::WaterBlock::inside) ==
        0) {
      for (const auto& triangle : body.triangles) {
        for (const std::uint32_t index : triangle) corners.push_back(body.vertices[index]);
      }
    }
    meshes.emplace_back(std::move(corners));
  }
  return meshes;
}

void drop_hidden(bf::Queue& queue, render::Renderer& renderer, const render::Camera& camera,
                 render::Size size, float radius, std::vector<render::Particle>& particles) {
  renderer.set_particles(queue, bf::to_device(queue, particles), radius);
  const std::vector<std::uint32_t> is_seen = renderer.seen_particles(queue, camera, size);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (is_seen[i] != 0) particles[kept++] = particles[i];
  }
  particles.resize(kept);
}

}  // namespace

FluidPicture::FluidPicture(bf::Queue& queue, const Case& setup, const bf::Fluid& fluid)
    : setup_{&setup},
      paint_{paint_of(setup, fluid.options())},
      tank_{in_scene(paint_, setup.box, {})},
      room_{in_scene(paint_, setup.box, tank_travel(setup))},
      view_from_{default_view(tank_)},
      program_{queue.device(), kernels::paint},
      meshes_{meshes_of(setup)} {
  const Look& look = setup.output.look;
  if (look.view_from)
    view_from_ = narrowed(normalize(widened(turned_to_scene(paint_, widened(*look.view_from)))));
  if (!look.cutaway) return;
  const auto [x, y, z] = view_from_;
  paint_.cut_normal = std::abs(x) > std::abs(z) ? bf::Point3f{std::copysign(1.0F, x), 0, 0}
                                                : bf::Point3f{0, 0, std::copysign(1.0F, z)};
  const double middle =
      dot(widened(paint_.cut_normal), widened(tank_.low) + widened(tank_.high)) / 2;
  paint_.cut_offset = static_cast<float>(middle) + (setup.spacing / 4);
}

bf::Buffer<render::Particle> FluidPicture::particles_of(bf::Queue& queue,
                                                        const bf::Fluid& fluid) const {
  using Points = bf::Span<const bf::Point3f>;
  const auto paint = program_.kernel<Paint, Points, Points, bf::Span<const float>,
                                     bf::Span<render::Particle>, std::size_t>("paint_particles");
  const bf::FluidArrays& arrays = fluid.arrays();
  bf::Span<float> scalars = arrays.densities;
  if (paint_.field == Field::pressure) {
    scalars = bf::Buffer<float>{queue, fluid.size()}.span();
    fluid.pressures(queue, scalars);
  }
  bf::Buffer<render::Particle> particles{queue, fluid.size()};
  paint(queue, fluid.size(), paint_, arrays.positions, arrays.velocities, scalars, particles,
        fluid.size());
  return particles;
}

render::Camera FluidPicture::pose(bf::Queue& queue, render::Renderer& renderer,
                                  const std::vector<bf::FluidPose>& poses,
                                  render::Camera camera) const {
  render::SmoothMesh all{{}};
  for (std::size_t body = 0; body < meshes_.size(); ++body) {
    const bf::quatd rotation = rotation_of(poses[body]);
    const bf::vec3d offset =
        widened(poses[body].position) - rotate(rotation, widened(poses[body].center));
    for (const bf::Point3f& corner : meshes_[body].corners)
      all.corners.push_back(in_scene(paint_, offset + rotate(rotation, widened(corner))));
    for (const bf::Point3f& normal : meshes_[body].normals)
      all.normals.push_back(turned_to_scene(paint_, rotate(rotation, widened(normal))));
  }
  if (!all.corners.empty()) renderer.set_mesh(queue, all);

  const bf::FluidPose& tank = poses.back();
  const bf::quatd back = conjugate(rotation_of(tank));
  const bf::vec3d eye = widened(paint_.origin) + turned_to_tank(paint_, camera.eye);
  camera.eye = in_scene(paint_, widened(tank.center) + rotate(back, eye - widened(tank.position)));
  for (bf::Point3f* const direction : {&camera.forward, &camera.right, &camera.down})
    *direction = turned_to_scene(paint_, rotate(back, turned_to_tank(paint_, *direction)));
  return camera;
}

void FluidPicture::draw(bf::Queue& queue, const bf::Fluid& fluid, const render::Camera& camera,
                        const bf::ImageView<bf::u8x4>& image) {
  const float radius = render::particle_radius * setup_->spacing;
  if (!renderer_) renderer_.emplace(queue, render::Lighting{.shadow_bias = 0.05F * radius});
  const render::Size size{static_cast<std::uint32_t>(image.width()),
                          static_cast<std::uint32_t>(image.height())};
  const std::size_t height = size[1] - legend_height(size);
  const std::vector<bf::u8x4> legend =
      legend_of(size, fluid.clock(queue).time, paint_.field, {paint_.low, paint_.high});
  for (std::size_t row = height; row < size[1]; ++row)
    bf::upload(queue, std::span{legend}.subspan((row - height) * size[0], size[0]),
               image.crop(0, row, size[0], 1).pixels());

  renderer_->set_tank(tank_, 0);
  renderer_->set_particles(queue, particles_of(queue, fluid), radius);
  renderer_->draw(queue, pose(queue, *renderer_, poses_of(queue, fluid), camera),
                  image.crop(0, 0, size[0], height));
}

std::optional<formats::Image> FluidPicture::photograph(bf::Queue& queue, const bf::Fluid& fluid,
                                                       bool is_first_rank) {
  const bf::Buffer<render::Particle> own = particles_of(queue, fluid);
  const std::vector<bf::FluidPose> poses = poses_of(queue, fluid);
  if (!is_first_rank) {
    fluid.download_by_id(queue, own, [](auto) {});
    return std::nullopt;
  }

  const render::Size size = setup_->output.look.size;
  const render::Size view{size[0], size[1] - legend_height(size)};
  render::Camera camera = render::orthographic_camera(room_, narrowed(-widened(view_from_)), view);
  const float pixel =
      static_cast<float>(length(widened(camera.down))) / static_cast<float>(view[1]);
  const float radius = std::max(render::particle_radius * setup_->spacing, least_radius * pixel);
  if (!renderer_) {
    renderer_.emplace(queue, render::Lighting{.samples = 5,
                                              .to_sun = {-0.25F, 1, 0.6F},
                                              .sun_radius = 0.02F,
                                              .shadow_reach = 0,
                                              .shadow_bias = 0.3F * radius,
                                              .particles_cast_shadows = false});
  }
  render::Renderer& renderer = *renderer_;
  renderer.set_tank(
      tank_, std::max(static_cast<float>(std::max(size[0], size[1])) / 1500, least_radius) * pixel);
  camera = pose(queue, renderer, poses, camera);

  std::vector<render::Particle> particles;
  std::size_t room = particles_in_hand;
  fluid.download_by_id(queue, own, [&](std::span<const render::Particle> piece) {
    for (const render::Particle& particle : piece) {
      if (particles.size() == room) {
        drop_hidden(queue, renderer, camera, view, radius, particles);
        room = particles.size() + particles_in_hand;
      }
      particles.push_back(particle);
    }
  });
  renderer.set_particles(queue, bf::to_device(queue, particles), radius);
  auto pixels = std::get<std::vector<bf::u8x4>>(renderer.picture(queue, camera, view).pixels);
  const std::vector<bf::u8x4> legend =
      legend_of(size, fluid.clock(queue).time, paint_.field, {paint_.low, paint_.high});
  pixels.insert(pixels.end(), legend.begin(), legend.end());
  return formats::Image{size[0], size[1], std::move(pixels)};
}

}  // namespace cases
