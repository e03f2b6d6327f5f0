//! From a file or a paste to the experiments that it holds.

use std::path::{Path, PathBuf};

use super::{Hints, Input, Reading};
use crate::experiment::Origin;
use crate::problem::Answer;
use crate::words::{counted, sentence};
use crate::{Case, Error, Experiment};

/// Experiments that came together: a fixture, or the cases of one test.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    pub(crate) title: String,
    pub(crate) experiments: Vec<Experiment>,
    /// How the text was read, where that is worth saying.
    pub(crate) notes: Vec<String>,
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
        };
        batch.retitle(title);
        batch
    }

    pub(crate) fn of_one(experiment: Experiment) -> Self {
        Self { title: experiment.details.title.clone(), experiments: vec![experiment], notes: Vec::new() }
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

    /// Gives each case its share of a test's answer. Whatever is left over goes to the last, which then differs.
    fn expect(&mut self, cases: &[Case], answer: &str) {
        let mut tokens = answer.split_whitespace();
        for (index, (experiment, case)) in self.experiments.iter_mut().zip(cases).enumerate() {
            let share = match case.problem.entry().answer {
                _ if index + 1 == cases.len() => usize::MAX,
                Answer::EveryRoot => case.nodes(),
                _ => 1,
            };
            experiment.revisions[0].expected = Some(tokens.by_ref().take(share).collect::<Vec<_>>().join(" "));
        }
    }
}

/// A text, and the file that it came from if any.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) text: &'a str,
    pub(crate) path: Option<&'a Path>,
}

impl Source<'_> {
    /// Reads the file at `path`, or standard input for `-`, and passes it to `use_it`. Errors name the file.
    pub(crate) fn with_file<T>(path: &Path, use_it: impl FnOnce(Source<'_>) -> Result<T, Error>) -> Result<T, Error> {
        let named = Some(path).filter(|path| *path != Path::new("-"));
        let outcome = Input::read(path).and_then(|input| use_it(Source { text: &input.text(), path: named }));
        outcome.map_err(|error| if named.is_some() { error.in_file(path) } else { error })
    }

    /// By its extension or, since a paste has none, by its first words.
    pub(crate) fn is_fixture(&self) -> bool {
        let mut lines = self.text.split_inclusive('\n').map(str::trim_start);
        let start = lines.find(|line| !line.is_empty() && !line.starts_with("//") && !line.starts_with("#!"));
        let names_itself =
            start.and_then(|line| line.strip_prefix("Fixture")).is_some_and(|rest| rest.trim_start().starts_with('('));
        let is_unnamed = start.is_some_and(|line| line.starts_with('(')) && self.text.contains("problem:");
        names_itself || is_unnamed || self.path.is_some_and(|path| has_extension(path, &["ron"]))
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
        Reading::only(self.text, hints).map(|reading| (reading.cases, reading.notes))
    }

    pub(crate) fn batch(&self, hints: Hints) -> Result<Batch, Error> {
        if self.is_fixture() { self.fixture(hints) } else { self.batch_of(&Reading::only(self.text, hints)?) }
    }

    /// With the expected answers, if a `.out` or `.ans` file lies beside the test.
    pub(crate) fn batch_of(&self, reading: &Reading) -> Result<Batch, Error> {
        let file = self.path.and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
        let title = if self.path.is_some() { self.title() } else { format!("Pasted {}", reading.problem().title()) };
        let mut batch = Batch::of_cases(&title, &reading.cases, |case| Origin::Test { file: file.clone(), case });
        batch.notes = reading.notes.clone();
        let beside = |extension: &&str| {
            Some(self.path?.with_extension(extension))
                .filter(|path| path.is_file() && Some(path.as_path()) != self.path)
        };
        let answers: Vec<PathBuf> = ["ans", "ANS", "Ans", "out", "OUT", "Out"].iter().filter_map(beside).collect();
        let read = |path: &PathBuf| {
            Input::read(path).map(|input| input.text().into_owned()).map_err(|error| error.in_file(path))
        };
        if let Some(first) = answers.first() {
            let answer = read(first)?;
            if !answers[1..].iter().all(|other| read(other).is_ok_and(|other| crate::problem::agree(&answer, &other))) {
                batch
                    .notes
                    .push(sentence("its .ans and .out files differ; the .ans file is taken as the expected answer"));
            }
            batch.expect(&reading.cases, &answer);
        }
        Ok(batch)
    }

    fn title(&self) -> String {
        self.path.and_then(Path::file_stem).map_or("Untitled".into(), |stem| stem.to_string_lossy().into_owned())
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Each path that is a file, and the `.in` and `.ron` files below each folder, with `2.in` before `10.in`.
pub(crate) fn find_tests(paths: &[PathBuf]) -> Vec<Result<PathBuf, Error>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(Ok(path.clone()));
            continue;
        }
        let (mut tests, mut others, before) = (Vec::new(), 0, found.len());
        let is_hidden =
            |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().to_string_lossy().starts_with('.');
        for entry in walkdir::WalkDir::new(path).into_iter().filter_entry(|entry| !is_hidden(entry)) {
            match entry {
                Ok(entry) if entry.path().is_dir() => {}
                Ok(entry) if has_extension(entry.path(), &["in", "ron"]) => tests.push(entry.into_path()),
                Ok(_) => others += 1,
                Err(error) => found.push(Err(Error::new(error))),
            }
        }
        tests.sort_by_cached_key(|test| {
            let stem = test.file_stem().unwrap_or_default().to_string_lossy();
            (test.parent().map(Path::to_owned), crate::tree::Name::parse(&stem).ok(), test.clone())
        });
        found.extend(tests.into_iter().map(Ok));
        if found.len() == before {
            found.push(Err(
                Error::new(format!("no .in or .ron file among its {}", counted(others, "file"))).in_file(path)
            ));
        }
    }
    found
}
