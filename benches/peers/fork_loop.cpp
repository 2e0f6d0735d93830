// Linked with a solution, this makes it `PROGRAM BOARDS SIZE`: in two processes side by side, it forks and waits once
// for each SIZE bytes of the file BOARDS. Each child runs the solution from before its constructors on that input.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

static void fork_loop(int, char** argv, char**) {
    pid_t other = fork();
    dup2(open(argv[1], O_RDONLY), 0);
    long size = std::atol(argv[2]), end = lseek(0, 0, SEEK_END);
    int status = 0;
    for (long at = other ? 0 : size; at < end && status == 0; at += 2 * size) {
        lseek(0, at, SEEK_SET);
        pid_t child = fork();
        if (child == 0) return;
        waitpid(child, &status, 0);
    }
    if (other && status == 0) waitpid(other, &status, 0);
    _exit(status != 0);
}

__attribute__((section(".preinit_array"), used)) static void (*const before_all)(int, char**, char**) = fork_loop;
