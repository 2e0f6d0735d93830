// A stream with the methods of testlib's `inf`, which does not read: each value that it is asked for is a choice, and is
// printed. Given an input to parse, it takes the values from there.
#include "hardcase_pattern.hpp"
#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>
#include <map>
#include <sstream>

#define HARDCASE_SITE hardcase_site(__builtin_frame_address(0))
// A function that names its site needs a frame of its own.
#define HARDCASE_FRAMED __attribute__((noinline))

namespace hardcase_steering {

using wide = hardcase_wide;
using Text = const std::string &;

// A pattern, kept to what can be typed, with the likely words that match it.
struct Spelling {
    // No word or line of unbounded length is longer.
    enum { MAX_LENGTH = 1000000, MAX_NARROW_ALPHABET = 64 };

    Pattern pattern;
    std::vector<std::string> words;
    bool is_narrowed = false;

    Spelling(Text source, bool is_line) : pattern(Pattern::of(source)) {
        std::istringstream list(std::string(hardcase_state.words.start, hardcase_state.words.size));
        std::string likely_letters, word;
        std::getline(list, likely_letters);
        narrow(pattern, likely_letters + "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", is_line);
        if (!is_line && pattern.tails.empty()) pattern.least = std::max(pattern.least, 1L);
        while (std::getline(list, word))
            if (pattern.run_in(word, 0) >= 0) words.push_back(word);
    }

    void narrow(Pattern &part, Text order, bool is_line) {
        std::string typed;
        for (char letter : part.letters) {
            bool ends_it = letter == '\n' || letter == '\r' || (!is_line && (letter == ' ' || letter == '\t'));
            bool is_typed = part.letters.size() <= MAX_NARROW_ALPHABET || (letter >= ' ' && letter <= '~');
            if (!ends_it && is_typed) typed += letter;
            is_narrowed |= !ends_it && !is_typed;
        }
        if (typed.size() > MAX_NARROW_ALPHABET)
            std::stable_sort(typed.begin(), typed.end(), [&](char a, char b) { return order.find(a) < order.find(b); });
        if (!typed.empty()) part.letters = typed;
        if (part.most == INT_MAX) part.most = MAX_LENGTH, is_narrowed = true;
        for (Pattern &tail : part.tails) narrow(tail, order, is_line);
    }
};

class Stream {
    enum { NONE = -2, MAX_LOOSE_DECIMALS = 9 };
    // How much of the input has been made.
    size_t at = 0;
    // The next character, or EOF, if the validator has looked ahead.
    int peeked = NONE;
    // What the validator has been told that the next character is not.
    bool has_more = false, is_within_line = false;
    char last = '\n';
    std::map<std::string, Spelling> spellings[2];

    std::string name;

    // A name is the first argument after the bounds, if that is a text.
    void note_name() { note_name(""); }
    template <class... Rest> void note_name(int, const Rest &...) { note_name(""); }
    template <class... Rest> void note_name(Text given, const Rest &...) {
        if (is_parsing()) hardcase_state.name = (name = given).c_str();
    }

    static bool is_parsing() { return hardcase_state.mode == HARDCASE_PARSE; }

    int upcoming() { return at < hardcase_state.input.size ? (unsigned char)hardcase_state.input.start[at] : EOF; }

    // The rest of the word or the line in the input that is parsed.
    std::string upcoming_text(bool is_line) {
        const char *start = hardcase_state.input.start + at, *end = start;
        const char *limit = hardcase_state.input.start + hardcase_state.input.size;
        while (end < limit && *end != '\n' && (is_line || *end != ' ')) end++;
        return std::string(start, end);
    }

    wide choose(wide low, wide high, wide parsed, unsigned site, hardcase_kind kind = HARDCASE_BOUNDED) {
        return hardcase_choose(low, high, site, kind, is_parsing() ? &parsed : nullptr);
    }

    void put(const char *bytes, size_t size) {
        if (!size) return;
        if ((peeked != NONE && peeked != (unsigned char)*bytes) || (is_within_line && *bytes == '\n'))
            hardcase_discard("the validator reads something other than it had seen ahead");
        hardcase_print(bytes, size);
        at = is_parsing() ? std::min(at + size, hardcase_state.input.size) : 0;
        last = bytes[size - 1], peeked = NONE, has_more = is_within_line = false;
    }

    char put(char character) { return put(&character, 1), character; }

    // Prints `value` with a point before its last `decimals` digits.
    void put_number(wide value, int decimals) {
        char digits[64], *end = digits + sizeof digits, *start = end;
        unsigned long long size = value < 0 ? -value : value;
        for (int place = 0; size || place <= decimals; place++, size /= 10) {
            if (place == decimals && place) *--start = '.';
            *--start = '0' + size % 10;
        }
        if (value < 0) *--start = '-';
        put(start, end - start);
    }

    // The digits of the upcoming number, without its point, and how many follow that.
    std::pair<wide, int> upcoming_number() {
        if (!is_parsing()) return {0, 0};
        std::string word = upcoming_text(false);
        wide value = 0;
        for (char digit : word.substr(0, 36))
            if (digit >= '0' && digit <= '9') value = 10 * value + (digit - '0');
        size_t point = word.find('.');
        return {word[0] == '-' ? -value : value, point == word.npos ? 0 : word.size() - point - 1};
    }

