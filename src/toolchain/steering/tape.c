/* Linked into a generator or a validator so that hardcase can record and steer its choices.
 *
 * A request comes on standard input, and a trace is added to standard output when the program ends, however it ends.
 * docs/internals.md has the protocol. System calls are made by number, since programs define their own `read`. */
#if !defined __clang__ && !defined __OPTIMIZE__
#pragma GCC optimize("O2")
#endif
#define _GNU_SOURCE
#include "hardcase_tape.h"
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef unsigned long long u64;
typedef hardcase_wide wide;

enum ending { MADE = 1, DISCARDED, UNFINISHED };
enum shape {
    SMALL,
    UNIFORM,
    LOWEST,
    HIGHEST,
    FEW,
    RISING,
    FALLING,
    DISTINCT,
    NEXT,
    EARLIER,
    VALUE,
    ABOVE,
    BELOW,
    WORD,
    ENDS
};
enum { MAX_SITES = 256, MAX_SEEDS = 1024, MAX_KEPT_DRAWS = 1 << 20, MAX_ORDINAL = 15, MEASURE = 3 };

struct rule {
    u64 site, shape, parameter, stop_after, is_count;
};

struct buffer {
    char *bytes;
    u64 size, room;
};

/* A draw of an engine. `next` numbers the draw that followed it, from 1. */
struct draw {
    u64 max, offset;
    unsigned next;
};

struct hardcase_state hardcase_state;
static u64 fill, small, max_choices, lists_choices, rank_count, rule_count, fixed_count, taken;
static const u64 *ranks, *fixed_engines;
/* The first is for the sites that have none of their own. */
static const struct rule *rules;
static struct buffer choices, text, notes, draws;
static int is_measuring;
static int output = -1;
static wide previous;

/* The sites so far, in order. `index` counts a site's choices since the last count before it. */
static struct site {
    unsigned id;
    const struct rule *rule;
    u64 index, total;
    wide low, high;
    int has_varied;
    /* How many engines have made their first draw here. */
    u64 engines;
} sites[MAX_SITES];
static int site_count;

/* The seeds so far, each with the place before its first draw. */
static struct seed {
    u64 hash;
    unsigned start;
} seeds[MAX_SEEDS];
static int seed_count;

extern const char __executable_start[], etext[];
extern char **environ;

static void append(struct buffer *buffer, const void *bytes, u64 size) {
    if (buffer->size + size > buffer->room) {
        buffer->room = 2 * (buffer->size + size);
        if (!(buffer->bytes = realloc(buffer->bytes, buffer->room))) abort();
    }
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
}

static void send_bytes(const void *bytes, u64 size) {
    for (long sent; size && (sent = syscall(SYS_write, output, bytes, size)) > 0; size -= sent)
        bytes = (const char *)bytes + sent;
}

static void send_trace(enum ending ending, const char *message) {
    if (output < 0) return;
    u64 head[] = {0, ending, hardcase_state.passed, taken, choices.size / 8, text.size, strlen(message)};
    memcpy(head, "\0hctrace", 8);
    send_bytes(head, sizeof head);
    send_bytes(choices.bytes, choices.size);
    send_bytes(text.bytes, text.size);
    send_bytes(message, head[6]);
    output = -1;
}

static __attribute__((noreturn)) void end_with(enum ending ending, const char *message) {
    send_trace(ending, message);
    for (;;) syscall(SYS_exit_group, 0);
}

static const char *all_notes(void) {
    append(&notes, "", 1);
    return notes.bytes;
}

void hardcase_unsteered(const char *source) {
    static int is_reported;
    char line[100];
    if (!is_reported++) append(&notes, line, sprintf(line, "unsteered %.80s\n", source));
}

/* Entropy that no seeding has followed went into something else. */
static void account_for_entropy(void) {
    if (hardcase_state.entropy) hardcase_unsteered(hardcase_state.entropy);
}

void hardcase_discard(const char *why) { end_with(DISCARDED, why); }

static void on_crash(int number) { end_with(DISCARDED, strsignal(number)); }

/* It runs after the program's own destructors. The exit code tells hardcase whether the program was content. */
__attribute__((destructor(101))) static void on_exit_of_program(void) {
    fflush(0);
    account_for_entropy();
    send_trace(MADE, all_notes());
}

static struct hardcase_bytes take_blob(const u64 **next) {
    struct hardcase_bytes blob = {(const char *)(*next + 1), **next};
    *next += 1 + (blob.size + 7) / 8;
    return blob;
}

