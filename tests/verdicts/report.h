// The part of testlib's behaviour that decides a score: exit codes, messages and the report file.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *report_path;

static void start(int argc, char **argv) {
    if (argc > 5 && !strcmp(argv[5], "-appes")) report_path = argv[4];
}

static void quit(int code, const char *attributes, const char *prefix, const char *message) {
    if (report_path) {
        FILE *report = fopen(report_path, "w");
        fprintf(report, "<?xml version=\"1.0\"?><result outcome = \"%s>%s</result>\n", attributes, message);
        fclose(report);
    } else {
        fprintf(stderr, "%s%s\n", prefix, message);
    }
    exit(code);
}

static void quit_ok(void) { quit(0, "accepted\"", "ok ", "fine"); }
static void quit_ten_points(void) { quit(7, "points\" points = \"10\"", "points ", "10 close"); }
static void quit_zero_percent(void) {
    quit(0, "partially-correct\" pctype = \"0\"", "partially correct (0) ", "useless");
}
