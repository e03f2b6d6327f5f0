//! Numbers the states of a search. Looking one up allocates nothing, and a small one fits in its own entry.

use std::hash::{BuildHasher, Hasher};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

/// A word with no bits in it. The set bit stays above whatever is written, so leading zeros count too.
const EMPTY: u64 = 1;

/// The bits that a state is known by. As a `Hasher` it keeps all that it is given, and `Hash` promises that unequal
/// values give different bytes.
pub(crate) struct StateKey {
    full: Vec<u64>,
    last: u64,
}

impl Default for StateKey {
    fn default() -> Self {
        Self { full: Vec::new(), last: EMPTY }
    }
}

impl Hasher for StateKey {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.write_each(8, bytes.iter().copied());
    }

    fn finish(&self) -> u64 {
        hash_of(&self.full, self.last)
    }
}

impl StateKey {
    /// Each of `values` must fit in `width` bits.
    #[inline]
    pub(crate) fn write_each(&mut self, width: u32, values: impl Iterator<Item = u8>) {
        self.last = values.fold(self.last, |mut last, value| {
            if last >> (u64::BITS - width) != 0 {
                self.full.push(std::mem::replace(&mut last, EMPTY));
            }
            last << width | u64::from(value)
        });
    }

    /// A bit for each.
    #[inline]
    pub(crate) fn write_flags(&mut self, flags: &[bool]) {
        // The product gathers the lowest bit of every byte in its top byte.
        let byte =
            |eight: &[bool; 8]| u64::from_le_bytes(eight.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let (eights, rest) = flags.as_chunks();
        self.write_each(8, eights.iter().map(|eight| byte(eight) as u8));
        self.write_each(1, rest.iter().map(|&flag| flag.into()));
    }
}

#[inline]
fn hash_of(full: &[u64], last: u64) -> u64 {
    FxBuildHasher.hash_one((last, full.iter().fold(0, |hash, word| FxBuildHasher.hash_one((hash, word)))))
}

#[derive(Clone, Copy)]
struct Known {
    last: u64,
    /// Where its full words are in [`StateTable::words`].
    start: usize,
    length: u32,
    number: u32,
}

#[derive(Default)]
pub(super) struct StateTable {
    words: Vec<u64>,
    known: HashTable<Known>,
    asked: StateKey,
}

impl StateTable {
    /// The number of the state whose key `write` gives. A new one gets `fresh`.
    #[inline]
    pub(super) fn number(&mut self, write: impl FnOnce(&mut StateKey), fresh: u32) -> u32 {
        let Self { words, known, asked } = self;
        asked.full.clear();
        asked.last = EMPTY;
        write(asked);
        let full_of = |state: &Known| &words[state.start..][..state.length as usize];
        let is_asked = |state: &Known| state.last == asked.last && full_of(state).iter().eq(&asked.full);
        match known.entry(asked.finish(), is_asked, |state| hash_of(full_of(state), state.last)) {
            Entry::Occupied(state) => state.get().number,
            Entry::Vacant(room) => {
                let length = asked.full.len() as u32;
                room.insert(Known { last: asked.last, start: words.len(), length, number: fresh });
                words.extend_from_slice(&asked.full);
                fresh
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::tree::Random;

    #[test]
    fn states_share_a_number_exactly_when_they_are_equal() {
        let mut random = Random::new(5);
        for length in [1, 7, 8, 55, 56, 63, 64, 65, 200] {
            let (mut table, mut plain) = (StateTable::default(), BTreeMap::new());
            for _ in 0..2000 {
                let mut flags = vec![false; length];
                (0..random.index(3)).for_each(|_| flags[random.index(length)] = true);
                let zeros = vec![0; random.pick(&[0, 1, 8, 9])];
                let write = |key: &mut StateKey| {
                    key.write_flags(&flags);
                    key.write(&zeros);
                };
                let fresh = plain.len() as u32;
                assert_eq!(table.number(write, fresh), *plain.entry((flags, zeros)).or_insert(fresh));
            }
        }
    }
}
