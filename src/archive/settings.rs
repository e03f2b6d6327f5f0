//! What the window remembers about an archive.

use rusqlite::{OptionalExtension, params};

use super::Archive;
use crate::Error;

impl Archive {
    pub(crate) fn setting(&self, key: &str) -> Result<Option<i64>, Error> {
        Ok(self.connection.query_row("SELECT value FROM settings WHERE key = ?", [key], |row| row.get(0)).optional()?)
    }

    pub(crate) fn set_setting(&mut self, key: &str, value: i64) -> Result<(), Error> {
        self.write(|db| {
            Ok(db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", params![key, value]).map(drop)?)
        })
    }
}
