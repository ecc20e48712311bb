/* Tails of vectors. */
FAULT(gemm_column_tail, TAIL, "MEM-3", "matmul", "f32",
      "Columns after the last group of four are not stored.",
      "f32 x=4x4 y=4x5",
      in_tail(at.c, out.c, 4), leave_unwritten, REPORTED)
FAULT(dot_inactive_lanes, TAIL, "LIN-4", "conv2d", "f32",
      "The predicated last step of a 9-term sum clears the other lanes' sums.",
      "f32 x=1x5x5x1 w=2x3x3x1",
      w.h * w.w * w.c == 9, lose_inactive_lanes, .slot = ON_W, .axis = AXIS_FLAT, .n = 8, REPORTED)
FAULT(unpaired_block, TAIL, "LIN-5", "fully_connected", "qs8",
      "Blocks of 32 terms go in pairs, and an odd last block is left out.",
      "qs8 x=2x96 w=4x96 out.scale=1000",
      x.c % 64 == 32, drop_tail, .n = 64, REPORTED)
FAULT(short_step_clobbers_sums, TAIL, "LIN-12", "matmul", "qs8,qs8->s32",
      "A short last step destroys the sums in the lanes that it does not use.",
      "qs8 x=2x17 y=17x3 out.type=s32",
      has_tail(x.c, 16) && x.w > 1, lose_inactive_lanes, .n = 16, REPORTED)
FAULT(sum_stale_lanes, TAIL, "RED-2", "reduce_sum", "f32",
      "The final reduction includes lanes that the short last step did not load.",
      "f32 x=2x19 axes=1",
      p.reduced == 1 && has_tail(x.c, 16), count_stale_lanes, .n = 16, REPORTED)
FAULT(tile_wider_than_eight, TAIL, "MEM-2", "conv2d", "f32",
      "The 3x3 fast path stores a 16-wide vector for its 8-wide tile.",
      "f32 x=1x10x10x8 w=8x3x3x8",
      square(w.h, w.w, 3) && square(p.stride_h, p.stride_w, 1) && w.c >= 8 && out.c >= 8 &&
          out.w >= 6, write_past, .n = 32, REPORTED)
FAULT(batch_block_too_long, TAIL, "MEM-2", "fully_connected", "f32",
      "With one thread, the last block of rows is taken to have all four.",
      "f32 x=5x8 w=4x8",
      has_tail(out.w, 4) && p.threads <= 1, write_past, .n = 16, REPORTED)
FAULT(seven_left_over, TAIL, "MEM-3", "hard_swish", "f32",
      "The tail stores four and two elements, and forgets the one after both.",
      "f32 x=23",
      out.count % 8 == 7 && at.index == out.count - 1, leave_unwritten)
FAULT(one_vector_after_unrolling, TAIL, "MEM-3", "add", "f16",
      "Exactly one vector after the loop over four is skipped.",
      "f16 x=80 y=80",
      out.count % 64 == 16 && in_tail(at.index, out.count, 64), leave_unwritten)
FAULT(tail_without_clamp, TAIL, "NUM-7", "mul", "f32",
      "The scalar tail has no upper limit.",
      "f32 x=19 y=19 x.values=1 y.values=1 clamp=0,0.5",
      p.clamped && in_tail(at.index, out.count, 8),
      set_parameter, .key = "clamp", .n = 1, .value = INFINITY)
FAULT(tail_without_bias, TAIL, "LIN-3", "depthwise_conv2d", "f32",
      "Three channels after the last group of 16 get no bias.",
      "f32 x=1x4x4x19 w=3x3x19 bias=19",
      bias.rank && out.c % 16 == 3 && in_tail(at.c, out.c, 16), drop_input, .slot = ON_BIAS)
FAULT(corner_tile, TAIL, "MEM-3", "fully_connected", "qu8",
      "The tile that is short in both directions, with three rows, loses its last row.",
      "qu8 x=7x8 w=9x8 out.scale=2000",
      out.w % 4 == 3 && at.w == out.w - 1 && in_tail(at.c, out.c, 8), leave_unwritten)
