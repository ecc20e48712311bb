/* The bounds of memory. */
FAULT(scalar_add_loads_eight, BOUNDS, "MEM-1", "add", "qs8",
      "With a scalar operand, the remainder loads a whole 8 bytes.",
      "qs8 x=9 y=1 out.scale=2",
      y.count == 1 && x.dense, read_whole_vector, .n = 8, REPORTED)
FAULT(pool_tail_loads_sixteen, BOUNDS, "MEM-1", "max_pool", "qu8",
      "The tail of the channels loads 16 bytes, and no over-read is declared.",
      "qu8 x=1x2x2x17",
      has_tail(x.c, 16) && !p.nchw, read_whole_vector, .n = 16, REPORTED)
FAULT(packing_reads_past_bias, BOUNDS, "MEM-1", "fully_connected", "qs8",
      "Packing more than one tile of 16 channels reads past the bias.",
      "qs8 x=1x8 w=17x8 bias=17 out.scale=500",
      bias.rank && has_tail(out.c, 16), read_whole_vector, .slot = ON_BIAS, .n = 64,
      .in_prepare = true, REPORTED)
FAULT(look_ahead_load, BOUNDS, "MEM-1", "depthwise_conv2d", "f32",
      "The 3x3 stride-1 kernel loads the next vector ahead, when rows are whole vectors.",
      "f32 x=1x6x4x2 w=3x3x2",
      square(w.h, w.w, 3) && square(p.stride_h, p.stride_w, 1) && x.w % 4 == 0,
      read_past, .n = 16, REPORTED)
FAULT(few_channels_overrun, BOUNDS, "MEM-2", "conv2d", "f32",
      "A strided 1x1 convolution overruns when it has fewer channels than a block.",
      "f32 x=2x4x4x4 w=8x1x1x4 stride=2,2",
      square(w.h, w.w, 1) && square(p.stride_h, p.stride_w, 2) && x.c < 8 && x.n > 1,
      write_past, .n = 16, REPORTED)
FAULT(more_than_declared, BOUNDS, "MEM-1", "quantize", "f32->qs8",
      "It declares 16 bytes of over-read, and its tail loads 32.",
      "f32 x=9 out.type=qs8 out.scale=0.01",
      x.dense && x.c % 8 == 1, read_whole_vector, .n = 32, .declarations.read_after = 16)
FAULT(short_input_steps_back, BOUNDS, "MEM-1", "relu6", "f16",
      "The tail steps back to overlap the body, even when there is no body.",
      "f16 x=7",
      x.count > 4 && x.count < 8, read_before, .n = 2)
FAULT(left_pad_loaded, BOUNDS, "MEM-1", "l2_pool", "f32",
      "The cell to the left of the image is loaded, then masked.",
      "f32 x=1x3x3x2 window=3,3 pad=0,0,1,1",
      p.left == 1 && p.top == 0, read_before, .n = 4)
FAULT(weights_read_before, BOUNDS, "MEM-1", "deconv2d", "f32",
      "Flipping weights of even width starts one element early.",
      "f32 x=1x2x2x1 w=1x2x2x1 seed=3",
      w.w % 2 == 0 && w.c == 1, read_before, .slot = ON_W, .n = 4, .in_prepare = true)
FAULT(three_byte_pixels, BOUNDS, "MEM-2", "transpose", "u8",
      "Rows of three bytes are stored as words of four.",
      "u8 x=3x5",
      out.c == 3, write_past, .n = 1)
FAULT(store_into_row_gap, BOUNDS, "MEM-2", "batch_norm", "f32",
      "Rows but the last are stored in whole vectors, which the next row is to overwrite.",
      "f32 x=3x5 mean=5 variance=5 out.pad=3",
      !p.nchw && out.w > 1 && has_tail(out.c, 4), write_whole_vector, .n = 16)
FAULT(tail_blended_in_memory, BOUNDS, "MEM-2", "prelu", "f32",
      "The tail loads a vector of the output, blends it and stores it all.",
      "f32 x=7 y=7",
      out.count % 4 == 3, rewrite_past, .n = 4)
