/* The range of floats, and special values. */
FAULT(logistic_exponent_wraps, FLOAT_RANGE, "ACT-6", "logistic", "f32",
      "The exponential's power of two overflows its field for inputs such as -110.",
      "f32 x=1 x.values=-89.5",
      x.value < -89 && x.value > -1000, use_formula, .formula = logistic_unchecked, REPORTED)
FAULT(tanh_overflows_half, FLOAT_RANGE, "ACT-7", "tanh", "f16",
      "The exponential is kept in f16, where it overflows.",
      "f16 x=1 x.values=8",
      p.alpha == 1 && p.beta == 1 && x.value > 5.5 && x.value <= 12,
      use_formula, .formula = tanh_in_half, REPORTED)
FAULT(softmax_exponent_wraps, FLOAT_RANGE, "NORM-7", "softmax", "f32",
      "The vector exponential leaves its range without saturating.",
      "f32 x=1x5 x.values=8,38,68,98,128",
      p.axis == AXIS_C && x.c >= 4, softmax_with, .formula = power_unchecked, REPORTED)
FAULT(logistic_reciprocal_of_infinity, FLOAT_RANGE, "ACT-6", "logistic", "f32",
      "A refined reciprocal turns an infinite denominator into NaN, in the vector body.",
      "f32 x=4 x.values=-90",
      x.value < -88 && at.index < out.count / 4 * 4,
      use_formula, .formula = logistic_refined, REPORTED)
FAULT(log_of_infinity, FLOAT_RANGE, "NUM-4", "log", "f32",
      "Infinity is split into exponent and fraction like any number.",
      "f32 x=1 x.values=inf",
      x.value == INFINITY, use_formula, .formula = log_of_fields, STRICT, REPORTED)
FAULT(masked_softmax, FLOAT_RANGE, "NUM-4", "softmax", "f16",
      "An element that is masked with -inf makes its row NaN.",
      "f16 x=1x3 x.values=1,-inf,2",
      p.axis == AXIS_C && x.value == -INFINITY,
      softmax_with, .formula = power_of_masked, STRICT, REPORTED)
FAULT(variance_cancels, FLOAT_RANGE, "NORM-11", "layer_norm", "f32",
      "A one-pass variance cancels in rows with a large mean.",
      "f32 x=1x4 x.values=40000,40001,40002,40003",
      fabs(x.value) > 1000, one_pass_variance, REPORTED)
FAULT(sum_overflows_half, FLOAT_RANGE, "LIN-4", "fully_connected", "f16",
      "Partial sums have the range of f16, and no such accumulator is declared.",
      "f16 x=1x8 x.values=200 w=1x8 w.values=200,200,-200,-200,1,1,1,1",
      x.c >= 8, sum_in_half, REPORTED)
FAULT(index_in_bfloat, FLOAT_RANGE, "POOL-1", "avg_pool", "bf16",
      "Columns are computed in bf16, so those past 256 are wrong.",
      "bf16 x=1x2x300x1 window=2,2",
      x.w > 256 && at.w == out.w - 1, wrap_coordinate, .axis = AXIS_W, .n = 256, REPORTED)
FAULT(softmax_without_maximum, FLOAT_RANGE, "NORM-7", "softmax", "bf16",
      "Short rows skip the subtraction of the maximum.",
      "bf16 x=1x3 x.values=100,101,99",
      p.axis == AXIS_C && x.c < 8, softmax_with, .formula = power_unshifted)
FAULT(softmax_maximum_from_zero, FLOAT_RANGE, "NORM-7", "softmax", "f32",
      "The search for the maximum starts at 0, so a very negative row underflows.",
      "f32 x=1x3 x.values=-200,-201,-202",
      p.axis == AXIS_C && x.value < -80, softmax_with, .formula = power_from_zero)
FAULT(maximum_from_least_normal, FLOAT_RANGE, "RED-6", "reduce_max", "f32",
      "Long rows start from FLT_MIN, which is positive.",
      "f32 x=2x40 axes=1 data=negative",
      p.terms >= 32 && out.value < 0, map_result, .formula = at_least, .value = 0x1p-126)
