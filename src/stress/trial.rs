//! A stress run: many tests against one program, until one fails.

use std::ffi::OsString;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::program::{Ending, Program};
use super::{schedule, shrink::shrink};
use crate::experiment::Origin;
use crate::format::{Batch, judge_text};
use crate::problem::{Mark, agree, answer_of, mark};
use crate::progress::Progress;
use crate::words::{counted, elided, grouped};
use crate::{Case, Error, Problem};

#[derive(Clone, Debug)]
pub(crate) struct Trial {
    pub(crate) problem: Problem,
    /// The program and its arguments. No shell sees them.
    pub(crate) command: Vec<OsString>,
    pub(crate) runs: usize,
    pub(crate) seed: u64,
    pub(crate) timeout: Duration,
    pub(crate) shrink_time: Duration,
    /// Tests that failed before. They are tried first.
    pub(crate) known: Vec<Vec<Case>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    WrongAnswer,
    Crash,
    TimeOut,
    Flood,
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) fault: Fault,
    pub(crate) cases: Vec<Case>,
    pub(crate) output: String,
    /// What went wrong, a sentence or a line of the program's at a time.
    pub(crate) details: Vec<String>,
    /// Empty unless the fault is a wrong answer.
    pub(crate) mark: Mark,
}

#[derive(Clone, Debug)]
pub(crate) struct Report {
    /// The last that failed, if one did.
    pub(crate) failure: Option<Failure>,
    /// How the run went, as a sentence or two.
    pub(crate) summary: String,
    pub(crate) was_cancelled: bool,
}

impl Trial {
    pub(crate) const DEFAULT_RUNS: usize = 500;
    pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
    pub(crate) const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(10);

    pub(crate) fn parse_seconds(text: &str) -> Result<Duration, Error> {
        let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        seconds
            .filter(|time| !time.is_zero())
            .ok_or_else(|| Error::new("a time is a number of seconds above 0, such as 2.5"))
    }

    /// While it shrinks, the total of `progress` is zero.
    pub(crate) fn run(&self, progress: &Progress) -> Result<Report, Error> {
        let program = Program::new(&self.command, self.timeout);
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
        shrink(found.cases, &must_stop, &mut |cases| {
            let failure = self.check(&program, cases, &must_stop)?.filter(|failure| failure.fault == fault);
            Ok(failure.map(|failure| smallest = failure).is_some())
        })?;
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
        let why = if progress.is_cancelled() { "was cancelled" } else { "ran out of time" };
        let cut_short =
            if must_stop() { format!(" Shrinking {why}, so a smaller test may exist.") } else { String::new() };
        let summary = format!("{} on {place}, {size}.{cut_short}", fault.title());
        Ok(Report { failure: Some(smallest), summary, was_cancelled: progress.is_cancelled() })
    }

    /// The failure with the lowest index, so that the result does not depend on which core was faster.
    fn search(&self, program: &Program, progress: &Progress) -> Result<Option<(usize, Failure)>, Error> {
        let total = self.known.len().saturating_add(self.runs);
        progress.start(total);
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(total));
        let attempt = |index: usize, is_needless: &dyn Fn() -> bool| match self.known.get(index) {
            Some(cases) => self.check(program, cases, is_needless),
            None => self.check(
                program,
                &schedule::test(self.problem, self.seed, index - self.known.len(), self.runs)?,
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
            ends.flatten().min_by_key(|(index, _)| *index)
        });
        first.map(|(index, outcome)| Ok((index, outcome?))).transpose()
    }

    fn check(
        &self,
        program: &Program,
        cases: &[Case],
        is_abandoned: &dyn Fn() -> bool,
    ) -> Result<Option<Failure>, Error> {
        let answer = answer_of(cases);
        let most_output = (8 * answer.len() as u64).max(1 << 20);
        let run = program.run(&judge_text(cases)?.0, most_output, is_abandoned)?;
        let mut marked = Mark::default();
        let (fault, mut details) = match run.ending {
            Ending::Abandoned => return Ok(None),
            Ending::Exited(status) if !status.success() => (Fault::Crash, vec![format!("It ended with {status}.")]),
            Ending::Exited(_) if agree(&answer, &run.output) => return Ok(None),
            Ending::Exited(_) => {
                marked = mark(cases, &run.output);
                (Fault::WrongAnswer, marked.lines())
            }
            Ending::TimedOut => (Fault::TimeOut, vec![format!("It was still running after {:?}.", self.timeout)]),
            Ending::Flooded => {
                (Fault::Flood, vec![format!("It wrote far more than the answer's {}.", counted(answer.len(), "byte"))])
            }
        };
        if fault == Fault::Crash {
            details.extend(run.complaint.lines().map(crate::words::one_line).filter(|line| !line.trim().is_empty()));
        }
        let output = if fault == Fault::WrongAnswer { run.output } else { elided(&run.output, 2000) };
        Ok(Some(Failure { fault, cases: cases.to_vec(), output, details, mark: marked }))
    }
}

impl Fault {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::WrongAnswer => "Wrong answer",
            Self::Crash => "Crash",
            Self::TimeOut => "Time-out",
            Self::Flood => "Too much output",
        }
    }
}

impl Failure {
    fn nodes(&self) -> usize {
        self.cases.iter().map(Case::nodes).sum()
    }

    pub(crate) fn case_at_fault(&self) -> Option<Case> {
        self.mark.wrong.first().map(|wrong| wrong.at_first_root(&self.cases))
    }

    /// As experiments, with the program's output in their origin.
    pub(crate) fn batch(&self, command: &[OsString]) -> Batch {
        let words: Vec<_> = command.iter().map(|word| word.to_string_lossy()).collect();
        let command = words.join(" ");
        let origin = |_| Origin::Stress {
            command: command.clone(),
            failure: self.fault.title().to_lowercase(),
            output: self.output.clone(),
        };
        let mut batch =
            Batch::of_cases(&format!("{} from {}", self.fault.title(), elided(&command, 60)), &self.cases, origin);
        batch.add_tags(&["stress".to_owned()]);
        batch
    }
}
