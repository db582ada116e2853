#include <iterator>

#include "rows.hpp"

namespace conformance::lsh {
namespace {

TEST_SUITE_BEGIN("lsh/files");

constexpr std::string_view index_heading = "bifold index 1\n";

/// A file's fields, as the documentation lays them out.
struct StoredIndex {
  struct Settings {
    u64 rows = 3, seed = 0;
    u32 family = 1, tables = 1, hashes_per_table = 1, bucket_bits = 1, reservoir_size = 2;
    u32 insert_probes = 1, query_probes = 1;
    f32 reservoir_fraction = 1;
  } settings;
  std::vector<u32> sizes{1, 2};
  std::vector<u32> ids{1, 2, 0};

  [[nodiscard]] std::vector<std::string> fields() const {
    return {bytes_in(std::array{settings}), bytes_in(sizes), bytes_in(ids)};
  }

  static std::string bytes_in(const auto& values) {
    std::string text;
    for (const std::byte byte : std::as_bytes(std::span{values})) text += static_cast<char>(byte);
    return text;
  }
};

std::string sealed(const std::vector<std::string>& fields) {
  std::string file{index_heading};
  for (const std::string& field : fields)
    file += StoredIndex::bytes_in(std::array{u64{field.size()}}) + field;
  return file + StoredIndex::bytes_in(std::array{fnv1a(std::as_bytes(std::span{file}))});
}

void check_load_refused(bf::Queue& queue, const IndexFile& file, const std::string& bytes,
                        const std::string& cause) {
  file.write(bytes);
  CHECK_REFUSED(bf::FileError, "LshIndex::load: " + file.path.string() + ": " + cause,
                bf::LshIndex::load(queue, file.path));
}

// Users' files depend on these numbers. If this case fails, mend the library, not the case.
TEST_CASE("hashes and buckets and priorities are those of the first format") {
  bf::Queue queue{device()};
  const bf::LshOptions few{.tables = 2, .hashes_per_table = 3, .seed = 0x0123456789abcdef};
  check_bits(hashes_of(queue, {queue, LshFamily::minhash, 0, few},
                       sets_of({{7}, {0, 1, 2, 3, 1000, 0xffffffff}}).sparse(queue)),
             {0x52c552b2, 0x52c552b2, 0x52c552b2, 0x52c552b2, 0x52c552b2, 0x52c552b2, 0x2d8379c7,
              0x2d8379c7, 0x6568742b, 0x6568742b, 0x2d8379c7, 0xdbf58822});
  check_bits(hashes_of(queue, {queue, LshFamily::projections, 0, few},
                       vectors_of({{1}, {0.5F, -2, 3}, {0, 0, 0, 1, 1}}).sparse(queue)),
             {1, 1, 0, 1, 1, 1, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 1, 0});

  const bf::FeatureRows rows = random_rows(40, 30).sparse(queue);
  const auto check_known = [&](LshFamily family, const bf::LshOptions& options, u64 checksum,
                               const Found& wanted) {
    bf::LshIndex index{queue, family, 0, options};
    index.add(queue, rows);
    const std::string bytes = saved_bytes(queue, index);
    CHECK_EQ(fnv1a(std::as_bytes(std::span{bytes})), checksum);
    check_found(fetched(queue, index.query(queue, part_of(rows, 5, 1), 4)), wanted);
  };
  check_known(LshFamily::minhash, {24, 3, 4, 3}, 0x90536a92af240305,
              {4, {5, 17, 22, 9}, {15, 4, 4, 3}, {4}});
  check_known(LshFamily::minhash, {9, 2, 5, 4, 3, 2, 0.3F, 5}, 0xb26ac72b59d2bb7a,
              {4, {5, 38, 2, 9}, {9, 6, 4, 4}, {4}});
  check_known(LshFamily::projections, {24, 4, 4, 3}, 0x79b586474e769afd,
              {4, {5, 27, 0, 2}, {22, 4, 3, 3}, {4}});
  check_known(LshFamily::projections, {9, 6, 4, 4, 2, 3, 0.7F, 5}, 0x55a68ea76774c22b,
              {4, {5, 31, 2, 25}, {9, 7, 6, 6}, {4}});
}

TEST_CASE("a file in the documented layout loads and an index is saved in it") {
  bf::Queue queue{device()};
  const IndexFile file;
  file.write(sealed(StoredIndex{}.fields()));
  const bf::LshIndex loaded = bf::LshIndex::load(queue, file.path);
  const bf::Buffer<u32> hashes = bf::to_device(queue, std::vector<u32>{1, 0, 1});
  check_found(fetched(queue, loaded.query_hashes(queue, hashes.subspan(0, 2), 2)),
              {2, {0, 2, 1, bf::no_match}, {1, 1, 1, 0}, {2, 1}});
  bf::LshIndex built{queue, LshFamily::projections, 3, {1, 1, 1, 2}};
  built.add_hashes(queue, hashes);
  CHECK((saved_bytes(queue, built) == file.read()));
}

TEST_CASE("a loaded index has the same options and answers and takes more rows alike") {
  bf::Queue queue{device()};
  const IndexFile file;
  const std::size_t half = std::min<std::size_t>(150, max_size() / 2);
  const bf::FeatureRows rows = random_rows(2 * half, 30).sparse(queue);
  const bf::LshIndex hasher{queue, LshFamily::minhash, 0, {6, 5}};
  const bf::Buffer<u32> hashes = bf::to_device(queue, hashes_of(queue, hasher, rows));
  for (const LshFamily family : {LshFamily::minhash, LshFamily::projections, LshFamily::custom}) {
    INFO("family ", static_cast<int>(family));
    bf::LshIndex index{queue, family, 0, {6, 5, 4, 7, 3, 2, 0.75F, 0xfedcba9876543210}};
    // First with no rows, then with half of them.
    for (const std::size_t first : {std::size_t{0}, half}) {
      index.save(queue, file.path);
      bf::LshIndex loaded = bf::LshIndex::load(queue, file.path);
      const bf::LshOptions& got = loaded.options();
      CHECK_EQ(loaded.size(), first);
      CHECK(loaded.family() == family);
      CHECK((got.tables == 6U && got.hashes_per_table == 5U && got.bucket_bits == 4U &&
             got.reservoir_size == 7U && got.insert_probes == 3 && got.query_probes == 2 &&
             got.reservoir_fraction == 0.75F && got.seed == 0xfedcba9876543210));
      const auto answers = [&](const bf::LshIndex& of) {
        return fetched(queue, family == LshFamily::custom ? of.query_hashes(queue, hashes, 5)
                                                          : of.query(queue, rows, 5));
      };
      check_found(answers(loaded), answers(index));
      for (bf::LshIndex* each : {&index, &loaded}) {
        if (family == LshFamily::custom)
          each->add_hashes(queue, hashes.subspan(first * 30, half * 30));
        else
          each->add(queue, part_of(rows, first, half));
      }
      CHECK((saved_bytes(queue, loaded) == saved_bytes(queue, index)));
      index = std::move(loaded);
    }
  }
}

TEST_CASE("[large] an index of more places than one transfer takes is saved and loaded whole") {
  bf::Queue queue{device()};
  const IndexFile file;
  constexpr std::size_t count = 500;
  const bf::Buffer<u32> hashes = bf::to_device(queue, random_values<u32>(count * 5));
  bf::LshIndex index{queue, LshFamily::custom, count, {5, 1, 12, 1000}};
  index.add_hashes(queue, hashes);
  index.save(queue, file.path);
  const Found found =
      fetched(queue, bf::LshIndex::load(queue, file.path).query_hashes(queue, hashes, 1));
  check_found(found, fetched(queue, index.query_hashes(queue, hashes, 1)));
  check_bits(found.scores, std::vector<f32>(count, 5));
}

TEST_CASE("an index that is missing or foreign or newer or damaged is refused with the cause") {
  bf::Queue queue{device()};
  const IndexFile file;
  CHECK_REFUSED(bf::FileError, "cannot open it: No such file",
                bf::LshIndex::load(queue, file.path));
  CHECK_REFUSED(bf::FileError, "Is a directory", bf::LshIndex::load(queue, file.folder));
  const std::string good = sealed(StoredIndex{}.fields()), body = good.substr(index_heading.size());

  check_load_refused(queue, file, "", "it is empty");
  for (const char* heading : {"", "1 3:0.5\n", "bifold fluid 1\n", "bifold index 0\n"})
    check_load_refused(queue, file, heading + body, "it is not a saved index");
  check_load_refused(queue, file, "bifold index 2\n" + body,
                     "it has format 2, but this version of Bifold reads only up to 1");
  check_load_refused(queue, file, good + '\n', "it is damaged");
  for (std::size_t at = 1; at < good.size(); ++at) {
    INFO("at byte ", at);
    const std::string cause = at < index_heading.size() ? "it " : "it is damaged or cut short";
    std::string flipped = good;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 << (at % 8)));
    check_load_refused(queue, file, flipped, cause);
    check_load_refused(queue, file, good.substr(0, at), cause);
  }
}

