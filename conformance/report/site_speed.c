#include "conformance/report/site_speed.h"

void put_speed_page(GString *page, G_GNUC_UNUSED const json_t *benches) {
    g_string_append_printf(page, "/** @page " SPEED_PAGE " Speed\n*/\n");
}
