//! The thread that holds the archive. It takes the window's requests one at a time, so saves keep their order.

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use super::Notice;
use super::jobs::{Busy, Jobs};
use crate::archive::{Arrival, Imported, Reference, RevisionSummary, Summary};
use crate::error::ErrorKind;
use crate::experiment::{Change, Edit, Origin, RevisionNumber};
use crate::format::Batch;
use crate::{Archive, Case, Error, Experiment, ExperimentId, assets};

/// How often the archive is checked for changes by other programs.
const WATCH_EVERY: Duration = Duration::from_millis(400);
const FIRST_PAGE: i64 = 100;
const LAST_OPEN: &str = "open experiment";
const HAS_EXAMPLES: &str = "examples offered";

/// What the window knows of the archive. Cloning it is cheap.
#[derive(Clone, Default)]
pub(crate) struct Shelf {
    pub(crate) path: PathBuf,
    /// `None` while the archive is being opened.
    pub(crate) status: Option<Result<(), Error>>,
    /// By ID.
    pub(crate) summaries: Arc<Vec<Arc<Summary>>>,
    /// Those that failed to open.
    pub(crate) damaged: BTreeSet<ExperimentId>,
    pub(crate) open: Option<Open>,
    pub(crate) unsaved: usize,
    /// Why the unsaved edits are still unsaved.
    pub(crate) save_fault: Option<Error>,
}

#[derive(Clone)]
pub(crate) struct Open {
    pub(crate) summary: Arc<Summary>,
    /// The last one saved. Unsaved edits follow it.
    pub(crate) revision: RevisionNumber,
    /// With the unsaved edits.
    pub(crate) case: Case,
    pub(crate) history: Arc<Vec<Arc<RevisionSummary>>>,
    pub(crate) origin: Arc<Origin>,
    pub(crate) expected: Option<Arc<str>>,
}

pub(super) enum News {
    Shelf(Box<Shelf>),
    Notice(Notice),
}

type Request = Box<dyn FnOnce(&mut Keeper) -> Result<(), Error> + Send>;

/// The window's end. Dropping it waits for every request that was sent.
pub(super) struct KeeperLink {
    requests: Option<Sender<(Request, Busy)>>,
    pub(super) news: Receiver<News>,
    jobs: Jobs,
    /// Each request that is not done holds a share.
    waiting: Arc<()>,
    thread: Option<JoinHandle<()>>,
}

impl KeeperLink {
    pub(super) fn start(jobs: &Jobs) -> Self {
        let ((requests, inbox), (outbox, news)) = (mpsc::channel(), mpsc::channel());
        let keeper = Keeper {
            archive: None,
            shelf: Shelf::default(),
            unsaved: VecDeque::new(),
            spare: None,
            seen_version: 0,
            outbox,
            jobs: jobs.clone(),
        };
        Self {
            requests: Some(requests),
            news,
            jobs: jobs.clone(),
            waiting: Arc::default(),
            thread: Some(std::thread::spawn(move || keeper.serve(&inbox))),
        }
    }

    pub(super) fn ask(&self, request: impl FnOnce(&mut Keeper) -> Result<(), Error> + Send + 'static) {
        let waiting = self.waiting.clone();
        let request = move |keeper: &mut Keeper| {
            let _waiting = waiting;
            request(keeper)
        };
        // The thread outlives the sender, since it catches every panic.
        self.requests.as_ref().and_then(|requests| requests.send((Box::new(request), self.jobs.busy())).ok());
    }

    pub(super) fn is_idle(&self) -> bool {
        Arc::strong_count(&self.waiting) == 1
    }
}

