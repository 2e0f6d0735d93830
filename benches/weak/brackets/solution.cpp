#include <bits/stdc++.h>
using namespace std;

char s[200005];

int main() {
    int t;
    scanf("%d", &t);
    vector<int> open;
    while (t--) {
        scanf("%s", s);
        open.assign(1, -1);
        int best = 0;
        for (int i = 0; s[i]; i++) {
            if (s[i] == 'b') open.pop_back();
            if (s[i] == 'a' || open.empty()) open.push_back(i);
            else best = max(best, i - open.back());
        }
        printf("%d\n", best);
    }
}
