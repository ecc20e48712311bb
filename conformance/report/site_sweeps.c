#include "conformance/report/site_sweeps.h"

void put_sweeps_page(GString *page, G_GNUC_UNUSED const json_t *sweeps) {
    g_string_append_printf(page, "/** @page " SWEEPS_PAGE " Error plots\n*/\n");
}
