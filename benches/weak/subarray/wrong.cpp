// Each value of WRONG gives another wrong solution.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    cin >> n;
    vector<long long> p(WRONG == 1 ? 100001 : n + 1);
    for (int i = 1; i <= n; i++) cin >> p.at(i), p[i] += p[i - 1];
    long long best = WRONG == 2 ? 0 : WRONG == 3 ? -999999999 : -4e18, low = 0;
    for (int i = 1; i <= n; i++) {
        if (WRONG == 4) low = *min_element(p.begin(), p.begin() + i);
        if (WRONG == 5 && i > 1000) low = max(low, p[i - 1000]);
        best = max(best, WRONG == 6 ? int(p[i] - low) : p[i] - low);
        if (WRONG != 7 || i > 1) low = min(low, p[i]);
    }
    cout << best << '\n';
}