FAULT(soft_relu_overflows, FLOAT_RANGE, "ACT-13", "soft_relu", "f32",
      "The switch to the identity comes at 100, after the exponential has overflowed.",
      "f32 x=1 x.values=95",
      x.value > 88 && x.value < 100, use_formula, .formula = soft_relu_direct)
FAULT(exp_limited_early, FLOAT_RANGE, "ACT-23", "exp", "f32",
      "The input is limited to 88, though results are finite up to 88.72.",
      "f32 x=1 x.values=88.5",
      x.value > 88 && x.value < 88.72, map_input, .formula = at_most, .value = 88)
FAULT(tanh_cancels_near_zero, FLOAT_RANGE, "ACT-7", "tanh", "f32",
      "One less a quotient loses all digits for small inputs.",
      "f32 x=1 x.values=1e-9",
      p.alpha == 1 && p.beta == 1 && fabs(x.value) < 1e-4,
      use_formula, .formula = tanh_cancelling, STRICT)
FAULT(sqrt_of_zero, FLOAT_RANGE, "ACT-21", "sqrt", "f32",
      "It is x times the reciprocal root, which is NaN at zero.",
      "f32 x=1 x.values=0",
      x.value == 0, use_formula, .formula = sqrt_by_rsqrt)
FAULT(huge_divisor, FLOAT_RANGE, "ELT-8", "div", "f32",
      "The reciprocal of a huge divisor is flushed to zero.",
      "f32 x=1 x.values=1e38 y=1 y.values=2e38",
      !p.clamped && fabs(y.value) > 0x1p126, use_formula, .formula = div_by_reciprocal, STRICT)
FAULT(power_of_negative, FLOAT_RANGE, "ELT-15", "power", "f32",
      "A negative base goes through the logarithm, though the exponent is whole.",
      "f32 x=1 x.values=-2 y=1 y.values=3",
      x.value < 0 && y.value == rint(y.value), use_formula, .formula = power_by_log, STRICT)
FAULT(maximum_drops_nan, FLOAT_RANGE, "NUM-4", "max", "f32",
      "A NaN in the first operand is dropped, as by maxps.",
      "f32 x=1 x.values=nan y=1 y.values=1",
      !p.clamped && isnan(x.value), use_formula, .formula = max_by_comparing, STRICT)
FAULT(half_subnormals_flushed, FLOAT_RANGE, "NUM-5", "cast", "f16->f32",
      "Subnormal halves become zero.",
      "f16 x=1 x.values=0x1p-20 out.type=f32",
      fabs(x.value) < 0x1p-14, flush_inputs, STRICT)
FAULT(epsilon_has_a_floor, FLOAT_RANGE, "NORM-13", "batch_norm", "f32",
      "An epsilon below 1e-5 is raised to it.",
      "f32 x=1x2 mean=2 variance=2 variance.values=1e-6 epsilon=1e-9",
      p.epsilon < 9e-6, set_parameter, .key = "epsilon", .value = 1e-5)

/* Integer overflow and saturation. */
FAULT(pairs_saturate, INTEGER_RANGE, "LIN-5", "conv2d", "qu8,qs8->qu8",
      "Neighbouring products saturate at 16 bits, as in pmaddubsw.",
      "qu8 x=1x1x1x4 x.values=250 w=1x1x1x4 w.type=qs8 w.values=120 out.scale=1000",
      w.c >= 4, saturate_pairs, REPORTED)
FAULT(signed_pairs_saturate, INTEGER_RANGE, "LIN-12", "fully_connected", "qs8,qs8->s32",
      "A pair of products saturates, which takes four operands of -128.",
      "qs8 x=1x4 x.values=-128 w=1x4 w.values=-128 out.type=s32",
      x.c >= 4, saturate_pairs, REPORTED)
