//! A stress run: many tests against one program, until one fails.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::build::{Words, command_line};
use super::failure::{Failure, Fault};
use super::judge::{Judge, JudgeConfig};
use super::program::{Ending, Program, Run, Usage, on_every_core};
use super::schedule;
use super::shrink::shrink;
use super::stack::{StackSize, is_memory_fault, reports_overflow};
use crate::problem::Limits;
use crate::progress::Progress;
use crate::tree::Shape;
use crate::words::{counted, grouped};
use crate::{Case, Error};

/// With more, the judge is not asked about each of them on its own.
const MOST_CASES_ANSWERED_ALONE: usize = 20;

#[derive(Clone, Debug)]
pub(crate) struct StressConfig {
    pub(crate) judge: JudgeConfig,
    pub(crate) command: Words,
    pub(crate) runs: usize,
    pub(crate) seed: u64,
    pub(crate) shrink_time: Duration,
    /// The judge's, or smaller ones that the user chose.
    pub(crate) limits: Limits,
    /// Tests that are tried first, such as those that failed before.
    pub(crate) known: Vec<Vec<Case>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Report {
    /// The last that failed, if one did.
    pub(crate) failure: Option<Failure>,
    /// How the run went, in a few sentences.
    pub(crate) summary: String,
    /// The most that the program used on a full-size test of each shape, the slowest first.
    pub(crate) usage: Vec<(Shape, Usage)>,
    pub(crate) was_cancelled: bool,
}

struct Session<'a> {
    config: &'a StressConfig,
    judge: Judge<'a>,
    solution: Program,
    progress: &'a Progress,
    unjudged: AtomicUsize,
    usage: Mutex<Vec<(Shape, Usage)>>,
}

impl StressConfig {
    pub(crate) const DEFAULT_RUNS: usize = 500;
    pub(crate) const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(10);

    /// With the default settings.
    pub(crate) fn new(judge: JudgeConfig, command: Words) -> Result<Self, Error> {
        Ok(Self {
            limits: judge.limits(None)?,
            judge,
            command,
            runs: Self::DEFAULT_RUNS,
            seed: 1,
            shrink_time: Self::DEFAULT_SHRINK_TIME,
            known: Vec::new(),
        })
    }

    /// As it is kept with a saved failure.
    pub(crate) fn command_line(&self) -> String {
        command_line(&self.command)
    }

    /// While it builds or shrinks, the total of `progress` is zero.
    pub(crate) fn run(&self, progress: &Progress) -> Result<Report, Error> {
        let judge = self.judge.start(progress)?;
        let solution = judge.solution(&self.command)?;
        let session =
            Session { config: self, judge, solution, progress, unjudged: AtomicUsize::new(0), usage: Mutex::default() };
        let (failure, summary) = match session.search()? {
            Some((index, found)) => session.shrunk(index, found).map(|(failure, summary)| (Some(failure), summary))?,
            None => (None, session.passed()?),
        };
        let mut usage = session.usage.into_inner().unwrap_or_else(PoisonError::into_inner);
        usage.sort_by_key(|(_, usage)| std::cmp::Reverse(usage.time));
        Ok(Report { failure, summary, usage, was_cancelled: progress.is_cancelled() })
    }
}

