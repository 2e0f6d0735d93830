#!/usr/bin/env bash
# stress_loop.sh FOLDER CASES GENERATOR REFERENCE SOLUTION [INTERPRETER]: the usual stress loop, twice side by side.
cd "$1" || exit 2
loop() {
    for ((seed = $1; seed < $2; seed += 2)); do
        ${6:+"$6"} "$3" "$seed" >"in$1" && ${6:+"$6"} "$4" <"in$1" >"ans$1" && ${6:+"$6"} "$5" <"in$1" >"out$1" &&
            cmp -s "ans$1" "out$1" || return 1
    done
}
loop 0 "${@:2}" &
loop 1 "${@:2}" && wait $! && echo "all $2 pass"
