#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("hal/builds");

namespace fs = std::filesystem;

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread builds meanwhile
/// Sets an environment variable for a scope.
class Setting {
 public:
  Setting(const char* name, const std::string& value) : name_{name} {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;
  ~Setting() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};
// NOLINTEND(concurrency-mt-unsafe)

/// An empty cache, for a scope.
struct FreshCache {
  fs::path folder =
      fs::temp_directory_path() / ("bifold $cache " + std::to_string(std::random_device{}()));
  Setting place{"BIFOLD_CACHE", folder.string()};
  Setting size{"BIFOLD_CACHE_MIB", ""};

  ~FreshCache() {
    std::error_code ignored;
    fs::permissions(folder, fs::perms::owner_all, ignored);
    fs::remove_all(folder, ignored);
  }

  [[nodiscard]] std::vector<fs::path> files() const {
    return {fs::directory_iterator{folder}, fs::directory_iterator{}};
  }
};

bf::Program answering(std::string_view included, bf::ProgramOptions options = {}) {
  options.includes = {{"answer.h", included}};
  return {
      device(),
      {"answer.k", "#include \"answer.h\"\nKERNEL void set(GLOBAL i32* out) { *out = ANSWER; }"},
      options};
}

// Checks the result too.
bool compiles(i32 answer, const bf::ProgramOptions& options = {}, std::size_t padding = 0) {
  const std::size_t before = device().build_counts().compiled;
  const bf::Program program = answering(
      "#define ANSWER " + std::to_string(answer) + "\n//" + std::string(padding, '-'), options);
  const bool compiled = device().build_counts().compiled != before;
  CHECK_EQ(result_of(program), answer);
  return compiled;
}

TEST_CASE("a program is compiled again only if its includes or options change") {
  const FreshCache cache;
  CHECK(compiles(1));
  CHECK_FALSE(compiles(1));
  CHECK(compiles(2));
  CHECK(compiles(1, {.arithmetic = bf::Arithmetic::fast}));
  CHECK(compiles(1, {.defines = {{"UNUSED"}}}));
  CHECK_FALSE(compiles(1));
  CHECK_FALSE(compiles(2));
  CHECK_EQ(cache.files().size(), 4);

  const Setting off{"BIFOLD_CACHE", "off"};
  CHECK(compiles(1));
  CHECK(compiles(1));
}

TEST_CASE("a damaged cache entry is rebuilt") {
  const FreshCache cache;
  CHECK(compiles(1));
  const fs::path entry = cache.files().at(0);
  for (const std::uintmax_t size :
       {fs::file_size(entry) - 1, fs::file_size(entry) / 2, std::uintmax_t{0}}) {
    fs::resize_file(entry, size);
    CHECK(compiles(1));
  }
  std::fstream{entry}.seekp(-100, std::ios::end) << "damage";
  CHECK(compiles(1));
  CHECK_FALSE(compiles(1));

  // A sound entry under another's name, as a collision of hashes would leave it.
  fs::remove(entry);
  CHECK(compiles(2));
  fs::rename(cache.files().at(0), entry);
  CHECK(compiles(1));
}

TEST_CASE("a cache that cannot be written costs only time") {
  const FreshCache cache;
  CHECK(compiles(1));
  fs::permissions(cache.folder, fs::perms::owner_read | fs::perms::owner_exec);
  CHECK_FALSE(compiles(1));
  CHECK(compiles(2));

  // Not even root can make a folder inside a file.
  const Setting inside_a_file{"BIFOLD_CACHE", (cache.files().at(0) / "cache").string()};
  CHECK(compiles(3));
  CHECK(compiles(3));
}

TEST_CASE("a cache entry is private and is used only if nobody else could have written it") {
  const FreshCache cache;
  CHECK(compiles(1));
  const fs::path entry = cache.files().at(0);
  CHECK(fs::status(entry).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  fs::permissions(entry, fs::perms::group_write, fs::perm_options::add);
  CHECK(compiles(1));
  CHECK_FALSE(compiles(1));
}

TEST_CASE("a full cache drops the entry used longest ago and no other file") {
  const FreshCache cache;
  constexpr std::size_t padding = 3'000'000;
  CHECK(compiles(1, {}, padding));
  const std::size_t entry_bytes = fs::file_size(cache.files().at(0));
  const Setting room_for_two{"BIFOLD_CACHE_MIB", std::to_string((8 * entry_bytes / 3) >> 20U)};
  std::ofstream{cache.folder / "notes.txt"} << std::string(3 * entry_bytes, 'x');
  CHECK(compiles(2, {}, padding));
  CHECK_FALSE(compiles(1, {}, padding));
  CHECK(compiles(3, {}, padding));
  CHECK_EQ(cache.files().size(), 3);
  CHECK(fs::exists(cache.folder / "notes.txt"));
  CHECK_FALSE(compiles(1, {}, padding));
  CHECK(compiles(2, {}, padding));

  const Setting mistyped{"BIFOLD_CACHE_MIB", "1G"};
  CHECK_REFUSED(bf::InvalidArgument, "BIFOLD_CACHE_MIB is \"1G\"", compiles(1));
}

TEST_CASE("a program's binary loads without the compiler and is checked as the program was") {
  const Setting off{"BIFOLD_CACHE", "off"};
  const std::vector<std::byte> binary =
      answering("#define ANSWER SIX * 7", {.defines = {{"SIX", "6"}}}).binary();
  const bf::BuildCounts before = device().build_counts();
  const bf::Program again =
      bf::Program::from_binary(device(), bf::Program::from_binary(device(), binary).binary());
  CHECK_EQ(device().build_counts().compiled, before.compiled);
  CHECK_EQ(device().build_counts().loaded, before.loaded + 2);
  CHECK_EQ(result_of(again), 42);
  CHECK_REFUSED(bf::InvalidArgument, "takes Span<i32>", again.kernel<bf::Span<f32>>("set"));

  const auto load = [](std::span<const std::byte> bytes) {
    return bf::Program::from_binary(device(), bytes);
  };
  std::vector<std::byte> flipped = binary;
  flipped[flipped.size() / 2] ^= std::byte{1};
  CHECK_REFUSED(bf::InvalidArgument, "damaged", load(flipped));
  CHECK_REFUSED(bf::InvalidArgument, "cut short", load(std::span{binary}.first(binary.size() - 1)));
  CHECK_REFUSED(bf::InvalidArgument, "not from Program::binary", load({}));
}

// Changes the first byte of `text` in a binary, and gives it a right checksum again.
std::vector<std::byte> altered(std::vector<std::byte> binary, std::string_view text) {
  const auto found = std::ranges::search(binary, std::as_bytes(std::span{text}));
  REQUIRE_FALSE(found.empty());
  found.front() ^= std::byte{1};
  const u64 checksum = fnv1a(std::span{binary}.first(binary.size() - sizeof(u64)));
  std::memcpy(&binary[binary.size() - sizeof checksum], &checksum, sizeof checksum);
  return binary;
}

TEST_CASE("a binary for another device is refused and one with a stale image is compiled") {
  const Setting off{"BIFOLD_CACHE", "off"};
  const std::vector<std::byte> binary = answering("#define ANSWER 42 // here").binary();
  CHECK_REFUSED(bf::InvalidArgument, "not for " + device().info().name,
                bf::Program::from_binary(device(), altered(binary, device().info().name)));
  CHECK_EQ(result_of(bf::Program::from_binary(device(), altered(binary, "42 // here"))), 52);
}

// As release 0.1 stored that text, but with an image that no driver takes.
std::vector<std::byte> stored_earlier(std::string_view text) {
  std::vector<std::byte> binary;
  const auto append = [&](const auto& part) {
    std::ranges::copy(std::as_bytes(std::span{part}), std::back_inserter(binary));
  };
  append(std::string_view{"bifold program 1\n"});
  for (const std::string_view field : std::initializer_list<std::string_view>{
           "device", bf::backend_name(), device().info().name, "source", "old.k", text, "options",
           "strict", "dialect", "image", "1", "stale"}) {
    append(std::array{u64{field.size()}});
    append(field);
  }
  append(std::array{fnv1a(binary)});
  return binary;
}

TEST_CASE("a binary from an earlier release loads even if its text is now refused") {
  const FreshCache cache;
  const std::string set = "\nKERNEL void set(GLOBAL i32* out) { *out = f(5); }";
  const std::string overloaded =
      bf::backend_name() == "CUDA" ? "" : "__attribute__((overloadable))";
  const std::array texts{
      "DEVICE i32 f(i32 x) { if (x) return x; }" + set,
      "#define OVERLOAD DEVICE " + overloaded +
          "\nOVERLOAD i32 g(long x) { return 5; }\nOVERLOAD i32 g(long long x) { return 6; }\n"
          "#define f(x) g((long)x)" +
          set};
  for (const std::string& text : texts) {
    const bf::Program loaded = bf::Program::from_binary(device(), stored_earlier(text));
    CHECK_EQ(result_of(loaded), 5);
    CHECK_EQ(result_of(bf::Program::from_binary(device(), loaded.binary())), 5);
    CHECK_REFUSED(bf::BuildError, "error: ", bf::Program{device(), text});
  }
}

TEST_CASE("[large] [own scratch] after warm_up the rehearsed calls build nothing") {
  constexpr std::size_t size = 4'300'000;
  const bf::ProgramFamily family{"KERNEL void k(Real x) {}"};
  bf::warm_up(device(), {bf::rehearse_scan<i64>(size, bf::Op::max),
                         bf::rehearse_reduce<f32>(size, bf::Op::min), bf::rehearse_sort<f32>(size),
                         bf::rehearse_sort_by_key<u32, Record<6>>(size), [&](bf::Queue& queue) {
                           static_cast<void>(family.program<f32>(queue.device()));
                         }});
  const std::size_t before = programs_built();
  bf::Queue queue{device()};
  const auto zeros = [&]<class T>(std::size_t count, T zero) {
    bf::Buffer<T> buffer{queue, count};
    bf::fill(queue, buffer, zero);
    return buffer.span();
  };
  for (const std::size_t count : {std::size_t{3}, std::size_t{70'000}, size}) {
    const bf::Span<i64> wide = zeros(count, i64{});
    bf::exclusive_scan(queue, wide, wide, {bf::Op::max});
    CHECK_EQ(bf::reduce(queue, zeros(count, f32{}), {bf::Op::min}), 0);
    bf::sort(queue, zeros(count, f32{}));
    bf::sort_by_key(queue, zeros(count, u32{}), zeros(count, Record<6>{}));
  }
  CHECK(family.program<f32>(device()).has_kernel("k"));
  CHECK_EQ(programs_built(), before);
}

TEST_CASE("warm_up runs every rehearsal and throws the first one's error") {
  CHECK(bf::available_device() == device());
  {
    const Setting mistyped{"BIFOLD_DEVICE", "no such device"};
    CHECK_REFUSED(bf::NoDevice, "BIFOLD_DEVICE", bf::available_device());
  }
  bf::warm_up(device());
  bool ran = false;
  CHECK_REFUSED(bf::OutOfMemory, "warm_up: cannot allocate",
                bf::warm_up(device(), {bf::rehearse_scan<u32>(std::size_t{1} << 50U),
                                       [](bf::Queue&) { throw bf::Unsupported{"second"}; },
                                       [&](bf::Queue&) { ran = true; }}));
  CHECK(ran);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
