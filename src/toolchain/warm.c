/* Linked into a program so that stress can fork each case from a process that is already loaded.
 *
 * It runs before any of the program's own initialisers, so every case starts from fresh state. It makes its system
 * calls by number, because contestants' programs define their own `read` and `write`. */
#define _GNU_SOURCE
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SOCKET = 3 };

static void report(int status, const struct rusage *used) {
    long long micros = (used->ru_utime.tv_sec + used->ru_stime.tv_sec) * 1000000LL;
    long long reply[] = {status, micros + used->ru_utime.tv_usec + used->ru_stime.tv_usec, used->ru_maxrss};
    syscall(SYS_write, SOCKET, reply, sizeof reply);
}

/* Whether the last variable is HARDCASE_WARM, which is then removed. */
static int take_flag(char **env) {
    if (!*env) return 0;
    while (env[1]) env++;
    const char *flag = "HARDCASE_WARM=", *last = *env;
    while (*flag && *flag == *last) flag++, last++;
    if (!*flag) *env = 0;
    return !*flag;
}

static void serve(int argc, char **argv, char **env) {
    static char request[1 << 16];
    struct rusage used;
    if (!take_flag(env)) return;
    syscall(SYS_getrusage, RUSAGE_SELF, &used);
    report(0, &used);
    /* A request is one byte, then each argument with a NUL after it. */
    while (syscall(SYS_read, SOCKET, request, sizeof request) > 0) {
        pid_t child = fork();
        if (child == 0) {
            syscall(SYS_close, SOCKET);
            char *next = request + 1;
            for (int index = 1; index < argc; index++) {
                argv[index] = next;
                while (*(volatile char *)next++) {}
            }
            return;
        }
        int status;
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, &used) < 0) break;
        report(status, &used);
    }
    syscall(SYS_exit_group, 0);
}

__attribute__((section(".preinit_array"), used)) static void (*const before_all)(int, char **, char **) = serve;
