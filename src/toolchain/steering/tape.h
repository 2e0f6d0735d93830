/* What the wrappers of the random libraries and of testlib ask of tape.c. */
#ifndef HARDCASE_TAPE_H
#define HARDCASE_TAPE_H
#ifdef __cplusplus
extern "C" {
#endif

/* It is still linked in a build with -fwhole-program. */
#define HARDCASE_SHARED __attribute__((externally_visible))

typedef __int128 hardcase_wide;

enum hardcase_mode { HARDCASE_RECORD, HARDCASE_REPLAY, HARDCASE_PARSE, HARDCASE_OFF };
enum hardcase_kind { HARDCASE_BOUNDED, HARDCASE_RAW, HARDCASE_REAL, HARDCASE_MORE, HARDCASE_LETTER, HARDCASE_NARROWED };

struct hardcase_bytes {
    const char *start;
    unsigned long size;
};

/* What is known of one of a generator's engines since it was seeded. All zero until its first draw. */
struct hardcase_engine {
    int has_drawn;
    /* Whether its seed is the same in every run. Its draws are then no choices. */
    int is_fixed;
    /* Its last draw, among those that an engine with the same seed repeats; 0 if that is not kept. */
    unsigned last;
};

struct hardcase_state {
    enum hardcase_mode mode;
    /* While this is not 0, a real library is at work, and its own draws are no choices. */
    int muted;
    /* The engine that is drawing, or null if it is not one of the wrapped ones. */
    struct hardcase_engine *engine;
    /* The clock or other entropy that was read since an engine was last seeded, if any was. */
    const char *entropy;
    /* Seconds to add to each clock, which shows whether the time has a part in the output. */
    unsigned long long clock_shift;
    /* How many of a validator's conditions have held. */
    unsigned long long passed;
    /* The validator's likely words, one a line, and the input that it is to parse. */
    struct hardcase_bytes words, input;
    /* What the validator is reading: its name, and `i` for an integer, `r` for a real number or `w` for a word. */
    const char *name;
    char form;
};
HARDCASE_SHARED extern struct hardcase_state hardcase_state;

/* Names the two innermost calls that led to the function with this frame. */
HARDCASE_SHARED unsigned hardcase_site(void *frame);

/* A value from `low` to `high`: the request's if it has one left, else `*known` if there is one, else by its rules. */
HARDCASE_SHARED hardcase_wide hardcase_choose(hardcase_wide low, hardcase_wide high, unsigned site,
                                              enum hardcase_kind kind, const hardcase_wide *known);

/* Is called as an engine is seeded, which accounts for any clock or entropy that was read just before. */
HARDCASE_SHARED void hardcase_seeded(struct hardcase_engine *engine);

/* Is called before an engine's first draw. `seed` is a hash of its state. */
HARDCASE_SHARED void hardcase_begin(struct hardcase_engine *engine, unsigned long long seed, unsigned site);

/* Reports that the program took randomness from `source`, which cannot be steered. */
HARDCASE_SHARED void hardcase_unsteered(const char *source);

/* A random number other than 0 if the word at this site is to be one of the likely words. */
HARDCASE_SHARED unsigned long long hardcase_word_pick(unsigned site);

/* Adds to the input that a validator makes; a negative size takes bytes back. */
HARDCASE_SHARED void hardcase_print(const char *bytes, long size);

/* Ends a validator's run with no input. */
HARDCASE_SHARED __attribute__((noreturn)) void hardcase_discard(const char *why);

#ifdef __cplusplus
}
#endif
#endif
