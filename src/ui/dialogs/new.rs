//! A new experiment: one node to draw from, or a generated tree.

use egui::Ui;

use super::{Dialog, Turn, heading, line};
use crate::position::{parse_count, parse_k, parse_pile};
use crate::problem::CaseCount;
use crate::stress::Recipe;
use crate::tree::{Name, Shape};
use crate::ui::Tab;
use crate::ui::command::Command;
use crate::ui::field::text_field;
use crate::ui::widgets::{choice, complaint, faint};
use crate::workbench::{Action, ArchiveAction, Workbench};
use crate::{Case, Error, Experiment, Position, Problem, Tree};

pub(in crate::ui) struct Form {
    problem: Problem,
    is_generated: bool,
    shape: Shape,
    nodes: String,
    k: String,
    max_pile: String,
    cases: String,
    seed: String,
    losing_root: String,
}

impl Dialog {
    pub(in crate::ui) fn new_experiment(bench: &Workbench) -> Self {
        let [nodes, k, max_pile, cases, seed] =
            [25, 2, Recipe::DEFAULT_MAX_PILE, 1, bench.shelf.summaries.len() as u64 + 1]
                .map(|number| number.to_string());
        Self::New(Form {
            problem: bench.problem(),
            is_generated: false,
            shape: Shape::Uniform,
            nodes,
            k,
            max_pile,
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
            turn.scope.actions.extend(action);
            turn.scope.commands.push(Command::Show(Tab::Tree));
        }
    }

    fn recipe_lines(&mut self, ui: &mut Ui) {
        let input = self.problem.entry().input;
        if input.edges {
            line(ui, "Shape", |ui| {
                ui.spacing_mut().button_padding.x = 8.0;
                choice(ui, &mut self.shape, Shape::ALL.map(|shape| (shape, shape.name())))
            });
        }
        let fields = [
            ("Nodes", "", &mut self.nodes, true),
            ("Step k", "", &mut self.k, input.k),
            ("Largest pile", "", &mut self.max_pile, self.problem.has_piles()),
            ("Cases", "", &mut self.cases, input.case_count != CaseCount::Never),
            ("Random seed", "", &mut self.seed, true),
            ("Losing root", "none", &mut self.losing_root, true),
        ];
        for (label, hint, text, _) in fields.into_iter().filter(|field| field.3) {
            line(ui, label, |ui| text_field(ui, label, hint, 130.0, text));
        }
    }

    fn action(&self) -> Result<Action, Error> {
        let (problem, input) = (self.problem, self.problem.entry().input);
        if !self.is_generated {
            let position = Position::new(Tree::from_edges::<u32>([])?);
            let position = if problem.has_piles() { position.with_piles(vec![0])? } else { position };
            let experiment = Experiment::new("New tree", Case::new(problem, position));
            return Ok(Action::Archive(ArchiveAction::Create(Box::new(experiment))));
        }
        let shape = if input.edges { self.shape } else { Shape::Path };
        let mut recipe = Recipe::new(problem, shape, parse_count("the number of nodes", &self.nodes, 1)? as usize);
        recipe.seed = parse_count("a seed", &self.seed, 0)?;
        recipe.losing_root =
            (!self.losing_root.trim().is_empty()).then(|| Name::parse(&self.losing_root)).transpose()?;
        if input.k {
            recipe.k = parse_k(&self.k)?;
        }
        if problem.has_piles() {
            recipe.max_pile = parse_pile(&self.max_pile)?;
        }
        if input.case_count != CaseCount::Never {
            recipe.cases = parse_count("the number of cases", &self.cases, 1)? as usize;
        }
        recipe.check().map(|()| Action::Generate(recipe))
    }
}
