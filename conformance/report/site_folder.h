/* The folder of a site. A list in it names the site's files, and no other file is ever touched. */
#ifndef REPORT_SITE_FOLDER_H
#define REPORT_SITE_FOLDER_H

#include "vectors/text.h"

/* The sorted relative paths of all but the folders under `root`. Links are not followed. */
GPtrArray *list_files(const char *root, GError **error);

bool copy_files(const GPtrArray *names, const char *from, const char *to, GError **error);

/* Makes a private folder in `parent`, with the XXXXXX of `pattern` replaced. */
char *make_unique_folder(const char *parent, const char *pattern, GError **error);

void remove_tree(const char *root);

/* Checks that `folder` is new, empty or an earlier site, and could be written. */
bool check_site_folder(const char *folder, GError **error);

/* Puts the files under `source` in the place of the earlier site's, once all are on its disk. */
bool publish_site(const char *source, const char *folder, GError **error);

#endif
