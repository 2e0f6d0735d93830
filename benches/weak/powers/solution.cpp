#include <bits/stdc++.h>
using namespace std;

int main() {
    long long a, n, m, sum = 0, power = 1;
    cin >> a >> n >> m;
    for (int bit = 40; bit >= 0; bit--) {
        sum = sum * (power + 1) % m;
        power = power * power % m;
        if (n >> bit & 1) {
            sum = (sum + power) % m;
            power = power * a % m;
        }
    }
    cout << sum << '\n';
}