    template <class T> T integer(T low, T high, unsigned site) {
        hardcase_state.form = 'i';
        wide value = choose(low, high, upcoming_number().first, site);
        put_number(value, 0);
        return value;
    }

    template <class T> T any_integer(unsigned site) {
        return integer(std::numeric_limits<T>::min(), std::numeric_limits<T>::max(), site);
    }

    double real(double low, double high, int fewest, int most, unsigned site) {
        hardcase_state.form = 'r';
        auto parsed = upcoming_number();
        int decimals = choose(fewest, std::max(fewest, std::min(most, 15)), parsed.second, site, HARDCASE_NARROWED);
        long double scale = std::pow(10.0L, decimals), limit = 9e18L, slack = 1e-4L;
        wide from = std::ceil(std::max(low * scale - slack, -limit)),
             to = std::floor(std::min(high * scale + slack, limit));
        wide digits = choose(from, to, parsed.first, site + 1);
        put_number(digits, decimals);
        return (long long)digits / scale;
    }

    std::string text(Text source, bool is_line, unsigned site) {
        hardcase_state.form = 'w';
        auto found = spellings[is_line].find(source);
        if (found == spellings[is_line].end())
            found = spellings[is_line].emplace(source, Spelling(source, is_line)).first;
        const Spelling &spelling = found->second;
        std::string made, known = is_parsing() ? upcoming_text(is_line) : "";
        unsigned long long pick = spelling.words.empty() ? 0 : hardcase_word_pick(site);
        if (pick) known = spelling.words[pick % spelling.words.size()];
        if (is_parsing() && spelling.pattern.run_in(known, 0) < 0)
            hardcase_discard("a word has letters that are not typed");
        // This choice has one value. It marks where the word begins.
        choose(0, 0, 0, site, spelling.is_narrowed ? HARDCASE_NARROWED : HARDCASE_BOUNDED);
        spelling.pattern.spell(made, is_parsing() || pick ? &known : nullptr, site);
        if (made.empty() && !is_line) hardcase_discard("a word is empty");
        put(made.data(), made.size());
        if (is_line) put('\n');
        return made;
    }

    template <class Read> auto many(int size, bool has_spaces, Read read) -> std::vector<decltype(read())> {
        if (size < 0) hardcase_discard("a list's length is negative");
        std::vector<decltype(read())> values;
        for (int index = 0; index < size; index++) {
            if (index && has_spaces) put(' ');
            values.push_back(read());
        }
        return values;
    }

    bool is_at_end(unsigned site) {
        if (peeked != NONE || has_more) return peeked == EOF;
        has_more = choose(0, 1, upcoming() != EOF, site, HARDCASE_MORE);
        if (!has_more) peeked = EOF;
        return !has_more;
    }

    bool is_at_line_end(unsigned site) {
        if (peeked != NONE || is_within_line) return peeked == '\n' || peeked == EOF;
        has_more = is_within_line = choose(0, 1, upcoming() != '\n', site, HARDCASE_MORE);
        if (!is_within_line) peeked = '\n';
        return !is_within_line;
    }

    char peek(unsigned site, bool may_be_blank) {
        static const std::string typed = Spelling("[^]", false).pattern.letters;
        std::string letters = may_be_blank ? "\n " + typed : typed + " \n";
        if (peeked == NONE)
            peeked = letters[choose(0, letters.size() - 1, letters.find(upcoming()), site, HARDCASE_NARROWED)];
        return peeked;
    }

