/* The answers to a case as arrays, which can judge an output without the reference. */
#ifndef VECTORS_ANSWER_KEY_H
#define VECTORS_ANSWER_KEY_H

#include "assay/oracle.h"
#include "vectors/case.h"

/* What the output of a copy into a larger tensor holds beforehand. Every type has this value. */
#define PRIOR_VALUE 90

typedef enum {
    ANSWER_OUT,
    ANSWER_LO,
    ANSWER_HI,
    ANSWER_RULE,   /* an assay_rule, but never KEPT */
    ANSWER_CLAUSE, /* a position in `cites`; absent unless that has two or more */
    ANSWER_COUNT
} AnswerPart;

/* As a manifest names them. */
extern const char *const answer_part_names[ANSWER_COUNT];

typedef struct {
    ArrayFile *parts[ANSWER_COUNT];
    GPtrArray *cites; /* the clauses that settle the elements; it does not own them */
} AnswerKey;

/* The type of a part's elements. */
int32_t answer_part_type(AnswerPart part, int32_t out_type);

/* Takes a loaded case. The bounds are rounded inward, so among the values of the output's type they
 * accept just what the oracle does. */
bool answer_key_compute(AnswerKey *key, const Case *c, const assay_policy *policy, int32_t threads,
                        GError **error);

/* `actual` has the output's shape, and its values are not rounded. Fails for a key that holds an
 * unknown rule or clause. */
bool answer_key_judge(const AnswerKey *key, int32_t out_type, const ArrayFile *actual,
                      assay_judgement *judgement, GError **error);

void answer_key_clear(AnswerKey *key);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AnswerKey, answer_key_clear)

#endif
