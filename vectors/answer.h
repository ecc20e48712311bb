/* The oracle's work on a whole case, in blocks on all cores. */
#ifndef VECTORS_ANSWER_H
#define VECTORS_ANSWER_H

#include "assay/oracle.h"
#include "vectors/case.h"

/* Reads a range of the output that is being judged. */
typedef void (*ReadActual)(const void *source, int64_t first, int64_t count, double *values);

/* A ReadActual whose source is an assay_tensor. */
void read_tensor(const void *tensor, int64_t first, int64_t count, double *values);

/* Both take a case that is loaded. */
bool case_compute(const Case *c, const assay_policy *policy, const assay_tensor *out,
                  int32_t threads, GError **error);

bool case_judge(const Case *c, const assay_policy *policy, ReadActual read, const void *source,
                int32_t threads, assay_judgement *judgement, GError **error);

#endif
