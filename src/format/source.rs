//! From a file or a paste to the experiments that it holds.

use std::path::Path;

use super::{Hints, Reading, TestFile};
use crate::error::ErrorKind;
use crate::experiment::Origin;
use crate::problem::{Answer, agree, answer_tokens};
use crate::words::one_line;
use crate::{Case, Error, Experiment};

/// Experiments that came together: a fixture, or the cases of one test.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    pub(crate) title: String,
    pub(crate) experiments: Vec<Experiment>,
    /// How the text was read, where that is worth saying.
    pub(crate) notes: Vec<String>,
    /// The name of the folder or zip that it came in, if it came with others.
    pub(crate) folder: Option<String>,
}

impl Batch {
    /// An experiment for each of `cases`. `origin` is given the case's number, if there are several.
    pub(crate) fn of_cases(title: &str, cases: &[Case], origin: impl Fn(Option<usize>) -> Origin) -> Self {
        let experiment = |(case, number): (&Case, usize)| {
            Experiment::starting(title, case.clone(), origin(Some(number).filter(|_| cases.len() > 1)))
        };
        let mut batch = Self {
            title: String::new(),
            experiments: cases.iter().zip(1..).map(experiment).collect(),
            notes: Vec::new(),
            folder: None,
        };
        batch.retitle(title);
        batch
    }

    pub(crate) fn of_one(experiment: Experiment) -> Self {
        Self { title: experiment.details.title.clone(), experiments: vec![experiment], notes: Vec::new(), folder: None }
    }

    pub(crate) fn retitle(&mut self, title: &str) {
        self.title = crate::experiment::Details::titled(title).title;
        let several = self.experiments.len() > 1;
        for (experiment, number) in self.experiments.iter_mut().zip(1..) {
            experiment.details.title =
                if several { format!("{}, case {number}", self.title) } else { self.title.clone() };
        }
    }

    pub(crate) fn add_tags(&mut self, tags: &[String]) {
        self.experiments.iter_mut().for_each(|experiment| experiment.details.add_tags(tags));
    }

    pub(crate) fn is_handout(&self) -> bool {
        self.experiments.iter().any(|experiment| experiment.details.is_handout)
    }

    pub(crate) fn heads(&self) -> Result<Vec<Case>, Error> {
        self.experiments.iter().map(Experiment::head).collect()
    }

    /// Where expected answers or claimed results differ from ours.
    pub(crate) fn differences(&self) -> Result<Vec<String>, Error> {
        let mut all = Vec::new();
        for (experiment, number) in self.experiments.iter().zip(1..) {
            let place = if self.experiments.len() > 1 { format!("case {number}: ") } else { String::new() };
            all.extend(experiment.differences()?.into_iter().map(|difference| format!("{place}{difference}")));
        }
        Ok(all)
    }

    /// Why an expected answer or a claimed result cannot be checked, if one cannot.
    pub(crate) fn obstacle(&self) -> Result<Option<Error>, Error> {
        let mut first = None;
        for experiment in &self.experiments {
            experiment.for_each_case(|_, revision, case| {
                first = first.take().or_else(|| revision.obstacle(case));
                Ok(())
            })?;
        }
        Ok(first)
    }

    /// Gives each case its share of a test's answer. Whatever is left over goes to the last, which then differs.
    fn expect(&mut self, cases: &[Case], answer: &str) {
        let mut tokens = answer_tokens(answer);
        for (index, (experiment, case)) in self.experiments.iter_mut().zip(cases).enumerate() {
            let share = match case.problem.entry().answer {
                _ if index + 1 == cases.len() => usize::MAX,
                Answer::EveryRoot(_) => case.nodes(),
                Answer::AtRoot(words)
                    if case.problem.entry().case_label.is_none()
                        && words.iter().all(|word| answer_tokens(word).count() <= 1) =>
                {
                    1
                }
                _ => answer_tokens(&case.answer()).count(),
            };
            let own = tokens.by_ref().take(share).collect::<Vec<_>>().join(" ");
            // On its own, each case is the first.
            let relabelled =
                case.problem.entry().case_label.and_then(|label| Some(label(1) + own.strip_prefix(&label(index + 1))?));
            experiment.revisions[0].expected = Some(relabelled.unwrap_or(own));
        }
    }
}

/// A text, and the file that it came from if any.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) text: &'a str,
    pub(crate) file: Option<&'a TestFile>,
}

