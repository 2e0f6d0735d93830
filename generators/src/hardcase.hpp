// The hardcase generator kit: one function of bounded choices is a random, exhaustive and shrinking generator.
//
//     #include "hardcase.hpp"
//
//     int main(int argc, char** argv) {
//         return hardcase::generator(argc, argv, [](hardcase::Choices& c) {
//             long long n = c.integer(1, 6);
//             std::cout << n << '\n';
//             c.line(c.integers(n, -3, 3));
//         });
//     }
//
// Print with std::cout or printf. C++ evaluates a call's arguments in no set order, so make one choice a statement.
// Alone, the program takes `ARGS... SEED` and prints one input. A seed gives the same bytes as in the Rust crate
// hardcase-generators, which documents each method, and in the Python module. It needs C++17.
#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <numeric>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace hardcase {

using Edges = std::vector<std::pair<int, int>>;

namespace detail {

using u64 = std::uint64_t;
using i64 = long long;

enum Ending : u64 { made = 1, discarded = 2, too_many_choices = 3 };

// xoshiro256++, seeded through SplitMix64. Each word is used as two halves, low first.
class Random {
public:
    explicit Random(u64 seed) {
        for (u64& word : state_) {
            u64 mixed = seed += 0x9E3779B97F4A7C15;
            mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
            mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
            word = mixed ^ mixed >> 31;
        }
    }

    u64 up_to(u64 most) {
        while (most <= 0xFFFFFFFF) {
            u64 count = most + 1, product = half() * count, low = product & 0xFFFFFFFF;
            if (low >= count || low >= (u64{1} << 32) % count) return product >> 32;
        }
        __extension__ using u128 = unsigned __int128;
        for (u128 count = u128{most} + 1;;) {
            u64 word = half();
            u128 product = (word | half() << 32) * count;
            if (u64(product) >= count || u64(product) >= (u128{1} << 64) % count) return u64(product >> 64);
        }
    }

private:
    u64 half() {
        if ((has_spare_ = !has_spare_) == false) return spare_;
        auto& [a, b, c, d] = state_;
        u64 word = ((a + d) << 23 | (a + d) >> 41) + a, shifted = b << 17;
        c ^= a, d ^= b, b ^= c, a ^= d, c ^= shifted, d = d << 45 | d >> 19;
        spare_ = word >> 32;
        return word & 0xFFFFFFFF;
    }

    u64 state_[4], spare_ = 0;
    bool has_spare_ = false;
};

inline i64 value_at(u64 rank, i64 low, i64 high) {
    if (low >= 0) return i64(u64(low) + rank);
    if (high <= 0) return i64(u64(high) - rank);
    u64 paired = std::min(-u64(low), u64(high));
    if (rank <= 2 * paired) return rank % 2 ? i64(rank / 2 + 1) : -i64(rank / 2);
    return i64(u64(high) > paired ? rank - paired : paired - rank);
}

inline u64 rank_of(i64 value, i64 low, i64 high) {
    if (low >= 0 || high <= 0) return low >= 0 ? u64(value) - u64(low) : u64(high) - u64(value);
    u64 size = value < 0 ? -u64(value) : u64(value), paired = std::min(-u64(low), u64(high));
    return size <= paired ? 2 * size - (value > 0) : size + paired;
}

inline i64 pairs(i64 n) { return n * (n - 1) / 2; }

inline Edges edges_at(const std::vector<i64>& places) {
    Edges edges;
    int high = 2;
    for (i64 place : places) {
        while (pairs(high) <= place) high++;
        edges.emplace_back(int(place - pairs(high - 1) + 1), high);
    }
    return edges;
}

inline bool is_connected(int n, const Edges& edges) {
    std::vector<int> leader(n + 1);
    std::iota(leader.begin(), leader.end(), 0);
    auto find = [&](int vertex) {
        while (leader[vertex] != vertex) vertex = leader[vertex] = leader[leader[vertex]];
        return vertex;
    };
    for (auto [u, v] : edges) {
        n -= find(u) != find(v);
        leader[find(u)] = find(v);
    }
    return n == 1;
}

inline void demand(bool condition, const char* message) {
    if (!condition) throw std::invalid_argument(message);
}

inline std::optional<u64> parse_seed(const std::string& word) {
    u64 seed = 0;
    auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), seed);
    if (error != std::errc() || *end) return std::nullopt;
    return seed;
}

