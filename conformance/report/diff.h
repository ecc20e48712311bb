/* What changed from one results file to another. */
#ifndef REPORT_DIFF_H
#define REPORT_DIFF_H

#include "conformance/report/results.h"

/* The regressions come first. */
typedef enum {
    CHANGE_NEW_FAILURE,
    CHANGE_NO_LONGER_SUPPORTED,
    CHANGE_LOWERED_PRECISION,
    CHANGE_GROWN_ERROR,
    CHANGE_FIXED,
    CHANGE_NEWLY_SUPPORTED,
    CHANGE_ONLY_OLD,
    CHANGE_ONLY_NEW,
    CHANGE_KINDS
} ChangeKind;

/* The records of one case, of which one may be NULL. */
typedef struct {
    const json_t *old;
    const json_t *new;
} Change;

/* It borrows the results. */
typedef struct {
    const json_t *old;
    const json_t *new;
    GArray *changes[CHANGE_KINDS]; /* of Change, in the order of the cases */
    int64_t compared;
    int64_t still_failing;
    int64_t measured;        /* the cases that pass in both, and whose errors both recorded */
    bool crashes_on_closing; /* and did not before */
} Diff;

/* An error has grown if it is more than `growth` times what it was. */
Diff diff_results(const json_t *old, const json_t *new, double growth);

void diff_clear(Diff *diff);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Diff, diff_clear)

int64_t diff_regressions(const Diff *diff);

/* Fails, with the cause, if a regression could hide in what was not compared. */
bool diff_is_whole(const Diff *diff, GError **error);

/* The element of a record that took the largest share of its interval, or NULL if none was off. */
const json_t *worst_element(const json_t *record);

/* Its "error" or "share", or 0. */
double worst_number(const json_t *record, const char *key);

#endif
