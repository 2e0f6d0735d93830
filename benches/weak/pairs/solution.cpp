#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    long long k, count = 0;
    scanf("%d %lld", &n, &k);
    vector<long long> a(n);
    for (auto &x : a) scanf("%lld", &x);
    sort(a.begin(), a.end());
    int j = n - 1;
    for (int i = 0; i < j; i++) {
        while (j > i && a[i] + a[j] > k) j--;
        count += j - i;
    }
    printf("%lld\n", count);
}
