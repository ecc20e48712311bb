#include <locale.h>
#include <malloc.h>
#include <stdio.h>

#include "conformance/cli/command.h"

static const Command *const commands[] = {
    &run_command,     &sweep_command,  &bench_command, &ref_command,   &judge_command,
    &vectors_command, &verify_command, &diff_command,  &merge_command, &report_command,
    &list_command,    &show_command,   &init_command};

static void print_usage(FILE *stream) {
    fputs("Assay checks neural-network kernels against a specification.\n\n"
          "Usage: assay COMMAND [OPTION...]\n\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        fprintf(stream, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    }
    fputs("\n'assay COMMAND --help' gives a command's options and an example.\n"
          "Exit status: 0 nothing failed, 1 something failed, 2 bad input or no case judged.\n",
          stream);
}

static ExitStatus dispatch(char **argv, GError **error) {
    const char *names[G_N_ELEMENTS(commands) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        names[i] = commands[i]->name;
    }
    const int32_t found = parse_name("command", argv[1], names, error);
    if (found < 0) {
        return EXIT_BAD_INPUT;
    }
    g_autofree char *title = g_strconcat("assay ", names[found], NULL);
    g_set_prgname(title);
    Invocation invocation = {commands[found], argv[0], g_strdupv(argv + 1),
                             g_ptr_array_new_with_free_func(g_free)};
    const ExitStatus status = commands[found]->run(&invocation, error);
    g_strfreev(invocation.words);
    g_ptr_array_unref(invocation.values);
    return status;
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "");
    /* Fresh pages cost more than judging what is in them, so one case's memory serves the next. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    char *help[] = {argv[0], argv[2], "--help", NULL};
    argv = argc == 3 && strcmp(argv[1], "help") == 0 ? help : argv;
    if (g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, argv[1])) {
        print_usage(stdout);
        return EXIT_NOTHING_FAILED;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("assay, specification " ASSAY_SPEC_VERSION);
        return EXIT_NOTHING_FAILED;
    }
    g_autoptr(GError) error = NULL;
    ExitStatus status = dispatch(argv, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && !error) {
        set_input_error(&error, "cannot write to standard output");
        status = EXIT_BAD_INPUT;
    }
    if (error) {
        g_autofree char *message = printable(error->message, -1);
        fprintf(stderr, "assay: %s\n", message);
    }
    return (int)status;
}
