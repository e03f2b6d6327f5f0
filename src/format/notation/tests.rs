use std::fmt::Write;

use crate::experiment::Details;
use crate::format::{Format, Hints, Layout, Reading};
use crate::position::{Patch, Position};
use crate::testing::{problem, random_tree};
use crate::tree::{NodeId, Random, Rooted};
use crate::{Case, Error, Tree};

fn read(text: &str, layout: Option<Layout>) -> Result<Reading, Error> {
    Reading::only(text, Hints { problem: Some(problem("game-on-tree")), layout })
}

/// The tree as nested names from its root, or the error.
fn outcome(text: &str, layout: Option<Layout>) -> String {
    fn nested(tree: &Tree, rooted: &Rooted, node: NodeId) -> String {
        let children: Vec<_> = rooted.children(node).iter().map(|&child| nested(tree, rooted, child)).collect();
        if children.is_empty() {
            tree.name(node).to_string()
        } else {
            format!("{}({})", tree.name(node), children.join(" "))
        }
    }
    match read(text, layout) {
        Ok(Reading { cases, notation, .. }) => {
            let Position { tree, root, .. } = &cases[0].position;
            format!("{} as {notation}", nested(tree, &Rooted::new(tree, *root), *root))
        }
        Err(error) => format!("refused: {error}"),
    }
}

/// In `texts`, ` / ` is a line break.
fn table(texts: &[&str], layout: Option<Layout>) -> String {
    texts.iter().map(|text| format!("{text}\n    {}\n", outcome(&text.replace(" / ", "\n"), layout))).collect()
}

#[test]
fn each_notation_gives_its_tree_and_its_root() {
    insta::assert_snapshot!(table(
        &[
            "3 2 / 0 1 / 0 2",
            "3 2 / 1 3 / 2 4",
            "3,2 / 1,2 / 1,3",
            "id,parent / 0,-1 / 1,0 / 2,0",
            "ID;Parent_ID / 3;0 / 1;3 / ; / 2;3",
            "Staff / id\tparent / b\tNULL / a\tb",
            "| node | parent | / |---|---| / | b | | / | a | b |",
            "id parent / 2 1 / 3 1",
            "2, / 1,2 / 3,2",
            "2 -1 / 1 2 / 3 2",
            "parent,child / root,left / root,right",
            "child,parent / 1,2 / 0,2",
            "{1: [2, 3]}",
            "{'b': ['a'], 'a': []}",
            "{2: 3, 1: 3, 3: None}",
            "graph = {1: {2}, 2: {1, 3}, 3: {2}}",
            "{\"n\": 3, \"root\": 2, \"edges\": [[0, 1], [0, 2]]}",
            "Example 1: / Input: n = 3, edges = [[0,1],[0,2]], queries = [[1,2]] / Output: 2 / Explanation: 1 2",
            "Input: n = 1, edges = []",
            "vector<vector<int>> edges = {{1,2},{1,3}};",
            "parent = [-1,0,0], s = \"ab]\"",
            "{2->1, 2->3}",
            "(1,2);(1,3);",
            "((1,2),(1,3));",
            "2: 1 3 / 1: / 3:",
            "2 -> 1, 3",
            "2 -> 1 / 2 -> 3",
            "1 -> 2 / 3 -> 2",
            "digraph { / a -> {b c} / }",
            "strict graph \"g\" { /* c */ root=b; a:n -- b -- \"c \\\"d\\\"\" [label=<<b>x</b>>]; b -- a }",
            "graph TD / A[Root] --> B / A --> C",
            "flowchart LR; b((\"x)\")) -- yes --> a & c:::k; %% c / style a fill:#f9f / c -.-> d ==>|no| e",
            "(A,B);",
            "[&R] ((a:0.1,'b c':2e-1)x,)top;",
            ". / |-- a / |   `-- m / `-- b /     `-- m /  / 2 directories, 2 files",
            "My plan /  / - b /   - a /   - c",
            "b / \ta / \t\tc",
            "Org chart / ceo cto / ceo cfo",
            "alice bob /  / ann tom / ann joe",
            "A small tree / A B / A C",
            "A-B A-C / B-D B-E",
            "n-1 n-2 / n-1 n-3",
            "- 1 2 / - 1 3",
            "caf\u{e9} bar / cafe\u{301} pub",
            "top /   1",
            "CEO /   VP Sales /     Sales Manager /   Head of IT",
            "Edges /   1 2 /   1 3",
            "2 1 / 3 1",
            "3 2 / 10 20 / 10 30",
            "Root: 2 / 1: 2 3",
            "1 2 / 2 3 / root 2",
            "root = b / a b / b c",
            "Tree rooted at 2 / 1 2 / 2 3",
            "A: B and C / B: D null / Note: A is first",
            "id,parent / a,c / c,-",
            "category_id,parent_category_id / 1,3 / 3,0",
            " id | parent / ----+---- /  1 | /  2 | 1 / (2 rows)",
            "2 => 1 / 2 => 3",
            "1 2 {} / 2 3 {}",
            "array([[0, 1], /  [1, 2]])",
            "edges: /   - [1, 2] /   - [2, 3]",
            "Parent -> Child / z -> a / z -> b",
            "((A,B)95,(C,D)95);",
            "{'A': ['B','C'], 'B': None, 'C': None}",
            "1 / └── a",
            "1 2 / 1 3 / Output 2",
            "1 2 / 1 3 / Why is this wrong?",
            "Input Hidden / Hidden Output / Output Loss",
        ],
        None
    ));
}