__attribute__((constructor(101))) static void read_request(void) {
    static struct buffer request;
    char chunk[1 << 14];
    if (getenv("HARDCASE_STEERING_OFF")) {
        hardcase_state.mode = HARDCASE_OFF;
        return;
    }
    for (long size; (size = syscall(SYS_read, 0, chunk, sizeof chunk)) > 0;) append(&request, chunk, size);
    if (!request.size) return;
    const u64 *next = (const u64 *)request.bytes;
    is_measuring = *next == MEASURE;
    hardcase_state.mode = is_measuring ? HARDCASE_PARSE : *next, next++;
    fill = *next++, small = *next++, max_choices = *next++, lists_choices = *next++;
    hardcase_state.clock_shift = *next++;
    rank_count = *next++, ranks = next, next += rank_count;
    rule_count = *next++ / 5, rules = (const struct rule *)next, next += 5 * rule_count;
    hardcase_state.words = take_blob(&next);
    hardcase_state.input = take_blob(&next);
    fixed_count = *next++, fixed_engines = next;
    output = syscall(SYS_fcntl, 1, F_DUPFD_CLOEXEC, 100);
    signal(SIGABRT, on_crash), signal(SIGSEGV, on_crash), signal(SIGFPE, on_crash), signal(SIGILL, on_crash);
}

static u64 mix(u64 x) {
    x += 0x9E3779B97F4A7C15;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
}

static u64 own_offset(void *address) {
    const char *code = address;
    return code >= __executable_start && code < etext ? (u64)(code - __executable_start) : 0;
}

unsigned hardcase_site(void *frame) {
    void **inner = frame, **outer = inner[0];
    /* A caller that keeps no frame pointer has left anything in its place. */
    int has_outer = outer > inner && outer < (void **)environ && outer - inner < (1 << 24);
    return mix(own_offset(inner[1]) << 32 | (has_outer ? own_offset(outer[1]) : 0));
}

static u64 rank_of(wide value, wide low, wide high) {
    if (low >= 0) return value - low;
    if (high <= 0) return high - value;
    wide size = value < 0 ? -value : value, paired = -low < high ? -low : high;
    return size <= paired ? 2 * size - (value > 0) : size + paired;
}

static wide value_at(wide rank, wide low, wide high) {
    if (low >= 0) return low + rank;
    if (high <= 0) return high - rank;
    wide paired = -low < high ? -low : high;
    if (rank <= 2 * paired) return rank % 2 ? (rank + 1) / 2 : -(rank / 2);
    return high > paired ? rank - paired : paired - rank;
}

static struct site *site_of(unsigned id) {
    for (int at = 0; at < site_count; at++)
        if (sites[at].id == id) return &sites[at];
    struct site *site = &sites[site_count < MAX_SITES ? site_count++ : MAX_SITES - 1];
    *site = (struct site){id, rules, 0, 0};
    for (u64 at = 1; at < rule_count; at++)
        if (rules[at].site == id) site->rule = &rules[at];
    return site;
}

static u64 least(u64 one, u64 other) { return one < other ? one : other; }

static u64 up_to(u64 random, u64 max) { return (unsigned __int128)random * ((wide)max + 1) >> 64; }

/* Place `index` of a random order of the numbers up to `max`. */
static u64 scrambled(u64 index, u64 max, u64 salt) {
    if (!max) return 0;
    int bits = 64 - __builtin_clzll(max);
    u64 x = index % ((wide)max + 1);
    do {
        for (u64 round = 0; round < 3; round++) {
            x = (x * (mix(salt + round) | 1) + mix(~salt + round)) & ~0ULL >> (64 - bits);
            x ^= x >> (bits + 1) / 2;
        }
    } while (x > max);
    return x;
}

/* What a rule gives, before it is brought within the bounds. checkers/src/shapes.rs has the same table. */
static wide shaped(const struct site *site, wide low, wide high, u64 random) {
    u64 max = high - low, parameter = site->rule->parameter, index = site->index;
    wide values = (wide)max + 1, round = index / values;
    u64 step = parameter && max / parameter ? max / parameter : 1;
    wide rise = parameter ? (wide)index * step + up_to(random, step - 1) : index % values;
    switch (site->rule->shape) {
    case SMALL: return value_at(up_to(random, least(max, parameter)), low, high);
    case UNIFORM: return low + up_to(random, max - least(max, parameter));
    case LOWEST: return low + up_to(random, least(max, parameter));
    case HIGHEST: return high - up_to(random, least(max, parameter));
    case FEW: return low + up_to(mix(fill + up_to(random, parameter)), max);
    case RISING: return low + rise;
    case FALLING: return high - rise;
    case DISTINCT: return low + scrambled(index, max, mix(fill + (site - sites)) + site->total - index);
    case NEXT: return low + ((wide)index + (round ? 2 + (round - 1) * step + up_to(random, step - 1) : 1)) % values;
    case EARLIER: return low + (round ? up_to(random, max) : index - up_to(random, least(index, parameter)));
    case VALUE: return parameter;
    case ABOVE: return previous >= high ? high : previous + 1 + up_to(random, least(high - previous - 1, parameter));
    case BELOW: return previous <= low ? low : previous - 1 - up_to(random, least(previous - low - 1, parameter));
    case ENDS:
        return random & 1 ? high - up_to(random, least(max, parameter)) : low + up_to(random, least(max, parameter));
    default: return value_at(0, low, high);
    }
}

