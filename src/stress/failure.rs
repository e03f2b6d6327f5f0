//! A test that a program got wrong, and how.

use std::process::ExitStatus;
use std::time::Duration;

use super::program::{Ending, Run};
use crate::Case;
use crate::experiment::Origin;
use crate::format::Batch;
use crate::problem::{Mark, agree, mark};
use crate::words::{counted, elided, one_line};

const SHOWN_ERROR_LINES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    WrongAnswer,
    NoOutput,
    Crash,
    TimeOut,
    Flood,
}

impl Fault {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::WrongAnswer => "Wrong answer",
            Self::NoOutput => "No output",
            Self::Crash => "Crash",
            Self::TimeOut => "Time-out",
            Self::Flood => "Too much output",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) fault: Fault,
    pub(crate) cases: Vec<Case>,
    /// The right one.
    pub(crate) answer: String,
    pub(crate) output: String,
    /// What went wrong, a sentence or a line of the program's at a time.
    pub(crate) details: Vec<String>,
    /// Empty unless the fault is a wrong answer.
    pub(crate) mark: Mark,
    /// How a crash ended, and the end of its standard error.
    pub(super) crash: Option<(ExitStatus, String)>,
}

impl Failure {
    /// `None` if the run was right, or was abandoned.
    pub(super) fn of(run: Run, cases: &[Case], answer: &str, timeout: Duration) -> Option<Self> {
        let failure = |fault: Fault, details: Vec<String>| Self {
            fault,
            cases: cases.to_vec(),
            answer: answer.to_owned(),
            output: elided(&run.output, 2000),
            details,
            mark: Mark::default(),
            crash: None,
        };
        Some(match run.ending {
            Ending::Abandoned => return None,
            Ending::Exited(status) if !status.success() => {
                let details = [vec![format!("It ended with {status}.")], last_lines(&run.errors)].concat();
                Self { crash: Some((status, run.errors)), ..failure(Fault::Crash, details) }
            }
            Ending::Exited(_) if agree(answer, &run.output) => return None,
            Ending::Exited(_) if run.output.trim().is_empty() => {
                let hint = "It printed nothing. If it still calls freopen, or opens files of its own, take that out: \
                            the test comes on standard input, and the answer goes to standard output.";
                failure(Fault::NoOutput, [vec![hint.to_owned()], last_lines(&run.errors)].concat())
            }
            Ending::Exited(_) => {
                let mark = mark(cases, &run.output);
                let wrong = failure(Fault::WrongAnswer, mark.lines());
                Self { mark, output: run.output, ..wrong }
            }
            Ending::TimedOut => failure(Fault::TimeOut, vec![format!("It was still running after {timeout:?}.")]),
            Ending::Flooded => failure(
                Fault::Flood,
                vec![format!("It wrote far more than the answer's {}.", counted(answer.len(), "byte"))],
            ),
        })
    }

    pub(super) fn nodes(&self) -> usize {
        self.cases.iter().map(Case::nodes).sum()
    }

    pub(crate) fn case_at_fault(&self) -> Option<Case> {
        self.mark.wrong.first().map(|wrong| wrong.at_first_root(&self.cases))
    }

    /// As experiments, each wrong one at its first wrong root, with the program's output in their origin.
    pub(crate) fn batch(&self, command: &str) -> Batch {
        let origin = |case: Option<usize>| Origin::Stress {
            command: command.to_owned(),
            failure: self.fault.title().to_lowercase(),
            // A copy of a long output with each of thousands of cases would fill the archive.
            output: if case.is_none_or(|case| case <= 10) { self.output.clone() } else { String::new() },
        };
        let mut cases = self.cases.clone();
        for wrong in &self.mark.wrong {
            cases[wrong.index] = wrong.at_first_root(&self.cases);
        }
        let mut batch =
            Batch::of_cases(&format!("{} from {}", self.fault.title(), elided(command, 60)), &cases, origin);
        batch.add_tags(&["stress".to_owned()]);
        batch
    }
}

fn last_lines(errors: &str) -> Vec<String> {
    let is_telling = |line: &&str| !line.trim().is_empty() && !line.contains("Picked up JDK_JAVA_OPTIONS");
    let last = errors.lines().rev().filter(is_telling).take(SHOWN_ERROR_LINES);
    let mut lines: Vec<String> = last.map(|line| one_line(&elided(line, 200))).collect();
    lines.reverse();
    lines
}