class Driver;

}  // namespace detail

// Answers a generator's questions. Bounds are included, and vertices are counted from 1.
class Choices {
    using u64 = detail::u64;
    using i64 = detail::i64;

public:
    // The generator's arguments, without the seed.
    std::vector<std::string> args;

    // An integer from low to high. It shrinks toward the value nearest 0.
    i64 integer(i64 low, i64 high) {
        detail::demand(low <= high, "integer: the range is empty");
        u64 most = u64(high) - u64(low), rank, taken = record_.size() / 2;
        if (is_random_ && capped_ == 0) {
            i64 value = i64(u64(low) + random_->up_to(most));
            if (!recording_) return value;
            rank = detail::rank_of(value, low, high);
        } else if (is_random_) {
            capped_--;
            rank = random_->up_to(std::min(most, cap_));
        } else if (taken >= limit_) {
            throw detail::too_many_choices;
        } else {
            rank = taken < given_.size() ? std::min(given_[taken], most) : random_ ? random_->up_to(most) : 0;
        }
        note(rank, most);
        return detail::value_at(rank, low, high);
    }

    // Discards this case unless the condition holds.
    void require(bool condition) {
        if (!condition) throw detail::discarded;
    }

    // Prints the items on one line, with a space between them.
    template <class Items = std::initializer_list<long long>>
    void line(const Items& items) {
        std::ostringstream text;
        const char* separator = "";
        for (const auto& item : items) text << std::exchange(separator, " ") << item;
        std::cout << text.str() << '\n';
    }

    std::vector<i64> integers(i64 count, i64 low, i64 high) {
        std::vector<i64> values(count);
        for (i64& value : values) value = integer(low, high);
        return values;
    }

    // One of the items. It shrinks toward the first.
    template <class Items>
    typename Items::value_type pick(const Items& items) {
        return items[integer(0, i64(items.size()) - 1)];
    }

    template <class Item>
    Item pick(std::initializer_list<Item> items) {
        return items.begin()[integer(0, i64(items.size()) - 1)];
    }

    // Puts the items in any order. It shrinks toward the order that they had.
    template <class Items>
    void shuffle(Items& items) {
        for (i64 index = 0, last = i64(items.size()) - 1; index < last; index++) {
            std::iter_swap(items.begin() + index, items.begin() + index + integer(0, last - index));
        }
    }

    // The numbers 1 to n in any order.
    std::vector<i64> permutation(i64 n) {
        std::vector<i64> items(n);
        std::iota(items.begin(), items.end(), 1);
        shuffle(items);
        return items;
    }

    // Different integers from low to high, in any order.
    std::vector<i64> distinct(i64 count, i64 low, i64 high) {
        i64 last = last_offset(count, low, high);
        std::unordered_map<i64, i64> moved;
        auto at = [&](i64 place) { return moved.count(place) ? moved[place] : place; };
        std::vector<i64> values;
        for (i64 index = 0; index < count; index++) {
            i64 other = index + integer(0, last - index), here = at(index);
            values.push_back(low + at(other));
            moved[other] = here;
        }
        return values;
    }

    // Different integers from low to high, ascending.
    std::vector<i64> subset(i64 count, i64 low, i64 high) {
        i64 last = last_offset(count, low, high);
        std::vector<i64> values = ascending(count, last, [&] { return distinct(count, 0, last); });
        for (i64& value : values) value += low;
        return values;
    }

    // Characters from a UTF-8 alphabet. They shrink toward its first.
    std::string string(i64 length, const std::string& alphabet) {
        std::vector<std::string> letters;
        for (char byte : alphabet) {
            if ((byte & 0xC0) != 0x80 || letters.empty()) letters.emplace_back();
            letters.back() += byte;
        }
        std::string text;
        while (length-- > 0) text += pick(letters);
        return text;
    }

