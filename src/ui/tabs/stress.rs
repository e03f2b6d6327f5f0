//! The Stress tab: break a program, or check an output that it has already given.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use egui::{Button, Label, ProgressBar, RichText, ScrollArea, TextEdit, Ui};

use crate::position::parse_count;
use crate::problem::mark;
use crate::stress::{Failure, Fault, StackSize, StressConfig};
use crate::ui::canvas::Canvas;
use crate::ui::shell::command::Command;
use crate::ui::shell::context::ViewContext;
use crate::ui::tabs::side_by_side::{halves, side_card};
use crate::ui::theme::{ROW, bold};
use crate::ui::widgets::field::{id_of, is_entered, text_field, value_field};
use crate::ui::widgets::{choice, complaint, copyable, empty_state, faint, padded, primary, split_row, strong};
use crate::words::{counted, grouped};
use crate::workbench::{
    Action, BackgroundCache, ByIdentity, FailureView, Group, Preferences, Selection, Side, StressStart, Stressing,
    Workbench,
};
use crate::{Case, Error, Problem};

pub(crate) const OUTPUT_FIELD: &str = "Program's output";
const COMMAND_FIELD: &str = "Command";

/// An output held against the cases: what is wrong, and the first wrong case drawn.
type Marking = (Vec<String>, Option<Side>);
type MarkingKey = (ByIdentity<Arc<String>>, ByIdentity<Case>, Option<ByIdentity<Arc<Result<Group, Error>>>>);

pub(crate) struct StressTab {
    checks_output: bool,
    /// `None` until it is first taken from the preferences.
    command: Option<String>,
    command_error: Option<Error>,
    runs: u64,
    seed: u64,
    timeout: Duration,
    stack: StackSize,
    /// `None` is the judge's limit.
    most_nodes: Option<usize>,
    canvas: Canvas,
    typed_output: String,
    /// What is checked: the typed output, or a paste too long for the field.
    output: Arc<String>,
    is_whole_file: bool,
    marking: BackgroundCache<MarkingKey, Marking>,
}

impl Default for StressTab {
    fn default() -> Self {
        Self {
            checks_output: false,
            command: None,
            command_error: None,
            runs: StressConfig::DEFAULT_RUNS as u64,
            seed: 1,
            timeout: StressConfig::DEFAULT_TIMEOUT,
            stack: StackSize::JUDGE,
            most_nodes: None,
            canvas: Canvas::default(),
            typed_output: String::new(),
            output: Arc::default(),
            is_whole_file: true,
            marking: BackgroundCache::default(),
        }
    }
}

impl StressTab {
    pub(crate) fn shows_failure(&self, bench: &Workbench) -> bool {
        let finding = bench.stressing.as_ref().and_then(|run| run.outcome.as_ref()?.as_ref().ok());
        !self.checks_output && finding.is_some_and(|finding| finding.view.is_some())
    }

    pub(crate) fn paste_output(&mut self, text: String) {
        (self.typed_output, self.output) = (String::new(), Arc::new(text));
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, selection: &Selection) {
        if cx.bench.hides_answers {
            return empty_state(
                ui,
                "Answers are hidden",
                "This tab holds a program against the right answers.",
                |ui| cx.button(ui, Command::HideAnswers, "Show them"),
            );
        }
        padded(18, 10).show(ui, |ui| {
            let modes = |ui: &mut Ui, _: &mut ViewContext<'_>| { choice(ui, &mut self.checks_output, [(false, "Run my program"), (true, "Check an output")]); };
            split_row(ui, cx, |ui, cx| cx.button(ui, Command::Pack, "Test pack…"), modes);
            if self.checks_output {
                return self.check_output(ui, cx, selection);
            }
            self.form(ui, cx, selection);
            match &cx.bench.stressing {
                Some(run) => self.outcome(ui, cx, run),
                None => {
                    let problem = selection.shown.problem;
                    let text = "It reads a test on standard input and prints the answer. Tiny tests go first and full-size ones last, and a failure is shrunk to a small tree.";
                    faint(ui, format!("Your program is run as a solution of {}, with no shell. {text}", problem.title()));
                }
            }
        });
    }

