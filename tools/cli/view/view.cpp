#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/image_paths.hpp"
#include "image.hpp"
#include "mesh_scene.hpp"
#include "subcommands.hpp"
#include "viewer_scenes.hpp"

namespace cli {
namespace {

struct ViewRequest {
  ImagePaths paths;
  render::View view;
  std::optional<std::uint32_t> frames;
  std::optional<std::size_t> particles;
  float factor = 30;
};

/// Reads the scene's files, and so reports a bad one before a window opens.
using Prepare = std::function<void(const ViewRequest&, viewer::Show&)>;

void prepare_noise(const ViewRequest& request, viewer::Show& show) {
  const formats::Image image = formats::read_image(request.paths.in);
  show.size = {image.width, image.height};
  show.is_scaled = true;
  show.make_scene = [pixels = formats::pixels_as<bifold::u8x4>(image, formats::Encoding::srgb),
                     factor = request.factor](bifold::Queue& queue) {
    return viewer::noise(queue, pixels, factor);
  };
}

void prepare_mesh(const ViewRequest& request, viewer::Show& show) {
  show.make_scene = [mesh = render::mesh_scene(formats::read_mesh(request.paths.in), request.view)](
                        bifold::Queue& queue) { return viewer::mesh(queue, mesh); };
}

void prepare_fluid(const ViewRequest& request, viewer::Show& show) {
  show.make_scene = [particles = request.particles](bifold::Queue& queue) {
    return viewer::dam_break(queue, particles);
  };
}

/// For a scene with no options of its own.
Prepare plain(viewer::Scene (*make)(bifold::Queue&)) {
  return [make](const ViewRequest&, viewer::Show& show) { show.make_scene = make; };
}

void run_view(const std::string& name, const Prepare& prepare, const ViewRequest& request) {
  const std::string& out = request.paths.out;
  if (!out.empty()) {
    if (!formats::image_format_of(out))
      throw UsageError{"--out", "the name must end in .png, .bmp, .exr, .jpg or .jpeg: " + out};
    check_output(request.paths);
  }
  viewer::Show show{name, {}, request.view.size};
  prepare(request, show);
  if (out.empty()) return viewer::run_in_window(show, request.frames);
  formats::write_image(
      out, {show.size[0], show.size[1], viewer::run_offscreen(show, request.frames.value_or(1))});
}

}  // namespace

void add_view(Command program) {
  const auto request = std::make_shared<ViewRequest>();
  Command view = program.add_subcommand("view", "Show a scene that kernels draw, in a window");
  view.require_subcommand();
  const auto add_scene = [&](const std::string& name, const std::string& help, Prepare prepare) {
    Command scene = view.add_subcommand(name, help);
    scene.add_number<std::uint32_t>("--frames", request->frames, 1, 1'000'000'000,
                                    "Stop after this many");
    scene.add_path("--out", request->paths.out, "Open no window, and write the last frame")
        .value_name("PNG");
    if (name != "noise")
      scene.add_size("--size", request->view.size, 8192, "In pixels; 800x600 by default");
    scene.on_run([=, prepare = std::move(prepare)] { run_view(name, prepare, *request); });
    return scene;
  };

  add_scene("ripple", "Rings of waves", plain(viewer::ripple));
  add_scene("mandelbrot", "The Mandelbrot set; drag and zoom", plain(viewer::mandelbrot));

  Command noise = add_scene("noise", "An image with noise; w and s change it", prepare_noise);
  noise.add_path("IMAGE", request->paths.in, "A BMP, EXR, JPEG or PNG image").required();
  noise.add_number<float>("--factor", request->factor, 0, 1'000'000, "At the start; 30 by default")
      .value_name("F");

  Command mesh = add_scene("mesh", "A mesh, ray-cast; drag to go round it", prepare_mesh);
  mesh.add_path("MESH", request->paths.in, "An OBJ, PLY or STL file").required();
  mesh.add_up(request->view.z_is_up);
  mesh.add_number<int>("--turn", request->view.turn, -360, 360,
                       "Degrees round it at the start; 35 by default");

  add_scene("fluid", "A dam break; drag to go round it", prepare_fluid)
      .add_number<std::size_t>("--particles", request->particles, 1, 100'000'000,
                               "54,000 by default on a GPU, and 1,024 elsewhere");
}

}  // namespace cli