    // The edges of a tree, drawn uniformly.
    Edges tree(int n) {
        detail::demand(n >= 1, "tree: a tree needs a vertex");
        if (n == 1) return {};
        std::vector<i64> parents = integers(n - 2, 1, n);
        parents.push_back(n);
        std::vector<int> children(n + 1);
        for (i64 parent : parents) children[parent]++;
        Edges edges;
        i64 scanned = 0, leaf = 0;
        for (i64 parent : parents) {
            while (!leaf) leaf = children[++scanned] ? 0 : scanned;
            edges.emplace_back(int(std::min(leaf, parent)), int(std::max(leaf, parent)));
            leaf = --children[parent] == 0 && parent < scanned ? parent : 0;
        }
        return edges;
    }

    // The m edges of a graph with no loops or double edges, drawn uniformly.
    Edges graph(int n, i64 m) {
        detail::demand(m <= detail::pairs(n), "graph: too many edges");
        return detail::edges_at(subset(m, 0, detail::pairs(n) - 1));
    }

    // Like graph, but connected.
    Edges connected_graph(int n, i64 m) {
        detail::demand(n >= 1 && n - 1 <= m && m <= detail::pairs(n), "connected_graph: no such graph exists");
        Edges edges = detail::edges_at(ascending(m, detail::pairs(n) - 1, [&] {
            std::vector<i64> taken;
            for (auto [u, v] : tree(n)) taken.push_back(detail::pairs(v - 1) + u - 1);
            std::sort(taken.begin(), taken.end());
            i64 passed = 0;
            for (i64 free : subset(m - (n - 1), 0, detail::pairs(n) - n)) {
                while (passed < n - 1 && taken[passed] <= free + passed) passed++;
                taken.push_back(free + passed);
            }
            return taken;
        }));
        require(is_random_ || detail::is_connected(n, edges));
        return edges;
    }

private:
    friend class detail::Driver;

    static i64 last_offset(i64 count, i64 low, i64 high) {
        i64 last;
        detail::demand(!__builtin_sub_overflow(high, low, &last), "the range is wider than 2^63");
        detail::demand(count == 0 || count - 1 <= last, "the range has too few values");
        return last;
    }

    void note(u64 rank, u64 most) {
        if (recording_) record_.insert(record_.end(), {rank, most});
    }

    // Numbers whose choices are the gaps between them. A random case samples them, and records those gaps.
    std::vector<i64> ascending(i64 count, i64 last, const std::function<std::vector<i64>()>& sample) {
        std::vector<i64> values(count);
        if (is_random_) {
            bool recording = std::exchange(recording_, false);
            values = sample();
            recording_ = recording;
            std::sort(values.begin(), values.end());
        }
        for (i64 index = 0, previous = -1; index < count; previous = values[index++]) {
            i64 widest = last - (count - index) - previous;
            if (is_random_) note(values[index] - previous - 1, widest);
            else values[index] = previous + 1 + integer(0, widest);
        }
        return values;
    }

    std::optional<detail::Random> random_;
    bool is_random_ = false, recording_ = false;
    u64 cap_ = 0, capped_ = 0, limit_ = 0;
    std::vector<u64> given_, record_;  // the record has each choice's rank, then its highest rank
};

namespace detail {

// Runs the generator's function with standard output in a file, from which each case is read back.
class Driver {
public:
    Driver(std::vector<std::string> args, std::function<void(Choices&)> make) : make_(std::move(make)) {
        c_.args = std::move(args);
    }

    const std::string& draw(u64 seed, u64 cap, bool recording) {
        c_.random_.emplace(seed);
        c_.is_random_ = true, c_.recording_ = recording, c_.cap_ = cap, c_.capped_ = cap ? 1000 : 0;
        for (int attempt = 0; attempt < 100000; attempt++) {
            if (run() == made) return text_;
        }
        throw std::runtime_error("`require` discarded 100000 random cases in a row");
    }

