//! The values of all the beginnings of a chain, as arms that hang from its start.

/// For each `i` from 0 to the chain's length, the value of an arm made of its first `i` nodes. `hanging` has the value
/// of what hangs from each node besides the chain.
///
/// Going from the far end, each node xors every longer arm's value and then adds one. A trie with the low bit first
/// does both to all of them at once.
///
/// # Complexity
/// O(m log v), for m nodes and values up to v.
pub(super) fn arm_values(hanging: &[u64]) -> Vec<u64> {
    let bits = (hanging.iter().sum::<u64>() + hanging.len() as u64 + 1).ilog2() + 1;
    let mut trie = Trie { pieces: vec![Piece::default(); 2], bits };
    let mut leaves = Vec::new();
    for &value in hanging.iter().rev() {
        leaves.push(trie.insert_zero());
        trie.pieces[TOP].pending ^= value;
        trie.add_one();
    }
    let values = trie.values();
    [0].into_iter().chain(leaves.into_iter().rev().map(|leaf| values[leaf])).collect()
}

/// Piece 0 stands for a missing one.
const TOP: usize = 1;

#[derive(Clone, Copy, Default)]
struct Piece {
    halves: [u32; 2],
    /// Still to be xored in, from this level's bit upwards.
    pending: u64,
}

struct Trie {
    pieces: Vec<Piece>,
    bits: u32,
}

impl Trie {
    fn settled(&mut self, at: usize) -> [usize; 2] {
        let pending = std::mem::take(&mut self.pieces[at].pending);
        self.pieces[at].halves.rotate_left((pending & 1) as usize);
        let halves = self.pieces[at].halves.map(|half| half as usize);
        halves.into_iter().for_each(|half| self.pieces[half].pending ^= pending >> 1);
        halves
    }

    /// Returns the piece that stands for it from now on.
    fn insert_zero(&mut self) -> usize {
        (0..self.bits).fold(TOP, |at, _| {
            if self.settled(at)[0] == 0 {
                self.pieces[at].halves[0] = self.pieces.len() as u32;
                self.pieces.push(Piece::default());
            }
            self.pieces[at].halves[0] as usize
        })
    }

    /// Even numbers become odd, and odd ones even with a carry.
    fn add_one(&mut self) {
        let mut at = TOP;
        while at != 0 {
            let [_, carried] = self.settled(at);
            self.pieces[at].halves.reverse();
            at = carried;
        }
    }

    /// The bits that lead to each piece.
    fn values(&mut self) -> Vec<u64> {
        let mut values = vec![0; self.pieces.len()];
        let mut open = vec![(TOP, 0)];
        while let Some((at, bit)) = open.pop() {
            for (half, digit) in self.settled(at).into_iter().zip(0..).filter(|&(half, _)| half != 0) {
                values[half] = values[at] | digit << bit;
                open.push((half, bit + 1));
            }
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::Random;

    #[test]
    fn each_arm_equals_the_rule_applied_to_it_alone() {
        let mut random = Random::new(23);
        for _ in 0..100 {
            let hanging: Vec<u64> = (0..random.index(150)).map(|_| random.pick(&[0, 0, 1, 2, 7, 40])).collect();
            let alone =
                (0..=hanging.len()).map(|length| hanging[..length].iter().rfold(0, |below, value| (below ^ value) + 1));
            assert_eq!(arm_values(&hanging), alone.collect::<Vec<_>>());
        }
    }
}