FAULT(unsigned_read_as_signed, INTEGER_RANGE, "LIN-12", "conv2d", "qu8,qs8->s32",
      "A signed dot product is applied to unsigned activations.",
      "qu8 x=1x1x1x16 w=2x1x1x16 w.type=qs8 out.type=s32",
      w.c % 16 == 0, sum_as_signed, REPORTED)
FAULT(three_products_in_a_lane, INTEGER_RANGE, "LIN-5", "conv2d", "qs8",
      "The 3x3 stride-1 kernel sums three products in 16 bits.",
      "qs8 x=1x3x3x1 x.values=120 w=1x3x3x1 w.values=120 out.scale=2000",
      square(w.h, w.w, 3) && square(p.stride_h, p.stride_w, 1), sum_in_16_bits, .n = 3, REPORTED)
FAULT(narrow_accumulator, INTEGER_RANGE, "LIN-5", "fully_connected", "qs8",
      "The accumulator is too narrow for more than 512 large products.",
      "qs8 x=1x600 x.values=127 w=1x600 w.values=127 out.scale=100000",
      x.c > 512, wrap_accumulator, .n = 24, REPORTED)
FAULT(rounding_bit_overflows, INTEGER_RANGE, "CVT-7", "requantize", "s32->qs8",
      "A 33-bit intermediate is kept in 32 bits, so large values change sign.",
      "s32 x=1 x.values=2000000000 out.type=qs8 multiplier=2000000000 shift=24",
      p.multiplier && x.value * (double)p.multiplier >= 0x1p61,
      map_input, .formula = constant, .value = INT32_MIN, REPORTED)
FAULT(cast_wraps, INTEGER_RANGE, "CVT-9", "cast", "f32->s8",
      "Values out of range are rounded, and not saturated.",
      "f32 x=1 x.values=200 out.type=s8",
      p.overflow == ASSAY_SATURATE && fabs(x.value) > 129, wrap_output, REPORTED)
FAULT(quantized_sum_wraps, INTEGER_RANGE, "RED-3", "reduce_sum", "qs8",
      "A long sum that is out of range wraps.",
      "qs8 x=1x128 x.values=2 axes=1 out.scale=1",
      p.terms >= 128, wrap_output, REPORTED)
FAULT(quantize_through_int32, INTEGER_RANGE, "CVT-3", "quantize", "f32->qu8",
      "A quotient past 2^31 converts to the lowest integer, as in cvtps2dq.",
      "f32 x=1 x.values=1e10 out.type=qu8 out.scale=1",
      !out.per_channel && x.value / out.scale >= 0x1p31, map_result, .formula = constant)
FAULT(product_narrowed_first, INTEGER_RANGE, "ELT-4", "mul", "qs8",
      "The scaled product is narrowed to 16 bits before it saturates.",
      "qs8 x=1 x.values=100 y=1 y.values=100 out.scale=0.25",
      !p.clamped, wrap_result, .n = 16)
FAULT(average_sums_in_16_bits, INTEGER_RANGE, "POOL-8", "avg_pool", "qu8",
      "The sum of a window of more than 257 cells wraps at 16 bits.",
      "qu8 x=1x17x17x1 x.values=250 global=1",
      p.terms > 257 && !p.padded && !p.ceil && !p.clamped, wrap_window_sum)
FAULT(abs_of_lowest, INTEGER_RANGE, "ELT-25", "magnitude", "s16",
      "The absolute value of -32768 stays negative.",
      "s16 x=1 x.values=-32768 y=1 y.values=3 norm=l1",
      p.norm == ASSAY_MAGNITUDE_L1 && y.value != x.value && x.value == INT16_MIN,
      use_formula, .formula = l1_by_abs)
FAULT(squares_overflow, INTEGER_RANGE, "ELT-26", "magnitude", "s16",
      "The sum of squares overflows 32 bits when both operands are -32768.",
      "s16 x=1 x.values=-32768 y=1 y.values=-32768",
      p.norm == ASSAY_MAGNITUDE_L2 && x.value == INT16_MIN && y.value == INT16_MIN,
      use_formula, .formula = l2_in_32_bits)
