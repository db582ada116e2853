#include <bifold/bifold.h>

#include <string.h>

#include "sources.h"

#define EXPECT(fact) \
  if (!(fact)) return __LINE__
#define RUN(call) EXPECT((call) == BIFOLD_OK)

struct Pair {
  int first;
  float second;
};

static int fills(bifold_queue* queue, bifold_type type, const char* value, size_t bytes) {
  bifold_buffer* buffer = NULL;
  char found[16] = {0};
  RUN(bifold_buffer_create(queue, type, 1, &buffer));
  const bifold_span span = bifold_buffer_span(buffer);
  EXPECT(bifold_buffer_type(buffer) == type);
  RUN(bifold_upload(queue, type, found, 1, span));
  RUN(type == BIFOLD_I32   ? bifold_fill_i32(queue, span, 7)
      : type == BIFOLD_U32 ? bifold_fill_u32(queue, span, 7)
      : type == BIFOLD_I64 ? bifold_fill_i64(queue, span, 7)
      : type == BIFOLD_U64 ? bifold_fill_u64(queue, span, 7)
      : type == BIFOLD_F64 ? bifold_fill_f64(queue, span, 7)
                           : bifold_fill(queue, span, type, value));
  RUN(bifold_download(queue, span, type, found, 1));
  bifold_buffer_destroy(buffer);
  EXPECT(memcmp(found, value, bytes) == 0);
  return 0;
}

static int use_types(bifold_queue* queue) {
  const struct Pair pair = {1, 2};
  const int64_t seven = 7;
  const double reals[2] = {7, 8};
  const char* const whole = (const char*)&seven;
  EXPECT(!fills(queue, BIFOLD_I8, whole, 1) && !fills(queue, BIFOLD_U8, whole, 1));
  EXPECT(!fills(queue, BIFOLD_I16, whole, 2) && !fills(queue, BIFOLD_U16, whole, 2));
  EXPECT(!fills(queue, BIFOLD_I32, whole, 4) && !fills(queue, BIFOLD_U32, whole, 4));
  EXPECT(!fills(queue, BIFOLD_I64, whole, 8) && !fills(queue, BIFOLD_U64, whole, 8));
  EXPECT(!fills(queue, BIFOLD_F64, (const char*)reals, 8));
  EXPECT(!fills(queue, BIFOLD_C32, whole, 8) && !fills(queue, BIFOLD_C64, (const char*)reals, 16));
  EXPECT(!fills(queue, BIFOLD_STRUCT_TYPE(struct Pair), (const char*)&pair, sizeof pair));
  return 0;
}

/* Each span has three elements. */
static int use_sums(bifold_queue* queue, bifold_span x, bifold_span y, bifold_span indices) {
  float values[3] = {1e30F, 1, -1e30F};
  bifold_number number = {0};
  const bifold_span first = {y.buffer, y.offset, 1};
  RUN(bifold_upload_f32(queue, values, x));
  RUN(bifold_exact_sum_to_host(queue, x, &number));
  EXPECT(number.f32 == 1);
  RUN(bifold_reduce_to_host(queue, x, &number, BIFOLD_MAX, NULL));
  EXPECT(number.f32 == 1e30F);
  RUN(bifold_fill_f32(queue, y, 0));
  RUN(bifold_argsort(queue, x, indices, BIFOLD_ASCENDING)); /* 2 1 0 */
  RUN(bifold_scatter_add(queue, x, indices, y));
  RUN(bifold_exact_sum(queue, x, first));
  RUN(bifold_download_f32(queue, y, values));
  EXPECT(values[0] == 1 && values[1] == 1 && values[2] == 1e30F);
  return 0;
}

