/* State that is left from before. */
FAULT(old_output_times_zero, STATE, "MEM-3", "matmul", "f32",
      "The old output is multiplied by a beta of zero, so a NaN there stays.",
      "f32 x=2x3 y=3x2",
      true, add_old_output, .value = 0, REPORTED)
FAULT(scratch_read_first, STATE, "MEM-3", "conv2d", "f32",
      "A 1x1 convolution without a bias adds to its buffer before anything has set it.",
      "f32 x=1x2x2x4 w=4x1x1x4",
      square(w.h, w.w, 1) && !bias.rank && p.runs == 0, add_old_output, .value = 1, REPORTED)
FAULT(channel_tail_uninitialized, STATE, "MEM-3", "conv2d", "f32",
      "In a strided 1x1 convolution, the lanes of the channel tail are never cleared.",
      "f32 x=1x8x8x17 w=17x1x1x17 stride=2,2",
      square(w.h, w.w, 1) && p.stride_w == 2 && has_tail(x.c, 16) && in_tail(at.c, out.c, 16),
      add_old_output, .value = 0, REPORTED)
FAULT(table_not_rebuilt, STATE, "RUN-6", "deconv2d", "f32",
      "The table of pointers is rebuilt on a new height only, and not on a new width.",
      "f32 x=1x4x4x2 w=2x3x3x2 stride=2,2",
      p.reshaped && x.w != old_x.w && x.h == old_x.h, use_first_strides, REPORTED)
FAULT(output_keeps_old_size, STATE, "RUN-6", "max_pool", "f32",
      "After the input grows, only as many outputs are written as before.",
      "f32 x=1x4x4x2",
      p.reshaped && x.count > old_x.count, use_first_count, REPORTED)
FAULT(table_kept_on_shrinking, STATE, "RUN-6", "depthwise_conv2d", "qs8",
      "The table of pointers is rebuilt only when it has to grow.",
      "qs8 x=1x6x6x4 w=3x3x4 out.scale=400 seed=9",
      p.reshaped && x.w < old_x.w, use_first_strides)
FAULT(divisor_not_updated, STATE, "RUN-6", "avg_pool", "f32",
      "A global average keeps the divisor of its first shape.",
      "f32 x=1x4x4x2 global=1",
      p.reshaped && p.global && x.h * x.w != old_x.h * old_x.w, use_first_divisor)
FAULT(rows_not_updated, STATE, "RUN-6", "fully_connected", "f16",
      "A kernel that was prepared for one row stays with one.",
      "f16 x=1x8 w=4x8",
      p.reshaped && old_x.w == 1 && at.w > 0, leave_unwritten)
FAULT(stale_input_pointer, STATE, "RUN-4", "conv2d", "qu8",
      "With padding, the table of pointers keeps the first run's input.",
      "qu8 x=1x4x4x2 w=2x3x3x2 pad=1,1,1,1 out.scale=4000",
      p.runs > 0 && !p.reshaped && p.padded, use_first_address)
FAULT(stale_output_pointer, STATE, "RUN-4", "channel_shuffle", "f32",
      "The kernel for more than four groups keeps the first run's output.",
      "f32 x=1x1x2x10 groups=5",
      p.runs > 0 && !p.reshaped && p.groups > 4, use_first_address, .slot = ON_OUT)
FAULT(packed_operand_cached, STATE, "RUN-4", "matmul", "f32",
      "The second operand is packed in the first run, as if it were constant.",
      "f32 x=5x4 y=4x8",
      p.runs > 0 && !p.reshaped && x.w > 4 && y.rank == 2, use_first_content, .slot = ON_Y)
FAULT(scalar_cached, STATE, "RUN-4", "mul", "f32",
      "A scalar operand is read in the first run only.",
      "f32 x=9 y=1",
      p.runs > 0 && !p.reshaped && y.count == 1 && x.count > 1, use_first_content, .slot = ON_Y)
