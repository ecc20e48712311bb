/* The picture of a record's `map`: which elements of an output are wrong. */
#ifndef REPORT_SITE_MAP_H
#define REPORT_SITE_MAP_H

#include "conformance/report/record.h"

/* A row of labelled facts, with the case `line` if that is not NULL. A view of one cell, or one that
 * does not fit the map's shape, is left out, and so is a row without views. */
void put_map(GString *page, const char *label, const char *line, const json_t *map);

#endif
