/* assay diff */
#include "conformance/cli/command.h"

static ExitStatus diff(G_GNUC_UNUSED Invocation *invocation, GError **error) {
    set_input_error(error, "this command is not written yet");
    return EXIT_BAD_INPUT;
}

const Command diff_command = {"diff", "", "Not written yet", "assay diff", diff};
