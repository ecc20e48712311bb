#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/backends/common/opencl_session.h"

#define MOST_CHOICES 64
#define NAME_SIZE 256
#define WHAT_TO_INSTALL "install pocl-opencl-icd to run on the CPU, or your GPU vendor's driver"

typedef struct {
    cl_platform_id id;
    cl_device_id devices[MOST_CHOICES];
    cl_uint device_count;
} Platform;

typedef struct {
    char text[NAME_SIZE];
} Name;

OpenclSession opencl_session;

static Name platform_name(cl_platform_id platform) {
    Name name = {"unknown"};
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, NAME_SIZE - 1, name.text, NULL);
    return name;
}

static Name device_text(cl_device_id device, cl_device_info what) {
    Name name = {"unknown"};
    clGetDeviceInfo(device, what, NAME_SIZE - 1, name.text, NULL);
    return name;
}

static bool device_has(cl_device_id device, cl_device_info what, cl_bitfield flag) {
    cl_bitfield flags = 0;
    clGetDeviceInfo(device, what, sizeof flags, &flags, NULL);
    return (flags & flag) != 0;
}

/* OpenCL reports an empty list as an error. */
static cl_uint listed(cl_int status, const cl_uint *count) {
    return status != CL_SUCCESS ? 0 : *count < MOST_CHOICES ? *count : MOST_CHOICES;
}

static cl_uint find_platforms(Platform *platforms) {
    cl_platform_id ids[MOST_CHOICES];
    cl_uint found = 0;
    const cl_uint count = listed(clGetPlatformIDs(MOST_CHOICES, ids, &found), &found);
    for (cl_uint i = 0; i < count; i++) {
        const cl_int status =
            clGetDeviceIDs(ids[i], CL_DEVICE_TYPE_ALL, MOST_CHOICES, platforms[i].devices, &found);
        platforms[i].id = ids[i];
        platforms[i].device_count = listed(status, &found);
    }
    return count;
}

/* The position of the first GPU, or -1. */
static int32_t first_gpu(const Platform *platform) {
    for (cl_uint i = 0; i < platform->device_count; i++) {
        if (device_has(platform->devices[i], CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU)) {
            return (int32_t)i;
        }
    }
    return -1;
}

static int32_t merit(const Platform *platform) {
    return (platform->device_count > 0) + (first_gpu(platform) >= 0);
}

/* If the option `key` is given, it replaces `choice` with a position among the names. */
static const char *choose(const assay_option *options, const char *key, const Name *names,
                          cl_uint count, cl_uint *choice) {
    for (const assay_option *option = options; option->key; option++) {
        if (strcmp(option->key, key) != 0) {
            continue;
        }
        const size_t digits = strspn(option->value, "0123456789");
        const unsigned long position = strtoul(option->value, NULL, 10);
        if (digits == 0 || option->value[digits] != '\0' || position >= count) {
            char list[4 * NAME_SIZE];
            size_t length = 0;
            for (cl_uint i = 0; i < count && length < sizeof list; i++) {
                length += (size_t)snprintf(list + length, sizeof list - length, "%s%u (%.*s)",
                                           i ? ", " : "", i, NAME_SIZE, names[i].text);
            }
            return opencl_message("there is no OpenCL %s '%.40s'; the choices are: %s", key,
                                  option->value, list);
        }
        *choice = (cl_uint)position;
    }
    return NULL;
}

static const char *choose_platform(const assay_option *options, Platform *chosen) {
    Platform platforms[MOST_CHOICES];
    const cl_uint count = find_platforms(platforms);
    if (count == 0) {
        return "no OpenCL platform was found; " WHAT_TO_INSTALL;
    }
    Name names[MOST_CHOICES];
    cl_uint choice = 0;
    for (cl_uint i = 0; i < count; i++) {
        names[i] = platform_name(platforms[i].id);
        choice = merit(&platforms[i]) > merit(&platforms[choice]) ? i : choice;
    }
    const char *message = choose(options, "platform", names, count, &choice);
    *chosen = platforms[choice];
    return message;
}

static const char *choose_device(const assay_option *options, const Platform *platform,
                                 cl_device_id *chosen) {
    if (platform->device_count == 0) {
        return opencl_message("the OpenCL platform '%s' has no device; " WHAT_TO_INSTALL,
                              platform_name(platform->id).text);
    }
    Name names[MOST_CHOICES];
    for (cl_uint i = 0; i < platform->device_count; i++) {
        names[i] = device_text(platform->devices[i], CL_DEVICE_NAME);
    }
    const int32_t gpu = first_gpu(platform);
    cl_uint choice = gpu < 0 ? 0 : (cl_uint)gpu;
    const char *message = choose(options, "device", names, platform->device_count, &choice);
    *chosen = platform->devices[choice];
    return message;
}

const char *opencl_open(const assay_option *options, assay_identity *identity) {
    Platform platform = {0};
    cl_device_id device = NULL;
    const char *message = choose_platform(options, &platform);
    message = message ? message : choose_device(options, &platform, &device);
    message = message ? message : opencl_start_log(platform_name(platform.id).text);
    if (message) {
        return message;
    }
    static char description[4 * NAME_SIZE];
    snprintf(description, sizeof description, "%s, %s, driver %s", platform_name(platform.id).text,
             device_text(device, CL_DEVICE_NAME).text, device_text(device, CL_DRIVER_VERSION).text);
    identity->device = description;

    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform.id, 0};
    cl_int status = CL_SUCCESS;
    opencl_session.device = device;
    opencl_session.context = clCreateContext(properties, 1, &device, NULL, NULL, &status);
    if (status == CL_SUCCESS) {
        opencl_session.queue = clCreateCommandQueue(opencl_session.context, device, 0, &status);
    }
    if (status == CL_SUCCESS) {
        status = clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong),
                                 &opencl_session.largest_allocation, NULL);
    }
    cl_device_type type = 0;
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    opencl_session.is_processor = (type & CL_DEVICE_TYPE_CPU) && !(type & CL_DEVICE_TYPE_GPU);
    return opencl_check(status, "open the device");
}

void opencl_close(void) {
    opencl_release_buffers();
    opencl_release_programs();
    if (opencl_session.queue) {
        clReleaseCommandQueue(opencl_session.queue);
    }
    if (opencl_session.context) {
        clReleaseContext(opencl_session.context);
    }
    opencl_session = (OpenclSession){0};
}

bool opencl_can_divide_exactly(void) {
    return device_has(opencl_session.device, CL_DEVICE_SINGLE_FP_CONFIG,
                      CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
}
