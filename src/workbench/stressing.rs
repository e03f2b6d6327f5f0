//! A stress run in the window.

use std::path::PathBuf;
use std::task::Poll;
use std::time::{Duration, Instant};

use super::jobs::{Job, Jobs};
use super::pair::Side;
use crate::archive::Reference;
use crate::experiment::RevisionNumber;
use crate::format::judge_text;
use crate::stress::{Report, StressConfig};
use crate::{Archive, Case, Error};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StressStart {
    /// This program's last failure is tried first, and then those of it that were saved.
    EarlierFailures,
    Afresh,
}

pub(crate) struct Stressing {
    pub(crate) config: StressConfig,
    pub(crate) started: Instant,
    pub(crate) job: Option<Job<Result<Finding, Error>>>,
    pub(crate) outcome: Option<Result<Finding, Error>>,
}

pub(crate) struct Finding {
    pub(crate) report: Report,
    pub(crate) view: Option<FailureView>,
}

/// A failure, ready to be shown.
pub(crate) struct FailureView {
    /// The case that differs, with its wrong roots ringed.
    pub(crate) side: Side,
    pub(crate) case_number: usize,
    pub(crate) test: String,
    pub(crate) answer: String,
}

impl Stressing {
    pub(super) fn start(
        jobs: &Jobs,
        config: StressConfig,
        start: StressStart,
        last: Option<Self>,
        archive: PathBuf,
    ) -> Self {
        let last = last.filter(|last| last.config.problem == config.problem && last.config.command == config.command);
        let last = last.and_then(|last| last.outcome?.ok()?.report.failure);
        let mut own = config.clone();
        let job = jobs.spawn(move |progress| {
            if start == StressStart::EarlierFailures {
                let saved = saved_failures(&Archive::join(&archive)?, &own)?;
                own.known = last.map(|failure| failure.cases).into_iter().chain(saved).collect();
                own.known.retain(|test| test.iter().all(|case| own.limits.nodes.contains(&case.nodes())));
            }
            let report = own.run(progress)?;
            let view = report.failure.as_ref().map(|failure| {
                let wrong = failure.mark.wrong.first();
                let case = failure.case_at_fault().unwrap_or_else(|| failure.cases[0].clone());
                let side = Side::ringing(case, wrong.map_or(&[], |wrong| &wrong.roots), "Answered wrongly");
                let case_number = wrong.map_or(0, |wrong| wrong.index) + 1;
                Ok::<_, Error>(FailureView {
                    side,
                    case_number,
                    test: judge_text(&failure.cases)?.0,
                    answer: failure.answer.clone(),
                })
            });
            Ok(Finding { view: view.transpose()?, report })
        });
        Self { config, started: Instant::now(), job: Some(job), outcome: None }
    }

    pub(super) fn update(&mut self) {
        if let Some(Poll::Ready(outcome)) = self.job.as_ref().map(|job| job.poll(Duration::ZERO)) {
            self.job = None;
            self.outcome = outcome;
        }
    }
}

/// As they were found, whatever has been done to them since. One that is damaged is left out.
fn saved_failures(archive: &Archive, config: &StressConfig) -> Result<Vec<Vec<Case>>, Error> {
    let mut tests = Vec::new();
    for summary in archive.saved_failures(config.problem, &config.command_line())? {
        let ids = summary.group.map_or(Ok(vec![summary.id]), |group| archive.members(group.id))?;
        let cases = ids.into_iter().map(|id| Ok(archive.load(Reference::to(id, RevisionNumber::FIRST))?.1));
        tests.extend(cases.collect::<Result<Vec<Case>, Error>>().ok().filter(|cases| judge_text(cases).is_ok()));
    }
    Ok(tests)
}
