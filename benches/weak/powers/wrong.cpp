// Each value of WRONG gives another wrong solution.
#include <bits/stdc++.h>
using namespace std;

long long a, n, m;

long long power(long long e) {
    if (!e) return WRONG == 1 && !a ? 0 : 1;
    long long half = power(e / 2);
    return WRONG == 2 ? half * half * (e % 2 ? a : 1) % m : half * half % m * (e % 2 ? a : 1) % m;
}

long long sum(long long count) {
    if (count == 1) return WRONG == 3 ? 1 : power(0) % m;
    if (count % 2) return (sum(count - 1) + power(count - 1)) % m;
    return WRONG == 4 ? (sum(count / 2) + sum(count / 2) * power(count / 2)) % m
                      : sum(count / 2) * (1 + power(count / 2)) % m;
}

int main() {
    cin >> a >> n >> m;
    if (WRONG == 5) n = max(1, int(n));
    if (WRONG == 6 && a == 1) return cout << n << '\n', 0;
    cout << (WRONG == 7 && sum(n) == 0 ? m : sum(n)) << '\n';
}
