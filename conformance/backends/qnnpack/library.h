/* The calls that libtorch_cpu.so.1.13 exports for QNNPACK. No package has a header for them. */
#ifndef BACKENDS_QNNPACK_LIBRARY_H
#define BACKENDS_QNNPACK_LIBRARY_H

#include <pthreadpool.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    STATUS_SUCCESS = 0,
    STATUS_INVALID_PARAMETER = 2,
    STATUS_UNSUPPORTED_PARAMETER = 3,
    STATUS_OUT_OF_MEMORY = 5
} Status;

typedef struct pytorch_qnnp_operator Operator;

Status pytorch_qnnp_initialize(void);
Status pytorch_qnnp_run_operator(Operator *op, pthreadpool_t pool);
Status pytorch_qnnp_delete_operator(Operator *op);

/* Operators on rows. Strides count elements. */

typedef Status CreateTable(size_t channels, uint8_t x_zero, float x_scale, uint8_t out_zero,
                           float out_scale, uint8_t lowest, uint8_t highest, uint32_t flags,
                           Operator **op);
CreateTable pytorch_qnnp_create_sigmoid_nc_q8, pytorch_qnnp_create_tanh_nc_q8,
    pytorch_qnnp_create_hardsigmoid_nc_q8, pytorch_qnnp_create_hardswish_nc_q8,
    pytorch_qnnp_create_global_average_pooling_nwc_q8;
Status pytorch_qnnp_create_clamp_nc_u8(size_t channels, uint8_t lowest, uint8_t highest,
                                       uint32_t flags, Operator **op);
Status pytorch_qnnp_create_softargmax_nc_q8(size_t channels, float x_scale, uint8_t out_zero,
                                            float out_scale, uint32_t flags, Operator **op);
Status pytorch_qnnp_create_channel_shuffle_nc_x8(size_t groups, size_t group_channels,
                                                 uint32_t flags, Operator **op);
Status pytorch_qnnp_create_add_nc_q8(size_t channels, uint8_t x_zero, float x_scale, uint8_t y_zero,
                                     float y_scale, uint8_t out_zero, float out_scale,
                                     uint8_t lowest, uint8_t highest, uint32_t flags,
                                     Operator **op);

typedef Status SetUpRows(Operator *op, size_t rows, const uint8_t *x, size_t x_stride, uint8_t *out,
                         size_t out_stride);
SetUpRows pytorch_qnnp_setup_sigmoid_nc_q8, pytorch_qnnp_setup_tanh_nc_q8,
    pytorch_qnnp_setup_hardsigmoid_nc_q8, pytorch_qnnp_setup_hardswish_nc_q8,
    pytorch_qnnp_setup_clamp_nc_u8, pytorch_qnnp_setup_softargmax_nc_q8,
    pytorch_qnnp_setup_channel_shuffle_nc_x8;
Status pytorch_qnnp_setup_add_nc_q8(Operator *op, size_t rows, const uint8_t *x, size_t x_stride,
                                    const uint8_t *y, size_t y_stride, uint8_t *out,
                                    size_t out_stride);
Status pytorch_qnnp_setup_global_average_pooling_nwc_q8(Operator *op, size_t images, size_t pixels,
                                                        const uint8_t *x, size_t x_stride,
                                                        uint8_t *out, size_t out_stride);

/* Operators on images. A pad applies to both sides of its axis. */

#define PAIR(name) uint32_t name##_height, uint32_t name##_width
#define FILTER                                                                                     \
    uint32_t groups, size_t group_inputs, size_t group_outputs, uint8_t x_zero,                    \
        const uint8_t *w_zeros, const uint8_t *w, const int32_t *bias, uint8_t out_zero,           \
        uint8_t lowest, uint8_t highest, uint32_t flags, const float *multipliers

Status pytorch_qnnp_create_max_pooling2d_nhwc_u8(PAIR(pad), PAIR(window), PAIR(stride),
                                                 PAIR(dilation), size_t channels, uint8_t lowest,
                                                 uint8_t highest, uint32_t flags, Operator **op);
Status pytorch_qnnp_create_average_pooling2d_nhwc_q8(PAIR(pad), PAIR(window), PAIR(stride),
                                                     size_t channels, uint8_t x_zero, float x_scale,
                                                     uint8_t out_zero, float out_scale,
                                                     uint8_t lowest, uint8_t highest,
                                                     uint32_t flags, Operator **op);
Status pytorch_qnnp_create_convolution2d_nhwc_q8(PAIR(pad), PAIR(window), PAIR(stride),
                                                 PAIR(dilation), FILTER, bool per_channel,
                                                 Operator **op);
Status pytorch_qnnp_create_deconvolution2d_nhwc_q8(PAIR(pad), PAIR(adjust), PAIR(window),
                                                   PAIR(stride), PAIR(dilation), FILTER,
                                                   Operator **op);
#undef PAIR
#undef FILTER

typedef Status SetUpImages(Operator *op, size_t images, size_t height, size_t width,
                           const uint8_t *x, size_t x_stride, uint8_t *out, size_t out_stride,
                           pthreadpool_t pool);
SetUpImages pytorch_qnnp_setup_max_pooling2d_nhwc_u8, pytorch_qnnp_setup_average_pooling2d_nhwc_q8,
    pytorch_qnnp_setup_convolution2d_nhwc_q8, pytorch_qnnp_setup_deconvolution2d_nhwc_q8;

/* The fully connected layer is exported only in C++, so these go by their mangled names. The struct
 * has the layout of the class qnnpack::PackBMatrix, whose destructor frees `packed`. */
typedef struct {
    void *packed;
    size_t inputs;
    size_t outputs;
} PackedMatrix;

void qnnpack_pack_matrix(PackedMatrix *matrix, size_t inputs, size_t outputs,
                         const uint8_t *w_zeros, const float *multipliers, const uint8_t *w,
                         const int32_t *bias) __asm__("_ZN7qnnpack11PackBMatrixC1EmmPKhPKfS2_PKi");
Status qnnpack_linear(size_t rows, size_t inputs, size_t outputs, uint8_t x_zero,
                      const uint8_t *w_zeros, const float *multipliers, uint8_t out_zero,
                      uint8_t lowest, uint8_t highest, const uint8_t *x, size_t x_stride,
                      void *packed, uint8_t *out, size_t out_stride, pthreadpool_t pool) //
    __asm__("_ZN7qnnpack13qnnpackLinearEmmmhPKhPKfhhhS1_mPvPhmP11pthreadpool");

#endif
