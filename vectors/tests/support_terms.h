/* The terms of each sum of the linear family, found by loops that share nothing with the reference. */
#ifndef VECTORS_TESTS_SUPPORT_TERMS_H
#define VECTORS_TESTS_SUPPORT_TERMS_H

#include "vectors/tests/support.h"

/* The factors of one product: floats, or codes less their zero points. */
typedef struct {
    double x;
    double w;
} Term;

typedef struct {
    GArray *products; /* of Term */
    double bias;
    int64_t channel;
} OutputTerms;

/* One OutputTerms for each output element. */
GArray *terms_of(const Case *c);

/* The stored values of a tensor, for g_free. */
double *stored_values(const assay_tensor *tensor);

/* The loaded cases of a signature's `smoke` suite, but for the few that are slow to sum again. */
GPtrArray *small_smoke_cases(const char *op, const char *signature);

/* Calls `check` with those cases for each signature of each operator in a family. */
void for_each_smoke_suite(const char *family, void (*check)(const GPtrArray *cases));

/* The code of a quantized output nearest to a * sigma, with ties away from zero, after the clamp. */
double precise_code(const Case *c, int64_t a, double sigma, const float *clamp);

#endif
