/* assay vectors */
#include "conformance/cli/command.h"

static ExitStatus vectors(G_GNUC_UNUSED Invocation *invocation, GError **error) {
    set_input_error(error, "this command is not written yet");
    return EXIT_BAD_INPUT;
}

const Command vectors_command = {"vectors", "", "Not written yet", "assay vectors", vectors};
