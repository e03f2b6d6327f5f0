//! Whatever knows the right answers: a built-in solver, a problem file, or another program.

use std::ffi::OsString;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::build::{Toolchain, Words};
use super::failure::{Failure, last_lines};
use super::matching::Matching;
use super::program::{Ending, Program, Run};
use super::stack::StackSize;
use crate::error::ErrorKind;
use crate::format::judge_text;
use crate::game::Effort;
use crate::position::Place;
use crate::problem::{Limits, answer_of};
use crate::progress::Progress;
use crate::reaper::Reaper;
use crate::words::{counted, elided};
use crate::{Case, Error, Problem};

/// A judge that cannot manage trees this small, in a short test, is broken and not just slow.
const TINY_NODES: usize = 5;
const TINY_ROWS: usize = 100;
const LONGEST_BUILD: Duration = Duration::from_secs(300);
const LONGEST_CHECK: Duration = Duration::from_secs(30);
const MOST_ANSWER_BYTES: usize = 256 << 20;

#[derive(Clone, Debug)]
pub(crate) struct JudgeConfig {
    pub(crate) problem: Problem,
    /// A program whose output is the answer, in place of the problem's own.
    pub(crate) against: Option<Words>,
    pub(crate) checker: Option<Words>,
    pub(crate) matching: Matching,
    pub(crate) toolchain: Toolchain,
    /// For one test, for the judge as for a solution.
    pub(crate) timeout: Duration,
    pub(crate) stack: StackSize,
    pub(crate) effort: Effort,
}

pub(super) struct Judge<'a> {
    pub(super) config: &'a JudgeConfig,
    /// What the system gave, if that is less than was asked for.
    pub(super) smaller_stack: Option<StackSize>,
    effort: Effort,
    reaper: Arc<Reaper>,
    against: Option<Program>,
    checker: Option<Program>,
    /// The fewest nodes in a tree that it could not manage.
    out_of_reach: AtomicUsize,
    has_printed: AtomicBool,
}

/// A test with all that is needed to run a solution on it.
pub(super) struct Test {
    /// Empty if only its text is known.
    pub(super) cases: Vec<Case>,
    pub(super) text: String,
    /// `None` if the judge cannot tell, so that only a crash or a time-out can be found.
    pub(super) answer: Option<String>,
}

impl JudgeConfig {
    pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

    pub(crate) fn new(problem: Problem) -> Self {
        Self {
            problem,
            against: None,
            checker: None,
            matching: Matching::default(),
            toolchain: Toolchain::default(),
            timeout: Self::DEFAULT_TIMEOUT,
            stack: StackSize::JUDGE,
            effort: Effort::default(),
        }
    }

    pub(crate) fn parse_seconds(text: &str) -> Result<Duration, Error> {
        let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        seconds
            .filter(|time| !time.is_zero())
            .ok_or_else(|| Error::new("a time is a number of seconds above 0, such as 2.5"))
    }

    pub(crate) fn has_answers(&self) -> bool {
        self.against.is_some() || !self.problem.is_only_a_layout()
    }

    /// The problem's, with trees of at most `most_nodes` if that is given.
    pub(crate) fn limits(&self, most_nodes: Option<usize>) -> Result<Limits, Error> {
        let limits = self.problem.entry().limits.capped(most_nodes)?;
        Ok(Limits { keeps_values_small: limits.keeps_values_small && self.against.is_none(), ..limits })
    }

    /// Builds what needs building.
    pub(super) fn start(&self, progress: &Progress) -> Result<Judge<'_>, Error> {
        let call_time = self.effort.call_time.or(Some(self.timeout));
        let mut judge = Judge {
            config: self,
            smaller_stack: self.stack.grant(),
            effort: Effort { call_time, progress: progress.clone(), ..self.effort.clone().brief() },
            reaper: Arc::new(Reaper::start()?),
            against: None,
            checker: None,
            out_of_reach: AtomicUsize::new(usize::MAX),
            has_printed: AtomicBool::new(false),
        };
        // Sanitizers would only slow these two down.
        let plain = Toolchain { sanitizes: false, ..self.toolchain.clone() };
        let program = |words: &Option<Words>, timeout: Duration, role: &str| {
            words
                .as_ref()
                .map(|words| judge.program(words, &plain, timeout).map_err(|error| error.about(role)))
                .transpose()
        };
        let against = program(&self.against, self.timeout, "the judge")?;
        judge.checker = program(&self.checker, self.timeout.max(LONGEST_CHECK), "the checker")?;
        judge.against = against;
        Ok(judge)
    }
}