TEST_CASE("an index with a right checksum and wrong contents is refused") {
  bf::Queue queue{device()};
  const IndexFile file;
  const auto refuses_fields = [&](const std::string& cause,
                                  const std::vector<std::string>& fields) {
    check_load_refused(queue, file, sealed(fields), "it is damaged: " + cause);
  };
  for (std::size_t i = 0; i < 3; ++i) {
    INFO("field ", i);
    std::vector<std::string> fields = StoredIndex{}.fields();
    fields[i] += '\0';
    refuses_fields("the field of ", fields);
    fields.resize(i);
    refuses_fields("it ends before", fields);
  }
  std::vector<std::string> longer = StoredIndex{}.fields();
  longer.emplace_back();
  refuses_fields("it goes on after", longer);

  const auto refuses = [&](const std::string& cause, const StoredIndex& stored) {
    refuses_fields(cause, stored.fields());
  };
  refuses("it has 2^32 - 1 rows or more", {{.rows = 0xffffffff}});
  refuses("there is no family 3", {{.family = 3}});
  refuses("tables is 0", {{.tables = 0}});
  refuses("hashes_per_table is 33", {{.hashes_per_table = 33}});
  refuses("it has more bucket bits than projections", {{.bucket_bits = 2}});
  refuses("reservoir_size is 1025", {{.reservoir_size = 1025}});
  refuses("query_probes is 3", {{.query_probes = 3}});
  refuses("reservoir_fraction", {{.reservoir_fraction = 2}});
  refuses("the field of sizes", {{.family = 0, .bucket_bits = 30}});
  refuses("a reservoir has too many ids", {{}, {0, 3}});
  refuses("a reservoir has too many ids", {{}, {2, 2}});
  refuses("it goes on after", {{}, {1, 1}});
  refuses("a reservoir has an id twice", {{}, {1, 2}, {1, 2, 2}});
  refuses("a reservoir has an id twice, or one that is no row's", {{.rows = 2}});
}

