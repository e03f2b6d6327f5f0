//! A new experiment: one node to draw from, or a generated tree.

use std::collections::BTreeMap;

use egui::Ui;

use super::{Dialog, Turn, heading, line};
use crate::position::{Content, FieldInfo, FieldName, Place, Spot, parse_count};
use crate::stress::{Recipe, Values};
use crate::tree::{Name, Shape};
use crate::ui::Tab;
use crate::ui::shell::command::Command;
use crate::ui::widgets::field::text_field;
use crate::ui::widgets::{choice, complaint, faint};
use crate::workbench::{Action, ArchiveAction, Workbench};
use crate::{Case, Error, Experiment, Position, Problem, Tree};

pub(crate) struct Form {
    problem: Problem,
    is_generated: bool,
    shape: Shape,
    nodes: String,
    /// The game's numbers, as they are typed.
    numbers: BTreeMap<FieldName, String>,
    largest: String,
    cases: String,
    seed: String,
    losing_root: String,
}

impl Dialog {
    pub(crate) fn new_experiment(bench: &Workbench) -> Self {
        let [nodes, largest, cases, seed] =
            [25, 3, 1, bench.snapshot.summaries.len() + 1].map(|number| number.to_string());
        Self::New(Form {
            problem: bench.problem(),
            is_generated: false,
            shape: Shape::Uniform,
            nodes,
            numbers: BTreeMap::new(),
            largest,
            cases,
            seed,
            losing_root: String::new(),
        })
    }
}

pub(super) fn problem_choice(ui: &mut Ui, problem: &mut Problem) {
    choice(ui, problem, Problem::all().map(|problem| (problem, problem.title())));
}

impl Form {
    pub(super) fn show(&mut self, ui: &mut Ui, turn: &mut Turn<'_, '_>) {
        heading(ui, 670.0, "New experiment");
        line(ui, "Problem", |ui| problem_choice(ui, &mut self.problem));
        line(ui, "", |ui| faint(ui, self.problem.entry().description));
        line(ui, "Tree", |ui| choice(ui, &mut self.is_generated, [(false, "Draw it"), (true, "Generate it")]));
        if self.is_generated {
            self.recipe_lines(ui);
        }
        let action = self.action();
        if let Err(error) = &action {
            complaint(ui, error.sentence());
        }
        if turn.buttons(ui, "Create", action.is_ok()) {
            turn.cx.actions.extend(action);
            turn.cx.commands.push(Command::Show(Tab::Tree));
        }
    }

    fn recipe_lines(&mut self, ui: &mut Ui) {
        let input = self.problem.input();
        if input.has_tree() {
            line(ui, "Shape", |ui| {
                ui.spacing_mut().button_padding.x = 8.0;
                choice(ui, &mut self.shape, Shape::ALL.map(|shape| (shape, shape.name())))
            });
        }
        line(ui, "Nodes", |ui| text_field(ui, "Nodes", "", 130.0, &mut self.nodes));
        for info in given_numbers(self.problem) {
            let label = format!("Number {}", info.name);
            line(ui, &label, |ui| {
                text_field(ui, &label, "", 130.0, self.numbers.entry(info.name).or_insert_with(|| "2".to_owned()))
            });
        }
        let largest = drawn_values(self.problem).map(|info| format!("Largest {}", info.noun));
        let fields = [
            (largest.as_deref(), "", &mut self.largest),
            (input.cases.as_ref().map(|_| "Cases"), "", &mut self.cases),
            (Some("Random seed"), "", &mut self.seed),
            (Some("Losing root"), "none", &mut self.losing_root),
        ];
        for (label, hint, text) in fields {
            if let Some(label) = label {
                line(ui, label, |ui| text_field(ui, label, hint, 130.0, text));
            }
        }
    }

    fn action(&self) -> Result<Action, Error> {
        let (problem, input) = (self.problem, self.problem.input());
        if !self.is_generated {
            let mut position = Position::new(Tree::from_edges::<u32>([])?);
            for info in problem.fields_at(Place::Nodes) {
                position = position.with_field(info.with_values(vec![info.fresh as u64]));
            }
            let experiment = Experiment::new("New tree", Case::new(problem, position));
            return Ok(Action::Archive(ArchiveAction::Create(Box::new(experiment))));
        }
        let shape = if input.has_tree() { self.shape } else { Shape::Path };
        let mut recipe = Recipe::new(problem, shape, parse_count("the number of nodes", &self.nodes, 1)? as usize);
        recipe.seed = parse_count("a seed", &self.seed, 0)?;
        recipe.losing_root =
            (!self.losing_root.trim().is_empty()).then(|| Name::parse(&self.losing_root)).transpose()?;
        for info in given_numbers(problem) {
            recipe
                .settings
                .push(info.parse_setting(Spot::Game, self.numbers.get(info.name).map_or("2", String::as_str))?);
        }
        if let Some(info) = drawn_values(problem) {
            recipe.values = Values::UpTo(info.parse(&self.largest)?);
        }
        if input.cases.is_some() {
            recipe.cases = parse_count("the number of cases", &self.cases, 1)? as usize;
        }
        recipe.check().map(|()| Action::Generate(recipe))
    }
}

fn given_numbers(problem: Problem) -> impl Iterator<Item = &'static FieldInfo> {
    problem.numbers().filter(move |info| problem.input().slot(info.name).is_some())
}

/// The first list whose numbers are not a choice.
fn drawn_values(problem: Problem) -> Option<&'static FieldInfo> {
    problem
        .fields()
        .iter()
        .find(|info| info.place != Place::Game && info.content == Content::Numbers && info.labels.is_empty())
}
