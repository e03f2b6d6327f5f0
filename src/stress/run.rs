//! A stress run: many tests against one program, until one fails.

use std::cell::Cell;
use std::ffi::OsString;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::failure::Failure;
use super::program::{Ending, Program, Run, Watcher};
use super::schedule;
use super::shrink::shrink;
use super::stack::{StackSize, is_memory_fault, reports_overflow};
use crate::format::judge_text;
use crate::problem::{Limits, answer_of};
use crate::progress::Progress;
use crate::words::{counted, grouped};
use crate::{Case, Error, Problem};

#[derive(Clone, Debug)]
pub(crate) struct StressConfig {
    pub(crate) problem: Problem,
    /// The program and its arguments. No shell sees them.
    pub(crate) command: Vec<OsString>,
    pub(crate) runs: usize,
    pub(crate) seed: u64,
    pub(crate) timeout: Duration,
    pub(crate) shrink_time: Duration,
    pub(crate) stack: StackSize,
    /// The judge's, or smaller ones that the user chose.
    pub(crate) limits: Limits,
    /// Tests that failed before. They are tried first.
    pub(crate) known: Vec<Vec<Case>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Report {
    /// The last that failed, if one did.
    pub(crate) failure: Option<Failure>,
    /// How the run went, as a sentence or two.
    pub(crate) summary: String,
    pub(crate) was_cancelled: bool,
}

impl StressConfig {
    pub(crate) const DEFAULT_RUNS: usize = 500;
    pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
    pub(crate) const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(10);

    /// With the default settings.
    pub(crate) fn new(problem: Problem, command: Vec<OsString>) -> Self {
        Self {
            problem,
            command,
            runs: Self::DEFAULT_RUNS,
            seed: 1,
            timeout: Self::DEFAULT_TIMEOUT,
            shrink_time: Self::DEFAULT_SHRINK_TIME,
            stack: StackSize::JUDGE,
            limits: problem.entry().limits.clone(),
            known: Vec::new(),
        }
    }

