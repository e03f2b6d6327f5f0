//! `mistakes PROBLEM FAULT` solves a test plainly: rightly for fault 0, and with a well-known mistake for 1 and 2.

use std::collections::BTreeSet;

struct Input {
    numbers: std::vec::IntoIter<usize>,
    fault: usize,
}

/// For each node, its neighbours and the values of the edges to them.
type Tree = Vec<Vec<(usize, usize)>>;

impl Input {
    fn next(&mut self) -> usize {
        self.numbers.next().unwrap()
    }

    /// Entry 0 is a stand-in, so that nodes count from 1.
    fn list(&mut self, count: usize) -> Vec<usize> {
        [0].into_iter().chain((0..count).map(|_| self.next())).collect()
    }

    fn tree(&mut self, count: usize, has_values: bool) -> Tree {
        let mut tree = vec![Vec::new(); count + 1];
        for _ in 1..count {
            let [a, b] = [self.next(), self.next()];
            let value = if has_values { self.next() } else { 1 };
            tree[a].push((b, value));
            tree[b].push((a, value));
        }
        tree
    }

    fn cases(&mut self, solve: fn(&mut Self, usize) -> String) -> String {
        (1..=self.next()).map(|case| solve(self, case)).collect::<Vec<_>>().join("\n")
    }
}

fn children(tree: &Tree, node: usize, from: usize) -> impl Iterator<Item = (usize, usize)> {
    tree[node].iter().copied().filter(move |&(next, _)| next != from)
}

/// Each node with its parent and depth, parents first.
fn walk(tree: &Tree, root: usize, from: usize) -> Vec<[usize; 3]> {
    let mut order = vec![[root, from, 0]];
    let mut done = 0;
    while let Some(&[node, parent, depth]) = order.get(done) {
        order.extend(children(tree, node, parent).map(|(child, _)| [child, node, depth + 1]));
        done += 1;
    }
    order
}

fn distances(tree: &Tree, root: usize) -> Vec<usize> {
    let mut distances = vec![0; tree.len()];
    walk(tree, root, usize::MAX).into_iter().for_each(|[node, _, depth]| distances[node] = depth);
    distances
}

fn height(tree: &Tree, root: usize) -> usize {
    walk(tree, root, 0).last().unwrap()[2]
}

fn diameter(tree: &Tree) -> usize {
    height(tree, walk(tree, 1, 0).last().unwrap()[0])
}

/// 1: only u changes parity. 2: even depths count.
fn move_the_coins(input: &mut Input) -> String {
    let count = input.next();
    let piles = input.list(count);
    let tree = input.tree(count, false);
    let queries = input.next();
    let order = walk(&tree, 1, 0);
    let depths = distances(&tree, 1);
    let query = |_| {
        let [u, v] = [input.next(), input.next()];
        let parent = order.iter().find(|entry| entry[0] == u).unwrap()[1];
        let below: BTreeSet<usize> = walk(&tree, u, parent).into_iter().map(|entry| entry[0]).collect();
        let flips = |node: usize| {
            depths[u] % 2 == depths[v] % 2 && if input.fault == 1 { node == u } else { below.contains(&node) }
        };
        let counts = |&node: &usize| (depths[node] % 2 == 1) ^ flips(node) ^ (input.fault == 2);
        let value = (1..=count).filter(counts).fold(0, |value, node| value ^ piles[node]);
        if below.contains(&v) {
            "INVALID"
        } else if value == 0 {
            "NO"
        } else {
            "YES"
        }
    };
    (0..queries).map(query).collect::<Vec<_>>().join("\n")
}

/// 1: the classes go by the root's parity. 2: exchanges within a class are forgotten.
fn sagheer(input: &mut Input) -> String {
    let count = input.next();
    let piles = input.list(count);
    let mut tree = vec![Vec::new(); count + 1];
    (2..=count).for_each(|child| tree[input.next()].push((child, 1)));
    let depths = distances(&tree, 1);
    let parity = if input.fault == 1 { 1 } else { height(&tree, 1) % 2 };
    let is_live = |node: usize| depths[node] % 2 == parity;
    let value = (1..=count).filter(|&node| is_live(node)).fold(0, |value, node| value ^ piles[node]);
    let wins = |&(a, b): &(usize, usize)| {
        if is_live(a) == is_live(b) { value == 0 && input.fault != 2 } else { piles[a] ^ piles[b] == value }
    };
    (1..=count).flat_map(|b| (1..b).map(move |a| (a, b))).filter(wins).count().to_string()
}

/// 1: it is taken for staircase Nim. 2: it prints 0.
fn move_the_coins_2(input: &mut Input, _: usize) -> String {
    let count = input.next();
    let tree = input.tree(count, false);
    let piles = input.list(count);
    let term = |[node, _, depth]: [usize; 3]| {
        if input.fault == 1 { piles[node] * (depth % 2) } else { depth * (piles[node] % 2) }
    };
    let is_lost =
        |root: usize| input.fault != 2 && walk(&tree, root, 0).into_iter().map(term).fold(0, |a, b| a ^ b) == 0;
    (1..=count).rev().fold(0, |sum, root| (sum + usize::from(is_lost(root))) * 2 % 1_000_000_007).to_string()
}

