#include "conformance/report/site_certificate.h"

void put_certificate_page(GString *page, G_GNUC_UNUSED const json_t *results, size_t number) {
    g_string_append_printf(page, "/** @page " CERTIFICATE_PAGE " Certificate\n*/\n", number);
}