    /// As it is kept with a saved failure.
    pub(crate) fn command_line(&self) -> String {
        self.command.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn parse_seconds(text: &str) -> Result<Duration, Error> {
        let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        seconds
            .filter(|time| !time.is_zero())
            .ok_or_else(|| Error::new("a time is a number of seconds above 0, such as 2.5"))
    }

    /// While it shrinks, the total of `progress` is zero.
    pub(crate) fn run(&self, progress: &Progress) -> Result<Report, Error> {
        let smaller_stack = self.stack.grant();
        let program = Program::new(&self.command, self.timeout, self.stack)?;
        let Some((index, found)) = self.search(&program, progress)? else {
            let was_cancelled = progress.is_cancelled();
            let tests = counted(progress.done(), "test");
            let summary = if was_cancelled {
                format!("Cancelled after {tests}, none failing.")
            } else {
                format!("Passed {tests}.")
            };
            return Ok(Report { failure: None, summary, was_cancelled });
        };
        progress.start(0);
        let started = Instant::now();
        let must_stop = || progress.is_cancelled() || started.elapsed() > self.shrink_time;
        let (fault, nodes_before) = (found.fault, found.nodes());
        let mut smallest = found.clone();
        let shrunk = shrink(found.cases, &must_stop, &mut |cases| {
            let failure = self.check(&program, cases, &must_stop)?.filter(|failure| failure.fault == fault);
            Ok(failure.map(|failure| smallest = failure).is_some())
        });
        let stop = match shrunk {
            Err(error) => Some(format!("failed ({error})")),
            Ok(()) if progress.is_cancelled() => Some("was cancelled".to_owned()),
            Ok(()) => must_stop().then(|| "ran out of time".to_owned()),
        };
        if self.is_stack_overflow(&program, &smallest, progress) {
            let stack = match smaller_stack {
                Some(granted) => format!("The system granted only {granted} of the {} asked for", self.stack),
                None => format!("It had {}", self.stack),
            };
            let hint = format!("This looks like a stack overflow: the recursion is too deep, or never ends. {stack}.");
            smallest.details.insert(1, hint);
        }
        smallest.details.extend(self.limits.remark_on(smallest.cases.iter().map(Case::nodes).max().unwrap_or(0)));
        let place = match index.checked_sub(self.known.len()) {
            Some(index) => format!("test {} of seed {}", grouped(index + 1), self.seed),
            None => "a saved failure".to_owned(),
        };
        let size = match smallest.nodes() {
            nodes if nodes < nodes_before => {
                format!("shrunk from {} to {}", grouped(nodes_before), counted(nodes, "node"))
            }
            nodes => format!("with {}", counted(nodes, "node")),
        };
        let cut_short = stop.map_or(String::new(), |why| format!(" Shrinking {why}, so a smaller test may exist."));
        let summary = format!("{} on {place}, {size}.{cut_short}", fault.title());
        Ok(Report { failure: Some(smallest), summary, was_cancelled: progress.is_cancelled() })
    }

    /// The failure with the lowest index, so that the result does not depend on which core was faster.
    /// A failure is worth more than an error.
    fn search(&self, program: &Program, progress: &Progress) -> Result<Option<(usize, Failure)>, Error> {
        let total = self.known.len().saturating_add(self.runs);
        progress.start(total);
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(total));
        let attempt = |index: usize, is_needless: &dyn Fn() -> bool| match self.known.get(index) {
            Some(cases) => self.check(program, cases, is_needless),
            None => self.check(
                program,
                &schedule::test(self.problem, &self.limits, self.seed, index - self.known.len(), self.runs)?,
                is_needless,
            ),
        };
        let work = || loop {
            let index = next.fetch_add(1, Relaxed);
            let is_needless = || progress.is_cancelled() || index >= end.load(Relaxed);
            if is_needless() {
                return None;
            }
            if let Some(outcome) = attempt(index, &is_needless).transpose() {
                end.fetch_min(index, Relaxed);
                return Some((index, outcome));
            } else if !is_needless() {
                progress.advance();
            }
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let first = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
            let ends = workers
                .into_iter()
                .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            ends.flatten().min_by_key(|(index, outcome)| (outcome.is_err(), *index))
        });
        first.map(|(index, outcome)| Ok((index, outcome?))).transpose()
    }

    fn check(
        &self,
        program: &Program,
        cases: &[Case],
        is_abandoned: &dyn Fn() -> bool,
    ) -> Result<Option<Failure>, Error> {
        let answer = answer_of(cases)?;
        let run = run_on(program, cases, &answer, &|_| is_abandoned())?;
        Ok(Failure::of(run, cases, &answer, self.timeout))
    }

    /// A memory fault is run again with more stack, to see whether it then gets through or at least uses more.
    fn is_stack_overflow(&self, program: &Program, failure: &Failure, progress: &Progress) -> bool {
        let Some((status, errors)) = &failure.crash else { return false };
        if reports_overflow(*status, errors) || !is_memory_fault(*status) {
            return reports_overflow(*status, errors);
        }
        let outgrew_it = Cell::new(false);
        let watcher = |process: u32| {
            outgrew_it.set(StackSize::used_by(process) > Some(self.stack));
            outgrew_it.get() || progress.is_cancelled()
        };
        self.stack.roomier().grant();
        let run = run_on(program, &failure.cases, &failure.answer, &watcher);
        self.stack.grant();
        outgrew_it.get() || matches!(run, Ok(Run { ending: Ending::Exited(status), .. }) if status.success())
    }
}

fn run_on(program: &Program, cases: &[Case], answer: &str, watcher: Watcher<'_>) -> Result<Run, Error> {
    program.run(&judge_text(cases)?.0, (8 * answer.len()).max(1 << 20), watcher)
}