impl Drop for KeeperLink {
    fn drop(&mut self) {
        self.requests = None;
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

pub(super) struct Keeper {
    archive: Option<Archive>,
    shelf: Shelf,
    unsaved: VecDeque<Change>,
    /// A case that need not be read and solved again: the one before the open one, or one just imported.
    spare: Option<(Reference, Case)>,
    seen_version: i64,
    outbox: Sender<News>,
    jobs: Jobs,
}

impl Keeper {
    fn serve(mut self, inbox: &Receiver<(Request, Busy)>) {
        let jobs = self.jobs.clone();
        loop {
            match inbox.recv_timeout(WATCH_EVERY) {
                Ok((request, _busy)) => {
                    if let Some(Err(error)) = jobs.guarded(|| request(&mut self)) {
                        self.tell(Notice::error(&error));
                    }
                    self.publish();
                }
                Err(RecvTimeoutError::Timeout) => jobs.guarded(|| self.watch()).unwrap_or_default(),
                Err(RecvTimeoutError::Disconnected) => return self.save(true),
            }
        }
    }

    pub(super) fn tell(&self, notice: Notice) {
        self.outbox.send(News::Notice(notice)).ok();
    }

    fn publish(&mut self) {
        self.shelf.unsaved = self.unsaved.len();
        self.outbox.send(News::Shelf(Box::new(self.shelf.clone()))).ok();
        self.jobs.wake();
    }

    /// For anything but an edit. Those must be saved first, or they would be overtaken.
    pub(super) fn archive(&mut self) -> Result<&mut Archive, Error> {
        self.require_saved()?;
        self.archive.as_mut().ok_or_else(|| Error::new("no archive is open"))
    }

    fn require_saved(&mut self) -> Result<(), Error> {
        self.save(true);
        if self.unsaved.is_empty() {
            Ok(())
        } else {
            Err(Error::new("first retry, export or discard the edits that are not saved"))
        }
    }

    fn watch(&mut self) {
        let was_held_up = self.shelf.save_fault.as_ref().is_some_and(|fault| fault.kind() == ErrorKind::Busy);
        let has_changed = self
            .archive
            .as_ref()
            .is_some_and(|archive| archive.outside_version().is_ok_and(|now| now != self.seen_version));
        if was_held_up {
            self.save(false);
        } else if !has_changed || !self.unsaved.is_empty() {
            return;
        } else if let Err(error) = self.refresh() {
            self.tell(Notice::error(&error));
        }
        self.publish();
    }

    pub(super) fn open_archive(&mut self, path: PathBuf, offers_examples: bool) -> Result<(), Error> {
        self.require_saved()?;
        let archive = match Archive::open(&path) {
            Ok(archive) => archive,
            Err(error) if self.archive.is_some() => return Err(error),
            Err(error) => {
                self.shelf = Shelf { path, status: Some(Err(error)), ..Shelf::default() };
                return Ok(());
            }
        };
        self.shelf = Shelf { path, status: Some(Ok(())), ..Shelf::default() };
        self.spare = None;
        let archive = self.archive.insert(archive);
        if offers_examples && archive.setting(HAS_EXAMPLES)?.is_none() {
            if archive.summaries()?.is_empty() {
                self.add_examples()?;
            }
            self.archive()?.set_setting(HAS_EXAMPLES, 1)?;
        }
        // The experiment and the top of the list are shown first, so that a long list does not delay them.
        self.shelf.summaries =
            Arc::new(self.archive()?.newest_summaries(FIRST_PAGE)?.into_iter().map(Arc::new).collect());
        let last_open = self.archive()?.setting(LAST_OPEN)?.map(ExperimentId);
        if last_open.is_none_or(|id| self.load(id).is_err()) {
            self.open_any();
        }
        self.publish();
        self.refresh()?;
        self.open_any();
        Ok(())
    }

    pub(super) fn add_examples(&mut self) -> Result<(), Error> {
        // The list shows the newest first.
        let added = assets::EXAMPLES.iter().rev().map(|text| self.archive()?.add(&Experiment::from_ron(text)?));
        let first = added.collect::<Result<Vec<_>, _>>()?.pop();
        self.refresh()?;
        first.map_or(Ok(()), |id| self.open(id))
    }

    /// Opens the newest experiment, if none is open. One that is damaged gets its mark, and the next is tried.
    pub(super) fn open_any(&mut self) {
        for summary in self.shelf.summaries.clone().iter().rev().filter(|summary| !summary.trashed) {
            if self.shelf.open.is_some() || self.load(summary.id).is_ok() {
                return;
            }
        }
    }

    /// Reads again whatever another connection may have changed.
    pub(super) fn refresh(&mut self) -> Result<(), Error> {
        let archive = self.archive()?;
        let version = archive.outside_version()?;
        let mut summaries = archive.summaries()?;
        let is_stale = |summary: &Summary| summary.head.as_ref().is_some_and(|head| head.outcome.is_none());
        if summaries.iter().any(is_stale) && archive.refresh_results(None).is_ok() {
            summaries = archive.summaries()?;
        }
        (self.seen_version, self.shelf.summaries) = (version, Arc::new(summaries.into_iter().map(Arc::new).collect()));
        let Some(open) = &self.shelf.open else { return Ok(()) };
        match self.shelf.summaries.iter().find(|summary| summary.id == open.summary.id) {
            Some(summary) if summary.trashed && !open.summary.trashed => self.shelf.open = None,
            Some(summary) if *summary == open.summary => {}
            Some(summary) => self.load(summary.id)?,
            None => self.shelf.open = None,
        }
        Ok(())
    }

    pub(super) fn open(&mut self, id: ExperimentId) -> Result<(), Error> {
        self.require_saved()?;
        self.load(id)?;
        self.publish();
        // Only a convenience is lost if this fails, as it does in a read-only archive.
        self.archive()?.impatiently(|archive| archive.set_setting(LAST_OPEN, id.0)).ok();
        Ok(())
    }

    pub(super) fn load(&mut self, id: ExperimentId) -> Result<(), Error> {
        let known = [self.spare.clone(), self.open_case()];
        let archive = self.archive()?;
        let mut read = || {
            // Results from an older solver are shown as missing if they cannot be replaced now.
            archive.impatiently(|archive| archive.refresh_results(Some(id))).ok();
            let summary = Arc::new(archive.summary(id)?);
            let head = summary.head.as_ref().map(|head| head.number);
            let known = known.iter().flatten().find(|(reference, _)| *reference == Reference { id, revision: head });
            let (revision, case) = match head.zip(known) {
                Some((head, (_, case))) => (head, case.clone()),
                None => archive.load(Reference::head(id))?,
            };
            let history = Arc::new(archive.history(id, 0)?.into_iter().map(Arc::new).collect());
            let expected = archive.expected_answer(id, revision)?.map(Arc::from);
            Ok(Open { summary, revision, case, history, origin: Arc::new(archive.origin(id)?), expected })
        };
        let open = read().inspect_err(|_: &Error| {
            self.shelf.damaged.insert(id);
        })?;
        self.shelf.damaged.remove(&id);
        self.relist(open.summary.clone());
        self.spare = self.open_case().filter(|(old, _)| *old != Reference::to(id, open.revision)).or(self.spare.take());
        self.shelf.open = Some(open);
        Ok(())
    }

    /// `None` while it has unsaved edits, and so is no revision.
    fn open_case(&self) -> Option<(Reference, Case)> {
        let open = self.shelf.open.as_ref().filter(|_| self.unsaved.is_empty())?;
        Some((Reference::to(open.summary.id, open.revision), open.case.clone()))
    }

    fn relist(&mut self, summary: Arc<Summary>) {
        match self.shelf.summaries.binary_search_by_key(&summary.id, |listed| listed.id) {
            Ok(index) if self.shelf.summaries[index] != summary => {
                Arc::make_mut(&mut self.shelf.summaries)[index] = summary
            }
            _ => {}
        }
    }

    /// Adds `batch`, even if the archive has its like, and opens it.
    pub(super) fn create(&mut self, batch: &Batch) -> Result<(), Error> {
        let imported = self.archive()?.create(batch)?;
        self.show_imported(&imported[0], &batch.experiments[0])
    }

    pub(super) fn show_imported(&mut self, imported: &Imported, experiment: &Experiment) -> Result<(), Error> {
        if imported.arrival == Arrival::Added {
            self.spare = Some((Reference::to(imported.id, experiment.head), experiment.head()?));
        }
        self.show(imported.id)
    }

    pub(super) fn show(&mut self, id: ExperimentId) -> Result<(), Error> {
        self.open(id)?;
        self.refresh()
    }

    fn open_mut(&mut self, id: ExperimentId) -> Result<&mut Open, Error> {
        self.shelf
            .open
            .as_mut()
            .filter(|open| open.summary.id == id)
            .ok_or_else(|| Error::new("that experiment is no longer open"))
    }

    /// The new verdict is published first, and saved after.
    pub(super) fn edit(&mut self, id: ExperimentId, edits: &[Edit]) -> Result<(), Error> {
        self.spare = self.open_case();
        let open = self.open_mut(id)?;
        let change = Change::of(&open.case, edits)?;
        if change.case == open.case {
            return Ok(());
        }
        change.case.solution();
        (open.case, open.expected) = (change.case.clone(), None);
        self.tell(Notice::info(&change.words));
        self.unsaved.push_back(change);
        self.publish();
        self.save(false);
        Ok(())
    }

    /// Whatever cannot be saved stays in the queue, with the reason on the shelf.
    pub(super) fn save(&mut self, is_patient: bool) {
        self.shelf.save_fault = std::iter::from_fn(|| self.save_next(is_patient).transpose()).find_map(Result::err);
    }

    fn save_next(&mut self, is_patient: bool) -> Result<Option<()>, Error> {
        let (Some(change), Some(open), Some(archive)) = (self.unsaved.front(), &mut self.shelf.open, &mut self.archive)
        else {
            return Ok(None);
        };
        let id = open.summary.id;
        let append = |archive: &mut Archive| archive.append(id, open.revision, change);
        let appended = if is_patient { append(archive) } else { archive.impatiently(append) }?;
        self.unsaved.pop_front();
        open.revision = appended.number;
        let new_rows = archive.history(id, open.history.len())?;
        Arc::make_mut(&mut open.history).extend(new_rows.into_iter().map(Arc::new));
        open.summary = Arc::new(archive.summary(id)?);
        let summary = open.summary.clone();
        self.relist(summary);
        if appended.head_was_stale {
            self.tell(Notice::info(
                "Another program changed this experiment too, so your edit starts a branch. History has both.",
            ));
        }
        Ok(Some(()))
    }

    pub(super) fn discard_unsaved(&mut self) -> Result<(), Error> {
        self.unsaved.clear();
        self.shelf.save_fault = None;
        self.shelf.open.take().map_or(Ok(()), |open| self.load(open.summary.id))
    }

    /// Undo or redo.
    pub(super) fn step(&mut self, id: ExperimentId, is_back: bool) -> Result<(), Error> {
        self.require_saved()?;
        let from = self.open_mut(id)?.revision;
        let archive = self.archive()?;
        let Some(to) = if is_back { archive.undo(id, from) } else { archive.redo(id, from) }? else { return Ok(()) };
        self.load(id)?;
        if let Some(revision) = self.open_mut(id)?.history.get(from.max(to).index()).cloned() {
            self.tell(Notice::info(format!("{}: {}", if is_back { "Undone" } else { "Redone" }, revision.change)));
        }
        Ok(())
    }
}