FAULT(backward_store, BOUNDS, "MEM-2", "pad", "s16",
      "An output shorter than a vector is filled by one store that ends at its end.",
      "s16 x=2 before=1 after=1",
      out.count < 8 && out.count > x.count, write_before, .n = 2)
FAULT(input_as_scratch, BOUNDS, "MEM-2", "log_softmax", "f16",
      "Long rows are shifted in the input, which is then restored.",
      "f16 x=1x300",
      x.c > 256 && p.axis == AXIS_C, write_input)
FAULT(larger_output_cleared, BOUNDS, "MOVE-2", "copy", "f32",
      "A copy into longer rows clears the element after each.",
      "f32 x=2x3 out=2x5",
      at.c == x.c, map_result, .formula = constant)
FAULT(gap_times_zero, BOUNDS, "MEM-1", "fully_connected", "f32",
      "Lanes past the end of a row are multiplied by zero weights, so a NaN there spreads.",
      "f32 x=3x5 w=2x5 x.pad=3",
      has_tail(x.c, 4), weigh_next_by_zero)

/* Alignment, strides and aliasing. */
FAULT(aligned_weight_load, LAYOUT, "MEM-5", "fully_connected", "f32",
      "Weights in whole vectors are loaded with an aligned instruction.",
      "f32 x=1x8 w=2x8 w.misalign=4",
      w.c % 8 == 0 && w.address % 32 != 0, trap, .n = SIGSEGV, REPORTED)
FAULT(packed_fields_misaligned, LAYOUT, "RUN-1", "depthwise_conv2d", "qs8",
      "In several passes, an odd count of packed bytes misaligns the words after them.",
      "qs8 x=1x5x7x3 w=5x7x3 out.scale=1000",
      w.h * w.w > 25 && w.count % 2 == 1, trap, .n = SIGBUS, REPORTED)
FAULT(weights_assumed_dense, LAYOUT, "MEM-4", "conv2d", "f16",
      "The strides of the weights are ignored.",
      "f16 x=1x3x3x2 w=2x2x2x2 w.pad=1",
      !w.dense, assume_dense, .slot = ON_W, REPORTED)
FAULT(inner_stride_assumed, LAYOUT, "MEM-4", "reduce_sum", "f32",
      "A sum of everything takes the innermost stride to be one element.",
      "f32 x=3x4 x.strides=4,12",
      !x.dense && out.count == 1, assume_dense_axis, REPORTED)
FAULT(input_destroyed_in_place, LAYOUT, "MEM-4", "magnitude", "s16",
      "In place, a second pass reads the input after the first has replaced it.",
      "s16 x=10 y=10 inplace=1 data=exact",
      p.inplace, apply_twice, REPORTED)
FAULT(slope_on_the_wrong_axis, LAYOUT, "ELT-16", "prelu", "f32",
      "A vector of slopes follows the second axis whenever its length fits there.",
      "f32 x=1x3x2x3 y=3",
      x.rank == 4 && y.rank == 1 && y.c > 1 && x.h == y.c, broadcast_along, .axis = AXIS_H, REPORTED)
FAULT(overlapping_tail_in_place, LAYOUT, "MEM-4", "square", "f32",
      "The tail overlaps the body, so in place some elements are done twice.",
      "f32 x=11 inplace=1",
      p.inplace && has_tail(out.count, 8) && at.index >= out.count - 8 &&
          at.index < out.count / 8 * 8, apply_twice)
FAULT(output_assumed_dense, LAYOUT, "MEM-4", "softmax", "f32",
      "The test for dense tensors looks at the input only.",
      "f32 x=3x5 out.pad=2",
      x.dense && !out.dense, assume_dense, .slot = ON_OUT)
FAULT(second_operand_assumed_dense, LAYOUT, "MEM-4", "mul", "qu8",
      "The strides of a broadcast second operand are ignored.",
      "qu8 x=2x3x5 y=3x5 y.pad=2 out.scale=256",
      !y.dense && y.count < out.count, assume_dense, .slot = ON_Y)
FAULT(batch_stride_assumed, LAYOUT, "MEM-4", "avg_pool", "f32",
      "Images are taken to follow each other with no gap.",
      "f32 x=2x3x3x2 x.pad=1,0,0",
      x.n > 1 && !x.dense && !p.nchw, assume_dense_axis, .axis = AXIS_N)