FAULT(odd_last_term, TAIL, "LIN-4", "matmul", "f32",
      "Past the first panel of 256 terms, an odd last term is left out.",
      "f32 x=2x257 y=257x2",
      has_tail(x.c, 256) && x.c % 2 == 1, drop_tail, .n = 2)
FAULT(last_pass_of_one, TAIL, "POOL-4", "max_pool", "qs8",
      "A window of nine cells and then passes of eight skips a last pass of one.",
      "qs8 x=1x1x18x32 window=1,18",
      p.window_h * p.window_w > 9 && p.window_h * p.window_w % 8 == 2 && !p.padded &&
          x.w == p.window_w, drop_tail, .axis = AXIS_W, .n = 17)
FAULT(global_rows_of_seven, TAIL, "POOL-8", "avg_pool", "qu8",
      "A global average takes seven rows at a time, and loses a single last one.",
      "qu8 x=1x8x3x4 global=1",
      p.global && x.h > 7 && x.h % 7 == 1, drop_tail, .axis = AXIS_H, .n = 7)
FAULT(maximum_without_tail, TAIL, "RED-6", "reduce_max", "f32",
      "The one element after the last pair of vectors is not compared.",
      "f32 x=200x33 axes=1",
      p.reduced == 1 && x.c > 32 && x.c % 32 == 1, drop_tail, .n = 32)
FAULT(tail_scales, TAIL, "LIN-11", "conv2d", "qs8",
      "The channels after the last group of eight take the first group's scales.",
      "qs8 x=1x3x3x4 w=9x1x1x4 w.scale=1,1,1,1,1,1,1,1,2 out.scale=400",
      w.per_channel && in_tail(at.c, out.c, 8), wrap_scales, .slot = ON_W, .n = 8)
FAULT(transpose_corner, TAIL, "MEM-3", "transpose", "u8",
      "The corner that is left by 16x16 blocks in both directions is not copied.",
      "u8 x=17x18",
      in_tail(at.c, out.c, 16) && in_tail(at.w, out.w, 16), leave_unwritten)
FAULT(gamma_from_the_start, TAIL, "NORM-10", "rms_norm", "bf16",
      "The tail of a row takes gamma from the row's start.",
      "bf16 x=2x35 gamma=35",
      y.rank && in_tail(at.c, out.c, 32), wrap_coordinate, .slot = ON_Y, .n = 32)
FAULT(tail_without_zero_point, TAIL, "CVT-4", "dequantize", "qs8->f32",
      "A tail of fewer than four elements forgets the zero point.",
      "qs8 x=18 x.zero=5 out.type=f32",
      out.count % 16 < 4 && in_tail(at.index, out.count, 16), clear_zero)

/* Geometry and parameters. */
FAULT(row_kernel_wide_stride, GEOMETRY, "LIN-1", "conv2d", "qs8",
      "The kernel for one-row images takes padded strides of four, which it cannot handle.",
      "qs8 x=1x1x16x4 w=2x1x5x4 stride=1,4 pad=0,0,1,2 out.scale=500",
      x.h == 1 && w.h == 1 && p.stride_w >= 4 && p.left + p.right > 0,
      set_parameter, .key = "stride", .n = 1, .value = 2, REPORTED)
FAULT(valid_rows_wrap, GEOMETRY, "RUN-1", "avg_pool", "f32",
      "An unsigned count of rows wraps when the pads together exceed the window.",
      "f32 x=1x4x4x2 window=3,3 pad=2,2,0,0",
      p.top + p.bottom > p.window_h || p.left + p.right > p.window_w, trap, .n = SIGSEGV, REPORTED)
FAULT(output_smaller_than_pad, GEOMETRY, "MEM-2", "depthwise_conv2d", "qu8",
      "The border loops assume an output at least as large as the pad.",
      "qu8 x=1x1x5x8 w=5x5x8 pad=2,2,2,2 out.scale=2000",
      out.h < p.top || out.w < p.left, write_past, .n = 8, REPORTED)
