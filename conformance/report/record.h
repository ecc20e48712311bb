/* The record of one case: an element of `cases` in a results file. */
#ifndef REPORT_RECORD_H
#define REPORT_RECORD_H

#include <jansson.h>

#include "assay/oracle.h"
#include "vectors/case.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef enum {
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_CRASH,
    VERDICT_TIMEOUT,
    VERDICT_UNSUPPORTED,
    VERDICT_WAIVED,
    VERDICT_COUNT
} Verdict;

/* NULL-terminated, in the order of Verdict. */
extern const char *const verdict_names[];

static inline bool verdict_is_failure(int32_t verdict) {
    return verdict == VERDICT_FAIL || verdict == VERDICT_CRASH || verdict == VERDICT_TIMEOUT;
}

/* A waiver excuses a failure, but it is still one. */
static inline bool verdict_is_fault(int32_t verdict) {
    return verdict_is_failure(verdict) || verdict == VERDICT_WAIVED;
}

/* The string member of an object, or "" if it has none. */
const char *json_text(const json_t *object, const char *key);

/* The integer member of an object, or 0. */
int64_t json_count(const json_t *object, const char *key);

/* Sets a member to the printable form of others' text, unless that is NULL or empty. */
void record_set_text(json_t *object, const char *key, const char *text);

/* A record with no verdict yet. */
json_t *record_new(const Case *c);

/* A Verdict, or -1. */
int32_t record_verdict(const json_t *record);

void record_set_verdict(json_t *record, Verdict verdict);

void record_unsupported(json_t *record, const char *reason);

void record_failure(json_t *record, Verdict verdict, const char *clause, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* A failure with the evidence of its first wrong element. `remark` ends the message. */
void record_wrong_values(json_t *record, const assay_tensor *out, const assay_judgement *judgement,
                         const char *remark);

/* What kind of failure it is: the clause of a crash, a hang or a breach of conduct, or "values". */
const char *record_cause(const json_t *record);

/* Whether two records are failures with one verdict and cause. */
bool records_fail_alike(const json_t *a, const json_t *b);

/* The record of the case that this one was shrunk to, or else this one. */
const json_t *record_minimal(const json_t *record);

/* A number of a record's `evidence`, which may be NaN or infinite. */
double evidence_value(const json_t *evidence, const char *key);

/* "out[0,3]: got 5, expected 4, interval [4, 4]", or NULL if the record has no evidence. */
char *record_evidence_text(const json_t *record);

#endif
