/* The option of the commands that have no backend to ask for its declarations. */
#ifndef CLI_DECLARE_H
#define CLI_DECLARE_H

#include "conformance/cli/command.h"

#define DECLARE_OPTION(target)                                                                     \
    LIST_OPTION("declare", 0, target, "KEY=VALUE",                                                 \
                "What the kernel declares, such as rounding=fp32")

#endif
