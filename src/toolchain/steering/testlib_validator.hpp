// Stands in the place of a validator's testlib.h, which it includes. Each call of `inf` goes to a steered stream or, with
// steering switched off, as it is to the real one.
#ifndef HARDCASE_TESTLIB_VALIDATOR_HPP
#define HARDCASE_TESTLIB_VALIDATOR_HPP
#include "hardcase_real_testlib.h"

#include "hardcase_stream.hpp"
#include <type_traits>
#include <utility>

namespace hardcase_steering {

static Stream steered;

// A template, so that a method that this testlib lacks is an error only where it is called.
template <class... Given> typename std::enable_if<sizeof...(Given) >= 0, InStream &>::type real() { return inf; }

// A setting of the real stream, or one with no effect if this testlib lacks it.
#define HARDCASE_SETTING(T, name)                                                                                      \
    template <class Real> static auto name##_of(Real &stream, int) -> decltype((stream.name)) { return stream.name; }  \
    template <class Real> static T &name##_of(Real &, long) { return *new T(); }                                       \
    T &name = name##_of(inf, 0);

// It has no frame, so that a site is a place in the validator.
#define HARDCASE_EITHER(name)                                                                                          \
    template <class... Given> __attribute__((always_inline)) inline auto name(Given &&...given) {                      \
        using Result = decltype(real<Given...>().name(std::forward<Given>(given)...));                                 \
        if (hardcase_state.mode == HARDCASE_OFF) return real<Given...>().name(std::forward<Given>(given)...);          \
        return static_cast<Result>(steered.name(std::forward<Given>(given)...));                                       \
    }
#define HARDCASE_ONE_AND_LIST(name) HARDCASE_EITHER(name) HARDCASE_EITHER(name##s)
#define HARDCASE_ONE_LIST_AND_TO(name) HARDCASE_ONE_AND_LIST(name) HARDCASE_EITHER(name##To)

template <class... Message> void hardcase_ensuref(bool holds, const char *format, Message... message) {
    if (!holds) ::quitf(_fail, format, message...);
    hardcase_state.passed++;
}

struct Either {
    HARDCASE_SETTING(bool, strict)
    HARDCASE_SETTING(size_t, maxTokenLength)
    HARDCASE_SETTING(size_t, maxFileSize)

    HARDCASE_ONE_AND_LIST(readInt)
    HARDCASE_ONE_AND_LIST(readInteger)
    HARDCASE_ONE_AND_LIST(readLong)
    HARDCASE_ONE_AND_LIST(readUnsignedLong)
    HARDCASE_ONE_AND_LIST(readDouble)
    HARDCASE_ONE_AND_LIST(readReal)
    HARDCASE_ONE_AND_LIST(readStrictDouble)
    HARDCASE_ONE_AND_LIST(readStrictReal)
    HARDCASE_ONE_LIST_AND_TO(readToken)
    HARDCASE_ONE_LIST_AND_TO(readWord)
    HARDCASE_ONE_LIST_AND_TO(readLine)
    HARDCASE_ONE_LIST_AND_TO(readString)
    HARDCASE_EITHER(readSpace)
    HARDCASE_EITHER(readEoln)
    HARDCASE_EITHER(readEof)
    HARDCASE_EITHER(nextLine)
    HARDCASE_EITHER(readChar)
    HARDCASE_EITHER(nextChar)
    HARDCASE_EITHER(skipChar)
    HARDCASE_EITHER(curChar)
    HARDCASE_EITHER(unreadChar)
    HARDCASE_EITHER(skipBlanks)
    HARDCASE_EITHER(eof)
    HARDCASE_EITHER(seekEof)
    HARDCASE_EITHER(eoln)
    HARDCASE_EITHER(seekEoln)
    HARDCASE_EITHER(setTestCase)
    HARDCASE_EITHER(quit)
    HARDCASE_EITHER(quitf)

    template <class... Message> void hardcase_ensuref(bool holds, const char *format, Message... message) {
        hardcase_steering::hardcase_ensuref(holds, format, message...);
    }
};

}  // namespace hardcase_steering

static hardcase_steering::Either hardcase_inf;
using hardcase_steering::hardcase_ensuref;

#define InStream hardcase_steering::Either
#define inf hardcase_inf
#undef ensuref
#define ensuref hardcase_ensuref
#undef ensure
#define ensure(...) hardcase_ensuref(bool(__VA_ARGS__), "Condition failed: \"%s\"", #__VA_ARGS__)

// Each of the validator's own calls stays one site.
#ifdef __clang__
#pragma clang optimize off
#else
#pragma GCC optimize("O0")
#endif
#endif
