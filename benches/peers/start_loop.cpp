// start_loop JOBS TESTS COMMAND...: runs COMMAND once for each line `INPUT<tab>OUTPUT` of the file TESTS, JOBS at a
// time. It sets no limits and measures nothing, so it shows what starting the processes costs.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

static bool run(char* command[], const std::string& input, const std::string& output) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 0, input.c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, 1, output.c_str(), O_WRONLY, 0);
    pid_t child;
    int status = 1;
    if (posix_spawn(&child, command[0], &files, nullptr, command, environ) == 0) waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&files);
    return status == 0;
}

int main(int argc, char* argv[]) {
    if (argc < 4) return 2;
    std::vector<std::pair<std::string, std::string>> tests;
    std::ifstream list(argv[2]);
    for (std::string input, output; std::getline(list, input, '\t') && std::getline(list, output);) {
        tests.emplace_back(input, output);
    }

    std::atomic<size_t> next{0}, failures{0};
    std::vector<std::thread> workers(std::stoi(argv[1]));
    for (auto& worker : workers) {
        worker = std::thread([&] {
            for (size_t index; (index = next++) < tests.size();) {
                failures += !run(argv + 3, tests[index].first, tests[index].second);
            }
        });
    }
    for (auto& worker : workers) worker.join();
    return failures > 0;
}