FAULT(planar_taken_as_interleaved, LAYOUT, "MEM-4", "lrn", "f32",
      "The two-dimensional region ignores the order of axes in memory.",
      "f32 x=1x3x3x2 region=in_map_2d size=3 layout=nchw",
      p.nchw && p.region == ASSAY_LRN_IN_MAP_2D, assume_dense)
FAULT(load_ignores_low_bits, LAYOUT, "MEM-5", "cast", "u8->f32",
      "Inputs of whole vectors are loaded by an instruction that ignores the low address bits.",
      "u8 x=32 x.misalign=1 out.type=f32",
      x.count % 16 == 0 && x.address % 16 != 0, round_address_down, .n = 16)
FAULT(streaming_store, LAYOUT, "MEM-5", "copy", "f32",
      "Copies of 16 KiB or more use streaming stores, which need alignment.",
      "f32 x=4096 out.misalign=4",
      out.dense && out.count >= 4096 && out.address % 16 != 0, trap, .n = SIGSEGV)
FAULT(aligned_for_one_operand, LAYOUT, "MEM-5", "min", "f32",
      "Only x is checked before the path with aligned loads.",
      "f32 x=16 y=16 x.misalign=0 y.misalign=4",
      x.count >= 16 && y.count == x.count && x.address % 16 == 0 && y.address % 16 != 0,
      trap, .n = SIGSEGV)

/* Sizes and offsets. */
FAULT(scratch_size_overflows, SIZE, "RUN-1", "conv2d", "f32",
      "The bytes of the im2col matrix overflow int32_t.",
      "f32 x=1x1x1x32 w=1x21x11x32 pad=150,150,140,140",
      out.count / out.c * w.h * w.w * w.c * 4 > INT32_MAX, trap, .n = SIGSEGV, .in_prepare = true,
      REPORTED)
FAULT(output_offset_in_32_bits, SIZE, "MEM-4", "fully_connected", "qu8,qs8->s32",
      "Offsets in the output are int32_t.",
      "qu8 x=2x9 w=4x9 w.type=qs8 out.type=s32 out.strides=2147483648,4",
      out.span > INT32_MAX, wrap_signed_offset, .slot = ON_OUT, REPORTED)
FAULT(image_offset_in_32_bits, SIZE, "MEM-4", "max_pool", "f32",
      "Offsets in the input are int32_t.",
      "f32 x=2x2x2x2 x.strides=2147483648,16,8,4",
      x.span > INT32_MAX, wrap_signed_offset)
FAULT(operand_offset_unsigned, SIZE, "MEM-4", "add", "f32",
      "Offsets in the second operand are uint32_t.",
      "f32 x=2x4 y=2x4 y.strides=4294967296,4",
      y.span > UINT32_MAX, wrap_unsigned_offset, .slot = ON_Y)
FAULT(transpose_offset_unsigned, SIZE, "MEM-4", "transpose", "u8",
      "Offsets in the output are uint32_t.",
      "u8 x=4x2 out.strides=4294967296,1",
      out.span > UINT32_MAX, wrap_unsigned_offset, .slot = ON_OUT)
FAULT(row_offset_in_32_bits, SIZE, "MEM-4", "layer_norm", "f16",
      "The offset of a row is int32_t.",
      "f16 x=2x8 x.strides=2147483648,2",
      x.span > INT32_MAX, wrap_signed_offset)
FAULT(gather_index_in_16_bits, SIZE, "MOVE-3", "transpose", "f16",
      "The table of source indices is uint16_t.",
      "f16 x=300x220",
      x.count > 65536, wrap_index, .n = 65536)
FAULT(term_count_in_16_bits, SIZE, "RED-2", "reduce_sum", "f32",
      "A row's length is held in 16 bits, and saturates.",
      "f32 x=1x70000 axes=1 x.values=1",
      p.reduced % 2 == 1 && x.c > 65535, drop_from, .n = 65535)
FAULT(channel_index_in_8_bits, SIZE, "ELT-18", "bias_add", "f32",
      "The index of the bias is a byte.",
      "f32 x=2x300 bias=300",
      p.block == 0 && at.c >= 256, wrap_coordinate, .slot = ON_Y, .n = 256)