#[test]
fn what_is_in_doubt_or_not_understood_is_refused_with_its_cause() {
    let unprompted = [
        "1,2,5 / 2,3,7",
        "from,to,weight / a,b,1",
        "id,name,parent / 1,x,",
        "1,2 / 1,3 / 2,",
        "id,parent / 1,0 / 2,0",
        "id,parent / 1, / 2,1 / 2,3",
        "id,parent / 1, / 2,1.0",
        "id,parent / 0,inf / 1,0",
        "Book /   Chapter 1 /   Chapter 2",
        "a /   b /   c /  / Who wins?",
        "Root: A / A: B C",
        "A: B, C / B: (leaf)",
        "A(B,C)",
        "# a / ## b",
        "1 2 / 2 3 4",
        "1 2 / 2 3]",
        "A B / B C / D E F",
        "ann bob / cy di / di ed",
        "3 2 / 0 1 / 0 x",
        "[[1,2,5],[2,3,7]]",
        "[[1,2],[2,3]",
        "n = 4, edges = [[0,1],[0,2]]",
        "edges1 = [[0,1]], edges2 = [[0,2]]",
        "parent = [2,-1,1]",
        "1: 2 3 / 2: 1",
        "digraph { a -> b; c }",
        "digraph { a -- b }",
        "graph TD / A --> B --> A",
        "graph TD / A => B",
        "((a,b),(a,c),d);",
        "- a /   - b / - c",
        "a /     b /   c",
        "top / - a /   - b",
        "parent,child / child,x / x,y",
        "  1 /  / \\ / 2   3",
    ];
    let parents = ["3 / 1 / 1", "3 / 1 1", "3 / 0 / 1 / 1", "[[1,1],[2,2]]"];
    let edges = ["3 2 / 0 1 / 0 2", "1 2 / 1 3 / Output: 2", "1 2 1 3", "1 2 / 2 x"];
    insta::assert_snapshot!(format!(
        "{}\nAs parents1:\n{}\nAs edges:\n{}",
        table(&unprompted, None),
        table(&parents, Some(Layout::Parents1)),
        table(&edges, Some(Layout::Edges))
    ));
}

/// A rooted tree, and a source of variations.
struct Writer<'a> {
    names: Vec<String>,
    rooted: Rooted,
    random: &'a mut Random,
}

