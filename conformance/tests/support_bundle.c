#include "conformance/tests/support_bundle.h"

#define PRELUDE                                                                                    \
    "import json, os, shutil, numpy as np\n"                                                       \
    "m = json.load(open('b/manifest.json')); cases = m['cases']\n"                                 \
    "def load(c, name): return np.load('b/' + (c.get(name) or c['tensors'][name]['file']))\n"      \
    "def path(c, end='.npy'): return 'o/' + c['id'] + end\n"                                       \
    "def put(c, array): np.save(path(c), array)\n"                                                 \
    "def write(folder):\n"                                                                         \
    "    shutil.copytree('b', folder); json.dump(m, open(folder + '/manifest.json', 'w'), "        \
    "indent=1, sort_keys=True)\n"                                                                  \
    "shutil.rmtree('o', ignore_errors=True); os.mkdir('o')\n"                                      \
    "for c in [] if m['answers_withheld'] else cases: put(c, load(c, 'out'))\n"

void with_numpy(const char *script) {
    g_autofree char *whole = g_strconcat(PRELUDE, script, NULL);
    put_file("vendor.py", whole, -1);
    ASSERT_EXITS(0, "/usr/bin/python3 vendor.py");
}

json_t *verify_results(int status, const char *arguments) {
    ASSERT_EXITS(status, "rm -f results.json; assay verify %s -o results.json", arguments);
    json_t *results = results_load("results.json", NULL);
    require(results, "there is no valid results file");
    return results;
}

void assert_verdict(const json_t *results, size_t position, const char *verdict, const char *part) {
    const json_t *record = case_record(results, position);
    g_autofree char *text =
        g_strjoin(" ", json_text(record, "verdict"), json_text(record, "message"),
                  json_text(record, "reason"), json_text(record, "note"), NULL);
    require(g_str_has_prefix(text, verdict) && strstr(text, part), "case %zu: %s", position, text);
}
