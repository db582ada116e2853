/* The C API, from C. */
#include <bifold/bifold.h>

#include <stdio.h>
#include <string.h>

static int failures = 0;

static void expect(int fact, const char* text, int line) {
  if (fact) return;
  ++failures;
  printf("FAILED at line %d: %s\nthe last message is: %s\n", line, text, bifold_last_message());
}

#define EXPECT(fact) expect(fact, #fact, __LINE__)
#define SUCCEEDS(call) EXPECT((call) == BIFOLD_OK)
#define FAILS(status, part, call) \
  EXPECT((call) == (status) && strstr(bifold_last_message(), part) != NULL)

static bifold_span make(bifold_queue* queue, bifold_type type, size_t count) {
  bifold_buffer* buffer = NULL;
  SUCCEEDS(bifold_buffer_create(queue, type, count, &buffer));
  return bifold_buffer_span(buffer);
}

static bifold_span part(bifold_span all, size_t offset, size_t count) {
  const bifold_span span = {all.buffer, offset, count};
  return span;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */
#define SCANS_AND_REDUCES(name, T, type)                                                      \
  static void scans_and_reduces_##name(bifold_queue* queue) {                                 \
    T data[6] = {2, 7, 1, 8, 0, 0};                                                           \
    const bifold_number initial = {.name = 10};                                               \
    const bifold_span all = make(queue, type, 6);                                             \
    const bifold_span four = part(all, 0, 4);                                                 \
    const bifold_span total = part(all, 4, 1);                                                \
    SUCCEEDS(bifold_upload_##name(queue, data, all));                                         \
    SUCCEEDS(bifold_reduce(queue, four, part(all, 5, 1), BIFOLD_MIN, NULL));                  \
    SUCCEEDS(bifold_inclusive_scan(queue, four, four, BIFOLD_MAX, NULL, NULL));               \
    SUCCEEDS(bifold_exclusive_scan(queue, four, four, BIFOLD_SUM, &initial, &total));         \
    SUCCEEDS(bifold_download_##name(queue, all, data));                                       \
    EXPECT(data[0] == 10 && data[1] == 12 && data[3] == 26 && data[4] == 34 && data[5] == 1); \
    bifold_buffer_destroy(all.buffer);                                                        \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

SCANS_AND_REDUCES(i32, int32_t, BIFOLD_I32)
SCANS_AND_REDUCES(u32, uint32_t, BIFOLD_U32)
SCANS_AND_REDUCES(i64, int64_t, BIFOLD_I64)
SCANS_AND_REDUCES(u64, uint64_t, BIFOLD_U64)
SCANS_AND_REDUCES(f32, float, BIFOLD_F32)
SCANS_AND_REDUCES(f64, double, BIFOLD_F64)

static void sorts(bifold_queue* queue) {
  float keys[4] = {1, 2, 1, 2};
  int64_t values[4] = {0, 1, 2, 3};
  const bifold_span key_span = make(queue, BIFOLD_F32, 4);
  const bifold_span value_span = make(queue, BIFOLD_I64, 4);
  SUCCEEDS(bifold_upload_f32(queue, keys, key_span));
  SUCCEEDS(bifold_upload_i64(queue, values, value_span));
  SUCCEEDS(bifold_sort_by_key(queue, key_span, value_span, BIFOLD_DESCENDING));
  SUCCEEDS(bifold_download_i64(queue, value_span, values));
  EXPECT(values[0] == 1 && values[1] == 3 && values[2] == 0 && values[3] == 2);

  SUCCEEDS(bifold_sort_by_bits(queue, value_span, NULL, BIFOLD_ASCENDING, 1, 2));
  SUCCEEDS(bifold_copy(queue, part(value_span, 2, 1), part(value_span, 3, 1)));
  SUCCEEDS(bifold_download_i64(queue, value_span, values));
  EXPECT(values[0] == 1 && values[1] == 0 && values[2] == 3 && values[3] == 3);
  SUCCEEDS(bifold_sort(queue, key_span, BIFOLD_ASCENDING));
  SUCCEEDS(bifold_download_f32(queue, key_span, keys));
  EXPECT(keys[1] == 1 && keys[2] == 2);
  bifold_buffer_destroy(key_span.buffer);
  bifold_buffer_destroy(value_span.buffer);
}

static void refuses(bifold_queue* queue) {
  const int refused = BIFOLD_INVALID_ARGUMENT;
  const bifold_span four = make(queue, BIFOLD_I32, 4);
  const float one = 1;
  bifold_buffer* buffer = NULL;
  bifold_device* device = NULL;
  FAILS(BIFOLD_NO_DEVICE, "no such device", bifold_device_create("no such device", &device));
  FAILS(BIFOLD_OUT_OF_MEMORY, "cannot allocate",
        bifold_buffer_create(queue, BIFOLD_I32, (size_t)1 << 60, &buffer));
  FAILS(refused, "the type is 6", bifold_buffer_create(queue, 6, 1, &buffer));
  FAILS(refused, "the type is -1", bifold_buffer_create(queue, -1, 1, &buffer));
  EXPECT(buffer == NULL && device == NULL);

  FAILS(refused, "bifold_queue_finish: queue is null", bifold_queue_finish(NULL));
  FAILS(refused, "from is null", bifold_upload_i32(queue, NULL, four));
  FAILS(refused, "the buffer of keys is null",
        bifold_sort(queue, bifold_buffer_span(NULL), BIFOLD_ASCENDING));
  FAILS(refused, "to holds i32, not f32", bifold_upload_f32(queue, &one, part(four, 0, 1)));
  FAILS(refused, "keys: asked for 2 elements at offset 3",
        bifold_sort(queue, part(four, 3, 2), BIFOLD_ASCENDING));
  FAILS(refused, "the order is 2", bifold_sort(queue, four, 2));
  FAILS(refused, "the operator is 3", bifold_inclusive_scan(queue, four, four, 3, NULL, NULL));
  SUCCEEDS(bifold_upload_i32(queue, NULL, part(four, 4, 0)));
  bifold_buffer_destroy(four.buffer);
  bifold_buffer_destroy(NULL);
}

int main(void) {
  size_t count = 0;
  bifold_device* device = NULL;
  bifold_queue* queue = NULL;
  EXPECT(strcmp(bifold_last_message(), "") == 0);
  SUCCEEDS(bifold_device_count(&count));
  if (count == 0) {
    FAILS(BIFOLD_NO_DEVICE, "device found", bifold_device_create(NULL, &device));
    printf("skipped: %s\n", bifold_last_message());
    return failures == 0 ? 77 : 1;
  }

  SUCCEEDS(bifold_device_create("", &device));
  if (device == NULL) return 1;
  const bifold_device_info info = *bifold_device_get_info(device);
  printf("%s on %s\n", bifold_backend_name(), info.name);
  EXPECT(info.memory_bytes >= info.max_allocation_bytes && info.max_allocation_bytes > 0);
  SUCCEEDS(bifold_queue_create(device, &queue));
  bifold_device_destroy(device);

  scans_and_reduces_i32(queue);
  scans_and_reduces_u32(queue);
  scans_and_reduces_i64(queue);
  scans_and_reduces_u64(queue);
  scans_and_reduces_f32(queue);
  if (info.fp64) scans_and_reduces_f64(queue);
  sorts(queue);
  refuses(queue);
  SUCCEEDS(bifold_queue_finish(queue));
  bifold_queue_destroy(queue);
  return failures != 0;
}
