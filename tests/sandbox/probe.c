/* Tries one thing, and prints "yes" if that worked and "no" if not. Every loop and allocation is bounded.
 *
 * The request is `NAME [ARGUMENT]`. It comes from the file that the first argument names or, if there is none or that
 * file says "stdin", from standard input. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MIB (1L << 20)
#define IS(word) (!strcmp(name, word))

static char name[64], text[4096], block[1 << 16];
static long number;
static char **arguments;

static int copy(const char *path, int to) {
    int from = open(path, O_RDONLY);
    long count = read(from, block, sizeof block);
    return count > 0 && (to < 0 || write(to, block, count) == count);
}

static int fill(int file, long bytes) {
    for (long done = 0; done < bytes; done += sizeof block) {
        if (write(file, block, sizeof block) != sizeof block) return 0;
    }
    return 1;
}

static void touch(long bytes) {
    volatile char *memory = malloc(bytes);
    for (long at = 0; at < bytes; at += 4096) memory[at] = 1;
    free((void *)memory);
}

static void spin(clockid_t clock, long milliseconds) {
    struct timespec now;
    do {
        for (volatile int step = 0; step < 20000; step++) continue;
        clock_gettime(clock, &now);
    } while (now.tv_sec * 1000 + now.tv_nsec / 1000000 < milliseconds);
}

static void *spinner(void *unused) { return spin(CLOCK_THREAD_CPUTIME_ID, number), unused; }
static void *sleeper(void *unused) { return sleep(60), unused; }
static void *grower(void *unused) { return usleep(50000), touch(number * MIB), sleep(60), unused; }
static int nothing(void *unused) { return unused != NULL; }

static int start(pthread_t *thread, void *(*work)(void *)) {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 17);
    return !pthread_create(thread, &small, work, NULL);
}

static int reaped(long child) {
    if (!child) _exit(0);
    return child > 0 && waitpid(child, NULL, __WALL) == child;
}

static int is_first_run(void) { return open(text, O_CREAT | O_EXCL | O_WRONLY, 0600) >= 0; }

static int try_files(void) {
    if (IS("read")) return copy(text, -1);
    if (IS("list")) return opendir(text) != NULL;
    if (IS("write")) return fill(open(text, O_WRONLY | O_CREAT | O_APPEND, 0644), 1);
    if (IS("truncate")) return !truncate(text, 0) || open(text, O_RDONLY | O_TRUNC) >= 0;
    if (IS("remove")) return !unlink(text);
    if (IS("link")) return (!link(text, "hard") && copy("hard", -1)) || (!symlink(text, "soft") && copy("soft", -1));
    if (IS("chmod")) {
        struct stat file;
        return !chmod(text, 0751) && !stat(text, &file) && (file.st_mode & 0777) == 0751;
    }
    if (IS("write-self")) return chmod(arguments[1], 0755), fill(open(arguments[1], O_WRONLY | O_APPEND), 1);
    if (IS("write-input")) return pwrite(0, "x", 1, 0) == 1 || fill(open("/dev/stdin", O_WRONLY), 1);
    if (IS("fill")) return fill(creat("large", 0600), number * MIB);
    if (IS("hoard") || IS("hoard-removed") || IS("hoard-mapped")) {
        for (int file = 0; file < number / 8; file++) {
            sprintf(text, "file%d", file);
            int opened = open(text, O_RDWR | O_CREAT, 0600);
            if (!IS("hoard")) unlink(text);
            if (!fill(opened, 8 * MIB)) return 0;
            if (IS("hoard-mapped")) mmap(NULL, 1, PROT_READ, MAP_PRIVATE, opened, 0), close(opened);
        }
        return sleep(60), 1;
    }
    if (IS("remember")) {
        int found = !access("kept", F_OK);
        umask(0);
        if (mkdir("kept", number) || creat("kept/file", 0) < 0) found = 1;
        return found;
    }
    if (IS("lock")) {
        /* Whether a lock taken through one descriptor is seen through another. */
        int first = open(arguments[0], O_RDONLY), second = open(arguments[0], O_RDONLY);
        struct flock shared = {.l_type = F_RDLCK}, seen = {.l_type = F_WRLCK};
        flock(first, LOCK_SH | LOCK_NB);
        fcntl(first, F_OFD_SETLK, &shared);
        return flock(second, LOCK_EX | LOCK_NB) || (!fcntl(second, F_OFD_GETLK, &seen) && seen.l_type != F_UNLCK);
    }
    if (IS("environment")) return getenv(text) != NULL;
    if (IS("descriptor")) return fcntl(number, F_GETFD) >= 0;
    return -1;
}

static void *hoarder(void *unused) { return usleep(50000), try_files(), puts("no"), exit(0), unused; }

static int try_network(void) {
    struct sockaddr_in loopback = {AF_INET, htons(number), {htonl(INADDR_LOOPBACK)}, {0}};
    struct sockaddr_un local = {.sun_family = AF_UNIX};
    int is_abstract = IS("abstract"), pair[2];
    size_t length = strnlen(text, sizeof local.sun_path - 1), size = offsetof(struct sockaddr_un, sun_path) + length + 1;
    memcpy(local.sun_path + is_abstract, text, length);
    if (IS("tcp")) return !connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&loopback, sizeof loopback);
    if (IS("udp")) return sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (void *)&loopback, sizeof loopback) == 1;
    if (IS("unix") || is_abstract) return !connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&local, size);
    if (IS("datagram-pair")) {
        return !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) && sendto(pair[0], "x", 1, MSG_DONTWAIT, (void *)&local, size) == 1;
    }
    if (IS("vsock")) return socket(AF_VSOCK, SOCK_STREAM, 0) >= 0;
    return -1;
}

