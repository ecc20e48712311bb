/* assay init */
#include <errno.h>
#include <stdio.h>

#include "conformance/cli/command.h"
#include "conformance/runner/backend.h"
#include "vectors/folder.h"

typedef struct {
    const char *folder; /* under the kit's templates/ */
    const char *sources;
    const char *libraries;
} Template;

static const Template native_template = {"native", "backend.c kernel.c", "-lm"};
static const Template opencl_template = {
    "opencl", "backend.c $(KIT)/conformance/backends/common/*.c", "-lOpenCL -ldl -lm"};

/* How a Makefile in another folder calls this program. */
static char *program_for_make(const char *typed, GError **error) {
    g_autofree char *path = strchr(typed, '/') ? program_file("assay") : g_strdup(typed);
    if (strchr(path, '\n')) {
        set_input_error(error, "a Makefile cannot name this program: its path has a line break");
        return NULL;
    }
    g_autofree char *word = quoted(path);
    GString *text = g_string_new(word);
    g_string_replace(text, "$", "$$", 0);
    g_string_replace(text, "#", "\\#", 0);
    return g_string_free(text, FALSE);
}

/* Adds the name and the text of a template to the list, in turn. */
static bool add_file(GPtrArray *files, const char *folder, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error)) {
        return false;
    }
    g_ptr_array_add(files, g_strdup(name));
    g_ptr_array_add(files, text);
    return true;
}

static GPtrArray *fill_in(const Template *template, const char *program, GError **error) {
    g_autofree char *templates = program_file("kit/templates");
    g_autofree char *folder = g_build_filename(templates, template->folder, NULL);
    g_autoptr(GPtrArray) names = list_files(folder, error);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    bool read = names && add_file(files, templates, "Makefile", error);
    for (guint i = 0; read && i < names->len; i++) {
        read = add_file(files, folder, g_ptr_array_index(names, i), error);
    }
    if (!read) {
        return NULL;
    }
    g_autofree char *blank = g_ptr_array_index(files, 1);
    GString *makefile = g_string_new(blank);
    g_string_replace(makefile, "@SOURCES@", template->sources, 1);
    g_string_replace(makefile, "@LIBRARIES@", template->libraries, 1);
    g_string_replace(makefile, "@ASSAY@", program, 1);
    g_ptr_array_index(files, 1) = g_string_free(makefile, FALSE);
    return g_steal_pointer(&files);
}

static bool write_new_file(const char *path, const char *text, GError **error) {
    FILE *stream = fopen(path, "wx");
    if (!stream) {
        return errno == EEXIST
                   ? REJECT(error, "%s exists, so nothing was written; name a new folder", path)
                   : REJECT(error, "cannot write %s: %s", path, g_strerror(errno));
    }
    const bool written = fputs(text, stream) >= 0;
    if (fclose(stream) == 0 && written) {
        return true;
    }
    set_input_error(error, "cannot write %s: %s", path, g_strerror(errno));
    remove(path);
    return false;
}

/* Writes all the files or none. */
static bool write_new_files(const GPtrArray *files, const char *folder, GError **error) {
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        return REJECT(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < files->len; i += 2) {
        g_autofree char *path = g_build_filename(folder, g_ptr_array_index(files, i), NULL);
        if (!write_new_file(path, g_ptr_array_index(files, i + 1), error)) {
            for (guint k = 0; k < paths->len; k++) {
                remove(g_ptr_array_index(paths, k));
            }
            return false;
        }
        g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    return true;
}

static bool write_backend(const Template *template, const char *typed, const char *folder,
                          GError **error) {
    g_autofree char *program = program_for_make(typed, error);
    g_autoptr(GPtrArray) files = program ? fill_in(template, program, error) : NULL;
    if (!files || !write_new_files(files, folder, error)) {
        return false;
    }
    g_autofree char *word = quoted(folder);
    g_autofree char *shown = printable(word, -1);
    fputs("Wrote a backend for relu f32:", stdout);
    for (guint i = 0; i < files->len; i += 2) {
        printf(" %s", (const char *)g_ptr_array_index(files, i));
    }
    printf("\nTo build and check it: make -C %s check\n", shown);
    return true;
}

static ExitStatus init(Invocation *invocation, GError **error) {
    gboolean opencl = FALSE;
    gboolean print_kit = FALSE;
    const GOptionEntry options[] = {
        FLAG_OPTION("opencl", &opencl, "Puts the kernel in a .cl file, which is read at run time"),
        FLAG_OPTION("print-kit", &print_kit, "Only prints the folder with a backend's headers"),
        G_OPTION_ENTRY_NULL,
    };
    char **operands = parse_options(invocation, options, NULL, error);
    if (!operands) {
        return EXIT_BAD_INPUT;
    }
    if (print_kit && !*operands) {
        g_autofree char *kit = program_file("kit");
        puts(kit);
        return EXIT_NOTHING_FAILED;
    }
    if (print_kit || g_strv_length(operands) != 1 || !**operands) {
        set_input_error(error, print_kit ? "--print-kit takes no folder"
                                         : "name one folder for the new backend");
        return EXIT_BAD_INPUT;
    }
    return write_backend(opencl ? &opencl_template : &native_template, invocation->program,
                         *operands, error)
               ? EXIT_NOTHING_FAILED
               : EXIT_BAD_INPUT;
}

const Command init_command = {"init", "DIR",
                              "Writes a working backend for one operator, to start from",
                              "assay init mine && make -C mine check", init};
