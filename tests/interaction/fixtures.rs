//! One interactor and one solution, which both act out scripts, so that every scene needs the same
//! two builds.
//!
//! A test's input is `SOLUTION-SCRIPT INTERACTOR-SCRIPT`. The interactor begins by sending the
//! solution its script.

use crate::support::{Outcome, Workspace};
use serde_json::Value;

/// Each letter of a script is one step.
const ACTOR: &str = r#"#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
static char word[256];
static void step(char letter);
static void say(const char *text) { puts(text); fflush(stdout); }
static int hear(void) { return scanf("%255s", word) == 1; }
static void flood(long lines) { while (lines--) puts("0123456789012345678901234567890"); fflush(stdout); }
static void act(const char *script) {
    for (; *script; script++) switch (*script) {
        case 'y': say("yes"); break;
        case 'n': say("no"); break;
        case 'u': puts("yes"); break;                      /* not flushed */
        case 'h': hear(); break;
        case 'e': while (hear()) {} break;                 /* read to the end */
        case 'f': flood(100000); break;                    /* more than the pipes hold */
        case 'F': flood(-1); break;
        case 'c': fclose(stdout); break;
        case 'z': usleep(30000); break;
        case 'Z': for (;;) pause();
        case 's': for (volatile int spin = 0;; spin ^= 1) {}
        case 'b': while (clock() < 1500000) {} break;      /* busy for 1.5 s */
        case 'm': for (;;) { volatile char *page = malloc(4096); *page = 1; }
        case 'k': abort();
        case 'x': exit(9);
        default: step(*script);
    }
}
"#;

const SOLUTION: &str = r#"
static void step(char letter) {
    if (letter == 'l') while (hear() && strcmp(word, "stop")) say(word);
}
int main(void) { char script[256]; if (hear()) act(strcpy(script, word)); }
"#;

const INTERACTOR: &str = r#"
static FILE *notes, *record;
static void reject(const char *why) { fprintf(notes, ICPC ? "%s\n" : "wrong answer %s\n", why); exit(ICPC ? 43 : 1); }
static void echo(int rounds) {
    for (char sent[16]; rounds--;) {
        sprintf(sent, "%d", rounds);
        say(sent);
        if (!hear() || strcmp(word, sent)) reject("a bad echo");
    }
    say("stop");
}
static void step(char letter) {
    switch (letter) {
        case 'j': if (!hear()) reject("nothing came"); if (strcmp(word, "yes")) reject("that is not yes"); break;
        case 'R': reject("on a whim"); break;
        case 'l': echo(40); break;
        case 'L': echo(1000); break;
        case 'w': fprintf(record, "%s\n", word); fflush(record); break;
        case 'o': fputs("begun\n", notes); fflush(notes); break;
        case 'p': fputs("points 0.5\n", stderr); exit(7);
        case 'P': fputs("partially correct (50) half\n", stderr); exit(50);
        case '0': case '2': case '3': exit(letter - '0');
    }
}
int main(int argc, char **argv) {
    char theirs[256], ours[256], path[4096];
    if (argc < 4 || fscanf(fopen(argv[1], "r"), "%255s %255s", theirs, ours) != 2) return 3;
    sprintf(path, "%sjudgemessage.txt", argv[3]);
    notes = ICPC ? fopen(path, "a") : stderr;
    record = ICPC ? notes : fopen(argv[2], "a");
    say(theirs);
    act(ours);
    return ICPC ? 42 : 0;
}
"#;

pub const PROTOCOLS: [&str; 2] = ["testlib", "icpc"];

pub fn solution() -> String {
    format!("{ACTOR}{SOLUTION}")
}

pub fn interactor(protocol: &str) -> String {
    format!(
        "#define ICPC {}\n{ACTOR}{INTERACTOR}",
        u8::from(protocol == "icpc")
    )
}

/// The problem `p`, with a test for each scene and `more` at the top of its settings, and the
/// solution `s.c`.
pub fn stage(protocol: &str, more: &str, scenes: &[&str]) -> Workspace {
    let space = Workspace::new();
    let limits = "[limits]\ntime = '1s'\nmemory = '32MiB'\noutput = '4MiB'";
    let settings = format!(
        "{more}\n{limits}\n[interactor]\nprogram = 'interactor.c'\nprotocol = '{protocol}'\n"
    );
    space
        .write("p/problem.toml", settings)
        .write("p/interactor.c", interactor(protocol))
        .write("s.c", solution());
    for (number, scene) in scenes.iter().enumerate() {
        space.write(format!("p/tests/{number:03}.in"), format!("{scene}\n"));
    }
    space
}

pub fn play(protocol: &str, scene: &str) -> Outcome {
    stage(protocol, "", &[scene]).run("judge p s.c --json")
}

/// Each scene gets the verdict in both conventions, every one of many times, with more workers than
/// a small machine has cores.
#[track_caller]
pub fn always(verdict: &str, times: usize, options: &str, scenes: &[&str]) {
    for protocol in PROTOCOLS {
        let scenes = scenes.repeat(times);
        let outcome = stage(protocol, "", &scenes)
            .run(&format!("judge p s.c --json --all-tests -j 6 {options}"));
        let tests: Vec<Value> = outcome.json()["tests"].as_array().unwrap().clone();
        assert_eq!(tests.len(), scenes.len(), "{outcome}");
        for (scene, test) in scenes.iter().zip(tests) {
            assert_eq!(
                test["verdict"], verdict,
                "{protocol}, scene `{scene}`: {test}"
            );
        }
    }
}