impl Source<'_> {
    /// Reads `file`, and passes it to `use_it`. Errors name the file.
    pub(crate) fn with_file<T>(
        file: &TestFile,
        use_it: impl FnOnce(Source<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let named = Some(file).filter(|file| file.input.path != Path::new("-"));
        let outcome = file.input.read().and_then(|input| use_it(Source { text: &input.text(), file: named }));
        outcome.map_err(|error| if named.is_some() { error.in_file(&file.input.path) } else { error })
    }

    fn path(&self) -> Option<&Path> {
        self.file.map(|file| file.input.path.as_path())
    }

    /// By its extension or, since a paste has none, by its first words.
    pub(crate) fn is_fixture(&self) -> bool {
        let mut lines = self.text.trim_ascii_start().split_inclusive('\n').take(1000).map(str::trim_start);
        let start = lines.find(|line| !line.is_empty() && !line.starts_with("//") && !line.starts_with("#!"));
        let names_itself =
            start.and_then(|line| line.strip_prefix("Fixture")).is_some_and(|rest| rest.trim_start().starts_with('('));
        let is_unnamed = start.is_some_and(|line| line.starts_with('(')) && self.text.contains("problem:");
        names_itself
            || is_unnamed
            || self.path().and_then(Path::extension).is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
    }

    pub(crate) fn fixture(&self, hints: Hints) -> Result<Batch, Error> {
        let experiment = super::fixture::read(self.text, &self.title())?;
        let own = experiment.head()?.problem;
        let mut batch = Batch::of_one(experiment);
        if hints.problem.is_some_and(|problem| problem != own) {
            batch.notes.push(format!("A fixture names its own problem, so this is read as {own}."));
        }
        Ok(batch)
    }

    /// The cases to solve, and notes on how they were read.
    pub(crate) fn cases(&self, hints: Hints) -> Result<(Vec<Case>, Vec<String>), Error> {
        if self.is_fixture() {
            let batch = self.fixture(hints)?;
            return Ok((batch.heads()?, batch.notes));
        }
        Reading::only(self.text, hints).map(|reading| (reading.cases.clone(), reading.notes_with_notation()))
    }

    pub(crate) fn batch(&self, hints: Hints) -> Result<Batch, Error> {
        if self.is_fixture() {
            return self.fixture(hints);
        }
        let reading = Reading::only(self.text, hints)?;
        self.batch_of(&Reading { notes: reading.notes_with_notation(), ..reading })
    }

    /// With the expected answers, if the file has any.
    pub(crate) fn batch_of(&self, reading: &Reading) -> Result<Batch, Error> {
        let file = self.path().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
        let title = if self.file.is_some() { self.title() } else { format!("Pasted {}", reading.problem().title()) };
        let mut batch = Batch::of_cases(&title, &reading.cases, |case| Origin::Test { file: file.clone(), case });
        batch.notes = reading.notes.clone();
        let mut taken: Option<(String, String)> = None;
        for answer in self.file.iter().flat_map(|file| &file.answers) {
            let name = one_line(&answer.path.file_name().unwrap_or_default().to_string_lossy());
            match (answer.read(), &taken) {
                // Such as a compiler's `a.out` beside `a.in`.
                (Err(error), _) if error.kind() == ErrorKind::NotText => {
                    batch.notes.push(format!("{name} is not text, so it is no answer."))
                }
                (Err(error), _) => return Err(error.in_file(&answer.path)),
                (Ok(input), None) => taken = Some((name, input.text().into_owned())),
                (Ok(input), Some((first, text))) if !agree(text, &input.text()) => {
                    batch.notes.push(format!("{first} and {name} differ; {first} is taken as the expected answer."));
                }
                (Ok(_), Some(_)) => {}
            }
        }
        if let Some((_, answer)) = taken {
            batch.expect(&reading.cases, &answer);
        }
        Ok(batch)
    }

    /// In `I.1` or `tree.in.2`, the number is what tells it from the others.
    fn title(&self) -> String {
        let Some(path) = self.path() else { return "Untitled".to_owned() };
        let is_numbered =
            path.extension().is_some_and(|extension| extension.as_encoded_bytes().iter().all(u8::is_ascii_digit));
        if is_numbered { path.file_name() } else { path.file_stem() }.unwrap_or_default().to_string_lossy().into_owned()
    }
}
