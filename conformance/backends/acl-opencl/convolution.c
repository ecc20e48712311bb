#include "conformance/backends/acl-opencl/binding.h"
const assay_kernel acl_convolutions[] = {{0}};