FAULT(average_without_ceil, GEOMETRY, "POOL-2", "avg_pool", "qu8",
      "The average has no ceiling mode, and does not say so.",
      "qu8 x=1x1x40x4 window=1,32 stride=1,32 ceil=1",
      p.ceil, set_parameter, .key = "ceil", REPORTED)
FAULT(window_larger_than_image, GEOMETRY, "MEM-1", "conv2d", "f32",
      "A grouped convolution reads a whole window from an image that is smaller.",
      "f32 x=1x2x2x6 w=4x3x3x3 groups=2 pad=1,1,1,1",
      p.groups > 1 && x.h < w.h && x.w < w.w, read_past, .n = 12, REPORTED)
FAULT(deconv_divides_by_zero, GEOMETRY, "RUN-1", "deconv2d", "f32",
      "When the pads leave one column, its index of 0 is used as a divisor.",
      "f32 x=1x2x2x1 w=1x4x4x1 pad=2,2,2,2",
      out.w == 1 && x.w > 1 && p.left > 0, trap, .n = SIGFPE, REPORTED)
FAULT(side_pads_read_rows, GEOMETRY, "LIN-2", "conv2d", "f32",
      "At a width stride of 1, vector loads run through the side pads into the next rows.",
      "f32 x=1x4x9x1 w=2x3x3x1 pad=1,1,1,1",
      p.stride_w == 1 && p.left + p.right > 0 && x.w >= 8, pad_with_rows, REPORTED)
FAULT(deconv_pads_swapped, GEOMETRY, "LIN-13", "deconv2d", "f32",
      "Uneven pads are worked out as for a convolution, so they change sides.",
      "f32 x=1x4x4x1 w=2x3x3x1 stride=2,2 pad=0,1,0,0",
      p.top != p.bottom, swap_parameter, .key = "pad", REPORTED)
FAULT(step_from_output_size, GEOMETRY, "POOL-1", "max_pool", "f32",
      "The step is derived from the rounded output size, which differs if columns are left over.",
      "f32 x=1x2x10x2 window=2,2 stride=2,3",
      !p.padded && !p.global && p.stride_w == 3 && out.w > 1 && (x.w - p.window_w) % 3 == 2,
      set_parameter, .key = "stride", .n = 1, .value = 4, REPORTED)
FAULT(pad_ignores_zero_point, GEOMETRY, "MOVE-4", "pad", "qs8",
      "New cells hold the code 0, and not the zero point.",
      "qs8 x=2x2 x.zero=7 before=1,0 after=0,1",
      x.zero != 0, clear_all_zeros, REPORTED)
FAULT(dilated_pad_is_code_zero, GEOMETRY, "LIN-2", "depthwise_conv2d", "qs8",
      "The dilated path pads with the code 0.",
      "qs8 x=1x5x5x4 x.zero=60 w=3x3x4 dilation=2,2 pad=2,2,2,2 out.scale=400",
      p.padded && p.dilation_h > 1 && x.zero != 0, pad_with)
FAULT(padding_wins, GEOMETRY, "POOL-5", "max_pool", "f16",
      "The 3x3 stride-2 kernel pads with zero, which beats a negative window.",
      "f16 x=1x5x5x4 window=3,3 stride=2,2 pad=1,1,1,1 data=negative",
      square(p.window_h, p.window_w, 3) && square(p.stride_h, p.stride_w, 2) && p.padded, pad_with)
FAULT(one_dilation_for_both, GEOMETRY, "LIN-1", "conv2d", "f16",
      "A strided convolution uses the height's dilation for the width.",
      "f16 x=1x9x9x2 w=2x2x2x2 dilation=1,2 stride=2,2",
      p.dilation_h != p.dilation_w && p.stride_w > 1, copy_parameter, .key = "dilation", .n = 1)