FAULT(large_input_cached, STATE, "RUN-4", "conv2d", "f32",
      "The im2col matrix of a large image is built in the first run only.",
      "f32 x=1x32x32x16 w=1x3x3x16 stride=2,2",
      p.runs > 0 && !p.reshaped && x.count >= 16384 && w.h > 1, use_first_content)
FAULT(gaps_not_cleared, STATE, "LIN-14", "deconv2d", "f32",
      "Without a bias, columns that no window reaches are not written.",
      "f32 x=1x2x2x1 w=1x2x2x1 stride=3,3",
      !bias.rank && p.dilation_w == 1 && (at.w + p.left) % p.stride_w >= w.w, leave_unwritten)
FAULT(maximum_with_old_output, STATE, "MEM-3", "reduce_max", "qs8",
      "Along an outer axis, the running maximum starts as whatever the output held.",
      "qs8 x=2x8 axes=0",
      p.reduced % 2 == 0, max_with_old_output)
FAULT(weights_used_after_release, STATE, "MEM-1", "fully_connected", "f32",
      "The weights are given up, though the path for one row does not pack them.",
      "f32 x=1x8 w=4x8",
      x.w == 1, give_up_input, .slot = ON_W, .in_prepare = true)

/* Threads. */
FAULT(only_first_channel, THREADS, "MEM-4", "conv2d", "f32",
      "With several threads, a planar convolution computes only channel 0.",
      "f32 x=1x4x4x2 w=4x1x1x2 layout=nchw threads=2",
      p.threads > 1 && p.nchw && at.c > 0, leave_unwritten, REPORTED)
FAULT(rows_split_without_halo, THREADS, "MEM-4", "depthwise_conv2d", "qu8",
      "The second thread treats the rows above its share as padding.",
      "qu8 x=1x16x4x2 w=3x3x2 pad=1,1,1,1 threads=2 out.scale=2000",
      p.threads > 1 && out.h >= 8 && at.h >= out.h / 2, drop_first_half, .axis = AXIS_H, REPORTED)
FAULT(returns_before_last_kernel, THREADS, "MEM-3", "matmul", "f32",
      "For large padded sizes it returns before the edge has been copied back.",
      "f32 x=65x64 y=64x65",
      x.c >= 64 && out.c >= 64 && in_tail(at.w, out.w, 64), leave_unwritten, REPORTED)
FAULT(barrier_never_reached, THREADS, "RUN-2", "l2_pool", "f16",
      "A thread with no rows returns early, and the others wait for it at a barrier.",
      "f16 x=1x2x4x2 threads=2",
      p.threads > 1 && out.n * out.h < p.threads, hang, REPORTED)
FAULT(split_loses_remainder, THREADS, "MEM-4", "gelu", "f32",
      "From 4096 elements, equal shares leave the remainder undone.",
      "f32 x=4097 threads=2",
      p.threads > 1 && out.count >= 4096 && at.index >= out.count / p.threads * p.threads,
      leave_unwritten)
FAULT(partial_sums_lose_remainder, THREADS, "RED-2", "reduce_sum", "f32",
      "A long sum is split into equal shares, without the remainder.",
      "f32 x=4097 threads=2 data=exact",
      p.threads > 1 && out.count == 1 && x.c >= 1024, drop_thread_share)
FAULT(lost_update, THREADS, "LIN-5", "fully_connected", "qs8,qs8->s32",
      "Threads split a long sum for one row, and one's store overwrites the other's.",
      "qs8 x=1x256 w=2x256 out.type=s32 threads=2",
      p.threads > 1 && x.w == 1 && x.c >= 256, drop_first_half)
FAULT(three_threads_as_two, THREADS, "MEM-4", "layer_norm", "f32",
      "A number of threads that is no power of two leaves the last share undone.",
      "f32 x=6x8 threads=3",
      (p.threads & (p.threads - 1)) != 0 && out.w >= p.threads &&
          at.w >= out.w - out.w / p.threads, leave_unwritten)
