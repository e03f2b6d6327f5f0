//! Reading a user's file, and writing one whole or not at all.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufWriter, Read, Write};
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

/// Writes beside `path` and then renames, so that a failure leaves whatever was there.
pub(crate) fn write_whole<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T, Error>) -> Result<T, Error> {
    let attempt = || {
        // A device or a pipe cannot be replaced, and a link should stay one.
        if path.metadata().is_ok_and(|target| !target.is_file() && !target.is_dir()) {
            return write(&mut File::options().write(true).open(path)?);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut file = BufWriter::new(draft_beside(&target)?);
        let outcome = write(&mut file)?;
        let file = file.into_inner().map_err(|error| error.into_error())?;
        file.as_file().sync_all()?;
        file.persist(target).map_err(|error| error.error)?;
        Ok(outcome)
    };
    attempt().map_err(|error: Error| error.in_file(path))
}

/// A temporary file in the folder of `path`, with the permissions of any other new file.
pub(crate) fn draft_beside(path: &Path) -> Result<tempfile::NamedTempFile, Error> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(Error::new("its folder does not exist"));
    }
    Ok(tempfile::Builder::new().prefix(".nimgrove-").make_in(folder, |draft| File::create_new(draft))?)
}

/// A title as part of a file name: letters and digits only, so that it cannot leave its folder.
pub(crate) fn file_name_for(title: &str) -> String {
    let words: Vec<&str> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").to_lowercase().chars().take(48).collect();
    if name.is_empty() { "experiment".to_owned() } else { name }
}