    // The resident side of hardcase's protocol.
    void serve() {
        // Being in the binary is also how hardcase tells a kit program from a plain one.
        static const char* volatile greeting = "hardcase-kit/1 generator\n";
        requests_ = fdopen(3, "rb"), replies_ = fdopen(dup(3), "wb");
        demand(requests_ && replies_, "descriptor 3 is not open");
        send(std::string(greeting));
        for (u64 request; std::fflush(replies_) == 0 && (request = number()) != 0;) {
            if (request == 1) {
                u64 seed = number(), cap = number();
                draw(seed, cap, number() == 1);
                send_case(made);
            } else if (request == 2) {
                u64 fill = number();
                read_ranks();
                send_case(replay(fill));
            } else {
                walk();
            }
        }
    }

private:
    Ending run() {
        Ending ending = made;
        c_.record_.clear();
        try {
            make_(c_);
        } catch (Ending abandoned) {
            ending = abandoned;
        }
        std::cout.flush();
        std::fflush(stdout);
        struct stat printed;
        demand(fstat(1, &printed) == 0, "standard output is closed");
        text_.resize(printed.st_size);
        bool taken = pread(1, text_.data(), text_.size(), 0) == printed.st_size && ftruncate(1, 0) == 0;
        demand(taken && lseek(1, 0, SEEK_SET) == 0, "cannot read back what was printed");
        return ending;
    }

    Ending replay(u64 fill) {
        c_.random_ = fill ? std::optional<Random>(fill) : std::nullopt;
        c_.is_random_ = false, c_.recording_ = true;
        return run();
    }

    void walk() {
        u64 steps = number(), skip = number(), stride = number(), count = 0, sent = 0;
        read_ranks();
        for (Ending ending = made; steps-- > 0 && sent < (1 << 20) && ending != too_many_choices;) {
            ending = replay(0);
            if (ending == too_many_choices || (ending == made && skip == 0)) sent += send_case(ending);
            if (ending == made) count++, skip = (skip ? skip : stride) - 1;
            std::size_t kept = c_.record_.size();
            while (kept > 0 && c_.record_[kept - 2] == c_.record_[kept - 1]) kept -= 2;
            c_.given_.clear();
            for (std::size_t at = 0; at < kept; at += 2) c_.given_.push_back(c_.record_[at]);
            if (kept == 0) break;
            c_.given_.back()++;
        }
        for (u64 value : {u64{0}, count, u64{!c_.given_.empty()}}) send(value);
        send(c_.given_);
    }

    u64 number() {
        u64 value = 0;
        return std::fread(&value, sizeof value, 1, requests_) == 1 ? value : 0;
    }

    void read_ranks() {
        c_.limit_ = number();
        c_.given_.resize(number());
        for (u64& rank : c_.given_) rank = number();
    }

    void send(u64 value) { std::fwrite(&value, sizeof value, 1, replies_); }

    template <class Items>
    void send(const Items& items) {
        send(u64{items.size()});
        if (!items.empty()) std::fwrite(items.data(), sizeof items[0], items.size(), replies_);
    }

    u64 send_case(Ending ending) {
        send(u64{ending}), send(c_.record_), send(text_);
        return text_.size() + 8 * c_.record_.size();
    }

    std::function<void(Choices&)> make_;
    Choices c_;
    std::string text_;
    std::FILE *requests_ = nullptr, *replies_ = nullptr;
};

}  // namespace detail

// Runs a generator, and returns the exit code for main. Under hardcase it stays resident, so `make` must depend on
// nothing but its choices and arguments.
inline int generator(int argc, char** argv, std::function<void(Choices&)> make) {
    std::vector<std::string> args(argv + 1, argv + argc);
    try {
        if (std::getenv("HARDCASE_RESIDENT")) return detail::Driver(args, make).serve(), 0;
        std::optional<detail::u64> seed = args.empty() ? std::nullopt : detail::parse_seed(args.back());
        if (!seed) return std::fputs("usage: [ARGS...] SEED, where SEED is an unsigned integer\n", stderr), 2;
        std::FILE *output = fdopen(dup(1), "wb"), *printed = std::tmpfile();
        detail::demand(output && printed && dup2(fileno(printed), 1) == 1, "cannot create a temporary file");
        std::string text = detail::Driver({args.begin(), args.end() - 1}, make).draw(*seed, 0, false);
        return std::fwrite(text.data(), 1, text.size(), output) != text.size() || std::fclose(output) != 0;
    } catch (const std::exception& error) {
        return std::fprintf(stderr, "%s\n", error.what()), 1;
    }
}

}  // namespace hardcase