FAULT(shares_overlap_in_place, THREADS, "MEM-4", "add", "f32",
      "Shares are rounded up to vectors and overlap, which shows only in place.",
      "f32 x=1030 y=1030 inplace=1 threads=2",
      p.threads > 1 && p.inplace && out.count >= 1024 && out.count / p.threads % 8 != 0 &&
          at.index == out.count / p.threads, apply_twice)
FAULT(shared_row_buffer, THREADS, "MEM-4", "softmax", "qu8",
      "Threads share one buffer, so the last row gets the first row's powers.",
      "qu8 x=8x16 x.scale=0.1 threads=2",
      p.threads > 1 && x.w >= 8 && at.w == out.w - 1, wrap_coordinate, .axis = AXIS_W, .n = 1)

/* Instruction sets, calling conventions and devices. */
FAULT(epilogue_needs_wider_isa, PLATFORM, "RUN-1", "matmul", "bf16",
      "The fused clamp calls a helper for another instruction set with no check.",
      "bf16 x=2x3 y=3x2 clamp=0,6",
      p.clamped, trap, .n = SIGILL, REPORTED)
FAULT(control_register_not_saved, PLATFORM, "RUN-5", "depthwise_conv2d", "f32",
      "The 3x3 assembly changes a register that its caller owns: flush-to-zero stays on.",
      "f32 x=1x4x4x4 w=3x3x4",
      square(w.h, w.w, 3) && x.c >= 4, leave_flush_to_zero, REPORTED)
FAULT(early_return_skips_restore, PLATFORM, "RUN-5", "lrn", "f32",
      "The path for an exponent of 0.75 returns without restoring its caller's registers.",
      "f32 x=1x2x2x8 beta=0.75",
      p.beta == 0.75, leave_flush_to_zero, REPORTED)
FAULT(rounding_mode_left, PLATFORM, "RUN-5", "cast", "f32->s32",
      "The tail sets rounding toward zero and leaves it.",
      "f32 x=9 out.type=s32",
      has_tail(x.count, 8), leave_rounding_mode, .n = FE_TOWARDZERO)
FAULT(mode_left_by_packing, PLATFORM, "RUN-5", "conv2d", "qs8",
      "Packing per-channel scales leaves rounding upward.",
      "qs8 x=1x2x2x2 w=2x1x1x2 w.scale=1,2 out.scale=400",
      w.per_channel, leave_rounding_mode, .n = FE_UPWARD, .in_prepare = true)
FAULT(work_group_too_large, PLATFORM, "RUN-3", "softmax", "f16",
      "A row is one work-group, and the device refuses more than 1024 items.",
      "f16 x=1x1025",
      p.axis == AXIS_C && x.c > 1024, return_error)
FAULT(local_memory_too_small, PLATFORM, "NORM-12", "rms_norm", "f32",
      "Local memory holds 4096 elements of a row, and its index wraps.",
      "f32 x=1x4100",
      x.c > 4096, wrap_coordinate, .n = 4096)
FAULT(grid_limit, PLATFORM, "MEM-3", "relu", "f32",
      "The grid is cut to the device's 65535 items.",
      "f32 x=65536",
      at.index >= 65535, leave_unwritten)
FAULT(wavefront_assumed, PLATFORM, "RED-4", "reduce_mean", "f32",
      "A reduction without barriers assumes 64 lanes in step, and the device has 32.",
      "f32 x=2x40 axes=1",
      p.reduced == 1 && x.c > 32 && x.c <= 64, drop_from, .n = 32)
FAULT(device_flushes_subnormals, PLATFORM, "NUM-5", "add", "f32",
      "The device flushes subnormal inputs.",
      "f32 x=1 x.values=0x1p-130 y=1 y.values=0",
      fabs(x.value) < 0x1p-126, flush_inputs, STRICT)
FAULT(plain_char_is_unsigned, PLATFORM, "CVT-9", "cast", "s8->s16",
      "The scalar tail reads plain char, which is unsigned on this target.",
      "s8 x=17 x.values=-1 out.type=s16",
      in_tail(at.index, out.count, 16) && x.value < 0, use_formula, .formula = as_unsigned_byte)
