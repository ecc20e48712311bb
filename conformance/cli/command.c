#include "conformance/cli/command.h"

static void own_values(Invocation *invocation, const GOptionEntry *options, GStrvBuilder *names) {
    for (const GOptionEntry *option = options; option && option->long_name; option++) {
        g_autofree char *name = g_strconcat("--", option->long_name, NULL);
        g_strv_builder_add(names, name);
        if (option->arg == G_OPTION_ARG_NONE) {
            continue;
        }
        void *value = *(void **)option->arg_data;
        g_ptr_array_add(invocation->values, value);
        for (char **item = value; option->arg == G_OPTION_ARG_FILENAME_ARRAY && item && *item;
             item++) {
            g_ptr_array_add(invocation->values, *item);
        }
    }
}

char **parse_options(Invocation *invocation, const GOptionEntry *options, const GOptionEntry *more,
                     GError **error) {
    const Command *command = invocation->command;
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_autofree char *example = g_strconcat("Example:\n  ", command->example, "\n", NULL);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, example);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_option_context_add_main_entries(context, options, NULL);
    if (more) {
        g_option_context_add_main_entries(context, more, NULL);
    }
    /* GLib takes -j 2 but not -j2, which users of make type. */
    g_autoptr(GStrvBuilder) split = g_strv_builder_new();
    for (char **word = invocation->words; *word; word++) {
        const bool joined = g_str_has_prefix(*word, "-j") && g_ascii_isdigit((*word)[2]);
        g_strv_builder_add_many(split, joined ? "-j" : *word, joined ? *word + 2 : NULL, NULL);
    }
    g_strfreev(invocation->words);
    invocation->words = g_strv_builder_end(split);
    if (!g_option_context_parse_strv(context, &invocation->words, error)) {
        return NULL;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    own_values(invocation, options, builder);
    own_values(invocation, more, builder);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    for (char **word = invocation->words + 1; *word; word++) {
        if (**word == '-') {
            g_auto(GStrv) parts = g_strsplit(*word, "=", 2);
            set_unknown_error(error, "option", parts[0], (const char *const *)names);
            return NULL;
        }
    }
    return invocation->words + 1;
}

bool parse_only_options(Invocation *invocation, const GOptionEntry *options, GError **error) {
    char **operands = parse_options(invocation, options, NULL, error);
    return operands && (!*operands || REJECT(error,
                                             "unexpected '%.60s'; a backend follows -b, and a case "
                                             "line follows --case, in quotes",
                                             *operands));
}

int32_t parse_jobs(const char *text, GError **error) {
    int64_t jobs = g_get_num_processors();
    if (text && !parse_integer(text, 1, 1024, &jobs, error)) {
        g_prefix_error(error, "-j: ");
        return 0;
    }
    return (int32_t)jobs;
}