    fn form(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, selection: &Selection) {
        let bench = cx.bench;
        let is_running = bench.stressing.as_ref().is_some_and(|run| run.job.is_some());
        let command = self.command.get_or_insert_with(|| bench.preferences.stress_command.clone());
        let mut start = None;
        let is_ready = !is_running && !command.trim().is_empty();
        let reason = if is_running { "A run is under way." } else { "Type your program's command first." };
        let buttons = |ui: &mut Ui, start: &mut Option<StressStart>| {
            if ui
                .add_enabled(is_ready, Button::new("Start afresh"))
                .on_hover_text("Skip this program's earlier failures.")
                .clicked()
            {
                *start = Some(StressStart::Afresh);
            }
            let label = if bench.stressing.is_some() { "Run again" } else { "Run" };
            if primary(ui, is_ready, label).on_disabled_hover_text(reason).clicked() {
                *start = Some(StressStart::EarlierFailures);
            }
        };
        split_row(ui, &mut start, buttons, |ui, start| {
            let hint = "./solution   or   python3 solution.py";
            if is_entered(&text_field(ui, COMMAND_FIELD, hint, ui.available_width(), command)) && is_ready {
                *start = Some(StressStart::EarlierFailures);
            }
        });
        let command = command.clone();
        ui.horizontal_wrapped(|ui| self.settings(ui, selection.shown.problem));
        if let Some(start) = start {
            let config = self.config(selection.shown.problem, &command);
            self.command_error = config.as_ref().err().cloned();
            if let Ok(config) = config {
                cx.act(Action::SetPreferences(Preferences { stress_command: command, ..bench.preferences.clone() }));
                cx.act(Action::Stress(Box::new(config), start));
                self.canvas = Canvas::default();
            }
        }
        self.command_error.iter().for_each(|error| complaint(ui, error.sentence()));
        ui.add_space(4.0);
    }

    fn settings(&mut self, ui: &mut Ui, problem: Problem) {
        fn setting<T>(
            ui: &mut Ui,
            label: &str,
            width: f32,
            shown: impl ToString,
            parse: impl FnOnce(&str) -> Result<T, Error>,
        ) -> Option<T> {
            let size = egui::vec2(width + 7.5 * label.len() as f32 + 12.0, ROW);
            let pair = ui.allocate_ui(size, |ui| {
                ui.horizontal(|ui| {
                    ui.weak(label);
                    value_field(ui, label, width, &shown.to_string(), parse)
                })
            });
            pair.inner.inner
        }
        self.runs = setting(ui, "Tests", 56.0, self.runs, |text| parse_count("the number of tests", text, 1))
            .unwrap_or(self.runs);
        self.seed = setting(ui, "Seed", 56.0, self.seed, |text| parse_count("a seed", text, 0)).unwrap_or(self.seed);
        self.timeout = setting(ui, "Seconds a test", 44.0, self.timeout.as_secs_f64(), StressConfig::parse_seconds)
            .unwrap_or(self.timeout);
        self.stack = setting(ui, "Stack, MB", 52.0, self.stack.megabytes(), str::parse).unwrap_or(self.stack);
        let judges = problem.entry().limits.most_nodes();
        let shown = self.most_nodes.unwrap_or(judges).min(judges);
        if let Some(most) = setting(ui, "Most nodes", 72.0, shown, |text| parse_count("the number of nodes", text, 1)) {
            self.most_nodes = Some(most as usize).filter(|&most| most < judges);
        }
    }

    fn config(&self, problem: Problem, command: &str) -> Result<StressConfig, Error> {
        Ok(StressConfig {
            runs: self.runs as usize,
            seed: self.seed,
            timeout: self.timeout,
            stack: self.stack,
            limits: problem.entry().limits.capped(self.most_nodes)?,
            ..StressConfig::new(problem, words_of(command)?)
        })
    }

