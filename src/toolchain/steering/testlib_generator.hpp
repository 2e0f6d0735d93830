// Stands in the place of a generator's testlib.h, which it includes. Each call of `rnd` becomes choices.
#ifndef HARDCASE_TESTLIB_GENERATOR_HPP
#define HARDCASE_TESTLIB_GENERATOR_HPP
#include "hardcase_pattern.hpp"
#include "hardcase_random.hpp"

#undef shuffle
#define shuffle hardcase_real_shuffle
#include "hardcase_real_testlib.h"
#undef shuffle
#define shuffle hardcase_shuffle

namespace hardcase_steering {

// Its methods are templates, so that it asks of the real class only what the generator does.
template <class Real> class Random {
    Real own;
    Real *shared = nullptr;

    Real &source() { return shared ? *shared : own; }

    template <class T, class Bound> T within(T real, Bound from, Bound to, unsigned site) {
        if constexpr (std::is_integral<T>::value) {
            return choose(from, to, real, site);
        } else {
            const double steps = 1LL << 53;
            double step = std::min(steps - 1, std::max(0.0, std::round((real - from) / (to - from) * steps)));
            double fraction = double(choose(0, wide(steps) - 1, wide(step), site, HARDCASE_REAL)) / steps;
            return is_recording() ? real : fraction * (to - from) + from;
        }
    }

    template <class T, class Size> T below(T real, Size size, unsigned site) {
        return within(real, T(0), T(T(size) - std::is_integral<T>::value), site);
    }

    std::string spelt(const std::string &pattern, const std::string &real, unsigned site) {
        std::string made;
        Pattern::of(pattern).spell(made, is_recording() ? &real : nullptr, site);
        return made;
    }

    template <class Iterator, class Draw> auto picked(Iterator first, Iterator last, unsigned site, Draw draw) {
        int size = std::distance(first, last);
        std::advance(first, below(real([&] { return draw(size); }), size, site));
        return typename std::iterator_traits<Iterator>::value_type(*first);
    }

    template <class T>
    std::vector<T> arranged(long long size, long long count, T first, const std::vector<T> &real, unsigned site) {
        std::vector<long long> offsets;
        for (T value : real) offsets.push_back(value - first);
        std::vector<T> values;
        for (long long offset : arrange(size, count, offsets, site, [](long long, long long) {}))
            values.push_back(first + offset);
        return values;
    }

    template <class T> std::vector<T> split(int size, T sum, T least, const std::vector<T> &real, unsigned site) {
        std::vector<T> parts;
        T spare = sum - least * size;
        for (int part = 0; part < size; part++) {
            T extra = choose(part + 1 < size ? 0 : spare, spare, is_recording() ? real[part] - least : 0, site);
            parts.push_back(least + extra);
            spare -= extra;
        }
        return parts;
    }

public:
    Random() {}
    explicit Random(Real &real) : shared(&real) {}
    Random(const Random &other) : own(other.shared ? *other.shared : other.own) {}

    operator Real &() { return source(); }

    template <class... Seed> void setSeed(Seed... seed) { source().setSeed(seed...); }

#define HARDCASE_DRAWN(call) real([&] { return source().call; })

    template <class = void> double next() { return within(HARDCASE_DRAWN(next()), 0.0, 1.0, HARDCASE_SITE); }

    template <class First, class... Rest> auto next(const First &first, Rest... rest) {
        auto drawn = HARDCASE_DRAWN(next(first, rest...));
        using T = decltype(drawn);
        if constexpr (std::is_same<First, std::string>::value) {
            return spelt(first, drawn, HARDCASE_SITE);
        } else if constexpr (std::is_same<T, std::string>::value) {
            std::string pattern(snprintf(nullptr, 0, first, rest...), 0);
            snprintf(&pattern[0], pattern.size() + 1, first, rest...);
            return spelt(pattern, drawn, HARDCASE_SITE);
        } else if constexpr (sizeof...(Rest) == 0) {
            return below(drawn, first, HARDCASE_SITE);
        } else {
            return within(drawn, T(first), T(rest)..., HARDCASE_SITE);
        }
    }

    template <class = void> double wnext(int weight) {
        return within(HARDCASE_DRAWN(wnext(weight)), 0.0, 1.0, HARDCASE_SITE);
    }

    template <class Size> auto wnext(Size size, int weight) {
        return below(HARDCASE_DRAWN(wnext(size, weight)), size, HARDCASE_SITE);
    }

    template <class From, class To> auto wnext(From from, To to, int weight) {
        auto drawn = HARDCASE_DRAWN(wnext(from, to, weight));
        return within(drawn, decltype(drawn)(from), decltype(drawn)(to), HARDCASE_SITE);
    }

    template <class Items> auto any(const Items &items) {
        return picked(items.begin(), items.end(), HARDCASE_SITE, [&](int size) { return source().next(size); });
    }

    template <class Iterator> auto any(Iterator first, Iterator last) {
        return picked(first, last, HARDCASE_SITE, [&](int size) { return source().next(size); });
    }

    template <class Items> auto wany(const Items &items, int weight) {
        return picked(items.begin(), items.end(), HARDCASE_SITE,
                      [&](int size) { return source().wnext(size, weight); });
    }

    template <class Iterator> auto wany(Iterator first, Iterator last, int weight) {
        return picked(first, last, HARDCASE_SITE, [&](int size) { return source().wnext(size, weight); });
    }

    template <class T> std::vector<T> perm(T size) {
        return arranged(size, size, T(0), HARDCASE_DRAWN(perm(size)), HARDCASE_SITE);
    }

    template <class T, class E> std::vector<E> perm(T size, E first) {
        return arranged(size, size, first, HARDCASE_DRAWN(perm(size, first)), HARDCASE_SITE);
    }

    template <class T> std::vector<T> distinct(int size, T upper) {
        return arranged(upper, size, T(0), HARDCASE_DRAWN(distinct(size, upper)), HARDCASE_SITE);
    }

    template <class T> std::vector<T> distinct(int size, T from, T to) {
        if (size > wide(to) - from + 1) hardcase_discard("distinct: the range has too few values");
        return arranged(wide(to) - from + 1, size, from, HARDCASE_DRAWN(distinct(size, from, to)), HARDCASE_SITE);
    }

    template <class T> std::vector<T> partition(int size, T sum) {
        return split(size, sum, T(1), HARDCASE_DRAWN(partition(size, sum)), HARDCASE_SITE);
    }

    template <class T> std::vector<T> partition(int size, T sum, T least) {
        return split(size, sum, least, HARDCASE_DRAWN(partition(size, sum, least)), HARDCASE_SITE);
    }

#undef HARDCASE_DRAWN
};

}  // namespace hardcase_steering

using hardcase_random_t = hardcase_steering::Random<decltype(rnd)>;
static hardcase_random_t hardcase_rnd(rnd);

template <class Iterator, class Order = std::vector<long long>> void hardcase_shuffle(Iterator first, Iterator last) {
    hardcase_steering::reorder(first, last, HARDCASE_SITE,
                               [](Order &order) { hardcase_real_shuffle(order.begin(), order.end()); });
}

#define random_t hardcase_random_t
#define rnd hardcase_rnd
#endif
