/* The byte stream between the host and a worker. The host sends batches of steps, and the worker
 * answers each with one reply. Every message is a Frame and then `size` bytes. The structs have no
 * implicit padding, so 32-bit and 64-bit machines agree on them; both must have one byte order. */
#ifndef WORKER_PROTOCOL_H
#define WORKER_PROTOCOL_H

#include "assay/operator.h"

#define WIRE_MAGIC UINT64_C(0x0001007961737341) /* "Assay" and the protocol's version */
#define WIRE_TEXT_SIZE 512
#define WIRE_LONGEST_LIST 65536
/* From this size a payload is lent to the pipe and not copied into it, so it must stay as it is until
 * the other side has answered. A step with such an answer therefore ends its batch. */
#define WIRE_BULK 65536
#define WIRE_SLOTS (ASSAY_MAX_INPUTS + 1)
#define WIRE_OUT ASSAY_MAX_INPUTS

typedef enum {
    STEP_OPEN = 1,  /* WireOpen -> WireIdentity */
    STEP_LIBRARIES, /* -> the paths of the loaded libraries, a line each */
    STEP_DESCRIBE,  /* WireProblem, then per-channel arrays -> WireDescription */
    STEP_ALLOCATE,  /* WirePlacement: gives the slot new memory, and revokes its old */
    STEP_WRITE,     /* the slot's elements, dense */
    STEP_PREPARE,
    STEP_DROP, /* revokes the constants that were marked as unused */
    STEP_RUN,
    STEP_READ,    /* -> the output's elements, dense */
    STEP_RESHAPE, /* WireProblem, of which the shapes and strides count */
    STEP_RELEASE,
    STEP_TIME,  /* an int64_t count of runs -> WireTime */
    STEP_CLOSE, /* a uint64_t in the place of WireOpen's `watchdog` */
    STEP_KIND_COUNT
} StepKind;

/* After any reply but REPLY_DONE, the steps before the next STEP_RELEASE or STEP_DESCRIBE are
 * skipped. */
typedef enum {
    REPLY_DONE = 0x100,
    REPLY_SKIPPED,
    REPLY_DECLINED, /* text: the backend's reason */
    REPLY_ERROR,    /* text: the backend's error */
    REPLY_BROKEN,   /* text: the worker's own trouble, which is not the backend's fault */
    REPLY_MODE,     /* text: the floating-point mode changed */
    REPLY_DAMAGE,   /* WireAccess: a byte outside the output's elements was written */
    REPLY_FAULT,    /* WireAccess: the worker is dying of this access */
    REPLY_ENDED     /* an int32_t wait status: the supervised process has ended */
} ReplyKind;

typedef struct {
    uint32_t kind;
    uint16_t slot;
    uint16_t ends_batch; /* the host now waits, so replies must not stay buffered */
    uint64_t size;
} Frame;

typedef struct {
    uint64_t magic;
    /* 0 for the host's own child, which has an Outbox. Any other worker runs the backend in a child
     * and reports its end, so a stream that just stops means that the link is lost. These are the
     * milliseconds after which a call into the backend then ends with SIGALRM. */
    uint64_t watchdog;
    char backend[4096]; /* a bundled name, or a path with a slash */
    char options[4096]; /* key=value,key=value */
} WireOpen;

/* The replies that a worker has not sent yet. The host's own child keeps them in memory that both
 * share, where they outlive a crash. So it need not wake the host before each call into the backend. */
typedef struct {
    uint64_t size;
    char bytes[WIRE_BULK];
} Outbox;

#define OUTBOX_DESCRIPTOR 3
/* Before a call, older replies are sent all the same, since they restart the host's time limit. */
#define OUTBOX_MILLISECONDS 5

typedef struct {
    uint64_t magic;
    uint64_t changed_mode; /* loading changed the floating-point mode, which has been put back */
    char name[WIRE_TEXT_SIZE];
    char version[WIRE_TEXT_SIZE];
    char device[WIRE_TEXT_SIZE];
} WireIdentity;

typedef struct {
    int64_t shape[ASSAY_MAX_RANK];
    int64_t strides[ASSAY_MAX_RANK];
    int32_t type;
    int32_t rank;
    float scale;
    int32_t zero;
    int32_t channel_axis;
    int32_t has_scales; /* one for each channel follows the WireProblem */
    int32_t has_zeros;  /* likewise, after the tensor's scales */
    int32_t constant;
} WireTensor;

typedef struct {
    WireTensor tensors[WIRE_SLOTS];
    char op[ASSAY_NAME_SIZE];
    char signature[ASSAY_NAME_SIZE];
    char params[ASSAY_MAX_PARAMS_SIZE];
    uint32_t needs;
    int32_t threads;
} WireProblem;

typedef struct {
    assay_declarations declarations;
    int32_t can_reshape;
    char kernel[WIRE_TEXT_SIZE];
} WireDescription;

typedef struct {
    int32_t at_front; /* against the guard pages before it, and not those after it */
    int32_t misalign; /* the address modulo 64, or -1 for as near the guard as can be */
    int32_t fill;     /* the byte for the elements, or -1 if they will be written */
    int32_t surround; /* the byte for the gaps and the margins */
} WirePlacement;

typedef struct {
    int64_t offset; /* of the byte from the tensor's first element */
    int64_t span;   /* of the tensor */
    int32_t slot;   /* or -1 if the byte is near no tensor */
    int32_t revoked;
} WireAccess;

typedef struct {
    int64_t elapsed; /* nanoseconds */
    int64_t busy;    /* those that the worker's threads spent on a processor */
} WireTime;

_Static_assert(sizeof(Frame) == 16 && sizeof(WireTensor) == 128 && sizeof(WireProblem) == 968 &&
                   sizeof(WireAccess) == 24,
               "the wire format has no padding");

#endif
