/* Reading a bundle's manifest, which may come from anyone. */
#ifndef VECTORS_MANIFEST_H
#define VECTORS_MANIFEST_H

#include <jansson.h>

#include "vectors/answer_key.h"

#define MANIFEST_NAME "manifest.json"
#define MANIFEST_FORMAT 1

/* The cases stay text until they are asked for: as objects, those of `full` take gigabytes. */
typedef struct {
    GBytes *bytes;
    json_t *head; /* every member but `cases`; it owns the strings below */
    const char *spec_version;
    const char *declarations;
    int32_t level;
    bool answers_withheld;
    GArray *starts; /* the offset of each case, as a gsize */
} Manifest;

typedef struct {
    const char *name;
    const char *file;    /* NULL for an output that is withheld */
    assay_tensor tensor; /* its type and shape */
} ListedTensor;

typedef struct {
    json_t *object; /* owns what follows */
    const char *id;
    const char *line;
    const char *op;
    const char *signature;
    const char *declarations;
    json_t *needs; /* these three are arrays of names; `cites` is NULL if answers are withheld */
    json_t *clauses;
    json_t *cites;
    ListedTensor inputs[ASSAY_MAX_INPUTS];
    int32_t input_count;
    ListedTensor out;
    const char *answers[ANSWER_COUNT]; /* files, or NULL */
} ListedCase;

/* Checks every case and the digest, and opens no file. Takes a reference of the bytes. */
Manifest *manifest_parse(GBytes *bytes, GError **error);

void manifest_free(Manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manifest, manifest_free)

/* Any thread may call it. `listed` is to be cleared even if it fails. */
bool manifest_case(const Manifest *manifest, guint position, ListedCase *listed, GError **error);

void listed_case_clear(ListedCase *listed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ListedCase, listed_case_clear)

/* An array of names as one text, with a space between them. */
char *names_text(const json_t *names);

/* parse_policy for declarations that are one text, with a space between them. */
bool parse_policy_text(const char *level, const char *declarations, assay_policy *policy,
                       GError **error);

#endif
