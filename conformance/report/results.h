/* Results files, and what follows from their case records. */
#ifndef REPORT_RESULTS_H
#define REPORT_RESULTS_H

#include "conformance/report/record.h"

#define RESULTS_FORMAT 1
#define MOST_SHARDS 100000

typedef enum {
    STATUS_CONFORMANT,
    STATUS_PARTIAL,
    STATUS_NONCONFORMANT,
    STATUS_ABSENT
} Status;

/* NULL-terminated, in the order of Status. */
extern const char *const status_names[];

/* NULL-terminated: the declarations that lower precision, which qualify the status itself. */
extern const char *const lowering_declarations[];

/* Results with no backend or cases yet. `source` is run, files, sweep or bench. */
json_t *results_new(const char *source, int32_t level);

/* Takes the records as `cases`, and sets all that follows from them: `suite_digest`, `summary`,
 * `operators` and `findings`. */
void results_set_cases(json_t *results, json_t *cases);

/* Whether every case that was asked for has a record. */
bool results_finished(const json_t *results);

/* Whether the other cases of the selection are in other files. */
bool results_are_partial_shard(const json_t *results);

/* Whether two objects have the same values for a NULL-terminated list of members. */
bool members_agree(const json_t *a, const json_t *b, const char *const *members, GError **error);

/* The cases that failed, crashed or timed out. */
int64_t results_failures(const json_t *results);

/* The record of a finding's minimal case. */
const json_t *results_minimal_record(const json_t *results, const json_t *finding);

/* The command that runs the case of a record as this run did, after any that it needs first. */
char *results_replay(const json_t *results, const json_t *record);

bool results_save(const json_t *results, const char *path, GError **error);

/* Reads a file, and derives all that follows from its records afresh. */
json_t *results_load(const char *path, GError **error);

/* The same, but a record that equals the one at its position in `other` is shared with that. */
json_t *results_load_beside(const char *path, const json_t *other, GError **error);

#endif
