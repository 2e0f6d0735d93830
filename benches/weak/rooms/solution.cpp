#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<pair<int, int>> all(n);
    for (auto &one : all) scanf("%d %d", &one.first, &one.second);
    sort(all.begin(), all.end(), [](auto a, auto b) {
        if (a.second == b.second) return a.first < b.first;
        return a.second < b.second;
    });
    int count = 0, free_from = 0;
    for (auto one : all)
        if (one.first >= free_from) {
            count++;
            free_from = one.second;
        }
    printf("%d\n", count);
}
