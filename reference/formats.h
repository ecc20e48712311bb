/* Rounding to the number formats, inline for the loops that do it to every element. */
#ifndef REFERENCE_FORMATS_H
#define REFERENCE_FORMATS_H

#include <float.h>

#include "assay/number.h"
#include "reference/arithmetic.h"

#define BINARY32                                                                                   \
    { "f32", -FLT_MAX, FLT_MAX, 0x1p-24, 0x1p-126 }

static inline double float_ulp(const assay_format *format, double value) {
    return 2 * format->unit * limit(binade(value), format->min_normal, binade(format->highest));
}

static inline double ulp_of(const assay_format *format, double value) {
    return format->unit > 0 ? float_ulp(format, value) : 1;
}

/* A cast rounds to binary32 sooner, but vector code that may need either way would take both. */
#ifdef ASSAY_TUNED
#define MAY_CAST(format) (__builtin_constant_p((format)->unit) && (format)->unit == 0x1p-24)
#else
#define MAY_CAST(format) ((format)->unit == 0x1p-24)
#endif

static inline double round_to_float(const assay_format *format, double value) {
    if (MAY_CAST(format)) {
        return (float)value;
    }
    /* A sum with 2^52 ULP has no bits below one ULP. */
    const double lift = 0x1p52 * float_ulp(format, value);
    const double lifted = fabs(value) + lift;
    const double rounded = lifted - lift;
    return copysign(rounded > format->highest ? INFINITY : rounded, value);
}

static inline double round_to_integer(const assay_format *format, double value) {
    /* Adding zero makes a negative zero positive, as an integer's is. */
    return isnan(value) ? 0 : rint(limit(value, format->lowest, format->highest)) + 0.0;
}

static inline double round_to(const assay_format *format, double value) {
    return format->unit > 0 ? round_to_float(format, value) : round_to_integer(format, value);
}

#endif