impl Writer<'_> {
    fn root(&self) -> &str {
        &self.names[self.rooted.root()]
    }

    /// Parent and child, shuffled.
    fn edges(&mut self, write: impl Fn(&str, &str) -> String) -> Vec<String> {
        let below_root = self.rooted.order().iter().filter_map(|&node| Some((self.rooted.parent(node)?, node)));
        let mut edges: Vec<String> =
            below_root.map(|(parent, node)| write(&self.names[parent], &self.names[node])).collect();
        self.random.shuffle(&mut edges);
        edges
    }

    fn lists(&mut self, with_parent: bool, write: impl Fn(&str, Vec<&str>) -> String) -> Vec<String> {
        let list = |&node: &NodeId| {
            let others =
                self.rooted.children(node).iter().copied().chain(self.rooted.parent(node).filter(|_| with_parent));
            write(&self.names[node], others.map(|other| self.names[other].as_str()).collect())
        };
        let mut lists: Vec<String> = self.rooted.order().iter().map(list).collect();
        self.random.shuffle(&mut lists);
        lists
    }

    fn newick(&self, node: NodeId, length: &str) -> String {
        let children: Vec<_> = self.rooted.children(node).iter().map(|&child| self.newick(child, length)).collect();
        let inside = if children.is_empty() { String::new() } else { format!("({})", children.join(",")) };
        format!("{inside}{}{length}", self.names[node])
    }

    /// `marks` are a branch, the last branch, and the margins below those.
    fn outline(&self, node: NodeId, margin: &str, marks: [&str; 4], out: &mut String) {
        writeln!(out, "{}", self.names[node]).unwrap();
        for &child in self.rooted.children(node) {
            let is_last = usize::from(self.rooted.children(node).last() == Some(&child));
            write!(out, "{margin}{}", marks[is_last]).unwrap();
            self.outline(child, &format!("{margin}{}", marks[2 + is_last]), marks, out);
        }
    }

    /// Each text, and whether it shows the root.
    fn all(&mut self) -> Vec<(String, bool)> {
        let (root, count) = (self.root().to_owned(), self.names.len());
        let comma = self.random.pick(&[",", ";", "\t", " , "]);
        let quote = self.random.pick(&["", "\"", "'"]);
        let mark = self.random.pick(&["", "-1", "NULL"]);
        let (dash, arrow) = (self.random.pick(&["-", " - ", " -- "]), self.random.pick(&["->", " -> ", " → "]));
        let link = self.random.pick(&[" --> ", "-->", " ==> ", " -.-> ", " -->|so| ", "[a box] -- so --> "]);
        let length = self.random.pick(&["", ":1", ":0.25"]);
        let marks = self.random.pick(&[
            ["├── ", "└── ", "│   ", "    "],
            ["|-- ", "`-- ", "|   ", "    "],
            ["  "; 4],
            ["\t"; 4],
        ]);
        let bullet = self.random.pick(&["*", "-", "+"]);
        let nested = format!("  {bullet} ");
        let (mut outline, mut bullets) = (String::new(), format!("{bullet} "));
        self.outline(self.rooted.root(), "", marks, &mut outline);
        self.outline(self.rooted.root(), "", [&nested, &nested, "  ", "  "], &mut bullets);
        let dictionary = |node: &str, others: Vec<&str>| format!("{quote}{node}{quote}: [{}]", others.join(", "));
        vec![
            (format!("{count} {}\n{}", count - 1, self.edges(|a, b| format!("{b} {a}")).join("\n")), false),
            (self.edges(|a, b| format!("{a}{dash}{b}")).join(", "), false),
            (self.edges(|a, b| format!("{a}{arrow}{b}")).join("\n"), true),
            (format!("parent{comma}child\n{}", self.edges(|a, b| format!("{a}{comma}{b}")).join("\n")), true),
            (
                format!(
                    "Id{comma}Parent\n{}\n{root}{comma}{mark}",
                    self.edges(|a, b| format!("{b}{comma}{a}")).join("\n")
                ),
                true,
            ),
            (
                format!(
                    "Input: n = {count}, edges = [{}]\nOutput: 1",
                    self.edges(|a, b| format!("[{quote}{a}{quote},{quote}{b}{quote}]")).join(",")
                ),
                false,
            ),
            (format!("{{{}}}", self.lists(false, dictionary).join(",\n ")), true),
            (self.lists(false, |node, others| format!("{node}: {}", others.join(" "))).join("\n"), true),
            (self.lists(true, |node, others| format!("{node}: {}", others.join(", "))).join("\n"), false),
            (
                format!(
                    "digraph T {{\n{}\n}}",
                    self.lists(false, |node, others| format!("{node} -> {{{}}}", others.join(" "))).join(";")
                ),
                true,
            ),
            (format!("graph {{ {} }}", self.edges(|a, b| format!("\"{a}\" -- {b} [color=red]")).join("\n")), false),
            (format!("graph TD\n  {}", self.edges(|a, b| format!("{a}{link}{b}")).join("\n  ")), true),
            (self.newick(self.rooted.root(), length) + ";", true),
            (outline, true),
            (bullets, true),
        ]
    }
}

#[test]
fn random_trees_read_back_the_same_from_every_notation() {
    let mut random = Random::new(19);
    for _ in 0..400 {
        let shape = random_tree(&mut random, 14);
        let prefix = random.pick(&["", "", "n", "node_", "节点"]);
        let first = random.index(2);
        let named = |index: usize| format!("{prefix}{}", index + first);
        let Ok(tree) = Tree::from_edges(shape.edge_indices().map(|(a, b)| (named(a), named(b)))) else { continue };
        if tree.node_count() < 3 {
            continue;
        }
        let root = NodeId::new(random.index(tree.node_count()));
        let mut writer =
            Writer { names: tree.node_names().collect(), rooted: Rooted::new(&tree, root), random: &mut random };
        let mut texts = writer.all();
        let case = Case::new(problem("game-on-tree"), Position { root, ..Position::new(tree) });
        let mut own_dot = Vec::new();
        Format::Dot.write(&Details::titled("a \"b\" \\"), &case, &mut own_dot).unwrap();
        texts.push((String::from_utf8(own_dot).unwrap(), true));
        for (text, shows_root) in texts {
            let text = match random.index(5) {
                0 => text.replace('\n', "\r\n") + "\r\n\u{1a}",
                1 => format!("Sample input\n\n{text}\n\n"),
                2 => format!("Try this:\n```\n{text}\n```\nThanks."),
                _ => text,
            };
            let read = read(&text, None).unwrap_or_else(|error| panic!("{error}\n{text}"));
            // An outline of three numbers can be a judge's test too, which wins, and says so.
            if read.notes.iter().any(|note| note.contains("could also be an outline")) {
                continue;
            }
            let expected = Position { root: if shows_root { root } else { NodeId::FIRST }, ..case.position.clone() };
            assert_eq!(Patch::between(&expected, &read.cases[0].position), Patch::default(), "{text}");
        }
    }
}