static int use_launches(bifold_queue* queue, bifold_span x, bifold_span y, bifold_span indices) {
  const bifold_define define = {.name = "SCALE", .value = "100"};
  const bifold_source include = {.name = "unused.kernel", .text = ""};
  const bifold_program_options options = {.arithmetic = BIFOLD_STRICT_ARITHMETIC,
                                          .language = BIFOLD_DIALECT,
                                          .defines = &define,
                                          .define_count = 1,
                                          .includes = &include,
                                          .include_count = 1};
  bifold_device* device = NULL;
  bifold_program* program = NULL;
  bifold_kernel* weigh = NULL;
  RUN(bifold_device_create_from_queue(queue, &device));
  RUN(bifold_program_create(device, sources_launches, &options, &program));
  RUN(bifold_kernel_create(program, "weigh", &weigh));
  const bifold_device_info* info = bifold_device_get_info(device);
  EXPECT(bifold_kernel_max_group_size(weigh) <= info->max_group_size);
  EXPECT(info->local_memory_bytes > 0 && info->subgroup_size <= info->max_group_size);
  bifold_program_destroy(program);
  bifold_device_destroy(device);

  const double largest = 100;
  const double resolution = 0.5;
  const struct Pair pair = {1, 0.5F};
  const bifold_range range = {.dimensions = 1, .items = {3}, .group = {1}};
  const bifold_span count = {indices.buffer, 0, 1};
  bifold_accumulator* cells = NULL;
  float found[3];
  RUN(bifold_accumulator_create(queue, BIFOLD_F32, 3, &largest, &resolution, &cells));
  RUN(bifold_fill_f32(queue, x, 4));
  RUN(bifold_fill_f32(queue, y, 0));
  RUN(bifold_fill_u32(queue, count, 2));
  RUN(BIFOLD_LAUNCH(queue, weigh, range, bifold_arg_span(x), bifold_arg_buffer(y.buffer),
                    bifold_arg_length(3, count), bifold_arg_int(1), bifold_arg_real(2),
                    BIFOLD_ARG_STRUCT(pair), bifold_arg_local(1), bifold_arg_accumulator(cells),
                    bifold_arg_fault("never")));
  RUN(bifold_download_f32(queue, y, found));
  EXPECT(found[0] == 108.5F && found[1] == 108.5F && found[2] == 0);
  RUN(bifold_accumulator_read(queue, cells, y));
  RUN(bifold_download_f32(queue, y, found));
  EXPECT(found[0] == 0 && found[1] == 8);
  RUN(bifold_accumulator_clear(queue, cells));

  const bifold_argument arguments[] = {
      bifold_arg_span(x),
      bifold_arg_span(y),
      bifold_arg_uint(3),
      bifold_arg_uint(0),
      bifold_arg_int(-1),
      bifold_arg_value(BIFOLD_STRUCT_TYPE(pair), (const char*)&pair),
      bifold_arg_local(1),
      bifold_arg_accumulator(cells),
      bifold_arg_fault("on purpose")};
  EXPECT(bifold_launch(queue, weigh, bifold_range_1d(3), arguments, 8) == BIFOLD_INVALID_ARGUMENT);
  RUN(bifold_launch(queue, weigh, range, arguments, 9));
  EXPECT(bifold_queue_finish(queue) == BIFOLD_KERNEL_FAULT && bifold_last_fault_index() == 42);
  EXPECT(strstr(bifold_last_message(), "on purpose") != NULL);
  EXPECT(bifold_range_2d(4, 5).items[1] == 5 && bifold_range_3d(4, 5, 6).dimensions == 3);
  bifold_accumulator_destroy(cells);
  bifold_kernel_destroy(weigh);
  return 0;
}

/* The other backend's calls are unsupported. */
static int use_interop(bifold_queue* queue, bifold_span x) {
  struct CUstream_st* stream = NULL;
  struct _cl_command_queue* native = NULL;
  bifold_queue* adopted = NULL;
  bifold_buffer* buffer = NULL;
  float found[3];
  RUN(bifold_fill_f32(queue, x, 6));
  if (strcmp(bifold_backend_name(), "CUDA") == 0) {
    uintptr_t address = 0;
    RUN(bifold_cuda_native_stream(queue, &stream));
    RUN(bifold_cuda_device_pointer(queue, x, &address));
    RUN(bifold_cuda_adopt_queue(stream, &adopted));
    RUN(bifold_cuda_adopt_buffer(adopted, address, BIFOLD_F32, 3, BIFOLD_READ_WRITE, &buffer));
    EXPECT(bifold_opencl_release_context(NULL) == BIFOLD_UNSUPPORTED);
  } else if (strcmp(bifold_backend_name(), "OpenCL") == 0) {
    struct _cl_mem* memory = NULL;
    size_t offset = 0;
    RUN(bifold_opencl_native_queue(queue, &native));
    RUN(bifold_opencl_native_span(queue, x, &memory, &offset));
    RUN(bifold_opencl_adopt_queue(native, &adopted));
    RUN(bifold_opencl_adopt_buffer(adopted, memory, offset, BIFOLD_F32, 3, BIFOLD_READ_ONLY,
                                   &buffer));
    EXPECT(bifold_cuda_native_stream(queue, &stream) == BIFOLD_UNSUPPORTED);
  } else {
    return 0;
  }
  RUN(bifold_download_f32(adopted, bifold_buffer_span(buffer), found));
  EXPECT(found[2] == 6);
  bifold_buffer_destroy(buffer);
  bifold_queue_destroy(adopted);
  return 0;
}

/* Gives the line that failed, or 0. */
int use_c_api(void) {  // NOLINT(misc-use-internal-linkage): main.cpp calls it
  bifold_device* device = NULL;
  bifold_queue* queue = NULL;
  bifold_buffer* buffers[3] = {NULL};
  EXPECT(BIFOLD_KERNEL_FAULT == 8 && BIFOLD_FAST_ARITHMETIC == 1 && BIFOLD_NATIVE == 1);
  RUN(bifold_device_create(NULL, &device));
  RUN(bifold_queue_create(device, &queue));
  for (int i = 0; i < 3; ++i)
    RUN(bifold_buffer_create(queue, i < 2 ? BIFOLD_F32 : BIFOLD_U32, 3, &buffers[i]));
  const bifold_span x = bifold_buffer_span(buffers[0]);
  const bifold_span y = bifold_buffer_span(buffers[1]);
  const bifold_span indices = bifold_buffer_span(buffers[2]);
  int line = use_types(queue);
  if (line == 0) line = use_sums(queue, x, y, indices);
  if (line == 0) line = use_launches(queue, x, y, indices);
  if (line == 0) line = use_interop(queue, x);
  for (int i = 0; i < 3; ++i) bifold_buffer_destroy(buffers[i]);
  bifold_queue_destroy(queue);
  bifold_device_destroy(device);
  return line;
}