impl Judge<'_> {
    pub(super) fn solution(&self, command: &[OsString]) -> Result<Program, Error> {
        self.program(command, &self.config.toolchain, self.config.timeout)
    }

    fn program(&self, command: &[OsString], toolchain: &Toolchain, timeout: Duration) -> Result<Program, Error> {
        let program = |words: Words, timeout: Duration| Program::new(words, timeout, self.config.stack, &self.reaper);
        let compile = |words: Words| {
            let run = program(words, LONGEST_BUILD).run("", &[], 1 << 20, &|_| self.effort.progress.is_cancelled())?;
            let said = format!("{}{}", run.output, run.errors);
            match run.ending {
                Ending::Exited(status) if status.success() => Ok(()),
                Ending::Abandoned => Err(Error::cancelled()),
                _ => Err(Error::new("it does not compile").with_lines(said.lines().take(40))),
            }
        };
        Ok(program(toolchain.runnable(command, self.config.stack, &compile)?, timeout))
    }

    /// A copy that is solved within the judge's limits.
    pub(super) fn limited(&self, case: &Case) -> Case {
        if case.problem.game().is_quick() { case.clone() } else { case.with_effort(self.effort.clone()) }
    }

    /// The fewest nodes that were too many for it, if any were.
    pub(super) fn reach(&self) -> Option<usize> {
        Some(self.out_of_reach.load(Relaxed)).filter(|&nodes| nodes != usize::MAX)
    }

    pub(super) fn without_answer(&self, cases: &[Case]) -> Result<Test, Error> {
        Ok(Test {
            text: judge_text(cases)?.0,
            cases: cases.iter().map(|case| self.limited(case)).collect(),
            answer: None,
        })
    }

    pub(super) fn test(&self, cases: &[Case], is_abandoned: &dyn Fn() -> bool) -> Result<Test, Error> {
        let mut test = self.without_answer(cases)?;
        let largest = cases.iter().map(Case::nodes).max().unwrap_or(0);
        let rows: usize = cases.iter().map(|case| case.nodes() + case.position.count_at(Place::Queries)).sum();
        if !self.config.has_answers() || self.reach().is_some_and(|reach| largest >= reach) {
            return Ok(test);
        }
        let is_tiny = largest <= TINY_NODES && rows <= TINY_ROWS;
        match self.answer(&test, is_abandoned) {
            Ok(answer) => test.answer = Some(answer),
            Err(error) if error.kind() == ErrorKind::Cancelled => {}
            Err(error) if error.kind() == ErrorKind::TooLargeToSearch || (error.is_out_of_reach() && !is_tiny) => {
                if largest > TINY_NODES || is_tiny {
                    self.out_of_reach.fetch_min(largest, Relaxed);
                }
            }
            Err(error) => return Err(blame("the judge", error, &test)),
        }
        Ok(test)
    }

    pub(super) fn answer(&self, test: &Test, is_abandoned: &dyn Fn() -> bool) -> Result<String, Error> {
        let Some(against) = &self.against else { return answer_of(&test.cases) };
        let run = against.run(&test.text, &[], MOST_ANSWER_BYTES, &|_| is_abandoned())?;
        match run.ending {
            Ending::Exited(status) if status.success() => {
                self.has_printed.fetch_or(!run.output.trim().is_empty(), Relaxed);
                Ok(run.output)
            }
            _ => Err(against.fault(&run)),
        }
    }

    /// Runs a solution. The failure is `None` if it was right, as far as can be told, or was abandoned.
    pub(super) fn try_out(
        &self,
        solution: &Program,
        test: &Test,
        is_abandoned: &dyn Fn() -> bool,
    ) -> Result<(Option<Failure>, Run), Error> {
        let run = solution.run(&test.text, &[], test.most_output(), &|_| is_abandoned())?;
        let failure = match (&run.ending, &self.checker, &test.answer) {
            (Ending::Exited(status), Some(checker), answer)
                if status.success() && (answer.is_some() || !self.config.has_answers()) =>
            {
                let complaint =
                    self.check(checker, test, &run, is_abandoned).map_err(|error| blame("the checker", error, test))?;
                complaint.map(|complaint| Failure::rejected(test, &run, complaint))
            }
            _ => Failure::of(test, &run, self.config),
        };
        let is_mute = self.against.is_some()
            && test.answer.is_some()
            && !test.cases.is_empty()
            && !self.has_printed.load(Relaxed);
        if is_mute && self.checker.is_none() && failure.as_ref().is_some_and(|failure| failure.difference.is_some()) {
            return Err(blame("the judge", Error::new("it printed nothing; does it still call freopen?"), test));
        }
        Ok((failure, run))
    }

    /// By testlib's convention. Returns what the checker said, if it rejects the output.
    fn check(
        &self,
        checker: &Program,
        test: &Test,
        run: &Run,
        is_abandoned: &dyn Fn() -> bool,
    ) -> Result<Option<Vec<String>>, Error> {
        let folder = tempfile::tempdir_in(self.reaper.folder())?;
        let paths = ["input", "output", "answer"].map(|name| folder.path().join(name).into_os_string());
        for (path, text) in paths.iter().zip([&test.text, &run.output, test.answer.as_deref().unwrap_or_default()]) {
            std::fs::write(path, text)?;
        }
        let said = checker.run("", &paths, 1 << 20, &|_| is_abandoned())?;
        // An uncaught exception also ends with code 1. Where the output is the judge's own, that is the checker's fault.
        let has_crashed = ["Traceback (most recent call last)", "Exception in thread"]
            .iter()
            .any(|trace| said.errors.contains(trace))
            && test.answer.as_ref().is_some_and(|answer| crate::problem::agree(answer, &run.output));
        match said.ending {
            Ending::Abandoned => Ok(None),
            Ending::Exited(status) if status.success() => Ok(None),
            Ending::Exited(status) if matches!(status.code(), Some(1 | 2)) && !has_crashed => {
                Ok(Some(last_lines(&(said.output + &said.errors))))
            }
            _ => Err(checker.fault(&said)),
        }
    }
}

impl Test {
    pub(super) fn most_output(&self) -> usize {
        self.answer.as_ref().map_or(MOST_ANSWER_BYTES / 4, |answer| (8 * answer.len()).max(1 << 20))
    }
}

/// So that it is never taken for the solution's fault.
fn blame(role: &str, error: Error, test: &Test) -> Error {
    let size = counted(test.cases.iter().map(Case::nodes).sum(), "node");
    let shown = format!("The test, of {size}:\n{}", elided(&test.text, 600));
    let lines = if test.cases.is_empty() { 0 } else { 30 };
    error.about(format!("{role} failed, which is no fault of the solution")).with_lines(shown.lines().take(lines))
}
