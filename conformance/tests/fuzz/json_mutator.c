/* A change to one byte of JSON is mostly a syntax error, so this changes one value instead. */
#include "conformance/tests/fuzz/harness.h"

#define LONGEST_TEXT 512

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* A member of an object, or an element of an array. */
typedef struct {
    json_t *parent;
    const char *key;
    size_t position;
    json_t *value;
} Place;

/* The first is the root. */
static GArray *places_in(json_t *root) {
    GArray *places = g_array_new(FALSE, FALSE, sizeof(Place));
    Place place = {.value = root};
    g_array_append_val(places, place);
    for (guint i = 0; i < places->len; i++) {
        place = (Place){.parent = g_array_index(places, Place, i).value};
        json_array_foreach(place.parent, place.position, place.value) {
            g_array_append_val(places, place);
        }
        json_object_foreach(place.parent, place.key, place.value) {
            g_array_append_val(places, place);
        }
    }
    return places;
}

static json_t *mutated_text(const json_t *value) {
    char text[LONGEST_TEXT];
    const size_t size = MIN(json_string_length(value), sizeof text);
    memcpy(text, json_string_value(value), size);
    const size_t length = LLVMFuzzerMutate((uint8_t *)text, size, sizeof text);
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    return json_string(valid);
}

static json_t *odd_value(GRand *random) {
    static const char *const texts[] = {
        "null",        "true",
        "0",           "-1",
        "7",           "1e308",
        "0.5",         "4294967296",
        "[]",          "{}",
        "[[]]",        "9223372036854775807",
        "\"\"",        "\"..\"",
        "\"nan\"",     "\"../outside.npy\"",
        "[null,\"\"]", "\"\\u001b[2J<fuzz>&@fuzz */\\r\\n\\u009b\""};
    return json_loads(texts[g_rand_int_range(random, 0, G_N_ELEMENTS(texts))], JSON_DECODE_ANY,
                      NULL);
}

static const Place *any_place(const GArray *places, GRand *random) {
    return &g_array_index(places, Place, g_rand_int_range(random, 1, (gint32)places->len));
}

static void mutate_place(const GArray *places, GRand *random) {
    const Place *place = any_place(places, random);
    const int32_t choice = g_rand_int_range(random, 0, 8);
    if (choice == 0) {
        (void)(place->key ? json_object_del(place->parent, place->key)
                          : json_array_remove(place->parent, place->position));
        return;
    }
    json_t *value = choice <= 2 ? json_deep_copy(any_place(places, random)->value)
                    : choice > 4 && json_is_string(place->value) ? mutated_text(place->value)
                                                                 : odd_value(random);
    if (place->key) {
        json_object_set_new(place->parent, place->key, value);
    } else if (choice == 1) {
        json_array_append_new(place->parent, value);
    } else {
        json_array_set_new(place->parent, place->position, value);
    }
}

size_t mutate_json(uint8_t *data, size_t size, size_t room, unsigned seed,
                   void (*repair)(json_t *)) {
    g_autoptr(json_t) root = seed % 16 ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    g_autoptr(GArray) places = places_in(root);
    if (places->len > 1) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        mutate_place(places, random);
        if (repair) {
            repair(root);
        }
        const size_t length = json_dumpb(root, NULL, 0, JSON_COMPACT);
        if (length <= room) {
            return json_dumpb(root, (char *)data, room, JSON_COMPACT);
        }
    }
    return LLVMFuzzerMutate(data, size, room);
}
