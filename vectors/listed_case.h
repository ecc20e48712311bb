/* The files of a case that a manifest lists. `bundle` is a descriptor of the bundle's folder. */
#ifndef VECTORS_LISTED_CASE_H
#define VECTORS_LISTED_CASE_H

#include "vectors/manifest.h"

/* The key is valid for as long as `listed` is. */
bool listed_answers(int bundle, const ListedCase *listed, AnswerKey *key, GError **error);

/* The case as today's parser reads its line. Fails unless that agrees with the manifest. */
Case *listed_parse(const ListedCase *listed, GError **error);

/* Gives that case the bundle's inputs. Fails if the line says that they are others. */
bool listed_load(int bundle, const ListedCase *listed, Case *c, int32_t threads, GError **error);

bool same_shape(const assay_tensor *a, const assay_tensor *b);

#endif
