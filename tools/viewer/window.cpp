#include <SDL.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "display_texture.hpp"
#include "viewer.hpp"

namespace viewer {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr float arrow_drag = 0.05F;
constexpr float zoom_step = 1.25F;

[[noreturn]] void fail_to_open(const std::string& cause) {
  throw std::runtime_error{"cannot open a window: " + cause + "; --out FILE.png needs none"};
}

struct Video {
  Video() {
    if (SDL_Init(SDL_INIT_VIDEO) != 0) fail_to_open(SDL_GetError());
  }
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;
  ~Video() { SDL_Quit(); }
};

using Window = std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)>;

/// With a current context, which lasts until SDL quits.
Window open_window(Size size) {
  // With no display SDL falls back on a window that nobody can see, or close.
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  if ((driver == "offscreen" || driver == "dummy") && SDL_getenv("SDL_VIDEODRIVER") == nullptr)
    fail_to_open("there is no display");

  double scale = 1;
  if (SDL_Rect room; SDL_GetDisplayUsableBounds(0, &room) == 0)
    scale = std::min({1.0, 1.0 * room.w / size[0], 1.0 * room.h / size[1]});
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 2);
  Window window{SDL_CreateWindow("bifold view", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                                 static_cast<int>(std::ceil(scale * size[0])),
                                 static_cast<int>(std::ceil(scale * size[1])),
                                 SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE),
                SDL_DestroyWindow};
  if (!window || SDL_GL_CreateContext(window.get()) == nullptr) fail_to_open(SDL_GetError());
  SDL_GL_SetSwapInterval(1);
  return window;
}

Size size_of(const Window& window) {
  int width = 0;
  int height = 0;
  SDL_GL_GetDrawableSize(window.get(), &width, &height);
  return {static_cast<std::uint32_t>(std::max(width, 1)),
          static_cast<std::uint32_t>(std::max(height, 1))};
}

Input input_of(SDL_Keycode key) {
  switch (key) {
    case SDLK_LEFT:
      return {.drag = {arrow_drag, 0}};
    case SDLK_RIGHT:
      return {.drag = {-arrow_drag, 0}};
    case SDLK_UP:
      return {.drag = {0, arrow_drag}};
    case SDLK_DOWN:
      return {.drag = {0, -arrow_drag}};
    case SDLK_PLUS:
    case SDLK_EQUALS:
    case SDLK_KP_PLUS:
      return {.zoom = zoom_step};
    case SDLK_MINUS:
    case SDLK_KP_MINUS:
      return {.zoom = 1 / zoom_step};
    default:
      return {.key = key < SDLK_DELETE ? static_cast<char>(key) : '\0'};
  }
}

std::optional<Input> input_of(const SDL_Event& event, Size window) {
  const auto in_heights = [&](int x, int y) {
    const auto height = static_cast<float>(window[1]);
    return bf::f32x2{static_cast<float>(x) / height, static_cast<float>(y) / height};
  };
  if (event.type == SDL_KEYDOWN) return input_of(event.key.keysym.sym);
  if (event.type == SDL_MOUSEMOTION && (event.motion.state & SDL_BUTTON_LMASK) != 0)
    return Input{.drag = in_heights(event.motion.xrel, event.motion.yrel)};
  if (event.type != SDL_MOUSEWHEEL) return std::nullopt;
  int x = 0;
  int y = 0;
  SDL_GetMouseState(&x, &y);
  return Input{.zoom = std::pow(zoom_step, static_cast<float>(event.wheel.y)),
               .pointer = in_heights(x - static_cast<int>(window[0] / 2),
                                     y - static_cast<int>(window[1] / 2))};
}

/// Frames a second, over the last half second or so.
class FrameRate {
 public:
  void count(Seconds frame) {
    span_ += frame;
    ++frames_;
    if (rate_ > 0 && span_.count() < 0.5) return;
    rate_ = std::exchange(frames_, 0) / std::exchange(span_, {}).count();
  }

  [[nodiscard]] std::string text() const {
    const long tenths = std::lround(10 * rate_);
    return std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10) + " fps";
  }

 private:
  Seconds span_{};
  int frames_ = 0;
  double rate_ = 0;
};

class Player {
 public:
  explicit Player(const Show& show)
      : show_{&show}, window_{open_window(show.size)}, scene_{show.make_scene(queue_)} {}

  void play(std::optional<std::uint32_t> frames) {
    while (!quits_ && number_ != frames) {
      const Clock::time_point start = Clock::now();
      draw();
      const bool was_paused = paused_;
      take_events();
      if (was_paused || paused_) continue;
      const Seconds taken = Clock::now() - start;
      rate_.count(taken);
      time_ += taken;
      ++number_;
    }
  }

 private:
  void draw() {
    const Size window = size_of(window_);
    const Size wanted = show_->is_scaled ? show_->size : window;
    DisplayTexture& display = display_ && display_->size() == wanted
                                  ? *display_
                                  : display_.emplace(queue_.device(), wanted);
    auto pixels = display.texture().acquire_overwrite(queue_);
    scene_.draw(queue_, {pixels.image(), number_, static_cast<float>(time_.count())});
    pixels.release();
    display.present(window);
    SDL_GL_SwapWindow(window_.get());
    queue_.finish();  // for its faults

    const std::string title = show_->name + (scene_.status ? ", " + scene_.status() : "") + " - " +
                              queue_.device().info().name +
                              (display.texture().stays_on_device() ? "" : ", by copy") + " - " +
                              (paused_ ? "paused" : rate_.text());
    if (title != SDL_GetWindowTitle(window_.get()))
      SDL_SetWindowTitle(window_.get(), title.c_str());
  }

  /// During a pause, waits for one that changes the picture.
  void take_events() {
    bool waits = paused_;
    SDL_Event event;
    while ((waits ? SDL_WaitEvent(&event) : SDL_PollEvent(&event)) != 0) {
      if (take(event)) waits = false;
    }
  }

  bool take(const SDL_Event& event) {
    const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
    if (event.type == SDL_QUIT || key == SDLK_ESCAPE || key == SDLK_q) {
      quits_ = true;
    } else if (key == SDLK_SPACE) {
      if (event.key.repeat == 0) paused_ = !paused_;
    } else if (const std::optional<Input> input = input_of(event, size_of(window_))) {
      if (scene_.react) scene_.react(*input);
    } else {
      return event.type == SDL_WINDOWEVENT;
    }
    return true;
  }

  const Show* show_;
  Video video_;
  Window window_;
  bf::Queue queue_{bf::gl::current_device()};
  Scene scene_;
  std::optional<DisplayTexture> display_;
  FrameRate rate_;
  Seconds time_{};
  std::uint32_t number_ = 0;
  bool paused_ = false;
  bool quits_ = false;
};

}  // namespace

void run_in_window(const Show& show, std::optional<std::uint32_t> frames) {
  Player{show}.play(frames);
}

}  // namespace viewer
