// Each value of WRONG gives another wrong solution.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    cin >> n;
    vector<array<int, 2>> all(n);
    for (auto &[end, start] : all) cin >> start >> end;
    if (WRONG == 1) stable_sort(all.begin(), all.end(), [](auto a, auto b) { return a[0] < b[0]; });
    else if (WRONG == 2) sort(all.begin(), all.end(), [](auto a, auto b) { return a[1] < b[1]; });
    else sort(all.begin(), all.end());
    if (WRONG == 3) all.erase(unique(all.begin(), all.end()), all.end());
    vector<char> is_taken(WRONG == 4 ? 1000001 : 0);
    vector<int> best(n);
    int count = 0, last = WRONG == 5 ? 1 : -1;
    for (int i = 0; i < int(all.size()); i++) {
        auto [end, start] = all[i];
        if (WRONG == 4) is_taken.at(end) = true;
        for (volatile int j = 0; WRONG == 6 && j < i; j++) best[i] = max(best[i], best[j] + (all[j][0] <= start));
        if (start >= last && (WRONG != 7 || start < end)) count++, last = end;
    }
    cout << count << '\n';
}
