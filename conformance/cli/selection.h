/* The options that choose cases. */
#ifndef CLI_SELECTION_H
#define CLI_SELECTION_H

#include <jansson.h>

#include "conformance/cli/command.h"
#include "vectors/suite.h"

typedef struct {
    char *suite;
    char *seed;
    char *shard;
    GStrv ops;
    GStrv types;
    GStrv lines;
    GStrv files;
} SelectionOptions;

#define SHARD_OPTION(target)                                                                       \
    TEXT_OPTION("shard", 0, target, "I/N", "Only part I of N, counting from 1; see 'assay merge'")

#define SELECTION_OPTIONS(s)                                                                       \
    TEXT_OPTION("suite", 0, &(s).suite, "NAME", "smoke, full (the default) or large"),             \
        LIST_OPTION("op", 0, &(s).ops, "OP,...", "Only these operators"),                          \
        LIST_OPTION("type", 0, &(s).types, "T,...", "Only cases with a tensor of these types"),    \
        LIST_OPTION("case", 0, &(s).lines, "LINE", "A case line, in place of a suite"),            \
        LIST_OPTION("cases", 0, &(s).files, "FILE", "A file of case lines, in place of a suite"),  \
        TEXT_OPTION("seed", 0, &(s).seed, "N", "Draws the suite's shapes and data; 0 by default"), \
        SHARD_OPTION(&(s).shard)

typedef struct {
    int64_t index;   /* from 1 */
    int64_t count;   /* 0 without --shard */
    int64_t cases;   /* in all the shards together */
    char digest[65]; /* of their lines, so that shards of different selections do not merge */
} Shard;

/* Keeps every Nth entry from the Ith, which leaves at least one. `text` is "I/N", or NULL for all. */
bool take_shard(const char *text, GPtrArray *entries, Shard *shard, GError **error);

/* Sets `shard` in a results file or a manifest, if there is one. */
void describe_shard(const Shard *shard, json_t *head);

typedef struct {
    GPtrArray *entries; /* at least one, all valid */
    GHashTable *files;  /* NULL, or the set of paths that the cases come from */
    const char *suite;  /* NULL for chosen cases */
    int64_t seed;
    uint32_t types; /* of --type, a bit for each */
    Shard shard;
    bool cut; /* --type took only some cases of a signature */
} Selection;

bool select_cases(const SelectionOptions *options, Selection *selection, GError **error);

void selection_clear(Selection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Selection, selection_clear)

/* Sets `suite`, `seed`, `types`, `planned` and `shard` in a results file or a manifest. */
void describe_selection(const Selection *selection, json_t *head);

#endif
