/* Every function of the library is validated, configured, prepared and run in the same way. A binding
 * supplies its arguments, and is the `data` of a row whose steps are `layer_steps`. */
#ifndef BACKENDS_ACL_NEON_LAYER_H
#define BACKENDS_ACL_NEON_LAYER_H

#include <arm_compute/core/Types.h>
#include <arm_compute/runtime/IFunction.h>
#include <arm_compute/runtime/Tensor.h>

#include "assay/backend.h"
#include "conformance/backends/common/geometry.h"

using namespace arm_compute;

/* Throws the reason of a decline. */
void require(bool offered, const char *reason);

/* The library's name for a type. */
DataType data_type(int32_t type);

/* A tensor of the problem and the library's tensor for it. A binding may edit `info()`. */
struct Operand : Tensor {
    assay_tensor view;      /* the axes in the library's order of memory, outermost first */
    bool constant = false;  /* its elements are there when the function is prepared */
    bool reordered = false; /* a constant that the library wants in another order of memory */
    bool copied = false;    /* it lives in the library's memory, and not in the runner's */
};

class Layer;

struct Binding {
    void (*build)(Layer &layer);
    int32_t rounding = ASSAY_ROUND_PRECISE;
    bool packs_each_run = false; /* the function keeps a copy of an input that is not constant */
};

class Layer {
  public:
    /* Configures the function without any data, or throws. */
    explicit Layer(assay_call &call);

    assay_problem &problem;
    std::string name;
    assay_declarations declarations{};

    template <typename Params> const Params &params() const {
        return *static_cast<const Params *>(problem.params);
    }
    DataLayout layout() const;
    /* The library's number for an axis of `out`, which counts from the innermost in memory. */
    int32_t dimension(int32_t axis) const;

    /* An input that broadcasts to `out`, or has its rank. */
    Operand *input(int32_t index = 0);
    /* An input with its own rank. It is null if the input is absent. */
    Operand *plain(int32_t index);
    Operand *constant(int32_t index);
    /* The second input, whose last three axes are those of an image. */
    Operand *filter();
    Operand *output();

    template <typename Function, typename... Arguments>
    void create(const char *function_name, Arguments... arguments) {
        const Status status = Function::validate(described(arguments)...);
        require(bool(status), status.error_description().c_str());
        create_unchecked<Function>(function_name, arguments...);
    }
    /* For the functions that have no `validate`. */
    template <typename Function, typename... Arguments>
    void create_unchecked(const char *function_name, Arguments... arguments) {
        Function *created = new Function;
        function.reset(created);
        name = function_name;
        created->configure(arguments...);
    }

    void prepare();
    void run();

  private:
    static constexpr int32_t OUT = ASSAY_MAX_INPUTS;

    static ITensorInfo *described(Operand *operand) {
        return operand ? operand->info() : nullptr;
    }
    template <typename Argument> static const Argument &described(const Argument &argument) {
        return argument;
    }
    Operand *add(int32_t index, const assay_tensor &view, bool reordered = false);
    void attach(int32_t index);

    std::unique_ptr<Operand> operands[OUT + 1];
    std::unique_ptr<IFunction> function;
};

#define CREATE(layer, Function, ...) (layer).create<Function>(#Function, __VA_ARGS__)

/* A binding as the `data` of a row. */
template <void (*build)(Layer &), int32_t rounding = ASSAY_ROUND_PRECISE>
inline constexpr Binding bind_to{build, rounding};

/* The overflow policy that an #assay_overflow names. */
inline ConvertPolicy convert_policy(int32_t overflow) {
    return overflow == ASSAY_WRAP ? ConvertPolicy::WRAP : ConvertPolicy::SATURATE;
}

inline bool is_clamped(const float *clamp) {
    return clamp[0] != -INFINITY || clamp[1] != INFINITY;
}

/* Height and width, and top, bottom, left and right, in the library's order. */
inline PadStrideInfo pad_and_stride(const int32_t *pad, const int32_t *stride, bool ceil = false) {
    return PadStrideInfo(stride[1], stride[0], pad[2], pad[3], pad[0], pad[1],
                         ceil ? DimensionRoundingType::CEIL : DimensionRoundingType::FLOOR);
}

/* The step from 32-bit sums of scale `scale` to `out`, or by `multiplier` if that is not 0. */
GEMMLowpOutputStageInfo output_stage(const assay_tensor &out, float scale, int32_t multiplier,
                                     int32_t shift);

/* Applies one of the backend's options, which all concern the linear operators, or throws. */
void set_option(const std::string &key, const std::string &value);

constexpr uint32_t ANY_LAYOUT = ASSAY_CAN_STRIDES | ASSAY_CAN_NCHW;
constexpr uint32_t ANY_SCALE = ASSAY_CAN_RESCALE | ASSAY_CAN_WIDE_SCALE | ASSAY_CAN_ONE_VALUE;

extern const assay_steps layer_steps;
extern const assay_kernel pointwise_kernels[], spatial_kernels[], linear_kernels[];

#endif
