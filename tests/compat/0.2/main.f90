program compat
  use, intrinsic :: iso_c_binding, only: c_float, c_int, c_ptr, c_size_t, c_sizeof
  use, intrinsic :: iso_fortran_env, only: int32, real32
  use bifold
  use kernels, only: kernels_launches
  implicit none

  type, bind(c) :: pair
    integer(c_int) :: first
    real(c_float) :: second
  end type

  type(bifold_device) :: device
  type(bifold_device_info) :: info
  type(bifold_queue) :: queue
  type(bifold_buffer) :: x, y, indices
  real(real32) :: found(3)
  integer :: stat
  character(200) :: errmsg

  call bifold_device_create(device, stat=stat, errmsg=errmsg)
  if (stat == BIFOLD_NO_DEVICE) then
    print '(a)', 'skipped: it was built, but there is no device'
    stop 77
  end if
  call bifold_device_get_info(device, info)
  call expect(stat == BIFOLD_OK .and. len(info%name) > 0, 'the device')
  call bifold_queue_create(device, queue)
  call bifold_buffer_create(queue, BIFOLD_F32, 3, x)
  call bifold_buffer_create(queue, bifold_type_of(found(1)), x%count, y)
  call bifold_buffer_create(queue, BIFOLD_U32, 3, indices)

  call use_algorithms()
  call use_structs()
  call use_launches()
  call use_interop()
  call bifold_destroy(x)
  call bifold_destroy(y)
  call bifold_destroy(indices)
  call bifold_destroy(queue)
  call bifold_destroy(device)

contains

  subroutine expect(fact, what)
    logical, intent(in) :: fact
    character(*), intent(in) :: what
    if (.not. fact) error stop 'FAILED: ' // what
  end subroutine

  subroutine expect_floats(buffer, wanted, what)
    type(bifold_buffer), intent(in) :: buffer
    real(real32), intent(in) :: wanted(3)
    character(*), intent(in) :: what
    call bifold_download(queue, buffer, found)
    call expect(all(abs(found - wanted) < 1e-5), what)
  end subroutine

  subroutine use_algorithms()
    real(real32) :: total
    integer(int32) :: order(3)
    call bifold_upload(queue, [real(real32) :: 2, 7, 1], x)
    call bifold_exact_sum(queue, x, total)
    call expect(nint(total) == 10, 'exact_sum')
    call bifold_reduce(queue, x, total, op=BIFOLD_MAX, initial=3.0_real32)
    call expect(nint(total) == 7, 'reduce')
    call bifold_inclusive_scan(queue, x, y)
    call expect_floats(y, [real(real32) :: 2, 9, 10], 'inclusive_scan')
    call bifold_exclusive_scan(queue, x%subspan(0, 2), y%subspan(0, 2), op=BIFOLD_SUM, total=y%subspan(2, 1))
    call expect_floats(y, [real(real32) :: 0, 2, 9], 'exclusive_scan')

    call bifold_argsort(queue, x, indices, order=BIFOLD_DESCENDING)
    call bifold_download(queue, indices, order)
    call expect(all(order == [1, 0, 2]), 'argsort')
    call bifold_scatter_add(queue, x, indices, y)
    call expect_floats(y, [real(real32) :: 7, 4, 10], 'scatter_add')
    call bifold_sort_by_key(queue, x, y)
    call expect_floats(y, [real(real32) :: 10, 7, 4], 'sort_by_key')
    call bifold_sort_by_bits(queue, indices, 0, 1, values=y, order=BIFOLD_ASCENDING)
    call expect_floats(y, [real(real32) :: 7, 4, 10], 'sort_by_bits')
    call bifold_copy(queue, y, x)
    call bifold_sort(queue, x)
    call expect_floats(x, [real(real32) :: 4, 7, 10], 'sort')
  end subroutine

  subroutine use_structs()
    type(pair) :: sent(2), back(2)
    type(bifold_buffer) :: pairs
    sent = [pair(1, 2), pair(3, 4)]
    call bifold_buffer_create(queue, bifold_type_of(sent(1)), 2, pairs)
    call bifold_upload_bytes(queue, sent, 2 * c_sizeof(sent(1)), pairs)
    call bifold_download_bytes(queue, pairs, back, 2 * c_sizeof(back(1)))
    call expect(all(back%first == [1, 3]), 'a buffer of structs')
    call bifold_destroy(pairs)
  end subroutine

  subroutine use_launches()
    type(bifold_program) :: built
    type(bifold_kernel) :: weigh
    type(bifold_accumulator) :: cells
    call bifold_program_create(device, kernels_launches(), built, defines=['SCALE=100'], &
                               includes=[bifold_source('unused.kernel', '')], &
                               arithmetic=BIFOLD_STRICT_ARITHMETIC, language=BIFOLD_DIALECT)
    call bifold_kernel_create(built, 'weigh', weigh)
    call expect(bifold_kernel_max_group_size(weigh) > 0, 'max_group_size')
    call bifold_accumulator_create(queue, BIFOLD_F32, 3, cells, largest=100d0, resolution=0.5d0)
    call bifold_fill(queue, x, 4.0_real32)
    call bifold_fill(queue, y, 0.0_real32)
    call bifold_fill(queue, indices, 2_int32)
    call bifold_launch(queue, weigh, bifold_range(3, group=[1]), x, y, bifold_length(3, indices%subspan(0, 1)), &
                       1, 2.0, pair(1, 0.5), bifold_local_memory(1), cells, 'never')
    call expect_floats(y, [real(real32) :: 108.5, 108.5, 0], 'a launch')
    call bifold_accumulator_read(queue, cells, y)
    call expect_floats(y, [real(real32) :: 0, 8, 0], 'an accumulator')
    call bifold_accumulator_clear(queue, cells)

    call bifold_launch(queue, weigh, bifold_range(3, group=[1]), x, y, 3, 0, -1, pair(1, 0.5), &
                       bifold_local_memory(1), cells, 'on purpose')
    call bifold_queue_finish(queue, stat=stat, errmsg=errmsg)
    call expect(stat == BIFOLD_KERNEL_FAULT .and. index(errmsg, 'on purpose') > 0, 'a fault')
    call expect(bifold_last_fault_index() == 42, 'the index of a fault')
    call bifold_destroy(cells)
    call bifold_destroy(weigh)
    call bifold_destroy(built)
  end subroutine

  subroutine use_interop()
    type(c_ptr) :: stream, memory
    integer(c_size_t) :: offset
    type(bifold_queue) :: adopted
    type(bifold_buffer) :: same
    call bifold_fill(queue, x, 6.0_real32)
    if (bifold_backend_name() == 'CUDA') then
      call bifold_cuda_native_stream(queue, stream)
      call bifold_cuda_device_pointer(queue, x, memory)
      call bifold_cuda_adopt_queue(stream, adopted)
      call bifold_cuda_adopt_buffer(adopted, memory, BIFOLD_F32, 3, same, access=BIFOLD_READ_WRITE)
    else if (bifold_backend_name() == 'OpenCL') then
      call bifold_opencl_native_queue(queue, stream)
      call bifold_opencl_native_span(queue, x, memory, offset)
      call bifold_opencl_adopt_queue(stream, adopted)
      call bifold_opencl_adopt_buffer(adopted, memory, offset, BIFOLD_F32, 3, same, access=BIFOLD_READ_ONLY)
    else
      return
    end if
    call bifold_download(adopted, same, found)
    call expect(all(nint(found) == 6), 'adopted memory')
    call bifold_destroy(same)
    call bifold_destroy(adopted)
  end subroutine

end program
