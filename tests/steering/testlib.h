// A small stand-in for testlib.h, with the calls that the tests use. Its only pattern is "[x-y]{a,b}".
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

enum TResult { _ok, _wa, _pe, _fail };

inline void quitf(TResult result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("FAIL ", stderr), vfprintf(stderr, format, arguments);
    exit(result);
}

#define ensuref(holds, ...) ((holds) ? void() : quitf(_fail, __VA_ARGS__))

struct Run {
    char from, to;
    int least, most;
    Run(const char *pattern) { sscanf(pattern, "[%c-%c]{%d,%d}", &from, &to, &least, &most); }
};

struct random_t {
    unsigned long long state = 1;
    void setSeed(long long seed) { state = seed; }
    int next(int size) { return (state = state * 6364136223846793005 + 1) / (1 << 30) % size; }
    int next(int from, int to) { return from + next(to - from + 1); }
    int wnext(int from, int to, int weight) {
        return weight ? std::max(next(from, to), wnext(from, to, weight - 1)) : next(from, to);
    }
    std::string next(const char *pattern) {
        Run run(pattern);
        std::string word(next(run.least, run.most), 0);
        for (char &letter : word) letter = next(run.from, run.to);
        return word;
    }
    template <class T> T any(const std::vector<T> &items) { return items[next(items.size())]; }
    std::vector<int> perm(int size, int first) {
        std::vector<int> items;
        while (size--) items.push_back(first++), std::swap(items.back(), items[next(items.size())]);
        return items;
    }
    std::vector<int> distinct(int size, int from, int to) {
        ensuref(size <= to - from + 1, "the range has too few values");
        auto items = perm(to - from + 1, from);
        return items.resize(size), items;
    }
    std::vector<int> distinct(int size, int upper) { return distinct(size, 0, upper - 1); }
    std::vector<int> partition(int size, int sum) {
        ensuref(size <= sum, "the sum is too small");
        std::vector<int> parts(size, 1);
        while (sum-- > size) parts[next(size)]++;
        return parts;
    }
} rnd;

template <class Iterator> void shuffle(Iterator first, Iterator last) {
    for (int size = last - first; size > 1; size--) std::swap(first[size - 1], first[rnd.next(size)]);
}

inline void registerGen(int argc, char **argv, int) { rnd.state = atoll(argv[argc - 1]) * 0x9E3779B97F4A7C15; }

struct InStream {
    bool strict = true;
    size_t maxTokenLength = 9;
    int readInt(int low, int high, const char *name = "") {
        int value;
        ensuref(scanf("%d", &value) == 1 && low <= value && value <= high, "%s is out of range", name);
        return value;
    }
    std::vector<int> readInts(int size, int low, int high) {
        std::vector<int> values;
        while (size--) values.push_back(readInt(low, high)), size ? readSpace() : void();
        return values;
    }
    std::string readToken(const char *pattern) {
        Run run(pattern);
        std::string word;
        while (peek() >= run.from && peek() <= run.to) word += getchar();
        ensuref(run.least <= int(word.size()) && int(word.size()) <= run.most, "a word does not match");
        return word;
    }
    int peek() { return ungetc(getchar(), stdin); }
    bool eof() { return peek() == EOF; }
    void readSpace() { ensuref(getchar() == ' ', "no space"); }
    void readEoln() { ensuref(getchar() == '\n', "no end of line"); }
    void readEof() { ensuref(eof(), "no end of file"); }
} inf;

inline void registerValidation(int, char **) {}
