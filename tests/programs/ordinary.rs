//! Solutions of tree problems that are no games: `ordinary PROBLEM FAULT`. With the fault `none` they are right.

use std::io::Read;

/// Nodes count from 0. The input is `n q`, the edges with weights, a value for each node, and pairs of nodes.
struct Test {
    edges: Vec<(usize, usize, i64)>,
    values: Vec<i64>,
    queries: Vec<(usize, usize)>,
    /// Parents first.
    order: Vec<usize>,
    parent: Vec<usize>,
    depth: Vec<usize>,
    /// From node 0, by weight.
    distance: Vec<i64>,
}

impl Test {
    fn read() -> Self {
        let mut text = String::new();
        std::io::stdin().read_to_string(&mut text).unwrap();
        let mut numbers = text.split_whitespace().map(|word| word.parse::<i64>().unwrap());
        let mut next = || numbers.next().unwrap();
        let (nodes, queries) = (next() as usize, next());
        let edges: Vec<_> = (1..nodes).map(|_| (next() as usize - 1, next() as usize - 1, next())).collect();
        let values = (0..nodes).map(|_| next()).collect();
        let queries = (0..queries).map(|_| (next() as usize - 1, next() as usize - 1)).collect();
        let mut near = vec![Vec::new(); nodes];
        for &(a, b, weight) in &edges {
            near[a].push((b, weight));
            near[b].push((a, weight));
        }
        let (mut order, mut parent, mut depth, mut distance) =
            (vec![0], vec![0; nodes], vec![0; nodes], vec![0; nodes]);
        for index in 0..nodes {
            let (node, above) = (order[index], parent[order[index]]);
            for &(child, weight) in near[node].iter().filter(|(child, _)| *child != above) {
                (parent[child], depth[child], distance[child]) = (node, depth[node] + 1, distance[node] + weight);
                order.push(child);
            }
        }
        Self { edges, values, queries, order, parent, depth, distance }
    }

    fn upward(&self) -> impl Iterator<Item = (usize, usize)> {
        self.order[1..].iter().rev().map(|&node| (node, self.parent[node]))
    }

    fn subtree_sums(&self, mut sums: Vec<i64>) -> Vec<i64> {
        self.upward().for_each(|(node, parent)| sums[parent] += sums[node]);
        sums
    }

    fn diameter(&self, fault: &str) -> Vec<i64> {
        let (mut deepest, mut longest) = (self.distance.clone(), 0);
        for (node, parent) in self.upward() {
            if fault != "through-the-root" || parent == 0 {
                longest = longest.max(deepest[node] + deepest[parent] - 2 * self.distance[parent]);
            }
            deepest[parent] = deepest[parent].max(deepest[node]);
        }
        vec![if fault == "overflow" { i64::from(longest as i32) } else { longest }]
    }

    fn common_ancestors(&self, fault: &str) -> Vec<i64> {
        let meet = |&(mut a, mut b): &(usize, usize)| {
            if fault == "same-node" && a == b {
                return self.parent[a] as i64 + 1;
            }
            while a != b {
                let is_swapped = self.depth[a] < self.depth[b] && fault != "never-swaps";
                (a, b) = if is_swapped || a == 0 { (a, self.parent[b]) } else { (self.parent[a], b) };
            }
            a as i64 + 1
        };
        self.queries.iter().map(meet).collect()
    }

    fn heaviest_subtree(&self, fault: &str) -> Vec<i64> {
        let sums = self.subtree_sums(self.values.clone()).into_iter();
        let sums = sums.map(|sum| if fault == "overflow" { i64::from(sum as i32) } else { sum });
        vec![sums.fold(if fault == "starts-at-zero" { 0 } else { i64::MIN }, i64::max)]
    }

    fn distance_sums(&self, fault: &str) -> Vec<i64> {
        let sizes = self.subtree_sums(vec![1; self.order.len()]);
        let mut sums = vec![self.depth.iter().sum::<usize>() as i64; sizes.len()];
        for &node in &self.order[1..] {
            let all = if fault == "parents-size" { sizes[self.parent[node]] } else { sizes[0] };
            sums[node] = sums[self.parent[node]] + all - 2 * sizes[node];
        }
        sums
    }

    fn matching(&self, fault: &str) -> Vec<i64> {
        let in_turn: Vec<(usize, usize)> = match fault {
            "greedy" => self.edges.iter().map(|&(a, b, _)| (a, b)).collect(),
            _ => self.upward().collect(),
        };
        let mut is_taken = vec![false; self.order.len()];
        for (a, b) in in_turn {
            if !is_taken[a] && !is_taken[b] {
                (is_taken[a], is_taken[b]) = (true, true);
            }
        }
        vec![is_taken.iter().filter(|&&taken| taken).count() as i64 / 2]
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let (test, fault) = (Test::read(), arguments[2].as_str());
    assert!(fault != "crash");
    while fault == "slow" && test.order.len() > 20 {
        std::thread::park();
    }
    let answers = match arguments[1].as_str() {
        "diameter" => test.diameter(fault),
        "ancestors" => test.common_ancestors(fault),
        "subtrees" => test.heaviest_subtree(fault),
        "rerooting" => test.distance_sums(fault),
        _ => test.matching(fault),
    };
    println!("{}", answers.iter().map(i64::to_string).collect::<Vec<_>>().join("\n"));
}
