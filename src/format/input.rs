//! Reading a user's file.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::Error;

const MAX_INPUT_BYTES: u64 = 1 << 30;
/// Room that is never written costs nothing, and growing into it by doubling would copy the text several times.
const ROOM_FOR_A_PIPE: u64 = 32 << 20;

pub(crate) fn check_size(bytes: u64) -> Result<(), Error> {
    if bytes > MAX_INPUT_BYTES { Err(Error::new("the input is above the limit of 1 GiB")) } else { Ok(()) }
}

/// The bytes of a file or a pipe.
pub(crate) struct Input(Vec<u8>);

impl Input {
    /// `-` is standard input.
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        if path == Path::new("-") {
            return Self::drain(std::io::stdin().lock(), ROOM_FOR_A_PIPE);
        }
        if path.canonicalize().is_ok_and(|path| super::database::belongs_to_a_database(&path)) {
            return Err(Error::new("this is an archive or another database, not a test")
                .with_flag_advice("An archive is named with --archive."));
        }
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        check_size(size)?;
        Self::drain(file, size)
    }

    fn drain(reader: impl Read, expected_size: u64) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        bytes
            .try_reserve_exact(expected_size as usize + 1)
            .map_err(|_| Error::new("there is not enough memory to read it"))?;
        reader.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
        check_size(bytes.len() as u64)?;
        Ok(Self(bytes))
    }

    /// UTF-8, or UTF-16 where a byte-order mark says so.
    pub(crate) fn text(&self) -> Cow<'_, str> {
        encoding_rs::UTF_8.decode(&self.0).0
    }
}
