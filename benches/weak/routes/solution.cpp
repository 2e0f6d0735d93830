#include <bits/stdc++.h>
using namespace std;

const long long INF = 1e18;
vector<pair<int, int>> roads[100005];

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    while (m--) {
        int u, v, w;
        scanf("%d %d %d", &u, &v, &w);
        roads[u].push_back({v, w});
        roads[v].push_back({u, w});
    }
    vector<long long> best(n + 1, INF);
    priority_queue<pair<long long, int>> open;
    open.push({best[1] = 0, 1});
    while (!open.empty()) {
        auto [length, u] = open.top();
        open.pop();
        if (-length > best[u]) continue;
        for (auto [v, w] : roads[u])
            if (best[u] + w < best[v]) {
                best[v] = best[u] + w;
                open.push({-best[v], v});
            }
    }
    printf("%lld\n", best[n] == INF ? -1 : best[n]);
}
