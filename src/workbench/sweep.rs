//! The winner at every root for a range of k, kept as bits, and what can be said about it.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use crate::position::K;
use crate::progress::Progress;
use crate::solver::{Grundy, Player, Row, sweep};
use crate::tree::NodeId;
use crate::words::{counted, grouped, listed, named};
use crate::{Case, Error};

/// One bit each, so 125 MB.
const MAX_CELLS: usize = 1_000_000_000;
const MAX_ROWS: usize = 100_000;

pub(crate) struct SweepRow {
    /// A bit a root, in name order, set where the second player wins.
    pub(super) losing: Vec<u64>,
    pub(crate) winning_roots: usize,
}

impl SweepRow {
    fn new(nodes: usize, value: impl Fn(NodeId) -> Grundy) -> Self {
        let word = |start: usize| {
            (start..nodes.min(start + 64))
                .fold(0, |word, root| word | u64::from(value(NodeId::new(root)) == 0) << (root - start))
        };
        let losing: Vec<u64> = (0..nodes).step_by(64).map(word).collect();
        Self { winning_roots: nodes - losing.iter().map(|word| word.count_ones() as usize).sum::<usize>(), losing }
    }

    pub(super) fn loses(&self, root: NodeId) -> bool {
        self.losing[root.index() / 64] >> (root.index() % 64) & 1 == 1
    }

    pub(crate) fn winner(&self, root: NodeId) -> Player {
        if self.loses(root) { Player::Second } else { Player::First }
    }
}

/// Its rows fill in, from the first, while the window reads them. A game without k has one row.
pub(crate) struct Sweep {
    pub(crate) case: Case,
    pub(crate) ks: RangeInclusive<K>,
    rows: Vec<OnceLock<SweepRow>>,
    /// Set when the work has ended, also if it was cancelled.
    pub(crate) findings: OnceLock<Findings>,
}

pub(crate) struct Findings {
    /// For each root, the rows in which the first player wins.
    pub(super) wins: Vec<u32>,
    pub(crate) sentences: Vec<String>,
    /// In a game without k: how many roots have each range of values.
    pub(crate) spread: Vec<(RangeInclusive<Grundy>, usize)>,
}

impl Sweep {
    /// Up to the diameter, or as far as takes a moment.
    pub(crate) fn default_ks(case: &Case, diameter: usize) -> RangeInclusive<K> {
        let last = diameter.min((100_000_000 / case.nodes()).clamp(20, 1000));
        K::MIN..=K::new(last as u32).unwrap_or(K::MIN)
    }

    pub(crate) fn check(case: &Case, ks: &RangeInclusive<K>) -> Result<usize, Error> {
        let (rows, most) = ((ks.end().get() - ks.start().get()) as usize + 1, MAX_ROWS.min(MAX_CELLS / case.nodes()));
        match rows {
            _ if case.k().is_none() => Ok(1),
            _ if rows > most => {
                Err(Error::new(format!("the map of this tree holds at most {} values of k", grouped(most))))
            }
            _ => Ok(rows),
        }
    }

    pub(super) fn new(case: Case, ks: RangeInclusive<K>) -> Result<Arc<Self>, Error> {
        let rows = (0..Self::check(&case, &ks)?).map(|_| OnceLock::new()).collect();
        Ok(Arc::new(Self { case, ks, rows, findings: OnceLock::new() }))
    }

