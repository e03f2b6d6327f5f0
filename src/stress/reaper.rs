//! Sees to it that no program that we start outlives us, even if we are killed.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use crate::Error;

/// Set in a program's environment, by which a descendant that left its process group is still found.
const MARKER: &str = "NIMGROVE_STRESS_RUN";

/// Each line that it reads lists the live process groups. Its input ends when we do, however that comes about.
/// `$1` is the marker, which is looked for again since a stray may just have started another. `$2` is our folder.
const SCRIPT: &str = r#"
trap '' HUP INT TERM
groups=
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
rounds=0
while [ $((rounds += 1)) -le 100 ]; do
    strays=$(grep -lsF -e "$1" /proc/[0-9]*/environ)
    [ -n "$strays" ] || break
    for stray in $strays; do stray=${stray#/proc/}; kill -s KILL "${stray%/environ}"; done
done
rm -rf -- "$2"
"#;

pub(super) struct Reaper {
    marker: String,
    folder: tempfile::TempDir,
    /// The watching shell, on Unix, and the groups that it has been told of.
    watcher: Mutex<(Option<Child>, BTreeSet<u32>)>,
}

impl Reaper {
    pub(super) fn start() -> Result<Self, Error> {
        let marker = uuid::Uuid::new_v4().to_string();
        let folder = tempfile::Builder::new().prefix("nimgrove-").tempdir()?;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "nimgrove-reaper", &format!("{MARKER}={marker}")]).arg(folder.path());
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // A kill of our whole group must spare it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut shell, 0);
        let shell = cfg!(unix).then(|| shell.spawn()).transpose();
        let shell = shell.map_err(|error| Error::from(error).about("/bin/sh"))?;
        Ok(Self { marker, folder, watcher: Mutex::new((shell, BTreeSet::new())) })
    }

    /// For files that should go when we do.
    pub(super) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(super) fn mark(&self, command: &mut Command) {
        command.env(MARKER, &self.marker);
    }

    pub(super) fn watch(&self, group: u32) {
        self.report(|groups| groups.insert(group));
    }

    pub(super) fn forget(&self, group: u32) {
        self.report(|groups| groups.remove(&group));
    }

    fn report(&self, change: impl FnOnce(&mut BTreeSet<u32>) -> bool) {
        let (shell, groups) = &mut *self.watcher.lock().unwrap_or_else(PoisonError::into_inner);
        if change(groups)
            && let Some(input) = shell.as_mut().and_then(|shell| shell.stdin.as_mut())
        {
            let line: String = groups.iter().map(|group| format!("{group} ")).collect();
            // If someone has killed the shell, runs still clean up after themselves.
            input.write_all((line + "\n").as_bytes()).ok();
        }
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        if let (Some(shell), _) = self.watcher.get_mut().unwrap_or_else(PoisonError::into_inner) {
            // Waiting closes its input first.
            shell.wait().ok();
        }
    }
}
