// The largest sum of a subarray, as contestants write it: with all of the library included, and some of it used.
#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int count;
    cin >> count;
    vector<long long> values(count), endings;
    for (auto& value : values) cin >> value;
    set<long long> prefixes{0};
    long long sum = 0;
    for (long long value : values) {
        sum += value;
        endings.push_back(sum - *prefixes.begin());
        prefixes.insert(sum);
    }
    sort(endings.begin(), endings.end());
    cout << endings.back() << '\n';
}
