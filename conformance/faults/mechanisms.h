/* The causes of faults. Lower-case words in backquotes are the arguments in the fault's row. */
#ifndef FAULTS_MECHANISMS_H
#define FAULTS_MECHANISMS_H

#include "conformance/faults/work.h"

/* Terms along `axis` of the input `slot`, in vectors of `n` lanes. */
void drop_tail(Work *work);           /* those after the last whole vector are left out */
void drop_from(Work *work);           /* those from position `n` are left out */
void drop_thread_share(Work *work);   /* those after the threads' equal shares are left out */
void drop_first_half(Work *work);     /* those of the first of two threads are left out */
void lose_inactive_lanes(Work *work); /* a short last step clears the lanes that it does not use */
void count_stale_lanes(Work *work);   /* or adds what the step before left in them */
void wrap_coordinate(Work *work);     /* the position is taken modulo `n` */
void wrap_index(Work *work);          /* the whole index is */

/* Altered inputs. */
void cut_inputs(Work *work);    /* to `n` fraction bits */
void flush_inputs(Work *work);  /* subnormals become zero */
void map_input(Work *work);     /* each element of `slot` goes through `formula` */
void drop_input(Work *work);    /* the optional `slot` is ignored */
void swap_inputs(Work *work);   /* x and y change places */
void pad_with(Work *work);      /* padding holds the stored `value` */
void pad_with_rows(Work *work); /* side padding holds the ends of the neighbouring rows */
void clear_zero(Work *work);    /* the zero point of `slot` is taken as 0 */
void clear_all_zeros(Work *work);
void wrap_scales(Work *work);     /* per-channel scales of `slot` repeat after `n` */
void broadcast_along(Work *work); /* a vector y follows `axis`, and not the last */
void apply_twice(Work *work);     /* x is read after the result has replaced it */

/* Altered parameters: position `n` of the parameter `key`. */
void set_parameter(Work *work);  /* becomes `value` */
void copy_parameter(Work *work); /* becomes its neighbour in the pair */
void swap_parameter(Work *work); /* changes places with that neighbour */

/* Integer sums of products, in conv2d and fully_connected. */
void saturate_pairs(Work *work);   /* neighbouring products saturate at 16 bits */
void sum_in_16_bits(Work *work);   /* `n` products at a time */
void sum_as_signed(Work *work);    /* unsigned x is read as signed */
void wrap_accumulator(Work *work); /* it has `n` bits */
void sum_in_half(Work *work);      /* a float sum has the range of f16 */

/* Other arithmetic. */
void use_formula(Work *work);       /* the result is `formula` of the stored x and y */
void map_result(Work *work);        /* the result goes through `formula` */
void cut_result(Work *work);        /* to `n` fraction bits */
void use_scheme(Work *work);        /* the rounding scheme is `n`, and not the declared one */
void round_with(Work *work);        /* `formula` rounds the scaled result to a code */
void wrap_result(Work *work);       /* the rounded result keeps its low `n` bits, then saturates */
void wrap_output(Work *work);       /* the output keeps its low bits */
void wrap_window_sum(Work *work);   /* the codes of an average are summed in uint16_t */
void softmax_with(Work *work);      /* `formula` of an element and its row's maximum is the power */
void one_pass_variance(Work *work); /* the mean square less the squared mean, in binary32 */

/* Memory. */
void leave_unwritten(Work *work);
void read_past(Work *work);          /* `n` bytes after `slot` */
void read_before(Work *work);        /* `n` bytes before it */
void read_whole_vector(Work *work);  /* the last row of `slot` is loaded in vectors of `n` bytes */
void write_past(Work *work);         /* `n` bytes after the output */
void write_before(Work *work);       /* `n` bytes before it */
void write_whole_vector(Work *work); /* the first row is stored in vectors of `n` bytes */
void rewrite_past(Work *work);       /* `n` bytes after the output are loaded and stored again */
void write_input(Work *work);        /* `slot` is used as scratch, and restored */
void give_up_input(Work *work);      /* `slot` is marked as unused, and then used */
void weigh_next_by_zero(Work *work); /* what follows an output's row of x is multiplied by zero */
void assume_dense(Work *work);       /* the strides of `slot` are ignored */
void assume_dense_axis(Work *work);  /* only that of `axis` is */
void round_address_down(Work *work); /* loads of `slot` ignore the address's bits below `n` */
void wrap_signed_offset(Work *work); /* byte offsets in `slot` are int32_t */
void wrap_unsigned_offset(Work *work);

/* State. */
void add_old_output(Work *work); /* times `value` */
void max_with_old_output(Work *work);
void use_first_address(Work *work); /* of `slot` */
void use_first_content(Work *work); /* of `slot` */
void use_first_strides(Work *work); /* x is addressed as before the reshape */
void use_first_divisor(Work *work); /* the count of terms is that before the reshape */
void use_first_count(Work *work);   /* only as many outputs are written as before the reshape */

/* The process. */
void trap(Work *work); /* with the signal `n` */
void hang(Work *work);
void return_error(Work *work);
void leave_rounding_mode(Work *work); /* as `n` */
void leave_flush_to_zero(Work *work);

#endif
