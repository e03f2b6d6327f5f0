//! The open experiment, as the user is looking at it.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::jobs::{Derived, Job, Jobs, Same};
use super::play::{Play, PlayAction};
use super::shelf::{Open, Shelf};
use super::study::Study;
use super::sweep::Sweep;
use crate::archive::{Reference, Summary};
use crate::experiment::{Edit, RevisionNumber};
use crate::position::K;
use crate::problem::answer_of;
use crate::tree::{Name, NodeId};
use crate::{Archive, Case, Error, ExperimentId};

/// The cases that came in one file.
pub(crate) struct Group {
    pub(crate) cases: Vec<Case>,
    pub(crate) answer: String,
}

pub(crate) struct Focus {
    pub(crate) open: Open,
    /// An old revision that is shown in place of the head.
    pub(crate) looking_at: Option<RevisionNumber>,
    /// One that is being loaded, to be looked at next.
    awaited: Option<RevisionNumber>,
    /// The head, or the old revision.
    base: Case,
    /// `base`, perhaps at another k and root. Every view shows this.
    pub(crate) shown: Case,
    pub(crate) selected: Option<Name>,
    pub(crate) play: Option<Play>,
    pub(crate) sweep: Option<Arc<Sweep>>,
    pub(super) sweeping: Option<Job<()>>,
    /// The range that the user asked for, if any.
    pub(crate) sweep_ks: Option<RangeInclusive<K>>,
    /// What brute force made of a study.
    pub(crate) checked: Option<(Arc<Study>, String)>,
    pub(crate) group: Option<Arc<Result<Group, Error>>>,
    study: Derived<Same<Case>, Study>,
    old_case: Derived<RevisionNumber, Result<Case, Error>>,
    is_read_only: bool,
    /// The list that `members` was taken from.
    listed: Option<Same<Arc<Vec<Arc<Summary>>>>>,
    members: Arc<Vec<Reference>>,
    group_cases: Derived<Same<Arc<Vec<Reference>>>, Result<Group, Error>>,
}

impl Focus {
    pub(super) fn new(open: Open) -> Self {
        Self {
            // A new tree is ready for its first leaf.
            selected: (open.case.nodes() == 1).then(|| open.case.position.root_name()),
            base: open.case.clone(),
            shown: open.case.clone(),
            open,
            looking_at: None,
            awaited: None,
            play: None,
            sweep: None,
            sweeping: None,
            sweep_ks: None,
            checked: None,
            group: None,
            study: Derived::default(),
            old_case: Derived::default(),
            is_read_only: false,
            listed: None,
            members: Arc::default(),
            group_cases: Derived::default(),
        }
    }

    pub(crate) fn id(&self) -> ExperimentId {
        self.open.summary.id
    }

    pub(crate) fn revision(&self) -> RevisionNumber {
        self.looking_at.unwrap_or(self.open.revision)
    }

    /// The newest study, which may be of what was shown a moment ago.
    pub(crate) fn study(&self) -> Option<Arc<Study>> {
        self.study.latest()
    }

    pub(crate) fn is_current(&self, study: &Study) -> bool {
        Same(study.case.clone()) == Same(self.shown.clone())
    }

    pub(crate) fn current_study(&self) -> Option<Arc<Study>> {
        self.study().filter(|study| self.is_current(study))
    }

    pub(crate) fn selected_node(&self) -> Option<NodeId> {
        self.shown.position.tree.find(self.selected.as_ref()?).ok()
    }

    pub(crate) fn selected_parent(&self) -> Option<Name> {
        let study = self.study()?;
        Some(study.name(study.board.rooted.parent(study.find(self.selected.as_ref()?)?)?))
    }

    pub(crate) fn is_picking(&self) -> bool {
        !self.picked_edits().is_empty()
    }

