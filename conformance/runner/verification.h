/* Judging the outputs that were made elsewhere for a bundle. */
#ifndef RUNNER_VERIFICATION_H
#define RUNNER_VERIFICATION_H

#include "conformance/report/record.h"
#include "vectors/manifest.h"

typedef struct {
    const Manifest *manifest;
    int bundle; /* descriptors of the two folders */
    int outputs;
} Verification;

/* The record of one case. NULL if the bundle is at fault, and not the output. */
json_t *verify_case(const Verification *verification, const ListedCase *listed, int32_t threads,
                    GError **error);

#endif
