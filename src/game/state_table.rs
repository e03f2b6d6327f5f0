//! Numbers the states of a search. Their keys lie end to end in one array, so that looking one up allocates nothing.

use std::hash::{BuildHasher, Hasher};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

/// The bytes that a state is known by. As a `Hasher` it keeps all that it is given, and `Hash` promises that unequal
/// values give different bytes.
#[derive(Default)]
pub(crate) struct StateKey(Vec<u8>);

impl Hasher for StateKey {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    #[inline]
    fn write_u8(&mut self, byte: u8) {
        self.0.push(byte);
    }

    fn finish(&self) -> u64 {
        FxBuildHasher.hash_one(&self.0[..])
    }
}

impl StateKey {
    /// A bit for each.
    pub(crate) fn write_flags(&mut self, flags: &[bool]) {
        let byte = |eight: &[bool]| eight.iter().fold(0, |byte, &flag| byte << 1 | u8::from(flag));
        let (eights, rest) = flags.as_chunks::<8>();
        self.0.extend(eights.iter().map(|eight| byte(eight)).chain([byte(rest)]));
    }
}

#[derive(Clone, Copy)]
struct Known {
    start: usize,
    length: u32,
    number: u32,
}

#[derive(Default)]
pub(super) struct StateTable {
    keys: Vec<u8>,
    known: HashTable<Known>,
    asked: StateKey,
}

impl StateTable {
    /// The number of the state whose key `write` gives. A new one gets `fresh`.
    #[inline]
    pub(super) fn number(&mut self, write: impl FnOnce(&mut StateKey), fresh: u32) -> u32 {
        let Self { keys, known, asked } = self;
        asked.0.clear();
        write(asked);
        let key_of = |state: &Known| &keys[state.start..][..state.length as usize];
        let rehash = |state: &Known| FxBuildHasher.hash_one(key_of(state));
        match known.entry(asked.finish(), |state| key_of(state) == asked.0, rehash) {
            Entry::Occupied(state) => state.get().number,
            Entry::Vacant(room) => {
                room.insert(Known { start: keys.len(), length: asked.0.len() as u32, number: fresh });
                keys.extend_from_slice(&asked.0);
                fresh
            }
        }
    }
}
