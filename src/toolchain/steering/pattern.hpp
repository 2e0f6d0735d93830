// testlib's patterns, such as "[a-z]{1,10}" or "YES|NO", as choices: of an alternative, a length, and each letter.
#pragma once
#include "hardcase_tape.h"
#include <algorithm>
#include <climits>
#include <string>
#include <vector>

namespace hardcase_steering {

struct Pattern {
    // A run of `least` to `most` of `letters`, and then one of `tails`, if there are any.
    std::string letters;
    long least = 0, most = 0;
    std::vector<Pattern> tails;

    // A character of a pattern's source. One that follows a backslash has no meaning of its own.
    struct Symbol {
        char character;
        bool is_escaped;
        bool is(char meaning) const { return character == meaning && !is_escaped; }
    };
    using Symbols = const Symbol *;

    static Pattern of(const std::string &source) {
        std::vector<Symbol> symbols;
        for (size_t at = 0; at < source.size(); at++) {
            bool is_escaped = source[at] == '\\' && at + 1 < source.size();
            if (is_escaped || source[at] != ' ') symbols.push_back({source[at += is_escaped], is_escaped});
        }
        return Pattern(symbols.data(), symbols.data() + symbols.size());
    }

    Pattern(Symbols first, Symbols last) {
        Symbols start = first, first_close = nullptr;
        int depth = 0;
        for (Symbols at = first; at != last; at++) {
            depth += at->is('(') - at->is(')');
            if (at->is(')') && !depth && !first_close) first_close = at;
            if (at->is('|') && !depth) tails.emplace_back(start, at), start = at + 1;
        }
        if (start != first) {
            tails.emplace_back(start, last);
        } else if (first != last && first->is('(') && first_close == last - 1) {
            tails.emplace_back(first + 1, last - 1);
        } else if (first != last) {
            first = read_length(read_letters(first, last), last);
            if (first != last) tails.emplace_back(first, last);
        }
    }

    // How long the run at `from` is if the whole rest of `text` matches, or else -1.
    long run_in(const std::string &text, size_t from) const {
        long run = std::min<size_t>(std::min(text.find_first_not_of(letters, from), text.size()) - from, most);
        for (; run >= least; run--)
            if (tails.empty() ? from + run == text.size() : tail_in(text, from + run) >= 0) return run;
        return -1;
    }

    long tail_in(const std::string &text, size_t from) const {
        for (size_t tail = 0; tail < tails.size(); tail++)
            if (tails[tail].run_in(text, from) >= 0) return tail;
        return -1;
    }

    // Appends a matching text to `made`: the rest of `*known`, if that is given.
    void spell(std::string &made, const std::string *known, unsigned site) const {
        auto pick = [&](long low, long high, long value, unsigned part, hardcase_kind kind) -> long {
            hardcase_wide wide = value;
            return low == high ? low : hardcase_choose(low, high, site + part, kind, known ? &wide : nullptr);
        };
        long run = pick(least, most, known ? run_in(*known, made.size()) : 0, 1, HARDCASE_BOUNDED);
        while (run--) {
            long place = known ? letters.find((*known)[made.size()]) : 0;
            made += letters[pick(0, long(letters.size()) - 1, place, 2, HARDCASE_LETTER)];
        }
        if (tails.empty()) return;
        long tail = pick(0, tails.size() - 1, known ? tail_in(*known, made.size()) : 0, 3, HARDCASE_BOUNDED);
        tails[tail].spell(made, known, site * 31 + 4 * (tail + 1));
    }

private:
    Symbols read_letters(Symbols at, Symbols last) {
        if (!at->is('[')) return letters = at->character, at + 1;
        bool is_negated = ++at != last && at->is('^'), is_named[256] = {};
        for (at += is_negated; at != last && !at->is(']'); at++) {
            int low = (unsigned char)at->character;
            if (last - at > 2 && at[1].is('-') && !at[2].is(']')) at += 2;
            for (int code = low; code <= (unsigned char)at->character; code++) is_named[code] = true;
        }
        for (int code = 0; code < 255; code++)
            if (is_named[code] != is_negated) letters += char(code);
        return at == last ? at : at + 1;
    }

    Symbols read_length(Symbols at, Symbols last) {
        least = most = 1;
        if (at == last) return at;
        if (at->is('?') || at->is('*') || at->is('+')) {
            least = at->is('+'), most = at->is('?') ? 1 : INT_MAX;
            return at + 1;
        }
        if (!at->is('{')) return at;
        bool has_two = false;
        for (most = 0, at++; at != last && !at->is('}'); at++) {
            if (at->is(',')) least = most, most = 0, has_two = true;
            else most = 10 * most + (at->character - '0');
        }
        if (!has_two || !most) (has_two ? most : least) = has_two ? least : most;
        return at == last ? at : at + 1;
    }
};

}  // namespace hardcase_steering
