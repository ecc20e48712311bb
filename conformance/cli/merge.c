/* assay merge */
#include "conformance/cli/command.h"

static ExitStatus merge(G_GNUC_UNUSED Invocation *invocation, GError **error) {
    set_input_error(error, "this command is not written yet");
    return EXIT_BAD_INPUT;
}

const Command merge_command = {"merge", "", "Not written yet", "assay merge", merge};
