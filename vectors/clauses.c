#include "vectors/clauses.h"

#include <glib.h>

const Clause clauses[] = {
#include "clauses.inc"
    {NULL, NULL},
};

const char *clause_title(const char *id) {
    const Clause *clause = clauses;
    while (clause->id && g_strcmp0(clause->id, id) != 0) {
        clause++;
    }
    return clause->title;
}
