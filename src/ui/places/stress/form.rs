//! What is stressed, and against what.

use std::sync::Arc;
use std::time::Duration;

use egui::Ui;

use crate::format::{judge_text, propose_spec};
use crate::position::parse_count;
use crate::problem::PartKind;
use crate::stress::{
    JudgeConfig, Language, Matching, Recipe, StackSize, StressConfig, Toolchain, Values, Words, split_command,
};
use crate::tree::Shape;
use crate::ui::places::setting;
use crate::ui::shell::context::ViewContext;
use crate::ui::widgets::field::{is_entered, text_field};
use crate::ui::widgets::{chip, choice, complaint, excerpt, faint, form_line, problem_picker, split_row};
use crate::workbench::{BackgroundCache, Preferences, Workbench};
use crate::{Error, Problem};

const SPEC_FIELD: &str = "Input spec";
const SPEC_EXAMPLE: &str = "n:2..2e5 q:1..2e5; edges(w:1..1e9); queries(@u @v)";

pub(super) struct Form {
    /// `None` is the open experiment's.
    pub(super) problem: Option<Problem>,
    pub(super) uses_spec: bool,
    /// The commands and the spec as they are typed. They are remembered when a run starts.
    pub(super) typed: Preferences,
    sample: BackgroundCache<String, Result<String, Error>>,
    proposal_fault: Option<Error>,
    shows_options: bool,
    runs: u64,
    seed: u64,
    timeout: Duration,
    stack: StackSize,
    /// `None` is the judge's limit.
    most_nodes: Option<usize>,
    matching: Matching,
    sanitizes: bool,
}

impl Form {
    pub(super) fn new(preferences: &Preferences) -> Self {
        Self {
            problem: None,
            uses_spec: false,
            typed: preferences.clone(),
            sample: BackgroundCache::default(),
            proposal_fault: None,
            shows_options: false,
            runs: StressConfig::DEFAULT_RUNS as u64,
            seed: 1,
            timeout: JudgeConfig::DEFAULT_TIMEOUT,
            stack: StackSize::JUDGE,
            most_nodes: None,
            matching: Matching::default(),
            sanitizes: false,
        }
    }

    pub(super) fn take_sample(&mut self, sample: &str) {
        self.uses_spec = true;
        self.proposal_fault = propose_spec(sample).map(|spec| self.typed.stress_spec = spec).err();
    }

    /// With the results below, there is no room for the sample and the options.
    pub(super) fn make_room(&mut self) {
        self.shows_options = false;
    }

    pub(super) fn subject(&mut self, ui: &mut Ui, cx: &ViewContext<'_>, has_room: bool) {
        form_line(ui, "Tests of", |ui| {
            choice(ui, &mut self.uses_spec, [(false, "A problem"), (true, "An input spec")]);
            if !self.uses_spec {
                let shown = self.problem.unwrap_or(cx.bench.problem());
                self.problem = problem_picker(ui, "Problem", Some(shown), cx.bench).or(self.problem);
                faint(ui, shown.entry().source);
            } else if text_field(
                ui,
                SPEC_FIELD,
                SPEC_EXAMPLE,
                ui.available_size_before_wrap().x,
                &mut self.typed.stress_spec,
            )
            .changed()
            {
                self.proposal_fault = None;
            }
        });
        if self.uses_spec
            && (has_room || ui.memory(|memory| memory.has_focus(crate::ui::widgets::field::id_of(SPEC_FIELD))))
        {
            form_line(ui, "Sample", |ui| ui.vertical(|ui| self.sample(ui, cx)));
        }
    }

    fn sample(&mut self, ui: &mut Ui, cx: &ViewContext<'_>) {
        self.proposal_fault.iter().for_each(|fault| complaint(ui, fault.sentence()));
        if self.typed.stress_spec.trim().is_empty() {
            return faint(ui, "Type a spec, or paste a sample test to have one proposed.");
        }
        self.sample.get(&cx.bench.jobs, self.typed.stress_spec.clone(), |spec| sample_of(&spec));
        match self.sample.latest().as_ref().map(Arc::as_ref) {
            Some(Ok(sample)) => excerpt(ui, sample, 9),
            Some(Err(error)) => complaint(ui, error.clone().without_subject().sentence()),
            None => {}
        }
    }

