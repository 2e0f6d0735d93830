#!/usr/bin/env bash
# stress_loop.sh FOLDER CASES GENERATOR REFERENCE SOLUTION: the usual stress loop over three commands, twice side by side.
cd "$1" || exit 2
cases=$2
eval "generator=($3) reference=($4) solution=($5)"
loop() {
    for ((seed = $1; seed < cases; seed += 2)); do
        "${generator[@]}" "$seed" >"in$1" && "${reference[@]}" <"in$1" >"ans$1" && "${solution[@]}" <"in$1" >"out$1" &&
            cmp -s "ans$1" "out$1" || return 1
    done
}
loop 0 &
loop 1 && wait $! && echo "all $cases pass"