TEST_CASE("a loaded index refuses rows past the last id") {
  bf::Queue queue{device()};
  const IndexFile file;
  file.write(sealed(StoredIndex{{.rows = 0xfffffffd}}.fields()));
  bf::LshIndex index = bf::LshIndex::load(queue, file.path);
  const bf::Buffer<u32> zeros = bf::to_device(queue, std::vector<u32>(2));
  CHECK_REFUSED(bf::InvalidArgument, "with 2 more would not have fewer than 2^32 - 1",
                index.add_hashes(queue, zeros));
  index.add_hashes(queue, zeros.subspan(1));
  check_found(fetched(queue, index.query_hashes(queue, zeros.subspan(1), 2)),
              {2, {1, 0xfffffffd}, {1, 1}, {2}});
}

TEST_CASE("an index that cannot be saved leaves the old file and no other") {
  bf::Queue queue{device()};
  const IndexFile file;
  bf::LshIndex index{queue, LshFamily::minhash, 0, {2, 2}};
  index.save(queue, file.path);
  const std::string old = file.read();
  CHECK_REFUSED(bf::FileError, "cannot write it: No such file",
                index.save(queue, file.folder / "absent" / "index"));
  index.add(queue, sets_of({{2, 1}}).sparse(queue));
  CHECK_REFUSED(bf::KernelFault, "LshIndex::add: ", index.save(queue, file.path));
  CHECK((file.read() == old));
  CHECK_EQ(std::distance(std::filesystem::directory_iterator{file.folder}, {}), 1);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::lsh
