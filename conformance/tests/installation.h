/* Tests of an installed copy of the build. */
#ifndef CONFORMANCE_TESTS_INSTALLATION_H
#define CONFORMANCE_TESTS_INSTALLATION_H

#include <stdio.h>

#include "conformance/tests/support.h"

/* Other tests are using the build, so make must take it as it is. */
#define MAKE_IN_SOURCE "make -s -C \"$ASSAY_SOURCE\" BUILD=\"$BUILT\" -o installable"

/* A group's set-up. It installs in $INSTALLED, whose name has a space, and `assay` is that copy. */
static inline int enter_installation(void **state) {
    if (enter_scratch_folder(state) != 0) {
        return -1;
    }
    g_autofree char *built = build_path("");
    g_autofree char *prefix = g_canonicalize_filename("my prefix", NULL);
    g_autofree char *bin = g_build_filename(prefix, "bin", NULL);
    g_autofree char *packages = g_build_filename(prefix, "lib", "pkgconfig", NULL);
    const char *const settings[][2] = {{"BUILT", built},     {"INSTALLED", prefix},
                                       {"ASSAY_BUILD", bin}, {"PKG_CONFIG_PATH", packages},
                                       {"MAKEFLAGS", ""},    {"MAKELEVEL", ""},
                                       {"DESTDIR", ""},      {"LIBDIR", ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_setenv(settings[i][0], settings[i][1], TRUE);
    }
    ASSERT_EXITS(0, "umask 077; " MAKE_IN_SOURCE " install PREFIX=\"$INSTALLED\"");
    return 0;
}

/* Runs a page. Its plain blocks are output, so their lines must have been printed, in that order.
 * A line of three dots stands for any others. */
static inline void assert_page_shows_real_output(const char *name) {
    g_autofree char *printed = run_manual_page(name);
    g_auto(GStrv) real = g_strsplit(printed, "\n", -1);
    g_auto(Outcome) page =
        shell(0,
              "awk '/^```/ { shown = !inside && $0 == \"```\"; inside = !inside; next } "
              "shown && $0 != \"...\"' \"$ASSAY_SOURCE/docs/%s\"",
              name);
    g_auto(GStrv) shown = g_strsplit(g_strchomp(page.out), "\n", -1);
    require(*shown, "%s shows no output", name);
    char **next = real;
    for (char **line = shown; *line; line++) {
        while (*next && strcmp(*next, *line) != 0) {
            next++;
        }
        if (!*next) {
            fputs(printed, stderr);
        }
        require(*next++, "%s shows a line that was not printed at that place:\n%s", name, *line);
    }
}

#endif
