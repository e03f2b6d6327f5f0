//! Runs someone's program once, as a judge would, and sees to it that nothing is left running.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use process_wrap::std::CommandWrap;

use super::capture::{Capture, Keep, wait_for_any};
use super::reaper::Reaper;
use super::stack::StackSize;
use crate::Error;
use crate::words::one_line;

/// Debugging output is no fault, up to a point.
const MAX_DEBUGGING_BYTES: usize = 256 << 20;
/// Enough to reach back from the end of Java's trace of 1,024 frames to its cause.
const KEPT_ERROR_BYTES: usize = 128 << 10;

pub(super) struct Program {
    command: Vec<OsString>,
    timeout: Duration,
    stack: StackSize,
    reaper: Reaper,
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
    pub(super) errors: String,
}

/// Called every few milliseconds with the running program's ID. `true` abandons the run.
pub(super) type Watcher<'a> = &'a dyn Fn(u32) -> bool;

impl Program {
    /// `stack` must have been granted.
    pub(super) fn new(command: &[OsString], timeout: Duration, stack: StackSize) -> Result<Self, Error> {
        Ok(Self { command: command.to_vec(), timeout, stack, reaper: Reaper::start()? })
    }

    /// The input is a file, so a program that ignores it cannot block us.
    pub(super) fn run(&self, input: &str, most_output: usize, watcher: Watcher<'_>) -> Result<Run, Error> {
        let (name, arguments) = self.command.split_first().ok_or_else(|| Error::new("there is no command to run"))?;
        let mut stdin = tempfile::tempfile_in(self.reaper.folder())?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let (mut output, stdout) = Capture::new(Keep::First(most_output))?;
        let (mut errors, stderr) = Capture::new(Keep::Last(KEPT_ERROR_BYTES))?;
        // HackerRank's templates write their answer to this file, and standard output is then for debugging.
        let answer_file =
            tempfile::TempPath::try_from_path(self.reaper.folder().join(uuid::Uuid::new_v4().to_string()))?;
        let mut command = CommandWrap::with_new(name, |command| {
            command.args(arguments).env("OUTPUT_PATH", &answer_file).stdin(stdin).stdout(stdout).stderr(stderr);
            self.reaper.mark(command);
            self.stack.tell_java(command);
        });
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let cannot_start =
            |error| Error::new(format!("{} cannot be started: {error}", one_line(&name.to_string_lossy())));
        let mut child = command.spawn().map_err(cannot_start)?;
        // It holds our copies of the program's ends of the streams.
        drop(command);
        let id = child.id();
        self.reaper.watch(id);

        let started = Instant::now();
        let mut watch = || loop {
            let status = child.try_wait()?;
            output.drain()?;
            errors.drain()?;
            let answer_length = answer_file.metadata().map_or(output.length, |file| file.len() as usize);
            if answer_length > most_output || output.length + errors.length > MAX_DEBUGGING_BYTES + most_output {
                return Ok::<_, Error>(Ending::Flooded);
            } else if let Some(status) = status {
                return Ok(Ending::Exited(status));
            } else if watcher(id) {
                return Ok(Ending::Abandoned);
            } else if started.elapsed() > self.timeout {
                return Ok(Ending::TimedOut);
            }
            let pause = (started.elapsed() / 8).clamp(Duration::from_micros(100), Duration::from_millis(4));
            wait_for_any([&output, &errors], pause);
        };
        let ending = watch();
        // The group is killed even after a clean exit, for its children. That fails only when it is already empty.
        child.start_kill().ok();
        self.reaper.forget(id);
        child.wait()?;
        let output = written_answer(&answer_file, most_output)?.unwrap_or_else(|| output.text());
        Ok(Run { ending: ending?, output, errors: errors.text() })
    }
}

fn written_answer(path: &Path, most: usize) -> Result<Option<String>, Error> {
    if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
    Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
}
