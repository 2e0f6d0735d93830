// Each value of WRONG gives another wrong solution.
#include <bits/stdc++.h>
using namespace std;

void quicksort(int *from, int *to) {
    if (to - from < 2) return;
    int *middle = partition(from + 1, to, [&](int x) { return x < *from; }) - 1;
    swap(*from, *middle), quicksort(from, middle), quicksort(middle + 1, to);
}

int main() {
    int n, k;
    cin >> n >> k;
    vector<int> a(n);
    for (int &x : a) cin >> x;
    if (WRONG == 1) quicksort(a.data(), a.data() + n);
    sort(a.begin(), a.end());
    if (WRONG == 2) a.erase(unique(a.begin(), a.end()), a.end()), n = a.size();
    long long count = 0;
    for (int i = 0; i < n; i++) {
        if (WRONG == 3)
            for (volatile int j = i + 1; j < n && a[i] + a[j] <= k; j++) count++;
        else if (WRONG == 4)
            count += lower_bound(a.begin() + i + 1, a.end(), k - a[i]) - a.begin() - i - 1;
        else if (WRONG == 5)
            count += upper_bound(a.begin(), a.end(), k - a[i]) - a.begin() - (2 * a[i] < k);
        else
            count += upper_bound(a.begin() + i + 1, a.end(), k - a[i]) - a.begin() - i - 1;
    }
    if (WRONG == 7 && n == 1) count = a[0] <= k;
    cout << (WRONG == 5 ? count / 2 : WRONG == 6 ? int(count) : count) << '\n';
}
