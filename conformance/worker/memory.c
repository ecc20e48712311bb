#include "conformance/worker/memory.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define GUARD_SIZE ((size_t)1 << 21)
/* The filled bytes on the side away from the guard. A longer stray access meets the guard in the run
 * that has the tensor at the other end. */
#define MARGIN ((size_t)256)
#define MISALIGN_MODULUS 64
/* A sparse mapping that was reused would keep the pages of every earlier case. */
#define LARGEST_KEPT ((size_t)1 << 28)
/* Huge pages make a large tensor ten times cheaper to touch and to protect. */
#define HUGE_PAGE ((size_t)1 << 21)
/* Gaps this wide are left untouched, so that a huge span costs no real memory. */
#define WIDE_GAP (INT64_C(1) << 12)

typedef struct {
    char *start; /* after the first guard */
    size_t capacity;
    char *data;
    size_t span;
    int fill;
    bool accessible;
} Mapping;

/* A slot alternates between two mappings, so that a pointer kept from the last run is a fault. */
static Mapping mappings[WIRE_SLOTS][2];
static int32_t current[WIRE_SLOTS];

static Mapping *mapping_of(int32_t slot) {
    return &mappings[slot][current[slot]];
}

/* A mapping is reused unless it is too small, or so large that protecting it would be slow. */
static bool reserve(Mapping *mapping, size_t size, bool dense) {
    const bool huge = dense && size >= HUGE_PAGE / 2;
    const size_t page = huge ? HUGE_PAGE : (size_t)sysconf(_SC_PAGESIZE);
    const size_t needed = (size + page - 1) / page * page;
    if (mapping->capacity < needed || mapping->capacity / 4 > needed + 4 * page ||
        mapping->capacity > LARGEST_KEPT) {
        if (mapping->start) {
            munmap(mapping->start - GUARD_SIZE, mapping->capacity + 2 * GUARD_SIZE);
        }
        *mapping = (Mapping){0};
        char *whole = mmap(NULL, needed + 2 * GUARD_SIZE, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (whole == MAP_FAILED) {
            return false;
        }
        *mapping = (Mapping){.start = whole + GUARD_SIZE, .capacity = needed};
        /* Either advice also keeps the kernel from merging it with its guards, which is slow. */
        madvise(mapping->start, needed, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    }
    return true;
}

/* A large tensor takes its pages along to its new address, so it needs them only once. */
static void move_pages(const Mapping *from, const Mapping *to) {
    if (to->capacity >= HUGE_PAGE && from->capacity == to->capacity) {
        mremap(from->start, to->capacity, to->capacity,
               MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP, to->start);
    }
}

/* A tensor's elements lie in islands of `span` bytes with wide gaps between them. Most have one. */
typedef struct {
    assay_tensor starts; /* an element for each island */
    size_t span;
} Islands;

static Islands islands_of(const assay_tensor *tensor) {
    Islands islands = {*tensor, (size_t)assay_type_size(tensor->type)};
    for (int32_t round = 0; round < tensor->rank; round++) {
        for (int32_t axis = 0; axis < tensor->rank; axis++) {
            if (tensor->strides[axis] < (int64_t)islands.span + WIDE_GAP) {
                islands.span += (size_t)((islands.starts.shape[axis] - 1) * tensor->strides[axis]);
                islands.starts.shape[axis] = 1;
            }
        }
    }
    return islands;
}

/* The filled bytes of an island: itself and a margin on each side, as far as the mapping goes. */
static void filled_range(const Mapping *mapping, const Islands *islands, int64_t index, char **from,
                         char **to) {
    int64_t at[ASSAY_MAX_RANK];
    assay_tensor_coordinates(&islands->starts, index, at);
    const size_t offset = (size_t)((char *)assay_tensor_at(&islands->starts, at) - mapping->start);
    const size_t end = offset + islands->span + MARGIN;
    *from = mapping->start + (offset > MARGIN ? offset - MARGIN : 0);
    *to = mapping->start + (end < mapping->capacity ? end : mapping->capacity);
}

static void fill_elements(const assay_tensor *tensor, int fill) {
    if (assay_tensor_is_dense(tensor)) {
        memset(tensor->data, fill, (size_t)assay_tensor_span(tensor));
        return;
    }
    char bytes[sizeof(double)];
    assay_tensor elements = *tensor;
    assay_tensor filler = *tensor;
    filler.data = memset(bytes, fill, sizeof bytes);
    memset(filler.strides, 0, sizeof filler.strides);
    assay_tensor_copy(&elements, &filler, NULL);
}

bool memory_place(int32_t slot, assay_tensor *tensor, const WirePlacement *placement,
                  int32_t before, int32_t after, int32_t alignment) {
    memory_revoke(slot);
    const Mapping *last = mapping_of(slot);
    current[slot] ^= 1;
    const bool dense = assay_tensor_is_dense(tensor);
    Mapping *mapping = mapping_of(slot);
    const size_t span = (size_t)assay_tensor_span(tensor);
    if ((uint64_t)assay_tensor_span(tensor) > SIZE_MAX / 2 ||
        !reserve(mapping, span + MARGIN + 3 * (size_t)ASSAY_MAX_DECLARED_BYTES, dense)) {
        return false;
    }
    move_pages(last, mapping);
    mapping->accessible = mprotect(mapping->start, mapping->capacity, PROT_READ | PROT_WRITE) == 0;
    if (!mapping->accessible) {
        return false;
    }
    const int32_t size = assay_type_size(tensor->type);
    const size_t unit = (size_t)(alignment > size ? alignment : size);
    const bool misaligned = placement->misalign >= 0 && unit < MISALIGN_MODULUS;
    const size_t modulus = misaligned ? MISALIGN_MODULUS : unit;
    const size_t remainder = misaligned ? (size_t)placement->misalign / unit * unit : 0;
    const size_t nearest = placement->at_front ? (size_t)before + modulus - 1
                                               : mapping->capacity - span - (size_t)after;
    const size_t offset = nearest - (nearest + modulus - remainder) % modulus;

    mapping->data = mapping->start + offset;
    mapping->span = span;
    mapping->fill = placement->surround & 0xff;
    tensor->data = mapping->data;
    const Islands islands = islands_of(tensor);
    for (int64_t i = 0; i < assay_tensor_count(&islands.starts); i++) {
        char *from;
        char *to;
        filled_range(mapping, &islands, i, &from, &to);
        char *rest = dense ? mapping->data + span : from;
        memset(from, mapping->fill, dense ? (size_t)(mapping->data - from) : 0);
        memset(rest, mapping->fill, (size_t)(to - rest));
    }
    if (placement->fill >= 0) {
        fill_elements(tensor, placement->fill);
    }
    return true;
}

void memory_make_read_only(int32_t slot) {
    mprotect(mapping_of(slot)->start, mapping_of(slot)->capacity, PROT_READ);
}

void memory_revoke(int32_t slot) {
    Mapping *mapping = mapping_of(slot);
    if (mapping->accessible) {
        mprotect(mapping->start, mapping->capacity, PROT_NONE);
        mapping->accessible = false;
        if (mapping->capacity > LARGEST_KEPT) {
            madvise(mapping->start, mapping->capacity, MADV_DONTNEED);
        }
    }
}

static const char *first_changed(const char *from, const char *to, int fill) {
    if (from == to ||
        ((uint8_t)*from == fill && memcmp(from, from + 1, (size_t)(to - from) - 1) == 0)) {
        return NULL;
    }
    while ((uint8_t)*from == fill) {
        from++;
    }
    return from;
}

bool memory_find_damage(int32_t slot, const assay_tensor *tensor, WireAccess *access) {
    const Mapping *mapping = mapping_of(slot);
    const bool dense = assay_tensor_is_dense(tensor);
    if (!dense) {
        /* Once the elements are the fill again, any other byte is damage. */
        fill_elements(tensor, mapping->fill);
    }
    const Islands islands = islands_of(tensor);
    const char *changed = NULL;
    for (int64_t i = 0; !changed && i < assay_tensor_count(&islands.starts); i++) {
        char *from;
        char *to;
        filled_range(mapping, &islands, i, &from, &to);
        changed = first_changed(dense ? mapping->data + mapping->span : from, to, mapping->fill);
        changed = changed || !dense ? changed : first_changed(from, mapping->data, mapping->fill);
    }
    *access = memory_locate(changed);
    return changed != NULL;
}

WireAccess memory_locate(const void *address) {
    const uintptr_t at = (uintptr_t)address;
    for (int32_t i = 0; i < 2 * WIRE_SLOTS; i++) {
        const Mapping *mapping = &mappings[i / 2][i % 2];
        const uintptr_t first = (uintptr_t)mapping->start - GUARD_SIZE;
        if (mapping->data && at >= first && at - first < mapping->capacity + 2 * GUARD_SIZE) {
            return (WireAccess){(intptr_t)(at - (uintptr_t)mapping->data), (int64_t)mapping->span,
                                i / 2, !mapping->accessible};
        }
    }
    return (WireAccess){.slot = -1};
}