/// 1: the core's parity is dropped. 2: only the pins are fused, and not the nodes between them.
fn mashtali(input: &mut Input) -> String {
    fn branch(tree: &Tree, node: usize, from: usize, pins: usize, fault: usize) -> (usize, bool) {
        let mut own = (0, node <= pins);
        for (value, has_pin) in children(tree, node, from).map(|(child, _)| branch(tree, child, node, pins, fault)) {
            own.0 ^= if has_pin { value ^ usize::from(fault != 1) } else { value + 1 };
            own.1 |= has_pin && fault != 2;
        }
        own
    }
    let count = input.next();
    let tree = input.tree(count, false);
    (1..=count).map(|pins| if branch(&tree, 1, 0, pins, input.fault).0 == 0 { '2' } else { '1' }).collect()
}

/// 1: a weight is a chain of edges. 2: it is taken modulo 2.
fn game_of_cs(input: &mut Input, case: usize) -> String {
    fn value(tree: &Tree, node: usize, from: usize, fault: usize) -> usize {
        children(tree, node, from).fold(0, |sum, (child, weight)| {
            let below = value(tree, child, node, fault);
            sum ^ match fault {
                1 => below + weight,
                2 => below + weight % 2,
                _ if weight == 1 => below + 1,
                _ => below ^ (weight % 2),
            }
        })
    }
    let count = input.next();
    format!(
        "Case {case}: {}",
        if value(&input.tree(count, true), 0, usize::MAX, input.fault) == 0 { "Jolly" } else { "Emily" }
    )
}

/// 1: 1 is taken for white. 2: the picks come in the order of the visit.
fn combat(input: &mut Input) -> String {
    /// The subtree's value, and each pick in it with the value that it leaves.
    fn options(tree: &Tree, is_white: &[bool], node: usize, from: usize) -> (usize, Vec<(usize, usize)>) {
        let parts: Vec<_> = children(tree, node, from).map(|(child, _)| options(tree, is_white, child, node)).collect();
        let below = parts.iter().fold(0, |sum, part| sum ^ part.0);
        let inside =
            parts.iter().flat_map(|(value, picks)| picks.iter().map(move |&(pick, left)| (pick, left ^ value ^ below)));
        let picks: Vec<_> = is_white[node].then_some((node, below)).into_iter().chain(inside).collect();
        ((0..).find(|&value| picks.iter().all(|pick| pick.1 != value)).unwrap(), picks)
    }
    let count = input.next();
    let is_white: Vec<bool> =
        input.list(count).into_iter().map(|colour| colour == usize::from(input.fault == 1)).collect();
    let mut picks = options(&input.tree(count, false), &is_white, 1, 0).1;
    picks.retain(|pick| pick.1 == 0);
    picks.sort_by_key(|pick| if input.fault == 2 { 0 } else { pick.0 });
    if picks.is_empty() { "-1".to_owned() } else { picks.iter().map(|pick| format!("{}\n", pick.0)).collect() }
}

fn wins_from(tree: &Tree, node: usize, from: usize) -> bool {
    children(tree, node, from).any(|(child, _)| !wins_from(tree, child, node))
}

/// 1: a start of degree 1 is lost. 2: rerooting keeps a flag, where it needs a count.
fn ron(input: &mut Input) -> String {
    let [count, starts] = [input.next(), input.next()];
    let tree = input.tree(count, false);
    let mut by_flag = vec![true; count + 1];
    for [node, parent, _] in walk(&tree, 1, 0) {
        let down = wins_from(&tree, node, parent);
        by_flag[node] = down || (parent != 0 && !by_flag[parent]);
    }
    let fault = input.fault;
    let wins = |start: usize| {
        if fault == 2 { by_flag[start] } else { wins_from(&tree, start, 0) && (fault != 1 || tree[start].len() > 1) }
    };
    (0..starts).map(|_| if wins(input.next()) { "Ron\n" } else { "Hermione\n" }).collect()
}

/// 1: the first winning flight in the input's order. 2: the root is 1.
fn funny_game(input: &mut Input) -> String {
    let [count, start] = [input.next(), input.next()];
    let start = if input.fault == 2 { 1 } else { start };
    let tree = input.tree(count, false);
    let winning = children(&tree, start, 0).map(|(child, _)| child).filter(|&child| !wins_from(&tree, child, start));
    let flight = winning.min_by_key(|&child| if input.fault == 1 { 0 } else { child });
    flight.map_or("First player loses".to_owned(), |airport| format!("First player wins flying to airport {airport}"))
}

