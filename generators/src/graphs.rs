//! Trees and graphs on the vertices 1 to n, as lists of edges. An exhaustive run lists each
//! labelled one once.

use crate::choices::Choices;

impl Choices {
    /// A tree, drawn uniformly. It shrinks toward a star around vertex 1.
    #[track_caller]
    pub fn tree(&mut self, n: usize) -> Vec<(usize, usize)> {
        assert!(n >= 1, "tree(0): a tree needs a vertex");
        if n == 1 {
            return Vec::new();
        }
        // Decode a Prüfer sequence, always cutting off the lowest leaf. Vertex n is left to the
        // last.
        let mut parents: Vec<usize> = (2..n).map(|_| self.integer(1, n as i64) as usize).collect();
        parents.push(n);
        let mut children = vec![0usize; n + 1];
        for &parent in &parents {
            children[parent] += 1;
        }
        let mut scanned = 0;
        // A vertex below `scanned` that has just become a leaf.
        let mut freed = None;
        let mut edges = Vec::with_capacity(n - 1);
        for parent in parents {
            let leaf = freed.take().unwrap_or_else(|| {
                scanned += 1;
                while children[scanned] > 0 {
                    scanned += 1;
                }
                scanned
            });
            edges.push((leaf.min(parent), leaf.max(parent)));
            children[parent] -= 1;
            if children[parent] == 0 && parent < scanned {
                freed = Some(parent);
            }
        }
        edges
    }

    /// A graph with `m` edges and no loops or double edges, drawn uniformly. Each edge has its
    /// lower end first, and the list is sorted by the higher end: [`shuffle`](Choices::shuffle) it
    /// where the order matters.
    #[track_caller]
    pub fn graph(&mut self, n: usize, m: usize) -> Vec<(usize, usize)> {
        assert!(m <= pairs(n), "graph({n}, {m}): too many edges");
        edges_at(&self.subset(m, 0, pairs(n) as i64 - 1))
    }

    /// Like [`graph`](Choices::graph), but connected. A random one is a random tree with random
    /// further edges.
    #[track_caller]
    pub fn connected_graph(&mut self, n: usize, m: usize) -> Vec<(usize, usize)> {
        assert!(
            n >= 1 && (n - 1..=pairs(n)).contains(&m),
            "connected_graph({n}, {m}): no such graph exists"
        );
        let edges = edges_at(&self.ascending(m, pairs(n) as i64 - 1, |c| {
            let mut taken: Vec<i64> = c
                .tree(n)
                .iter()
                .map(|&(u, v)| (pairs(v - 1) + u - 1) as i64)
                .collect();
            taken.sort_unstable();
            let mut passed = 0;
            for free in c.subset(m - (n - 1), 0, pairs(n) as i64 - n as i64) {
                while passed < n - 1 && taken[passed] <= free + passed as i64 {
                    passed += 1;
                }
                taken.push(free + passed as i64);
            }
            taken
        }));
        if !self.is_random() {
            self.require(is_connected(n, &edges));
        }
        edges
    }
}

fn pairs(n: usize) -> usize {
    n * n.saturating_sub(1) / 2
}

/// The edges at ascending indices in the list (1,2), (1,3), (2,3), (1,4), ..., which is the same
/// for every n.
fn edges_at(indices: &[i64]) -> Vec<(usize, usize)> {
    let mut high = 2;
    let edge = |&index: &i64| {
        while pairs(high) <= index as usize {
            high += 1;
        }
        (index as usize - pairs(high - 1) + 1, high)
    };
    indices.iter().map(edge).collect()
}

fn is_connected(n: usize, edges: &[(usize, usize)]) -> bool {
    let mut leader: Vec<usize> = (0..=n).collect();
    let mut parts = n;
    for &(u, v) in edges {
        let [u, v] = [u, v].map(|mut vertex| {
            while leader[vertex] != vertex {
                leader[vertex] = leader[leader[vertex]];
                vertex = leader[vertex];
            }
            vertex
        });
        parts -= usize::from(u != v);
        leader[u] = v;
    }
    parts == 1
}
