/* Writing cases as a bundle for those who cannot run the program. docs/vectors.md has the formats. */
#ifndef VECTORS_BUNDLE_H
#define VECTORS_BUNDLE_H

#include <jansson.h>

#include "vectors/answer_key.h"
#include "vectors/suite.h"

#define BUNDLE_KIND "bundle"
#define C_BUNDLE_KIND "c-bundle"

typedef struct {
    const char *folder;
    const GPtrArray *entries;
    assay_policy policy;
    /* NULL, or for each entry an object of further members for its case. Its `declarations`
     * replace the policy's. */
    const json_t *extras;
    json_t *head; /* NULL, or further members for the manifest */
    bool inputs_only;
    int32_t jobs;
    /* NULL, or called after each case by one thread at a time. If it fails, so does the writing. */
    bool (*advance)(void *context, GError **error);
    void *context;
} BundlePlan;

/* If it fails or is killed, an earlier bundle in the folder stays whole. */
bool bundle_write(const BundlePlan *plan, GError **error);

typedef struct {
    guint kept;
    int64_t bytes; /* at most what the cases and the checker take in a program */
} CBundleSize;

/* Writes C source with as many of the cases as fit in `max_bytes`, and lists the others. */
bool bundle_write_c(const BundlePlan *plan, int64_t max_bytes, CBundleSize *size, GError **error);

#define C_LEFT_OUT "left-out.cases"

/* What the two writers share. `ids` is a set of the names given so far, and owns the new one. */
const char *bundle_new_id(GHashTable *ids, const json_t *described);

#endif
