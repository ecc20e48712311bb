/* Every command reads arrays as NumPy itself saves them. */
#include "conformance/tests/support_bundle.h"

static int save_arrays(void **state) {
    const int status = enter_scratch_folder(state);
    ASSERT_EXITS(0, "assay vectors --case 'abs f32 x=1' -o b");
    with_numpy(
        "x = np.arange(6).reshape(2, 3) * 7\n"
        "def save(name, a, v=None): np.lib.format.write_array(open(name + '.npy', 'wb'), a, v)\n"
        "save('good-default', x); save('good-real', x * 1.0); save('good-half', x.astype('>f2'))\n"
        "save('good-2', x.astype('u1'), (2, 0)); save('good-3', x.astype('f4'), (3, 0))\n"
        "save('good-columns', np.asfortranarray(x.astype('>i4')))\n"
        "save('wide', x * 100); save('fraction', x + 0.5); save('objects', x.astype(object))\n"
        "save('complex', x * 1j); save('empty', x[:0]); save('deep', x.reshape((1,) * 5 + (2, "
        "3)))\n"
        "save('records', np.zeros(2, 'f4,i4')); save('cut', x); os.truncate('cut.npy', 150)\n"
        "np.savez('zip', x); os.rename('zip.npz', 'zip.npy')\n");
    return status;
}

TEST(every_form_gives_the_same_result) {
    ASSERT_EXITS(
        0, "set -e; line='copy u8 x=2x3 x.values=0,7,14,21,28,35'; assay ref $line -o wanted.npy\n"
           "assay show wanted.npy >wanted.txt; assay vectors --case \"$line\" -o clean\n"
           "id=$(grep -o 'copy-u8-[0-9a-f]*' clean/manifest.json); test -e good-default.npy\n"
           "for file in good-*.npy; do\n"
           "  assay ref copy u8 x=$file -o got.npy; cmp got.npy wanted.npy\n"
           "  assay judge $line --actual $file; assay show $file | cmp - wanted.txt\n"
           "  assay run --case \"add u8 x=$file y=$file\"\n"
           "  assay vectors --case \"copy u8 x=$file\" -o $file.d; diff -r $file.d/arrays "
           "clean/arrays\n"
           "done\n"
           "for form in default real 2; do cp good-$form.npy o/$id.npy; assay verify clean "
           "--outputs o; done");
}

TEST(every_refusal_names_its_cause) {
    static const char *const files[][2] = {{"wide", "u8 cannot hold"},
                                           {"fraction", "u8 cannot hold"},
                                           {"objects", "Python objects"},
                                           {"complex", "another kind"},
                                           {"empty", "empty"},
                                           {"deep", "more than 6 axes"},
                                           {"records", "plain array"},
                                           {"cut", "cut off"},
                                           {"zip", "zip archive"}};
    static const char *const commands[][2] = {{"ref copy u8 x=", " -o got.npy"},
                                              {"judge --actual good-2.npy copy u8 x=", ""},
                                              {"run --case 'add u8 y=1 x=", "'"},
                                              {"vectors -o new --case 'copy u8 x=", "'"},
                                              {"show --type u8 ", ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(commands); j++) {
            g_autofree char *command =
                g_strconcat("assay ", commands[j][0], files[i][0], ".npy", commands[j][1], NULL);
            assert_bad_input(command, files[i][1]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_same_result),
        cmocka_unit_test(every_refusal_names_its_cause),
    };
    return cmocka_run_group_tests(tests, save_arrays, leave_scratch_folder);
}