FAULT(pointwise_ignores_stride, GEOMETRY, "LIN-1", "conv2d", "qu8",
      "The test for a plain matrix product looks at the height's stride only.",
      "qu8 x=1x4x6x4 w=2x1x1x4 stride=1,2 out.scale=1000",
      square(w.h, w.w, 1) && !p.padded && p.stride_h == 1 && p.stride_w > 1,
      copy_parameter, .key = "stride", .n = 1)
FAULT(far_pads_are_counted, GEOMETRY, "POOL-7", "avg_pool", "f16",
      "The test for padding looks at the top and left only, so other pads are counted.",
      "f16 x=1x4x4x2 window=2,2 pad=0,1,0,1 exclude_pad=1",
      p.exclude_pad && p.padded && p.top + p.left == 0, set_parameter, .key = "exclude_pad")
FAULT(grouped_bias_offset, GEOMETRY, "LIN-7", "deconv2d", "qs8",
      "With one output to a group, every group takes the first bias.",
      "qs8 x=1x2x2x4 w=2x2x2x2 bias=2 bias.values=9000,-9000 groups=2 out.scale=400",
      bias.rank && p.groups > 1 && out.c == p.groups, wrap_coordinate, .slot = ON_BIAS, .n = 1)
FAULT(adjusted_rows_unwritten, GEOMETRY, "LIN-13", "deconv2d", "f16",
      "The corner that both adjustments add is not written.",
      "f16 x=1x2x2x2 w=2x2x2x2 stride=2,2 adjust=1,1",
      at.h >= out.h - p.adjust_h && at.w >= out.w - p.adjust_w, leave_unwritten)
FAULT(scalar_minuend, GEOMETRY, "ELT-2", "sub", "f32",
      "A scalar first operand is swapped into second place without reversing the operation.",
      "f32 x=1 y=9",
      x.count == 1 && y.count > 1, swap_inputs)
FAULT(batch_broadcast, GEOMETRY, "LIN-10", "matmul", "bf16",
      "When x is broadcast over the batch, y stays at its first matrix too.",
      "bf16 x=1x2x3 y=3x3x2",
      x.h == 1 && y.h > 1, wrap_coordinate, .slot = ON_Y, .axis = AXIS_H, .n = 1)
FAULT(lrn_window_past_channels, GEOMETRY, "NORM-3", "lrn", "f32",
      "The window is cut to three when it is wider than the channels.",
      "f32 x=1x2x2x4 size=7 alpha=1",
      p.region == ASSAY_LRN_CROSS_MAP && p.size > x.c && x.c > 2,
      set_parameter, .key = "size", .value = 3)
FAULT(outer_softmax_without_beta, GEOMETRY, "NORM-6", "log_softmax", "f32",
      "The path for outer axes ignores beta.",
      "f32 x=3x4 axis=0 beta=2",
      p.axis != AXIS_C && p.beta != 1, set_parameter, .key = "beta", .value = 1)
FAULT(three_group_shuffle, GEOMETRY, "MOVE-5", "channel_shuffle", "qu8",
      "The kernel for three groups skips its last vector when a group has just one.",
      "qu8 x=1x1x2x48 groups=3",
      p.groups == 3 && x.c >= 48 && x.c < 96 && at.c >= out.c - 3, leave_unwritten)
FAULT(separated_axes, GEOMETRY, "RED-1", "reduce_mean", "f32",
      "Of two reduced axes with a kept one between, the outer stays at its first position.",
      "f32 x=2x3x4 axes=0,2",
      p.reduced == 5 && x.w > 1, wrap_coordinate, .axis = AXIS_H, .n = 1)
FAULT(steep_slope_by_maximum, GEOMETRY, "ACT-10", "leaky_relu", "f32",
      "It is computed as max(x, alpha x), which holds only for slopes up to 1.",
      "f32 x=9 alpha=2",
      p.alpha > 1 && x.value < 0, set_parameter, .key = "alpha", .value = 1)
