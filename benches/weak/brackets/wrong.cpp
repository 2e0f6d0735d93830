// Each value of WRONG gives another wrong solution.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int t, best = 0;
    cin >> t;
    for (string s; cin >> s;) {
        int n = s.size(), depth = 0, start = 0, pairs = 0;
        vector<int> ending(WRONG == 1 ? 100001 : n + 1);
        if (WRONG != 2) best = 0;
        for (int i = 1; i <= n; i++) {
            int before = i - 2 - ending.at(i - 1);
            if (s[i - 1] == 'b' && before >= 0 && s[before] == 'a') {
                ending.at(i) = i - before + (WRONG == 3 ? 0 : ending[before]), pairs++;
            }
            if ((depth += s[i - 1] == 'a' ? 1 : -1) < 0) depth = 0, start = i;
            if (WRONG != 4 || depth == 0) best = max(best, WRONG == 4 ? i - start : ending.at(i));
            volatile int level = 0;
            for (int j = i - 1; WRONG == 5 && j < n && level >= 0; j++) level += s[j] == 'a' ? 1 : -1;
        }
        cout << (WRONG == 6 ? 2 * pairs : WRONG == 7 && !best ? -1 : best) << '\n';
    }
}
