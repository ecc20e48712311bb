/* The ways to make a case line simpler. They know no operator: the parser rejects what is invalid. */
#ifndef RUNNER_REDUCTIONS_H
#define RUNNER_REDUCTIONS_H

#include "vectors/derive.h"

typedef enum {
    OFFER_INVALID,
    OFFER_REFUSED,
    OFFER_TAKEN
} OfferResult;

/* Tries the words of a simpler case. If it takes them, it replaces the words being reduced. */
typedef OfferResult (*Offer)(void *context, char *const *words);

/* Offers simpler forms of `*words`, which are a case of `op`. Returns whether any was taken. */
bool offer_reductions(const assay_operator *op, GStrv *words, Offer offer, void *context);

/* The cases that differ from `c` by a key or a few related ones, and need fewer capabilities. */
GPtrArray *plainer_cases(const Case *c);

#endif