impl Session<'_> {
    fn passed(&self) -> Result<String, Error> {
        let (done, unjudged) = (self.progress.done(), self.unjudged.load(Relaxed));
        let (tests, judge) = (counted(done, "test"), &self.config.judge);
        if self.progress.is_cancelled() {
            return Ok(format!("Cancelled after {tests}, none failing."));
        } else if !judge.has_answers() && judge.checker.is_none() {
            return Ok(format!("Ran {tests} with no crash or time-out. There is no judge, so no answer was checked."));
        } else if unjudged == 0 || !judge.has_answers() {
            return Ok(format!("Passed {tests}."));
        }
        let cause =
            if self.config.limits.keeps_values_small { "were too large to search" } else { "made the judge time out" };
        let cause = self
            .judge
            .reach()
            .map_or(format!("Some {cause}"), |nodes| format!("Trees of {} {cause}", counted(nodes, "node")));
        if unjudged >= done {
            return Err(Error::new(format!("no answer could be checked. {cause}")));
        }
        Ok(format!(
            "Passed {tests}. {cause}, so {} of the tests were skipped by it, and only looked for crashes and time-outs.",
            grouped(unjudged)
        ))
    }

    /// The failure with the lowest index, so that the result does not depend on which core was faster.
    /// A failure is worth more than an error.
    fn search(&self) -> Result<Option<(usize, Failure)>, Error> {
        let total = self.config.known.len().saturating_add(self.config.runs);
        self.progress.start(total);
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(total));
        let work = || loop {
            let index = next.fetch_add(1, Relaxed);
            let is_needless = || self.progress.is_cancelled() || index >= end.load(Relaxed);
            if is_needless() {
                return None;
            }
            if let Some(outcome) = self.attempt(index, &is_needless).transpose() {
                end.fetch_min(index, Relaxed);
                return Some((index, outcome));
            } else if !is_needless() {
                self.progress.advance();
            }
        };
        let first = on_every_core(work).into_iter().flatten().min_by_key(|(index, outcome)| (outcome.is_err(), *index));
        first.map(|(index, outcome)| Ok((index, outcome?))).transpose()
    }

    fn attempt(&self, index: usize, is_needless: &dyn Fn() -> bool) -> Result<Option<Failure>, Error> {
        let StressConfig { judge, limits, seed, runs, known, .. } = self.config;
        let cases = match known.get(index) {
            Some(cases) => cases.clone(),
            None => schedule::test(judge.problem, limits, *seed, index - known.len(), *runs)?,
        };
        let test = self.judge.test(&cases, is_needless)?;
        let (failure, run) = self.judge.try_out(&self.solution, &test, is_needless)?;
        self.unjudged.fetch_add(test.answer.is_none().into(), Relaxed);
        if let Some(shape) = self.full_size_shape(index).filter(|_| !matches!(run.ending, Ending::Abandoned)) {
            let mut all = self.usage.lock().unwrap_or_else(PoisonError::into_inner);
            match all.iter_mut().find(|(known, _)| *known == shape) {
                Some((_, most)) => *most = most.at_least(run.usage),
                None => all.push((shape, run.usage)),
            }
        }
        Ok(failure)
    }

    fn full_size_shape(&self, index: usize) -> Option<Shape> {
        let shape = schedule::full_size_shape(index.checked_sub(self.config.known.len())?, self.config.runs)?;
        Some(if self.config.judge.problem.input().has_tree() { shape } else { Shape::Path })
    }

    fn shrunk(&self, index: usize, found: Failure) -> Result<(Failure, String), Error> {
        let (config, progress) = (self.config, self.progress);
        progress.start(0);
        let started = Instant::now();
        let must_stop = || progress.is_cancelled() || started.elapsed() > config.shrink_time;
        let (fault, nodes_before) = (found.fault, found.nodes());
        let mut smallest = found.clone();
        let shrunk = shrink(found.cases, &must_stop, &mut |cases| {
            let test = if fault.shows_alone() {
                self.judge.without_answer(cases)
            } else {
                self.judge.test(cases, &must_stop)
            }?;
            let failure = self.judge.try_out(&self.solution, &test, &must_stop)?.0;
            Ok(failure.filter(|failure| failure.fault == fault).map(|failure| smallest = failure).is_some())
        });
        let stop = match shrunk {
            _ if progress.is_cancelled() => Some("was cancelled".to_owned()),
            Err(error) => Some(format!("failed ({error})")),
            Ok(()) => must_stop().then(|| "ran out of time".to_owned()),
        };
        self.complete(&mut smallest);
        if let Some(shape) = self.full_size_shape(index).filter(|_| matches!(fault, Fault::TimeOut | Fault::Crash)) {
            smallest.details.push(format!("It came from a full-size test of the shape {}.", shape.name()));
        }
        let place = match index.checked_sub(config.known.len()) {
            Some(index) => format!("test {} of seed {}", grouped(index + 1), config.seed),
            None if config.runs == 0 => "this test".to_owned(),
            None => "a saved failure".to_owned(),
        };
        let size = match smallest.nodes() {
            nodes if nodes < nodes_before => {
                format!("shrunk from {} to {}", grouped(nodes_before), counted(nodes, "node"))
            }
            nodes => format!("with {}", counted(nodes, "node")),
        };
        let stop = stop.filter(|_| !config.shrink_time.is_zero());
        let cut_short = stop.map_or(String::new(), |why| format!(" Shrinking {why}, so a smaller test may exist."));
        Ok((smallest, format!("{} on {place}, {size}.{cut_short}", fault.title())))
    }

    /// Adds what is worth finding out only for the last failure. It stands even if the judge now fails.
    fn complete(&self, failure: &mut Failure) {
        let config = &self.config.judge;
        let answer_to = |cases: &[Case]| self.judge.test(cases, &|| self.progress.is_cancelled()).ok()?.answer;
        failure.answer = failure.answer.take().or_else(|| answer_to(&failure.cases));
        if config.against.is_some() || config.problem.definition().is_some() {
            failure.case_answers = match failure.cases.len() {
                1 => vec![failure.answer.clone()],
                ..=MOST_CASES_ANSWERED_ALONE => failure.cases.chunks(1).map(answer_to).collect(),
                _ => Vec::new(),
            };
        }
        if self.is_stack_overflow(failure) {
            let stack = match self.judge.smaller_stack {
                Some(granted) => format!("The system granted only {granted} of the {} asked for", config.stack),
                None => format!("It had {}", config.stack),
            };
            let hint = format!("This looks like a stack overflow: the recursion is too deep, or never ends. {stack}.");
            failure.details.insert(1, hint);
        }
        failure.details.extend(self.config.limits.remark_on(failure.cases.iter().map(Case::nodes).max().unwrap_or(0)));
    }

    /// A memory fault is run again with more stack, to see whether it then gets through or at least uses more.
    fn is_stack_overflow(&self, failure: &Failure) -> bool {
        let (Some(status), stack) = (failure.status, self.config.judge.stack) else { return false };
        if reports_overflow(status, &failure.errors) || !is_memory_fault(status) {
            return reports_overflow(status, &failure.errors);
        }
        let outgrew_it = Cell::new(false);
        let watcher = |process: u32| {
            outgrew_it.set(StackSize::used_by(process) > Some(stack));
            outgrew_it.get() || self.progress.is_cancelled()
        };
        stack.roomier().grant();
        let run = self.solution.run(&failure.test, &[], 64 << 20, &watcher);
        stack.grant();
        outgrew_it.get() || matches!(run, Ok(Run { ending: Ending::Exited(status), .. }) if status.success())
    }
}
