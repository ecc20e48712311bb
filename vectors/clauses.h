/* The numbered clauses, which the build extracts from the specification's headers. */
#ifndef VECTORS_CLAUSES_H
#define VECTORS_CLAUSES_H

typedef struct {
    const char *id; /* NULL ends the table */
    const char *title;
} Clause;

extern const Clause clauses[];

/* NULL if there is no such clause. */
const char *clause_title(const char *id);

#endif