    static std::string source_of(Text source) { return source; }
    template <class P> static auto source_of(const P &pattern) -> decltype(pattern.src()) { return pattern.src(); }

public:
// Defines a method for one value and one for a list of them. Names and index bases are only for messages.
#define HARDCASE_READERS(one, list, has_spaces, parameters, arguments)                                                 \
    template <class... Rest> HARDCASE_FRAMED auto one(parameters const Rest &...rest) {                                \
        unsigned site = (note_name(rest...), HARDCASE_SITE);                                                           \
        return arguments;                                                                                              \
    }                                                                                                                  \
    template <class... Rest> HARDCASE_FRAMED auto list(int size, parameters const Rest &...rest) {                     \
        unsigned site = (note_name(rest...), HARDCASE_SITE);                                                           \
        return many(size, has_spaces, [&] { return arguments; });                                                      \
    }
#define HARDCASE_BOUNDS(T) T low, T high,
#define HARDCASE_STRICT_BOUNDS double low, double high, int fewest, int most,
#define HARDCASE_SOURCE Text source,
#define HARDCASE_UNBOUNDED(one, list, has_spaces, arguments)                                                           \
    HARDCASE_FRAMED auto one() {                                                                                       \
        unsigned site = (note_name(), HARDCASE_SITE);                                                                  \
        return arguments;                                                                                              \
    }                                                                                                                  \
    HARDCASE_FRAMED auto list(int size, int = 1) {                                                                     \
        unsigned site = (note_name(), HARDCASE_SITE);                                                                  \
        return many(size, has_spaces, [&] { return arguments; });                                                      \
    }
#define HARDCASE_INTEGERS(one, list, T)                                                                                \
    HARDCASE_READERS(one, list, true, HARDCASE_BOUNDS(T), integer(low, high, site))                                    \
    HARDCASE_UNBOUNDED(one, list, true, any_integer<T>(site))
#define HARDCASE_REALS(one, list, strict_one, strict_list)                                                             \
    HARDCASE_READERS(one, list, true, HARDCASE_BOUNDS(double), real(low, high, 0, MAX_LOOSE_DECIMALS, site))           \
    HARDCASE_READERS(strict_one, strict_list, true, HARDCASE_STRICT_BOUNDS, real(low, high, fewest, most, site))       \
    HARDCASE_UNBOUNDED(one, list, true, real(-1e9, 1e9, 0, MAX_LOOSE_DECIMALS, site))
#define HARDCASE_TEXTS(one, list, to, is_line)                                                                         \
    template <class P> HARDCASE_FRAMED std::string one(const P &source, Text called = "") {                            \
        return text(source_of(source), is_line, (note_name(called), HARDCASE_SITE));                                   \
    }                                                                                                                  \
    template <class P> HARDCASE_FRAMED auto list(int size, const P &source, Text called = "", int = 1) {               \
        unsigned site = (note_name(called), HARDCASE_SITE);                                                            \
        return many(size, !is_line, [&] { return text(source_of(source), is_line, site); });                           \
    }                                                                                                                  \
    template <class P> HARDCASE_FRAMED void to(std::string &result, const P &source, Text called = "") {               \
        result = text(source_of(source), is_line, (note_name(called), HARDCASE_SITE));                                 \
    }                                                                                                                  \
    HARDCASE_FRAMED void to(std::string &result) { result = text("[^]*", is_line, (note_name(), HARDCASE_SITE)); }     \
    HARDCASE_UNBOUNDED(one, list, !is_line, text("[^]*", is_line, site))

    HARDCASE_INTEGERS(readInt, readInts, int)
    HARDCASE_INTEGERS(readInteger, readIntegers, int)
    HARDCASE_INTEGERS(readUnsignedLong, readUnsignedLongs, unsigned long long)
    HARDCASE_READERS(readLong, readLongs, true, HARDCASE_BOUNDS(wide), (long long)integer(low, high, site))
    HARDCASE_UNBOUNDED(readLong, readLongs, true, any_integer<long long>(site))
    HARDCASE_REALS(readDouble, readDoubles, readStrictDouble, readStrictDoubles)
    HARDCASE_REALS(readReal, readReals, readStrictReal, readStrictReals)
    HARDCASE_TEXTS(readToken, readTokens, readTokenTo, false)
    HARDCASE_TEXTS(readWord, readWords, readWordTo, false)
    HARDCASE_TEXTS(readLine, readLines, readLineTo, true)
    HARDCASE_TEXTS(readString, readStrings, readStringTo, true)

    char readSpace() { return put(' '); }
    void readEoln() { put('\n'); }
    void nextLine() { put('\n'); }
    char readChar(char character) { return put(character); }
    HARDCASE_FRAMED char readChar() { return put(peek(HARDCASE_SITE, false)); }
    HARDCASE_FRAMED char nextChar() { return put(peek(HARDCASE_SITE, false)); }
    HARDCASE_FRAMED void skipChar() { put(peek(HARDCASE_SITE, true)); }
    HARDCASE_FRAMED char curChar() { return peek(HARDCASE_SITE, true); }
    HARDCASE_FRAMED bool eof() { return is_at_end(HARDCASE_SITE); }
    HARDCASE_FRAMED bool seekEof() { return skipBlanks(), is_at_end(HARDCASE_SITE); }
    HARDCASE_FRAMED bool eoln() { return is_at_line_end(HARDCASE_SITE) && put('\n'); }
    HARDCASE_FRAMED bool seekEoln() { return is_at_line_end(HARDCASE_SITE) && put('\n'); }
    void setTestCase(int) {}

    void unreadChar(char character) {
        hardcase_print(nullptr, -1);
        at -= is_parsing(), peeked = (unsigned char)character;
    }

    HARDCASE_FRAMED void skipBlanks() {
        // Any other blanks would do too.
        choose(0, 0, 0, HARDCASE_SITE, HARDCASE_NARROWED);
        if (last != ' ' && last != '\n' && peeked == NONE) put(is_within_line ? ' ' : '\n');
        while (is_parsing() && (upcoming() == ' ' || upcoming() == '\n')) at++;
    }

    void readEof() {
        if (has_more || (peeked != NONE && peeked != EOF)) hardcase_discard("the input goes on where it should end");
        // testlib insists on this call. Its own stream is empty.
        inf.readEof();
    }

    template <class... Message> void quitf(TResult result, const char *format, Message... message) {
        ::quitf(result, format, message...);
    }
    void quit(TResult result, const char *message) { ::quitf(result, "%s", message); }
};

}  // namespace hardcase_steering