/* Adds a line for a site's first choice, and another once its bounds change. */
static void describe(struct site *site, wide low, wide high) {
    if (site->total && (site->has_varied || (site->low == low && site->high == high))) return;
    site->low = low, site->high = high, site->has_varied = site->total > 0;
    u64 line = 1;
    for (u64 at = 0; at < text.size; at++) line += text.bytes[at] == '\n';
    char field[200];
    const char *name = hardcase_state.name ? hardcase_state.name : "";
    append(&notes, field,
           sprintf(field, "%u %c %llu %lld %llu %.60s\n", site->id, hardcase_state.form ? hardcase_state.form : 'i', line,
                   (long long)low, (u64)(high - low), name));
}

static wide new_choice(wide low, wide high, unsigned id, enum hardcase_kind kind, const wide *known) {
    if (taken >= max_choices) end_with(UNFINISHED, all_notes());
    struct site *site = rule_count || is_measuring || kind == HARDCASE_MORE ? site_of(id) : 0;
    if (is_measuring) describe(site, low, high);
    /* With --small, an input that could go on for ever has that many parts at most. */
    if (kind == HARDCASE_MORE && small && site->total >= small) high = low;
    u64 max = high - low, rank = 0, random = mix(mix(fill) + taken);
    u64 allowed = small && kind != HARDCASE_REAL ? least(max, small - 1) : max;
    if (taken < rank_count) {
        rank = least(ranks[taken], allowed);
    } else if (known) {
        if (*known < low || *known > high) hardcase_discard("a value is out of its range");
        rank = least(rank_of(*known, low, high), allowed);
    } else if (!rule_count) {
        /* The stream begins where the given ranks end. */
        rank = fill ? up_to(mix(mix(fill) + taken - rank_count), allowed) : 0;
    } else if (!site->rule->stop_after || site->total < site->rule->stop_after) {
        wide value = shaped(site, low, high, random);
        rank = rank_of(value < low ? low : value > high ? high : value, low, high) % ((wide)allowed + 1);
    }
    if (site) {
        site->index++, site->total++;
        if (rule_count && site->rule->is_count)
            for (struct site *later = site + 1; later < sites + site_count; later++) later->index = 0;
    }
    u64 choice[] = {is_measuring ? (u64)(value_at(rank, low, high) - low) : rank, max, (u64)kind << 32 | id};
    if (lists_choices) append(&choices, choice, sizeof choice);
    taken++;
    return previous = value_at(rank, low, high);
}

static struct draw *draw_at(unsigned number) { return (struct draw *)draws.bytes + number - 1; }

/* Returns its number, or 0 if there is no room. */
static unsigned keep_draw(u64 max, u64 offset) {
    if (draws.size == MAX_KEPT_DRAWS * sizeof(struct draw)) return 0;
    append(&draws, &(struct draw){max, offset, 0}, sizeof(struct draw));
    return draws.size / sizeof(struct draw);
}

hardcase_wide hardcase_choose(wide low, wide high, unsigned id, enum hardcase_kind kind, const wide *known) {
    struct hardcase_engine *engine = hardcase_state.engine;
    if (low > high) hardcase_discard("a range is empty");
    if (engine && engine->is_fixed) return *known;
    account_for_entropy();
    if (!engine || !engine->last) return new_choice(low, high, id, kind, known);
    /* A copy of an engine, or one with the same seed, gives the same numbers for as long as it is asked the same. */
    unsigned before = engine->last, next = draw_at(before)->next;
    if (next && draw_at(next)->max == (u64)(high - low)) {
        engine->last = next;
        return known ? *known : low + draw_at(next)->offset;
    }
    wide value = new_choice(low, high, id, kind, known);
    engine->last = keep_draw(high - low, value - low);
    if (!next) draw_at(before)->next = engine->last;
    return value;
}

void hardcase_seeded(struct hardcase_engine *engine) {
    *engine = (struct hardcase_engine){0};
    hardcase_state.entropy = 0;
}

void hardcase_begin(struct hardcase_engine *engine, u64 hash, unsigned site) {
    u64 ordinal = site_of(site)->engines++, id = least(ordinal, MAX_ORDINAL) << 32 | site;
    char line[60];
    if (ordinal <= MAX_ORDINAL) append(&notes, line, sprintf(line, "engine %llu %llu\n", id, hash));
    engine->has_drawn = 1;
    for (u64 at = 0; at < fixed_count; at++) engine->is_fixed |= fixed_engines[at] == id;
    for (int at = 0; at < seed_count; at++)
        if (seeds[at].hash == hash) engine->last = seeds[at].start;
    if (!engine->is_fixed && !engine->last && seed_count < MAX_SEEDS)
        seeds[seed_count++] = (struct seed){hash, engine->last = keep_draw(0, 0)};
}

u64 hardcase_word_pick(unsigned id) {
    return taken >= rank_count && rule_count && site_of(id)->rule->shape == WORD ? mix(fill + taken) | 1ULL << 63 : 0;
}

void hardcase_print(const char *bytes, long size) {
    if (size < 0) text.size -= least(text.size, -size);
    else append(&text, bytes, size);
}
