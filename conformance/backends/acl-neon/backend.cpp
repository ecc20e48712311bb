/* The plug-in's table and steps. No exception leaves them. */
#include <arm_compute/core/Version.h>
#include <arm_compute/runtime/Scheduler.h>

#include "conformance/backends/acl-neon/layer.h"

namespace {

template <typename Step> const char *message_of(Step step) {
    static std::string message;
    try {
        step();
        return nullptr;
    } catch (const std::exception &error) {
        message = error.what();
        return message.c_str();
    }
}

/* A function sizes its scratch for the threads that the scheduler has when it is configured. */
std::unique_ptr<Layer> plan(assay_call &call) {
    const unsigned threads = std::max(call.problem.threads, 1);
    if (Scheduler::get().num_threads() != threads) {
        Scheduler::get().set_num_threads(threads);
    }
    return std::make_unique<Layer>(call);
}

bool packs_each_run(const assay_call *call) {
    return static_cast<const Binding *>(call->data)->packs_each_run;
}

const char *describe(const assay_call *call, assay_description *description) {
    static std::string name;
    return message_of([&] {
        assay_call trial = *call;
        const auto layer = plan(trial);
        name = layer->name;
        description->name = name.c_str();
        description->declarations = layer->declarations;
    });
}

const char *prepare(assay_call *call) {
    return packs_each_run(call) ? nullptr : message_of([&] {
        Layer *layer = plan(*call).release();
        call->state = layer;
        layer->prepare();
    });
}

const char *run(assay_call *call) {
    return message_of([&] {
        if (packs_each_run(call)) {
            plan(*call)->run();
        } else {
            static_cast<Layer *>(call->state)->run();
        }
    });
}

void release(assay_call *call) {
    delete static_cast<Layer *>(call->state);
}

const char *open_library(const assay_option *options, assay_identity *identity) {
    static std::string version, device;
    return message_of([&] {
        for (; options && options->key; options++) {
            set_option(options->key, options->value);
        }
        const std::string build = build_information();
        const size_t start = build.find('=') + 1;
        version = build.substr(start, build.find(' ') - start);
        device = Scheduler::get().cpu_info().has_dotprod() ? "AArch64 NEON with dot product"
                                                           : "AArch64 NEON";
        identity->version = version.c_str();
        identity->device = device.c_str();
    });
}

const assay_kernel *const tables[] = {pointwise_kernels, spatial_kernels, linear_kernels, nullptr};

} // namespace

const assay_steps layer_steps = {describe, prepare, run, nullptr, release};

const assay_backend assay_backend_table = {ASSAY_BACKEND_ABI, "acl-neon",   tables,
                                           "conv over_read",  open_library, nullptr};