    pub(super) fn judge(&mut self, ui: &mut Ui) {
        let hint = if self.uses_spec {
            "A slow, sure solution: brute.py"
        } else {
            "The problem's own answers, or a program of yours"
        };
        file_line(ui, "Judge", hint, &mut self.typed.stress_against);
        form_line(ui, "", |ui| {
            self.runs = setting(ui, "Tests", 56.0, self.runs, |text| parse_count("the number of tests", text, 1))
                .unwrap_or(self.runs);
            self.seed =
                setting(ui, "Seed", 48.0, self.seed, |text| parse_count("a seed", text, 0)).unwrap_or(self.seed);
            self.timeout = setting(ui, "Seconds a test", 44.0, self.timeout.as_secs_f64(), JudgeConfig::parse_seconds)
                .unwrap_or(self.timeout);
            self.sanitizes ^= chip(ui, self.sanitizes, "Sanitizers")
                .on_hover_text("Build C and C++ so that a bad index or an overflow names its line.")
                .clicked();
            self.shows_options ^= chip(ui, self.shows_options, "More options").clicked();
        });
        if self.shows_options {
            self.options(ui);
        }
    }

    fn options(&mut self, ui: &mut Ui) {
        file_line(ui, "Checker", "Where several answers are right, as with testlib", &mut self.typed.stress_checker);
        form_line(ui, "", |ui| {
            let shown = self.matching.tolerance.map_or(String::new(), |tolerance| format!("{tolerance:e}"));
            let parse = |text: &str| (!text.trim().is_empty()).then(|| Matching::parse_tolerance(text)).transpose();
            self.matching.tolerance = setting(ui, "Tolerance", 56.0, shown, parse).unwrap_or(self.matching.tolerance);
            self.stack = setting(ui, "Stack, MB", 52.0, self.stack.megabytes(), str::parse).unwrap_or(self.stack);
            let shown = self.most_nodes.map_or(String::new(), |most| most.to_string());
            let parse = |text: &str| {
                (!text.trim().is_empty()).then(|| Ok(parse_count("the number of nodes", text, 1)? as usize)).transpose()
            };
            self.most_nodes = setting(ui, "Most nodes", 72.0, shown, parse).unwrap_or(self.most_nodes);
            self.matching.ignores_case ^= chip(ui, self.matching.ignores_case, "Ignore letter case").clicked();
        });
        for language in Language::ALL {
            let (label, command) = (
                format!("For .{}", language.name()),
                self.typed.build_commands.entry(language.name().to_owned()).or_default(),
            );
            form_line(ui, &label, |ui| text_field(ui, &label, &language.usual_command(), f32::INFINITY, command));
        }
    }

    pub(super) fn config(&self, bench: &Workbench, command: Words) -> Result<StressConfig, Error> {
        let problem = if self.uses_spec {
            Problem::of_layout(&self.typed.stress_spec)?
        } else {
            self.problem.unwrap_or(bench.problem())
        };
        let optional = |text: &str| (!text.trim().is_empty()).then(|| split_command(text)).transpose();
        let judge = JudgeConfig {
            against: optional(&self.typed.stress_against)?,
            checker: optional(&self.typed.stress_checker)?,
            matching: self.matching,
            toolchain: Toolchain { commands: self.typed.build_commands.clone(), sanitizes: self.sanitizes },
            timeout: self.timeout,
            stack: self.stack,
            ..JudgeConfig::new(problem)
        };
        Ok(StressConfig {
            runs: self.runs as usize,
            seed: self.seed,
            limits: judge.limits(self.most_nodes)?,
            ..StressConfig::new(judge, command)?
        })
    }

    pub(super) fn remembered_in(&self, preferences: &Preferences) -> Preferences {
        let mut typed = self.typed.clone();
        typed.build_commands.retain(|_, command| !command.trim().is_empty());
        let Preferences { theme, recent_archives, guesses, .. } = preferences.clone();
        Preferences { theme, recent_archives, guesses, ..typed }
    }
}

/// A field for a file or a command. Returns whether Enter was pressed in it.
pub(super) fn file_line(ui: &mut Ui, label: &str, hint: &str, text: &mut String) -> bool {
    let mut has_entered = false;
    let browse = |ui: &mut Ui, text: &mut String| {
        let is_clicked =
            ui.button("Browse…").accessible_name(format!("Browse for the {}", label.to_lowercase())).clicked();
        let chooser = rfd::FileDialog::new();
        if let Some(path) =
            is_clicked.then(|| if label == "Folder" { chooser.pick_folder() } else { chooser.pick_file() }).flatten()
        {
            *text = path.display().to_string();
        }
    };
    form_line(ui, label, |ui| {
        split_row(ui, text, browse, |ui, text| {
            has_entered = is_entered(&text_field(ui, label, hint, ui.available_width(), text))
        })
    });
    has_entered
}

fn sample_of(spec: &str) -> Result<String, Error> {
    let problem = Problem::of_layout(spec)?;
    let queries = problem.input().has(PartKind::Queries).then_some(2);
    let nodes = problem.entry().limits.most_nodes().min(4);
    let recipe = Recipe { queries, values: Values::Spread(8), ..Recipe::new(problem, Shape::Random, nodes) };
    Ok(judge_text(&recipe.generate()?.0)?.0)
}
