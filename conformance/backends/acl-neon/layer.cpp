/* The library's tensors for a problem, and their memory. */
#include "conformance/backends/acl-neon/layer.h"

#include <algorithm>
#include <cstring>

void require(bool offered, const char *reason) {
    if (!offered) {
        throw std::runtime_error(reason);
    }
}

DataType data_type(int32_t type) {
    static const DataType types[ASSAY_TYPE_COUNT] = {DataType::UNKNOWN, DataType::F32,
                                                     DataType::F16,     DataType::BFLOAT16,
                                                     DataType::U8,      DataType::S8,
                                                     DataType::S16,     DataType::S32,
                                                     DataType::QASYMM8, DataType::QASYMM8_SIGNED,
                                                     DataType::QSYMM16};
    return types[type];
}

namespace {

int64_t extent(const assay_tensor &view, int32_t dimension) {
    return dimension < view.rank ? view.shape[view.rank - 1 - dimension] : 1;
}

int64_t stride(const assay_tensor &view, int32_t dimension) {
    return view.strides[view.rank - 1 - dimension];
}

assay_tensor in_memory_order(assay_tensor view, DataLayout layout) {
    if (layout == DataLayout::NCHW && view.rank >= 3) {
        for (int64_t *end : {view.shape + view.rank, view.strides + view.rank}) {
            std::rotate(end - 3, end - 1, end);
        }
    }
    return view;
}

/* The padding that would explain the first strides. */
PaddingSize padding_of(const assay_tensor &view) {
    int32_t outer = 2;
    while (outer < view.rank && extent(view, outer) == 1) {
        outer++;
    }
    const int64_t size = assay_type_size(view.type);
    const int64_t dense_row = extent(view, 0) * size;
    const int64_t plane = outer < view.rank ? stride(view, outer) : 0;
    const int64_t row = std::max(dense_row, extent(view, 1) > 1 ? stride(view, 1) : plane);
    const int64_t rows = std::max(extent(view, 1), plane / row);
    return PaddingSize(0, (row - dense_row) / size, rows - extent(view, 1), 0);
}

bool has_strides_of(const ITensorInfo &info, const assay_tensor &view) {
    for (int32_t d = 0; d < view.rank; d++) {
        if (extent(view, d) > 1 && stride(view, d) != int64_t(info.strides_in_bytes()[d])) {
            return false;
        }
    }
    return true;
}

/* Copies the elements between the runner's memory and the library's. */
void transfer(Operand &operand, bool inward) {
    const assay_tensor &view = operand.view;
    assay_tensor own = view;
    own.data = operand.buffer() + operand.info()->offset_first_element_in_bytes();
    for (int32_t d = 0; d < view.rank; d++) {
        own.strides[view.rank - 1 - d] = operand.info()->strides_in_bytes()[d];
    }
    const int64_t size = assay_type_size(view.type);
    const int64_t run = stride(view, 0) == size ? extent(view, 0) : 1;
    const int64_t count = assay_tensor_count(&view);
    for (int64_t index = 0; index < count; index += run) {
        int64_t at[ASSAY_MAX_RANK];
        assay_tensor_coordinates(&view, index, at);
        memcpy(assay_tensor_at(inward ? &own : &view, at),
               assay_tensor_at(inward ? &view : &own, at), run * size);
    }
}

} // namespace

Layer::Layer(assay_call &call) : problem(call.problem) {
    const Binding &binding = *static_cast<const Binding *>(call.data);
    declarations.rounding = binding.rounding;
    binding.build(*this);
    bool copies = false;
    for (const auto &operand : operands) {
        if (operand) {
            /* The library may overwrite any padding, even if it did not ask for it. */
            operand->copied = operand->reordered || operand->info()->has_padding();
            copies |= operand->copied;
        }
    }
    name += copies ? " on copies" : "";
}

DataLayout Layer::layout() const {
    return problem.needs & ASSAY_CAN_NCHW ? DataLayout::NCHW : DataLayout::NHWC;
}