    fn outcome(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, run: &Stressing) {
        match (&run.job, &run.outcome) {
            (Some(job), _) => {
                let (done, total) = (job.progress.done(), job.progress.total());
                let rate = done as f64 / run.started.elapsed().as_secs_f64();
                let text = if total == 0 {
                    "Found a failure. Shrinking it…".to_owned()
                } else {
                    format!("{} of {} passed · {rate:.0} a second", grouped(done), counted(total, "test"))
                };
                let cancel = |ui: &mut Ui, cx: &mut ViewContext<'_>| {
                    cx.action_button(ui, "Cancel", Action::Cancel(job.progress.clone()))
                };
                split_row(ui, cx, cancel, |ui, _| ui.label(text));
                ui.add(
                    ProgressBar::new(if total == 0 { 1.0 } else { done as f32 / total as f32 })
                        .desired_height(6.0)
                        .fill(ui.visuals().weak_text_color()),
                );
            }
            (None, Some(Ok(finding))) => match finding.report.failure.as_ref().zip(finding.view.as_ref()) {
                Some((failure, view)) => self.failure(ui, cx, &finding.report.summary, failure, view),
                None => {
                    ui.label(RichText::new(&finding.report.summary).font(bold(15.0)));
                }
            },
            (None, Some(Err(error))) => complaint(ui, error.sentence()),
            (None, None) => {}
        }
    }

    fn failure(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, summary: &str, failure: &Failure, view: &FailureView) {
        let save =
            |ui: &mut Ui, cx: &mut ViewContext<'_>| cx.action_button(ui, "Save as experiment", Action::SaveFailure);
        split_row(ui, cx, save, |ui, _| ui.add(Label::new(strong(summary)).wrap()));
        if failure.fault == Fault::NoOutput {
            // Nothing is known to be wrong with its play, so the tree would only mislead.
            failure.details.iter().for_each(|line| complaint(ui, line));
            return copyable(ui, "Test", &view.test, 24);
        }
        halves(ui, |ui, half| {
            if half == 0 {
                let place = if failure.cases.len() > 1 {
                    format!("Case {} of {}, root", view.case_number, failure.cases.len())
                } else {
                    "Root".to_owned()
                };
                return side_card(
                    ui,
                    cx,
                    &mut self.canvas,
                    &format!("{place} {}", view.side.scene.analysis.case.position.root()),
                    &view.side,
                );
            }
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                failure.details.iter().for_each(|line| complaint(ui, line));
                copyable(ui, "Right answer", &view.answer, 4);
                copyable(ui, "Its output", &failure.output, 4);
                copyable(ui, "Test", &view.test, 24);
            });
        });
    }

    fn check_output(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, selection: &Selection) {
        ui.horizontal(|ui| {
            faint(
                ui,
                if selection.group.is_some() {
                    "Paste what your program printed for"
                } else {
                    "Paste what your program printed for this experiment."
                },
            );
            if selection.group.is_some() {
                choice(ui, &mut self.is_whole_file, [(true, "the whole file, as saved"), (false, "this case")]);
            }
        });
        let is_long = self.typed_output.is_empty() && !self.output.is_empty();
        let hint = if is_long { format!("{} pasted", counted(self.output.len(), "byte")) } else { String::new() };
        let editor = TextEdit::multiline(&mut self.typed_output)
            .id(id_of(OUTPUT_FIELD))
            .font(egui::TextStyle::Monospace)
            .hint_text(hint)
            .margin(8);
        if ScrollArea::vertical()
            .max_height(84.0)
            .show(ui, |ui| ui.add(editor.desired_width(f32::INFINITY)).accessible_name(OUTPUT_FIELD))
            .inner
            .changed()
        {
            self.output = Arc::new(self.typed_output.clone());
        }
        if self.output.trim().is_empty() {
            return;
        }
        let key = (
            ByIdentity(self.output.clone()),
            ByIdentity(selection.shown.clone()),
            selection.group.clone().filter(|_| self.is_whole_file).map(ByIdentity),
        );
        let Some(marking) = self.marking.get(&cx.bench.jobs, key, marking) else { return };
        if marking.0.is_empty() {
            ui.label(RichText::new("The output is right.").font(bold(15.0)));
        }
        marking.0.iter().take(4).for_each(|line| complaint(ui, line));
        if let Some(side) = &marking.1 {
            side_card(
                ui,
                cx,
                &mut self.canvas,
                &format!("First wrong answer, root {}", side.scene.analysis.case.position.root()),
                side,
            );
        }
    }
}

fn marking((output, case, group): MarkingKey) -> Marking {
    let group = group.as_ref().and_then(|group| group.0.as_ref().as_ref().ok());
    let cases = group.map_or(std::slice::from_ref(&case.0), |group| &group.cases);
    let marked = mark(cases, &output.0);
    let side =
        marked.wrong.first().map(|wrong| Side::ringing(wrong.at_first_root(cases), &wrong.roots, "Answered wrongly"));
    (marked.lines(), side)
}

/// Quotes group words, as in a shell, but nothing is expanded. On Windows a backslash is part of a path.
fn words_of(command: &str) -> Result<Vec<OsString>, Error> {
    let command = if cfg!(windows) { command.replace('\\', "\\\\") } else { command.to_owned() };
    let words = shlex::split(&command).ok_or_else(|| Error::new("a quote in the command is not closed"))?;
    Ok(words.into_iter().map(OsString::from).collect())
}