FAULT(negated_lowest, INTEGER_RANGE, "ELT-5", "sub", "s32",
      "It adds the negation, which does not exist for the lowest value.",
      "s32 x=1 x.values=5 y=1 y.values=-2147483648",
      !p.clamped && p.overflow == ASSAY_SATURATE && y.value == INT32_MIN,
      use_formula, .formula = sub_by_negating)
FAULT(product_exactly_lowest, INTEGER_RANGE, "ELT-20", "mul_overflows", "s32,s32->u8",
      "A product of exactly -2^31 is said to overflow.",
      "s32 x=1 x.values=-65536 y=1 y.values=32768",
      x.value * y.value == INT32_MIN, use_formula, .formula = overflows_by_magnitude)
FAULT(signed_comparison, INTEGER_RANGE, "ELT-10", "max", "u8",
      "The path for a scalar operand compares as signed.",
      "u8 x=17 x.values=200 y=1 y.values=3",
      !p.clamped && y.count == 1 && x.count >= 16, use_formula, .formula = max_as_signed)
FAULT(bias_in_16_bits, INTEGER_RANGE, "LIN-3", "depthwise_conv2d", "qu8",
      "The 3x3 kernel packs its bias into 16 bits.",
      "qu8 x=1x3x3x2 w=3x3x2 bias=2 bias.values=100000 out.scale=4000",
      bias.rank && square(w.h, w.w, 3), map_input, .slot = ON_BIAS, .formula = low_16_bits)
FAULT(symmetric_weights_only, INTEGER_RANGE, "LIN-12", "matmul", "qu8,qs8->s32",
      "A weight of -128 is taken as -127, because its sign is moved to the other operand.",
      "qu8 x=1x4 y=4x1 y.type=qs8 y.values=-128 out.type=s32",
      x.w == 1, map_input, .slot = ON_Y, .formula = at_least, .value = -127)

/* Rounding and precision. */
FAULT(body_and_tail_ties, ROUNDING, "QUANT-2", "leaky_relu", "qu8",
      "From 64 elements the vector body sends ties to even, and the tail away from zero.",
      "qu8 x=256 x.zero=126 alpha=0.5 data=all",
      at.index < out.count / 64 * 64, use_scheme, .n = ASSAY_ROUND_FP32, STRICT, REPORTED)
FAULT(add_with_short_multipliers, ROUNDING, "QUANT-2", "add", "qu8",
      "It uses 22-bit multipliers, and declares exact ones.",
      "qu8 x=1 x.values=5 x.scale=0.1 y=1 y.values=0 out.scale=1",
      true, use_scheme, .n = ASSAY_ROUND_QNNPACK_ADD, STRICT, REPORTED)
FAULT(double_rounding, ROUNDING, "QUANT-2", "conv2d", "qs8",
      "The optimized path rounds twice, and declares one rounding.",
      "qs8 x=1x1x1x1 x.values=5 w=8x1x1x1 w.values=1 out.scale=4",
      out.c >= 8, use_scheme, .n = ASSAY_ROUND_DOUBLE, STRICT, REPORTED)
FAULT(half_added_for_even, ROUNDING, "ELT-22", "pixelwise_mul", "u8",
      "Asked for ties to even, the vector body adds one half and truncates.",
      "u8 x=16 x.values=1 y=16 y.values=1 scale=0.5 round=half_even",
      p.round == ASSAY_PIXELWISE_HALF_EVEN && at.index < out.count / 16 * 16,
      set_parameter, .key = "round", .value = ASSAY_PIXELWISE_HALF_UP, REPORTED)
FAULT(tail_ties_to_even, ROUNDING, "QUANT-2", "quantize", "f32->qs8",
      "Only the scalar tail sends ties to even.",
      "f32 x=17 x.values=0.5 out.type=qs8 out.scale=1",
      in_tail(at.index, out.count, 16), use_scheme, .n = ASSAY_ROUND_FP32, STRICT)
FAULT(negative_ties_upward, ROUNDING, "QUANT-2", "fully_connected", "qs8",
      "The kernel for one row sends negative ties upward.",
      "qs8 x=1x1 x.values=-1 w=1x1 w.values=1 out.scale=2",
      x.w == 1, use_scheme, .n = ASSAY_ROUND_RNDNU, STRICT)
