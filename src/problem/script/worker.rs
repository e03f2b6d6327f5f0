//! The Python processes. Each is started when one more is needed, and kept for the next request.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crate::Error;
use crate::error::ErrorKind;
use crate::progress::Progress;
use crate::reaper::{Reaper, Watched};
use crate::words::one_line;

const MODULES: [(&str, &str); 4] = [
    ("nimgrove_tree", include_str!("python/nimgrove_tree.py")),
    ("nimgrove_file", include_str!("python/nimgrove_file.py")),
    ("nimgrove_game", include_str!("python/nimgrove_game.py")),
    ("nimgrove_worker", include_str!("python/nimgrove_worker.py")),
];

/// Loads [`MODULES`] from its first line of input. The working folder comes off the path before anything is imported,
/// since someone else's `json.py` may lie there. It is one line with no quotes, which any launcher passes on whole.
const BOOTSTRAP: &str = "import sys; assert sys.version_info >= (3, 9); sys.path[:] = filter(None, sys.path); \
    import json; [exec(source, vars(sys.modules.setdefault(name, last := type(sys)(name)))) \
    for name, source in json.loads(sys.stdin.buffer.readline())]; last.Worker().run()";
const READY: &[u8] = b"nimgrove-worker-ready";
const LONGEST_START: Duration = Duration::from_secs(30);
/// A worker that has sent a graph this large keeps the memory, so it is not kept.
const LARGE_REPLY_BYTES: usize = 16 << 20;

static IDLE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

/// With no head, it only says that the worker is alive.
#[derive(Default)]
pub(super) struct Reply {
    pub(super) head: Vec<u8>,
    pub(super) body: Vec<u8>,
}

pub(super) struct Worker {
    process: Watched<'static>,
    requests: ChildStdin,
    replies: Receiver<Reply>,
}

fn idle() -> MutexGuard<'static, Vec<Worker>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn stop_workers() {
    idle().clear();
}

/// `NIMGROVE_PYTHON`, or else the platform's usual commands, to be tried in order.
pub(crate) fn python_commands() -> Vec<OsString> {
    match std::env::var_os("NIMGROVE_PYTHON").filter(|chosen| !chosen.is_empty()) {
        Some(chosen) => vec![chosen],
        None if cfg!(windows) => vec!["py".into(), "python".into()],
        None => vec!["python3".into()],
    }
}

impl Worker {
    pub(super) fn take(progress: &Progress) -> Result<Self, Error> {
        // One that has died since it was last used has hung up.
        let is_alive = |worker: &Self| !matches!(worker.replies.try_recv(), Err(mpsc::TryRecvError::Disconnected));
        if let Some(worker) = std::iter::from_fn(|| idle().pop()).find(is_alive) {
            return Ok(worker);
        }
        let commands = python_commands();
        if let Some(worker) = commands.iter().find_map(|command| Self::start(command, progress).ok()) {
            return Ok(worker);
        } else if progress.is_cancelled() {
            return Err(Error::cancelled());
        }
        let command = one_line(&commands[0].to_string_lossy());
        Err(Error::new(format!("problem files need Python 3.9 or later, and {command} did not start as that"))
            .with_advice("Install it from python.org or your package manager, or set NIMGROVE_PYTHON to its path.")
            .of_kind(ErrorKind::NoPython))
    }

    pub(super) fn give_back(self, last: &Reply) {
        let mut idle = idle();
        if last.body.len() < LARGE_REPLY_BYTES && idle.len() <= rayon::current_num_threads() {
            idle.push(self);
        }
    }

    fn start(python: &OsString, progress: &Progress) -> Result<Self, Error> {
        static REAPER: OnceLock<Result<Reaper, Error>> = OnceLock::new();
        let reaper = REAPER.get_or_init(Reaper::start).as_ref().map_err(Error::clone)?;
        let mut command = Command::new(python);
        // With a fixed seed, a set of strings has one order in every worker.
        command.args(["-c", BOOTSTRAP]).env("PYTHONHASHSEED", "0");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = reaper.spawn(command)?;
        let (requests, output) = process.streams().ok_or_else(|| Error::new("Python has no streams"))?;
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || forward_replies(output, &sender));
        let mut worker = Self { process, requests, replies };
        worker.send(&serde_json::to_vec(&MODULES).map_err(Error::new)?)?;
        worker.next_reply(LONGEST_START, progress)?;
        Ok(worker)
    }

    /// The worker stops a call that takes longer than `limit`. After an error it is of no more use.
    pub(super) fn ask(&mut self, request: &[u8], limit: Duration, progress: &Progress) -> Result<Reply, Error> {
        self.send(request)?;
        loop {
            let reply = self.next_reply(limit.saturating_add(Duration::from_secs(2)), progress)?;
            if !reply.head.is_empty() {
                return Ok(reply);
            }
        }
    }

    fn send(&mut self, line: &[u8]) -> Result<(), Error> {
        let sent = self.requests.write_all(line).and_then(|()| self.requests.write_all(b"\n"));
        sent.map_err(|_| self.death())
    }

    /// A worker falls silent only inside one long step of Python's own, such as a huge power.
    fn next_reply(&mut self, longest_silence: Duration, progress: &Progress) -> Result<Reply, Error> {
        let asked = Instant::now();
        while !progress.is_cancelled() {
            match self.replies.recv_timeout(Duration::from_millis(20)) {
                Ok(reply) => return Ok(reply),
                Err(RecvTimeoutError::Disconnected) => return Err(self.death()),
                Err(RecvTimeoutError::Timeout) if asked.elapsed() > longest_silence => {
                    let message = format!("it was stuck in one step for {} s", longest_silence.as_secs());
                    return Err(Error::new(message).of_kind(ErrorKind::TooSlow));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Error::cancelled())
    }

    fn death(&mut self) -> Error {
        let how = self.process.stop().map_or(String::new(), |status| format!(" ({status})"));
        Error::new(format!("Python stopped in the middle of the work{how}")).of_kind(ErrorKind::InProblemFile)
    }
}

/// Ends with the worker's output. The first reply is an empty one, which says that it is ready.
fn forward_replies(output: ChildStdout, sender: &Sender<Reply>) -> Option<()> {
    let mut output = BufReader::new(output);
    // A launcher or a site's own start-up code may print first.
    output.by_ref().split(b'\n').map_while(Result::ok).find(|line| line == READY)?;
    sender.send(Reply::default()).ok()?;
    loop {
        let mut lengths = [[0; 8]; 2];
        output.read_exact(lengths.as_flattened_mut()).ok()?;
        let [head, body] = lengths.map(u64::from_ne_bytes).map(|length| {
            let mut bytes = Vec::new();
            let read = output.by_ref().take(length).read_to_end(&mut bytes);
            read.is_ok_and(|count| count as u64 == length).then_some(bytes)
        });
        sender.send(Reply { head: head?, body: body? }).ok()?;
    }
}
