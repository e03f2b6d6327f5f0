//! Runs someone's program once, and sees to it that nothing is left running.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use process_wrap::std::CommandWrap;

use crate::Error;
use crate::words::one_line;

/// Set in the program's environment, by which a descendant that left its process group is still found.
const MARKER: &str = "NIMGROVE_STRESS_RUN";
/// Debugging output is no fault, but it must not fill the disk.
const MAX_ERROR_BYTES: u64 = 256 << 20;

pub(super) struct Program {
    command: Vec<OsString>,
    timeout: Duration,
    marker: String,
}

pub(super) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
    Abandoned,
}

pub(super) struct Run {
    pub(super) ending: Ending,
    pub(super) output: String,
    /// The end of its standard error.
    pub(super) complaint: String,
}

impl Program {
    pub(super) fn new(command: &[OsString], timeout: Duration) -> Self {
        Self { command: command.to_vec(), timeout, marker: uuid::Uuid::new_v4().to_string() }
    }

    /// The streams are files, not pipes: then a program that ignores its input, or a child that holds its output
    /// open, cannot block us.
    pub(super) fn run(&self, input: &str, most_output: u64, is_abandoned: &dyn Fn() -> bool) -> Result<Run, Error> {
        let (name, arguments) = self.command.split_first().ok_or_else(|| Error::new("there is no command to run"))?;
        let (mut stdin, stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let (output, errors) = (stdout.try_clone()?, stderr.try_clone()?);
        let mut command = CommandWrap::with_new(name, |command| {
            command.args(arguments).env(MARKER, &self.marker).stdin(stdin).stdout(stdout).stderr(stderr);
        });
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let cannot_start =
            |error| Error::new(format!("{} cannot be started: {error}", one_line(&name.to_string_lossy())));
        let mut child = command.spawn().map_err(cannot_start)?;

        let started = Instant::now();
        let mut watch = || loop {
            let status = child.try_wait()?;
            if output.metadata()?.len() > most_output || errors.metadata()?.len() > MAX_ERROR_BYTES {
                return Ok::<_, Error>(Ending::Flooded);
            } else if let Some(status) = status {
                return Ok(Ending::Exited(status));
            } else if is_abandoned() {
                return Ok(Ending::Abandoned);
            } else if started.elapsed() > self.timeout {
                return Ok(Ending::TimedOut);
            }
            std::thread::sleep((started.elapsed() / 8).clamp(Duration::from_micros(100), Duration::from_millis(4)));
        };
        let ending = watch();
        // The group is killed even after a clean exit, for its children. That fails only when it is already empty.
        child.start_kill().ok();
        child.wait()?;
        let complaint_start = errors.metadata()?.len().saturating_sub(600);
        Ok(Run {
            ending: ending?,
            output: text_of(&output, 0, most_output)?,
            complaint: text_of(&errors, complaint_start, 600)?,
        })
    }
}

fn text_of(mut file: &File, start: u64, most: u64) -> Result<String, Error> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

#[cfg(target_os = "linux")]
impl Drop for Program {
    /// Kills the descendants that started a session of their own, as a daemon does.
    fn drop(&mut self) {
        use nix::{sys::signal, unistd::Pid};
        let marker = format!("{MARKER}={}", self.marker);
        let marked = |entry: std::fs::DirEntry| {
            let pid = entry.file_name().to_str()?.parse().ok()?;
            memchr::memmem::find(&std::fs::read(entry.path().join("environ")).ok()?, marker.as_bytes())
                .map(|_| Pid::from_raw(pid))
        };
        // One that is killed may just have started another.
        for _ in 0..100 {
            let strays = std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(marked);
            if strays.filter(|&pid| signal::kill(pid, signal::SIGKILL).is_ok()).count() == 0 {
                break;
            }
        }
    }
}