    pub(crate) fn can_edit(&self) -> Result<(), &'static str> {
        if self.is_read_only {
            return Err(Shelf::READ_ONLY);
        }
        self.looking_at.map_or(Ok(()), |_| {
            Err("An old revision cannot be changed. Restore it, fork it, or go back to the latest.")
        })
    }

    pub(super) fn has_caught_up(&self) -> bool {
        self.awaited.is_none()
            && self.current_study().is_some()
            && self.play.as_ref().is_none_or(|play| play.now.is_some())
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.open.revision != RevisionNumber::FIRST
    }

    pub(crate) fn can_redo(&self) -> bool {
        self.open
            .history
            .iter()
            .skip(self.open.revision.index())
            .any(|revision| revision.parent == Some(self.open.revision))
    }

    pub(super) fn picked_edits(&self) -> Vec<Edit> {
        let (base, shown) = (&self.base.position, &self.shown.position);
        let edits = [
            (base.k != shown.k).then_some(Edit::SetK(shown.k)),
            (base.root != shown.root).then(|| Edit::SetRoot(shown.root_name())),
        ];
        edits.into_iter().flatten().collect()
    }

    pub(super) fn pick(&mut self, k: K, root: &Name) {
        let position = &self.base.position;
        let (k, root) = (self.base.k().map_or(position.k, |_| k), position.tree.find(root).unwrap_or(position.root));
        // Whichever of the two has this k may already be solved.
        self.shown = if k == position.k { &self.base } else { &self.shown }.at(k, root);
    }

    /// Keeps the selection on the node that the user is working with.
    pub(super) fn follow(&mut self, edit: &Edit) {
        match edit {
            Edit::AddLeaf(_) => self.selected = Some(self.shown.position.tree.names().fresh()),
            Edit::Rename { to, .. } => self.selected = Some(to.clone()),
            Edit::Renumber => self.selected = self.selected_node().map(|node| Name::Number(node.index() as u64 + 1)),
            Edit::SetK(k) => self.pick(*k, &self.shown.position.root_name()),
            Edit::SetRoot(root) => self.pick(self.shown.position.k, root),
            Edit::Remove(_) => self.selected = self.selected_parent(),
            _ => {}
        }
    }

    pub(super) fn look_at(&mut self, revision: Option<RevisionNumber>) {
        self.awaited = revision.filter(|&revision| revision != self.open.revision);
        if self.awaited.is_none() {
            self.show(None, self.open.case.clone());
        }
    }

    fn show(&mut self, revision: Option<RevisionNumber>, case: Case) {
        (self.looking_at, self.base, self.shown) = (revision, case.clone(), case);
    }

    pub(super) fn play(&mut self, action: PlayAction) {
        match (&mut self.play, action) {
            (Some(play), _) => play.apply(action),
            (None, PlayAction::Start(side)) => self.play = self.current_study().map(|study| Play::new(study, side)),
            (None, _) => {}
        }
    }

    pub(super) fn start_sweep(&mut self, jobs: &Jobs, ks: Option<RangeInclusive<K>>) -> Result<(), Error> {
        let Some(study) = self.current_study() else { return Ok(()) };
        // A range that suited the tree before an edit may be too large now.
        self.sweep_ks = ks.filter(|ks| Sweep::check(&study.case, ks).is_ok());
        let sweep = Sweep::new(
            study.case.clone(),
            self.sweep_ks.clone().unwrap_or_else(|| Sweep::default_ks(&study.case, study.diameter)),
        )?;
        self.sweep = Some(sweep.clone());
        self.sweeping = Some(jobs.spawn(move |progress| sweep.fill(progress)));
        Ok(())
    }

    /// The counts of a sweep that has just ended, with the revision that they belong to.
    pub(super) fn ended_sweep(&mut self, shelf: &Shelf) -> Option<(RevisionNumber, Vec<(K, usize)>)> {
        self.sweeping.take_if(|job| job.poll(Duration::ZERO).is_ready())?;
        let is_stored = shelf.unsaved == 0;
        let sweep = self
            .sweep
            .as_ref()
            .filter(|sweep| is_stored && sweep.case.k().is_some() && sweep.case.shares_tree_and_piles(&self.base))?;
        Some((self.revision(), sweep.counts()))
    }

    /// Takes in the keeper's news of this experiment.
    pub(super) fn refresh(&mut self, open: Open, shelf: &Shelf) {
        let has_changed = Same(open.case.clone()) != Same(self.open.case.clone());
        self.open = open;
        if has_changed {
            self.look_at(None);
        }
        self.is_read_only = shelf.is_read_only;
        let listed = Some(Same(shelf.summaries.clone()));
        let Some(group) = self.open.summary.group.as_ref().filter(|_| listed != self.listed) else { return };
        let case_number =
            |summary: &Summary| summary.group.as_ref().filter(|own| own.id == group.id).map(|own| own.case);
        let mut members: Vec<_> = shelf.summaries.iter().filter(|summary| case_number(summary).is_some()).collect();
        members.sort_by_key(|summary| case_number(summary));
        let head = |summary: &Arc<Summary>| Reference {
            id: summary.id,
            revision: summary.head.as_ref().map(|head| head.number),
        };
        let members: Vec<Reference> = members.into_iter().map(head).collect();
        if *self.members != members {
            self.members = Arc::new(members);
        }
        self.listed = listed;
    }

    /// Starts, and takes in, the background work that the views need.
    pub(super) fn update(&mut self, jobs: &Jobs, archive: &Path) -> Result<(), Error> {
        let (id, path) = (self.id(), archive.to_owned());
        if let Some(revision) = self.awaited {
            let path = path.clone();
            let load = move |revision| Ok(Archive::join(&path)?.load(Reference::to(id, revision))?.1);
            if let Some(loaded) = self.old_case.get(jobs, revision, load) {
                self.awaited = None;
                self.show(Some(revision), (*loaded).clone()?);
            }
        }
        let earlier = self.study.latest();
        self.study.get(jobs, Same(self.shown.clone()), move |case| Study::new(case.0, earlier.as_deref()));
        let shown = Same(self.shown.clone());
        self.play.take_if(|play| Same(play.start.case.clone()) != shown);
        self.play.iter_mut().for_each(|play| play.update(jobs));
        if self.sweep.take_if(|sweep| !sweep.case.shares_tree_and_piles(&shown.0)).is_some() {
            self.sweeping = None;
        }
        if !self.members.is_empty() {
            self.group = self.group_cases.get(jobs, Same(self.members.clone()), move |members| {
                let cases = Archive::join(&path)?.load_all(&members.0)?;
                Ok(Group { answer: answer_of(&cases), cases })
            });
        }
        Ok(())
    }
}