    pub(super) fn fill(&self, progress: &Progress) {
        let nodes = self.case.nodes();
        progress.start(self.rows.len());
        if self.case.k().is_none() {
            self.rows[0].get_or_init(|| SweepRow::new(nodes, |root| self.case.solution().at(root)));
        } else {
            let accept = |row: SweepRow| {
                self.rows[progress.done()].get_or_init(|| row);
                progress.advance();
                if progress.is_cancelled() { Err(()) } else { Ok(()) }
            };
            sweep(
                &self.case.position,
                self.ks.clone(),
                1,
                |row: &Row<'_>| SweepRow::new(nodes, |root| row.at(root)),
                accept,
            )
            .ok();
        }
        self.findings.get_or_init(|| self.find());
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn rows_done(&self) -> usize {
        self.rows.partition_point(|row| row.get().is_some())
    }

    pub(crate) fn row(&self, index: usize) -> Option<&SweepRow> {
        self.rows.get(index)?.get()
    }

    pub(crate) fn k_of(&self, row: usize) -> K {
        self.ks.start().saturating_add(row as u32)
    }

    pub(crate) fn row_of(&self, k: K) -> Option<usize> {
        if self.case.k().is_none() {
            Some(0)
        } else {
            self.ks.contains(&k).then(|| (k.get() - self.ks.start().get()) as usize)
        }
    }

    /// How the winner at one root depends on k, in words.
    pub(crate) fn flips_at(&self, root: NodeId) -> Option<String> {
        let flips = |&row: &usize| {
            self.row(row - 1).zip(self.row(row)).is_some_and(|(above, own)| above.loses(root) != own.loses(root))
        };
        let ks: Vec<K> = (1..self.rows()).filter(flips).map(|row| self.k_of(row)).collect();
        let name = self.case.position.tree.name(root);
        (!ks.is_empty()).then(|| format!("At root {name} the winner flips at k {}.", listed(ks.iter(), 5)))
    }

    pub(super) fn counts(&self) -> Vec<(K, usize)> {
        (0..).map_while(|index| Some((self.k_of(index), self.row(index)?.winning_roots))).collect()
    }

    fn find(&self) -> Findings {
        let rows: Vec<&SweepRow> = (0..).map_while(|index| self.row(index)).collect();
        let tree = &self.case.position.tree;
        let mut wins = vec![rows.len() as u32; tree.node_count()];
        for row in &rows {
            for (roots, word) in wins.chunks_mut(64).zip(&row.losing).filter(|(_, word)| **word != 0) {
                roots.iter_mut().enumerate().for_each(|(bit, wins)| *wins -= (word >> bit & 1) as u32);
            }
        }
        let roots_with = |count: usize| {
            let roots: Vec<NodeId> = tree.nodes().filter(|&root| wins[root] as usize == count).collect();
            match roots.len() {
                0 => None,
                all if all == tree.node_count() => Some("every root".to_owned()),
                _ => Some(named("root", roots.iter().map(|&root| tree.name(root)), 6)),
            }
        };
        if self.case.k().is_none() {
            let values = self.case.solution().values();
            let (least, most) =
                values.iter().fold((Grundy::MAX, 0), |(least, most), &value| (least.min(value), most.max(value)));
            let losing = roots_with(0).map_or("The first player wins at every root.".to_owned(), |roots| {
                format!("The second player wins at {roots}.")
            });
            return Findings {
                sentences: vec![losing, format!("The values run from {least} to {most}.")],
                spread: spread(values, least, most),
                wins,
            };
        }
        let flips = rows
            .windows(2)
            .map(|pair| pair[0].losing.iter().zip(&pair[1].losing).map(|(a, b)| (a ^ b).count_ones() as usize).sum());
        let most_flips =
            flips.enumerate().rev().max_by_key(|&(_, flips): &(usize, usize)| flips).filter(|&(_, flips)| flips > 0);
        let always = |player: Player, count: usize| {
            Some(format!("For every k here the {} player wins at {}.", player.word(), roots_with(count)?))
        };
        let sentences = [
            (rows.len() < self.rows()).then(|| format!("Stopped after k {}.", self.k_of(rows.len().saturating_sub(1)))),
            most_flips.map(|(row, flips)| {
                format!(
                    "The largest change is from k {} to k {}: {} flipped.",
                    self.k_of(row),
                    self.k_of(row + 1),
                    counted(flips, "root")
                )
            }),
            always(Player::First, rows.len()),
            always(Player::Second, 0),
            Some(format!("From k {} on, no move exists at any root.", tree.diameter() + 1)),
        ];
        Findings { sentences: sentences.into_iter().flatten().collect(), spread: Vec::new(), wins }
    }
}

/// Zero gets a bar of its own, since it alone loses.
fn spread(values: &[Grundy], least: Grundy, most: Grundy) -> Vec<(RangeInclusive<Grundy>, usize)> {
    const BARS: Grundy = 24;
    let first = least.max(1);
    let width = most.saturating_sub(first) / BARS + 1;
    let ranges = (first..=most).step_by(width as usize).map(|start| start..=most.min(start + width - 1));
    let mut bars: Vec<_> = std::iter::once(0..=0).chain(ranges).map(|range| (range, 0)).collect();
    for &value in values {
        bars[value.checked_sub(first).map_or(0, |above| above / width + 1) as usize].1 += 1;
    }
    bars
}