int32_t Layer::dimension(int32_t axis) const {
    const int32_t from_end = axis < 0 ? -1 - axis : problem.out.rank - 1 - axis;
    return layout() == DataLayout::NCHW && from_end < 3 ? (from_end + 2) % 3 : from_end;
}

Operand *Layer::add(int32_t index, const assay_tensor &view, bool reordered) {
    require(view.type != ASSAY_QS16 || view.quantization.zero == 0,
            "the library's signed 16-bit codes have no zero point");
    TensorShape shape;
    for (int32_t d = 0; d < view.rank; d++) {
        shape.set(d, extent(view, d));
    }
    TensorInfo info(shape, 1, data_type(view.type));
    /* NCHW is the library's default, which it expects of tensors that are not images. */
    info.set_data_layout(problem.out.rank == 4 ? layout() : DataLayout::NCHW);
    if (assay_type_is_quantized(view.type)) {
        info.set_quantization_info({view.quantization.scale, view.quantization.zero});
    }
    if (!reordered) {
        info.extend_padding(padding_of(view));
        require(has_strides_of(info, view),
                "the library takes gaps only after rows and planes, in one order of axes");
    }
    operands[index] = std::make_unique<Operand>();
    Operand *operand = operands[index].get();
    operand->allocator()->init(info);
    operand->view = view;
    operand->reordered = reordered;
    return operand;
}

Operand *Layer::input(int32_t index) {
    return add(index, in_memory_order(aligned_with(&problem.in[index], &problem.out), layout()));
}

Operand *Layer::plain(int32_t index) {
    return problem.in[index].type == ASSAY_ABSENT ? nullptr : add(index, problem.in[index]);
}

Operand *Layer::constant(int32_t index) {
    Operand *operand = plain(index);
    if (operand) {
        operand->constant = true;
    }
    return operand;
}

Operand *Layer::filter() {
    Operand *operand =
        add(1, in_memory_order(problem.in[1], layout()), layout() == DataLayout::NCHW);
    operand->constant = true;
    return operand;
}

Operand *Layer::output() {
    if (problem.needs & ASSAY_CAN_INPLACE) {
        require(!assay_type_is_quantized(problem.out.type) ||
                    (problem.out.quantization.scale == problem.in[0].quantization.scale &&
                     problem.out.quantization.zero == problem.in[0].quantization.zero),
                "a tensor that is used in place has one quantization");
        return operands[0].get();
    }
    return add(OUT, in_memory_order(problem.out, layout()));
}

/* The output's prior bytes are copied too, so that an unwritten element shows. */
void Layer::attach(int32_t index) {
    Operand &operand = *operands[index];
    operand.view.data = index == OUT ? problem.out.data : problem.in[index].data;
    if (!operand.copied) {
        const Status status = operand.allocator()->import_memory(operand.view.data);
        require(bool(status), status.error_description().c_str());
        return;
    }
    if (!operand.buffer()) {
        operand.allocator()->allocate();
    }
    /* Under a memory manager, padding holds whatever another tensor left there. */
    memset(operand.buffer(), 0xff, operand.info()->total_size());
    transfer(operand, true);
}

void Layer::prepare() {
    bool has_constants = false;
    for (int32_t index = 0; index < OUT; index++) {
        if (operands[index] && operands[index]->constant) {
            attach(index);
            has_constants = true;
        }
    }
    if (has_constants) {
        function->prepare();
    }
    for (int32_t index = 0; index < OUT; index++) {
        if (operands[index] && !operands[index]->is_used()) {
            assay_tensor_mark_as_unused(&problem.in[index]);
        }
    }
}

void Layer::run() {
    for (int32_t index = 0; index <= OUT; index++) {
        if (operands[index] && !operands[index]->constant) {
            attach(index);
        }
    }
    function->run();
    Operand &result = *operands[operands[OUT] ? OUT : 0];
    if (result.copied) {
        transfer(result, false);
    }
}