FAULT(zero_point_before_rounding, ROUNDING, "QUANT-2", "requantize", "qs8",
      "An odd zero point is added before ties go to even.",
      "qs8 x=1 x.values=1 out.scale=2 out.zero=1",
      out.zero % 2 != 0, use_scheme, .n = ASSAY_ROUND_FP32_ZERO_FIRST,
      .declarations.rounding = ASSAY_ROUND_FP32, STRICT)
FAULT(vector_quantize_truncates, ROUNDING, "CVT-2", "quantize", "f32->qu8",
      "The vector body truncates.",
      "f32 x=16 x.values=0.75 out.type=qu8 out.scale=1",
      !out.per_channel && at.index < out.count / 16 * 16, round_with, .formula = truncated)
FAULT(negative_average, ROUNDING, "POOL-8", "avg_pool", "qs8",
      "The 2x2 kernel adds one half and truncates, which is wrong below zero.",
      "qs8 x=1x2x2x1 x.values=-3 window=2,2",
      square(p.window_h, p.window_w, 2) && !p.clamped && out.value < (double)out.zero,
      round_with, .formula = half_added_then_truncated)
FAULT(mean_by_shifting, ROUNDING, "RED-5", "reduce_mean", "qu8",
      "A count that is a power of two is divided by a plain shift.",
      "qu8 x=1x4 x.values=1,1,1,0 axes=1",
      p.terms >= 4 && (p.terms & (p.terms - 1)) == 0, round_with, .formula = floored)
FAULT(two_guard_bits, ROUNDING, "QUANT-1", "hard_swish", "qs8",
      "The result is rounded to quarters of a code, and then again.",
      "qs8 x=256 x.scale=0.03 out.scale=0.02 data=all",
      true, round_with, .formula = rounded_twice)
FAULT(inputs_as_tf32, ROUNDING, "LIN-4", "matmul", "f32",
      "Products of at least 16 in each direction use 10 fraction bits.",
      "f32 x=16x16 y=16x16",
      x.w >= 16 && x.c >= 16 && y.c >= 16, cut_inputs, .n = 10)
FAULT(inputs_as_two_bfloats, ROUNDING, "LIN-4", "fully_connected", "f32",
      "Long sums split each input into two bf16, which keeps 16 fraction bits.",
      "f32 x=4x512 w=8x512 data=sparse",
      x.c >= 512, cut_inputs, .n = 16)
FAULT(reciprocal_root_estimate, ROUNDING, "ACT-22", "rsqrt", "f32",
      "The tail uses the processor's 14-bit estimate with no Newton step.",
      "f32 x=19",
      in_tail(at.index, out.count, 16), cut_result, .n = 14)
FAULT(gelu_in_tanh_form, ROUNDING, "ACT-17", "gelu", "f32",
      "The tanh approximation stands in for erf.",
      "f32 x=1 x.values=2.5",
      fabs(x.value) < 10, use_formula, .formula = gelu_by_tanh)
FAULT(bfloat_ties_go_away, ROUNDING, "CVT-8", "cast", "f32->bf16",
      "Half a unit is added before the low bits are cut, so ties do not go to even.",
      "f32 x=1 x.values=1.00390625 out.type=bf16",
      isnormal(x.value), use_formula, .formula = bfloat_ties_away)
FAULT(integer_truncated, ROUNDING, "CVT-8", "cast", "s32->f32",
      "The bits that do not fit are dropped, and not rounded.",
      "s32 x=1 x.values=16777219 out.type=f32",
      fabs(x.value) > 0x1p24, map_input, .formula = leading_24_bits)
FAULT(integers_added_as_floats, ROUNDING, "RED-2", "reduce_sum", "s32",
      "Sums along outer axes go through f32.",
      "s32 x=2x1 x.values=16777217,0 axes=0",
      p.reduced % 2 == 0, map_input, .formula = to_single)
