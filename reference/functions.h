/* The C library's functions, in a form whose vector versions stay fast on every argument. */
#ifndef REFERENCE_FUNCTIONS_H
#define REFERENCE_FUNCTIONS_H

#include <float.h>

#include "reference/arithmetic.h"

#if defined(ASSAY_TUNED) && !defined(__clang__) && __GLIBC__ == 2 && __GLIBC_MINOR__ >= 35

/* glibc's vector versions are within 4 ULP, a quarter of LIBM_ERROR. */
#define VECTOR_MATH __attribute__((simd("notinbranch"), const))
VECTOR_MATH double atan2(double y, double x);
VECTOR_MATH double erfc(double x);
VECTOR_MATH double exp(double x);
VECTOR_MATH double expm1(double x);
VECTOR_MATH double log(double x);
VECTOR_MATH double log1p(double x);
VECTOR_MATH double pow(double x, double y);
VECTOR_MATH double tanh(double x);

/* They go back to scalar code for a NaN, and for a result that is not a normal number. So each gets
 * an argument from a range beyond which its result no longer changes. */
static inline double tamed(double x, double lo, double hi) {
    return lesser(hi, greater(lo, x));
}

static inline double exp_of(double x) {
    const bool ordinary = fabs(x) < 750;
    const double y = exp(ordinary ? x : 0);
    const double extreme = greater(x, 0) * DBL_MAX;
    return ordinary ? y : extreme;
}

/* The ULP doubles at a power of two, and so does a budget. These two stay next to one for a long way: to
 * a tiny argument, and to 1 in magnitude. So they reach it exactly where the correctly rounded function
 * does, which for 1 is at 27.5 and at -54 times log(2). */
#define ALMOST_ONE (1 - 0x1p-53)

static inline double tanh_of(double x) {
    const double y = lesser(tanh(tamed(fabs(x), 0, 20)), ALMOST_ONE);
    const double beyond = lesser(fabs(x), 1);
    return copysign((fabs(x) > 0x1p-27) & (fabs(x) < 19.061547465398497) ? y : beyond, x);
}

static inline double expm1_of_negative(double x) {
    const double y = greater(expm1(tamed(x, -40, 0)), -ALMOST_ONE);
    const double beyond = greater(x, -1);
    return (x < -0x1p-53) & (x > -37.42994775023705) ? y : beyond;
}

/* Beyond 26 it is under 2^-980, which no factor from a binary32 lifts into any type's range. */
static inline double erfc_of(double x) {
    const double y = erfc(tamed(x, -6, 26));
    return x < 26 ? y : lesser(x, 0);
}

/* Of a value of any type, or of a sum of such. */
static inline double log_of(double x) {
    const double y = log(tamed(x, 0x1p-1000, 0x1p1000));
    return x < 0 ? NAN : x == 0 ? -INFINITY : x < INFINITY ? y : x;
}

#else

#define exp_of exp
#define tanh_of tanh
#define expm1_of_negative expm1
#define erfc_of erfc
#define log_of log

#endif
#endif
