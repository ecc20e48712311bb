/* The folder of a site or a bundle, which is its `kind`. A hidden file marks it, and lists the files
 * that publish_folder put there, so that no other file is ever touched. */
#ifndef VECTORS_FOLDER_H
#define VECTORS_FOLDER_H

#include "vectors/text.h"

/* The sorted relative paths of all but the folders under `root`. Links are not followed. */
GPtrArray *list_files(const char *root, GError **error);

/* Whether it is a folder, and not a link to one. */
bool is_real_folder(const char *path);

bool copy_files(const GPtrArray *names, const char *from, const char *to, GError **error);

/* Makes a private folder in `parent`, with the XXXXXX of `pattern` replaced. */
char *make_unique_folder(const char *parent, const char *pattern, GError **error);

void remove_tree(const char *root);

/* Checks that `folder` is new, empty or an earlier one of its kind, and could be written. */
bool check_folder(const char *kind, const char *folder, GError **error);

/* The same, and then makes and marks it. */
bool claim_folder(const char *kind, const char *folder, GError **error);

/* Puts the files under `source` in the place of the earlier ones, once all are on its disk. */
bool publish_folder(const char *kind, const char *source, const char *folder, GError **error);

#endif
