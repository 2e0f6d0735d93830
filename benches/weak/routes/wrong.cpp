// Each value of WRONG gives another wrong solution.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, m;
    cin >> n >> m;
    vector<map<int, int>> roads(WRONG == 1 ? 100000 : n + 1);
    for (int u, v, w; cin >> u >> v >> w;) {
        if (WRONG != 2 && roads.at(u).count(v)) w = min(w, roads[u][v]);
        roads.at(u)[v] = w;
        if (WRONG != 3) roads.at(v)[u] = w;
    }
    const long long far = WRONG == 4 ? INT_MAX : 1e18;
    vector<long long> best(n + 1, far);
    set<pair<long long, int>> open{{best[1] = 0, 1}};
    while (!open.empty()) {
        auto [length, u] = *open.begin();
        open.erase(open.begin());
        for (volatile int other = 1; WRONG == 5 && other <= n; other++) length = min(length, best[u]);
        for (auto [v, w] : roads[u])
            if (WRONG == 6 ? best[v] == far : length + w < best[v]) open.insert({best[v] = length + w, v});
    }
    cout << (best[n] == far && WRONG != 7 ? -1 : best[n]) << '\n';
}
