//! The way requests reach the worker's thread.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use super::{ArchiveWorker, WorkerEvent};
use crate::Error;
use crate::workbench::jobs::{Busy, Jobs};
use crate::workbench::{ArchiveSnapshot, Notice};

/// How often the archive is checked for changes by other programs.
const WATCH_EVERY: Duration = Duration::from_millis(400);

type Work = Box<dyn FnOnce(&mut ArchiveWorker) -> Result<(), Error> + Send>;

/// It counts as waiting until its outcome has been published.
struct Request {
    work: Work,
    _waiting: Arc<()>,
    _busy: Busy,
}

/// The window's end. Dropping it waits for every request that was sent.
pub(in crate::workbench) struct WorkerLink {
    requests: Option<Sender<Request>>,
    pub(in crate::workbench) events: Receiver<WorkerEvent>,
    jobs: Jobs,
    /// Each request that is not done holds a share.
    waiting: Arc<()>,
    thread: Option<JoinHandle<()>>,
}

impl WorkerLink {
    pub(in crate::workbench) fn start(jobs: &Jobs) -> Self {
        let ((requests, inbox), (outbox, events)) = (mpsc::channel(), mpsc::channel());
        let worker = ArchiveWorker {
            archive: None,
            snapshot: ArchiveSnapshot::default(),
            unsaved: VecDeque::new(),
            spare: None,
            seen_version: 0,
            outbox,
            jobs: jobs.clone(),
        };
        Self {
            requests: Some(requests),
            events,
            jobs: jobs.clone(),
            waiting: Arc::default(),
            thread: Some(std::thread::spawn(move || worker.serve(&inbox))),
        }
    }

    pub(in crate::workbench) fn ask(
        &self,
        work: impl FnOnce(&mut ArchiveWorker) -> Result<(), Error> + Send + 'static,
    ) {
        let request = Request { work: Box::new(work), _waiting: self.waiting.clone(), _busy: self.jobs.busy() };
        // The thread outlives the sender, since it catches every panic.
        self.requests.as_ref().and_then(|requests| requests.send(request).ok());
    }

    pub(in crate::workbench) fn is_idle(&self) -> bool {
        Arc::strong_count(&self.waiting) == 1
    }
}

impl Drop for WorkerLink {
    fn drop(&mut self) {
        self.requests = None;
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

impl ArchiveWorker {
    fn serve(mut self, inbox: &Receiver<Request>) {
        let jobs = self.jobs.clone();
        loop {
            match inbox.recv_timeout(WATCH_EVERY) {
                Ok(Request { work, _waiting, _busy }) => {
                    if let Some(Err(error)) = jobs.guarded(|| work(&mut self)) {
                        self.tell(Notice::error(&error));
                    }
                    self.publish();
                }
                Err(RecvTimeoutError::Timeout) => jobs.guarded(|| self.watch()).unwrap_or_default(),
                Err(RecvTimeoutError::Disconnected) => return self.save_or_rescue(),
            }
        }
    }
}
