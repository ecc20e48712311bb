/* The closed lists of capabilities and declarations. */
#include "assay/problem.h"
#include "assay/rounding.h"
#include "reference/fail.h"

const char *assay_capability_name(int32_t bit) {
    static const char *const names[] = {
        "strides",    "nchw",        "inplace",      "dilation",       "groups",
        "ceil",       "exclude_pad", "wide_pad",     "unit_window",    "batch",
        "rescale",    "wide_scale",  "coefficients", "fixed_point",    "per_channel",
        "outer_axis", "larger_out",  "one_value",    "offset_weights",
    };
    return bit >= 0 && (size_t)bit < ASSAY_COUNT_OF(names) ? names[bit] : NULL;
}

static bool check_bytes(const char *name, int32_t bytes, assay_error *error) {
    return (bytes >= 0 && bytes <= ASSAY_MAX_DECLARED_BYTES) ||
           FAIL(error, "%s is from 0 to %d bytes, not %" PRId32, name, ASSAY_MAX_DECLARED_BYTES,
                bytes);
}

bool assay_declarations_check(const assay_declarations *declarations, assay_error *error) {
    if (!declarations) {
        return FAIL(error, "the declarations are NULL");
    }
    if (!assay_rounding_name(declarations->rounding)) {
        return FAIL(error, "%" PRId32 " is not a rounding scheme", declarations->rounding);
    }
    if (declarations->accumulator && !assay_type_is_float(declarations->accumulator)) {
        return FAIL(error, "the accumulator is f32, f16 or bf16");
    }
    if (declarations->winograd != 0 && declarations->winograd != 1 && declarations->winograd != 4) {
        return FAIL(error, "winograd is 0 or 1, or 4 for F(4x4,3x3), not %" PRId32,
                    declarations->winograd);
    }
    return check_bytes("read_before", declarations->read_before, error) &&
           check_bytes("read_after", declarations->read_after, error) &&
           check_bytes("alignment", declarations->alignment, error) &&
           ((declarations->alignment & (declarations->alignment - 1)) == 0 ||
            FAIL(error, "alignment is a power of two, not %" PRId32, declarations->alignment));
}
