/* The options that choose cases. */
#ifndef CLI_SELECTION_H
#define CLI_SELECTION_H

#include "conformance/cli/command.h"
#include "vectors/suite.h"

typedef struct {
    char *suite;
    char *seed;
    GStrv ops;
    GStrv types;
    GStrv lines;
    GStrv files;
} SelectionOptions;

#define SELECTION_OPTIONS(s)                                                                       \
    TEXT_OPTION("suite", 0, &(s).suite, "NAME", "smoke, full (the default) or large"),             \
        LIST_OPTION("op", 0, &(s).ops, "OP,...", "Only these operators"),                          \
        LIST_OPTION("type", 0, &(s).types, "T,...", "Only cases with a tensor of these types"),    \
        LIST_OPTION("case", 0, &(s).lines, "LINE", "A case line, in place of a suite"),            \
        LIST_OPTION("cases", 0, &(s).files, "FILE", "A file of case lines, in place of a suite"),  \
        TEXT_OPTION("seed", 0, &(s).seed, "N", "Draws the suite's shapes and data; 0 by default")

typedef struct {
    GPtrArray *entries; /* at least one, all valid */
    const char *suite;  /* NULL for chosen cases */
    int64_t seed;
} Selection;

bool select_cases(const SelectionOptions *options, Selection *selection, GError **error);

#endif