/// 1: even n, and no node with two leaves. 2: the root may be left unmatched.
fn black_and_white(input: &mut Input) -> String {
    let count = input.next();
    let tree = input.tree(count, false);
    let mut is_taken = vec![false; count + 1];
    is_taken[0] = input.fault != 2;
    let is_matched = walk(&tree, 1, 0)
        .into_iter()
        .rev()
        .all(|[node, parent, _]| is_taken[node] || !std::mem::replace(&mut is_taken[parent], true));
    let has_twins = tree.iter().any(|near| near.iter().filter(|(next, _)| tree[*next].len() == 1).count() > 1);
    if if input.fault == 1 { count.is_multiple_of(2) && !has_twins } else { is_matched } { "Second" } else { "First" }
        .to_owned()
}

/// 1: the diameter's edges are counted as nodes. 2: the height stands for it.
fn removing_coins(input: &mut Input) -> String {
    let count = input.next();
    let tree = input.tree(count, false);
    if [diameter(&tree) + 1, diameter(&tree), height(&tree, 1) + 1][input.fault] % 3 == 2 { "Second" } else { "First" }
        .to_owned()
}

/// 1: black less white edges. 2: doubles. Otherwise it has 100 binary places, which is enough for small trees.
fn chef(input: &mut Input, _: usize) -> String {
    const ONE: i128 = 1 << 100;
    fn value(tree: &Tree, node: usize, from: usize, fault: usize) -> i128 {
        let term = |(child, colour): (usize, usize)| {
            let sign = 1 - 2 * colour as i128;
            let below = sign * value(tree, child, node, fault);
            let moves = if fault == 1 { 1 } else { (1 - below.div_euclid(ONE)).max(1) };
            let exact = (below + moves * ONE) >> (moves - 1).min(126);
            sign * if fault == 2 { exact as f64 as i128 } else { exact }
        };
        children(tree, node, from).map(term).sum()
    }
    let count = input.next();
    let value = value(&input.tree(count, true), 1, 0, input.fault);
    [value > 0, value >= 0].map(|is_chef| if is_chef { "Chef" } else { "Ksen" }).join(" ")
}

/// 1: equal piles count as downhill. 2: any smaller neighbour wins.
fn stones(input: &mut Input) -> String {
    fn wins(tree: &Tree, piles: &[usize], node: usize, from: usize, fault: usize) -> bool {
        let mut lower =
            children(tree, node, from).filter(|&(next, _)| piles[next] < piles[node] + usize::from(fault == 1));
        lower.any(|(next, _)| fault == 2 || !wins(tree, piles, next, node, fault))
    }
    let count = input.next();
    let piles = input.list(count);
    let tree = input.tree(count, false);
    (1..=count).filter(|&start| wins(&tree, &piles, start, 0, input.fault)).map(|start| format!("{start} ")).collect()
}

/// 1: db must be below twice da. 2: the furthest node from Alice stands for the diameter.
fn tree_tag(input: &mut Input, _: usize) -> String {
    let [count, a, b, da, db] = [0; 5].map(|_| input.next());
    let tree = input.tree(count, false);
    let span = if input.fault == 2 { height(&tree, a) } else { diameter(&tree) };
    if distances(&tree, a)[b] <= da || span <= 2 * da || db + usize::from(input.fault == 1) <= 2 * da {
        "Alice"
    } else {
        "Bob"
    }
    .to_owned()
}

/// 1: a node that both reach at once is safe. 2: the runner never runs towards the chaser.
fn playing_tag(input: &mut Input) -> String {
    let [count, runner, chaser] = [0; 3].map(|_| input.next());
    let tree = input.tree(count, false);
    let [ran, chased] = [runner, chaser].map(|start| distances(&tree, start));
    let is_safe = |&node: &usize| {
        [ran[node] < chased[node], ran[node] <= chased[node], ran[node] + chased[runner] == chased[node]][input.fault]
    };
    ((1..=count).filter(is_safe).map(|node| chased[node]).max().unwrap() - 1).to_string()
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let input = &mut Input { numbers: numbers.into_iter(), fault: arguments[2].parse().unwrap() };
    let answer = match arguments[1].as_str() {
        "move-the-coins" => move_the_coins(input),
        "sagheer-apple-tree" => sagheer(input),
        "move-the-coins-2" => input.cases(move_the_coins_2),
        "mashtali" => mashtali(input),
        "game-of-cs" => input.cases(game_of_cs),
        "combat-on-a-tree" => combat(input),
        "ron-and-hermione" => ron(input),
        "funny-game" => funny_game(input),
        "black-and-white-tree" => black_and_white(input),
        "removing-coins" => removing_coins(input),
        "chef-tree-game" => input.cases(chef),
        "tree-game-stones" => stones(input),
        "tree-tag" => input.cases(tree_tag),
        _ => playing_tag(input),
    };
    println!("{answer}");
}