static int try_processes(void) {
    pthread_t thread;
    struct rlimit limit;
    if (IS("signal")) return !kill(number, 0) || !syscall(SYS_tgkill, number, number, 0);
    if (IS("signal-parent")) return !kill(getppid(), 0) || !syscall(SYS_tgkill, getppid(), getppid(), 0);
    if (IS("inspect") || IS("inspect-parent")) {
        if (IS("inspect-parent")) number = getppid();
        sprintf(text, "/proc/%ld/cmdline", number);
        return copy(text, -1) || !prlimit(number, RLIMIT_NOFILE, NULL, &limit);
    }
    if (IS("fork")) return reaped(fork());
    if (IS("clone3")) return reaped(syscall(435, (unsigned long long[8]){[4] = SIGCHLD}, 64));
    if (IS("thread")) return start(&thread, sleeper);
    if (IS("thread-with-own-files")) {
        int flags = CLONE_VM | CLONE_SIGHAND | CLONE_THREAD;
        return clone(nothing, block + sizeof block - 64, flags, NULL) > 0 || !syscall(436, 999, 999, 2);
    }
    if (IS("threads")) {
        for (int count = 0; count < number; count++) {
            if (!start(&thread, sleeper)) return 0;
        }
        return sleep(60), 1;
    }
    if (IS("linger")) {
        /* Leaves an orphan that has tried to leave the process group, then waits. */
        pid_t child = fork();
        if (!child) {
            setsid();
            close(1), close(2);
            if (!fork()) sleep(60);
            _exit(0);
        }
        return reaped(child) && !sleep(number);
    }
    if (IS("abort")) abort();
    return -1;
}

static int try_calls(void) {
    struct iovec from = {name, 1}, to = {block, 1};
    if (IS("memfd_create")) return memfd_create("probe", 0) >= 0;
    if (IS("shmget")) return !shmctl(shmget(IPC_PRIVATE, 4096, 0600), IPC_RMID, NULL);
    if (IS("ptrace")) return ptrace(PTRACE_PEEKDATA, getpid(), name, NULL) < 0 && errno == ESRCH;
    if (IS("process_vm_readv")) return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1;
    if (IS("unshare")) return !unshare(CLONE_FS);
    /* The keyring of this process, which ends with it. */
    if (IS("add_key")) return syscall(SYS_add_key, "user", "probe", "x", 1, -2) >= 0;
    if (IS("io_uring")) return syscall(425, 1, block) >= 0;
#ifdef __x86_64__
    if (IS("x32")) return syscall(0x40000000 | SYS_getpid), 1;
    if (IS("i386")) {
        long result = 20; /* getpid */
        __asm__ volatile("int $0x80" : "+a"(result) : : "r8", "r9", "r10", "r11", "memory");
        return result == getpid();
    }
#endif
    return -1;
}

static int try_limits(void) {
    pthread_t threads[4];
    if (IS("spin")) return spin(CLOCK_PROCESS_CPUTIME_ID, number), 1;
    if (IS("spin-threads")) {
        for (int at = 0; at < 4; at++) start(&threads[at], spinner);
        for (int at = 0; at < 4; at++) pthread_join(threads[at], NULL);
        return 1;
    }
    if (IS("sleep")) return !sleep(number);
    if (IS("stop")) return alarm(60), !raise(SIGSTOP);
    if (IS("sleep-once")) return !is_first_run() || !sleep(60);
    if (IS("spin-once")) return spin(CLOCK_PROCESS_CPUTIME_ID, is_first_run() ? 440 : 0), 1;
    if (IS("touch")) return touch(number * MIB), 1;
    if (IS("touch-and-wait")) return malloc(1) && (memset(sbrk(number * MIB), 1, number * MIB), !sleep(60));
    if (IS("outlive-main")) start(&threads[0], grower), pthread_exit(NULL);
    if (IS("hoard-in-last-thread")) strcpy(name, "hoard-removed"), start(&threads[0], hoarder), pthread_exit(NULL);
    if (IS("reserve")) return mmap(NULL, number * MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
    if (IS("share")) return mmap(NULL, number * MIB, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
    if (IS("peak")) {
        touch(number * MIB);
        if (!copy("/proc/self/status", -1)) return 0;
        printf("%ld ", atol(strstr(block, "VmHWM:") + 6));
        return 1;
    }
    if (IS("flood") || IS("flood-errors")) {
        for (size_t at = 0; at < sizeof block; at++) block[at] = at % 64 == 63 ? '\n' : 'x';
        return fill(IS("flood") ? 1 : 2, number * MIB);
    }
    if (IS("garble")) return fputs("\xff\x1b[2J\xfe\n", stdout) >= 0 && fputs("\xff\x1b[2J\xfe\n", stderr) >= 0;
    return -1;
}

int main(int count, char **given) {
    arguments = given;
    FILE *request = count > 1 ? fopen(given[1], "r") : stdin;
    if (!request || fscanf(request, "%63s %4095[^\n]", name, text) < 1) return 9;
    if (IS("stdin") && scanf("%63s%*[ ]%4095[^\n]", name, text) < 1) return 9;
    if (request != stdin) fclose(request);
    /* As a testlib checker, it turns the output into the message. */
    if (IS("echo")) return copy(given[3], 2), 1;
    number = strtol(text, NULL, 0);

    int (*const topics[])(void) = {try_files, try_network, try_processes, try_calls, try_limits};
    for (size_t topic = 0; topic < sizeof topics / sizeof *topics; topic++) {
        int worked = topics[topic]();
        if (worked < 0) continue;
        puts(worked ? "yes" : "no");
        /* A compiler's words are shown only if it fails, and a checker's only if it rejects. */
        return count > 2;
    }
    return 9;
}
