//! The Play tab: the board in the centre, and the game's panel in place of the inspector.

use egui::{Align, Button, Id, Label, Panel, Ui, vec2};

use super::canvas::{Canvas, Marks};
use super::command::Command;
use super::field::{is_entered, take_digits, text_field};
use super::inspector::verdict_card;
use super::scope::Scope;
use super::scroller::Scroller;
use super::theme::{Palette, ROW, regular};
use super::widgets::{announce, caption, cell, chip, choice, faint, padded, player_dot, primary, strong};
use crate::Error;
use crate::solver::{Move, Player};
use crate::tree::{Arrangement, NodeId};
use crate::words::{counted, grouped};
use crate::workbench::{Action, Focus, Folding, Play, PlayAction, Stage, Standing};

const COUNT_FIELD: &str = "Presents to move";

#[derive(Default)]
pub(super) struct PlayTab {
    stage: Stage,
    canvas: Canvas,
    /// What has been typed as the number of presents, and for which node at which turn.
    count: (String, Option<(NodeId, usize)>),
    moves: Scroller,
    moves_seen: usize,
}

impl PlayTab {
    pub(super) fn show(&mut self, ui: &mut Ui, scope: &mut Scope<'_>, focus: &Focus, arrangement: Arrangement) {
        let Some(play) = &focus.play else {
            if focus.current_study().is_some() {
                scope.act(Action::Play(PlayAction::Start(Some(Player::First))));
            }
            return;
        };
        let scene = self.stage.scene(&scope.bench.jobs, &play.start, &Folding { arrangement, ..Folding::default() });
        let Some((scene, standing)) =
            scene.filter(|scene| std::sync::Arc::ptr_eq(&scene.study, &play.start)).zip(play.latest())
        else {
            return;
        };
        let intended = Panel::bottom("move")
            .frame(padded(18, 7))
            .show(ui, |ui| self.move_bar(ui, scope, focus, play, &standing))
            .inner;
        let hinted = standing.best.filter(|_| play.hints == 2 && standing.reason.value != 0);
        let last_reply = play.turns.last().filter(|_| play.side.is_some()).map(|turn| turn.played);
        scope.wanted.take().into_iter().for_each(|node| self.canvas.reveal(node));
        let marks = Marks {
            selected: focus.selected_node(),
            pointed: intended.or(hinted).or(last_reply),
            standing: Some(&standing),
            hides_answers: scope.bench.hides_answers,
            has_rulers: true,
            zoom: scope.zoom.take(),
            ..Marks::default()
        };
        ui.add_space(8.0);
        let touch = self.canvas.show(ui, "Board", &scene, &marks);
        touch.take_spare_keys(ui);
        let is_entered = touch.response.has_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if touch.response.has_focus()
            && let Some(digits) = intended.filter(|_| standing.board.numbers_are_piles()).and_then(|_| take_digits(ui))
        {
            self.count.0 = digits;
            super::field::focus(ui, COUNT_FIELD, false);
        }
        match (intended, touch.selected) {
            (Some(intended), _)
                if is_entered || (touch.response.double_clicked() && touch.hovered == Some(intended.node())) =>
            {
                make(scope, intended)
            }
            (_, Some(selected)) => scope.act(Action::Select(selected.map(|node| scene.study.name(node)))),
            _ => {}
        }
    }

    /// Returns the move that the user is about to make.
    fn move_bar(
        &mut self,
        ui: &mut Ui,
        scope: &mut Scope<'_>,
        focus: &Focus,
        play: &Play,
        standing: &Standing,
    ) -> Option<Move> {
        let board = &standing.board;
        let say = |ui: &mut Ui, text: &str| {
            ui.add(Label::new(egui::RichText::new(text).weak()).truncate());
        };
        let bar = ui.horizontal(|ui| {
            ui.set_height(ROW);
            // A node that a hint has just chosen is selected only after this frame.
            let hinted = scope.wanted.as_ref().and_then(|name| play.start.find(name));
            let Some(node) = hinted.or(focus.selected_node()).filter(|_| standing.best.is_some()) else {
                let advice = match board.step_height() {
                    _ if standing.best.is_none() => "The game is over.".to_owned(),
                    Some(k) => format!("Choose a node. Its presents move {} up.", counted(k.get() as usize, "level")),
                    None => "Choose a node to delete, with its subtree.".to_owned(),
                };
                say(ui, &advice);
                return None;
            };
            if let Err(error) = board.move_from(node, 1) {
                say(ui, &error.sentence());
                return None;
            }
            if self.count.1 != Some((node, play.turns.len())) {
                self.count = ("1".to_owned(), Some((node, play.turns.len())));
            }
            let mut is_made = false;
            if board.numbers_are_piles() {
                is_made = is_entered(&text_field(ui, COUNT_FIELD, "", 64.0, &mut self.count.0));
                for count in
                    (1..=board.number(node).min(3)).chain([board.number(node)].into_iter().filter(|&all| all > 3))
                {
                    if chip(
                        ui,
                        self.count.0 == count.to_string(),
                        if count > 3 { "all".to_owned() } else { count.to_string() },
                    )
                    .clicked()
                    {
                        self.count.0 = count.to_string();
                    }
                }
            }
            let count = self.count.0.trim().parse().map_err(|_| Error::new("type how many presents to move"));
            let intended = count
                .and_then(|count| board.move_from(node, count))
                .inspect_err(|error| say(ui, &error.sentence()))
                .ok()?;
            if primary(ui, true, &crate::words::elided(&intended.describe(&play.start.case.position.tree), 44))
                .clicked()
                || is_made
            {
                make(scope, intended);
            }
            Some(intended)
        });
        bar.inner
    }

    pub(super) fn panel(&mut self, ui: &mut Ui, scope: &mut Scope<'_>, focus: &Focus) {
        let Some((play, standing)) = focus.play.as_ref().and_then(|play| Some((play, play.latest()?))) else { return };
        padded(16, 12).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.weak("I play");
                let mut side = play.side;
                if choice(
                    ui,
                    &mut side,
                    [(Some(Player::First), "First"), (Some(Player::Second), "Second"), (None, "Both")],
                ) {
                    scope.act(Action::Play(PlayAction::Start(side)));
                }
            });
            ui.add_space(6.0);
            state_card(ui, scope.bench.hides_answers, play, &standing);
            ui.horizontal(|ui| {
                let buttons = [
                    (
                        if play.hints == 0 { "Hint" } else { "Show" },
                        standing.best.is_some() && play.hints < 2,
                        PlayAction::Hint,
                        "There is no more to tell.",
                    ),
                    ("Take back", play.can_take_back(), PlayAction::TakeBack, "You have not moved yet."),
                    ("Restart", !play.turns.is_empty(), PlayAction::Start(play.side), "Nobody has moved yet."),
                ];
                ui.spacing_mut().button_padding.x = 7.0;
                for (label, is_enabled, action, reason) in buttons {
                    if ui.add_enabled(is_enabled, Button::new(label)).on_disabled_hover_text(reason).clicked() {
                        if action == PlayAction::Hint && play.hints == 1 {
                            self.prepare_best(scope, play, &standing);
                        }
                        scope.act(Action::Play(action));
                    }
                }
            });
            if let Some(hint) = hint(play, &standing) {
                ui.label(hint);
            }
            // Saying that a move was a mistake would give the answer away, so with answers hidden it waits for the end.
            let judges = !scope.bench.hides_answers || standing.best.is_none();
            let mistake = (0..play.turns.len()).rev().find_map(|turn| Some((turn, play.mistake(turn)?)));
            if let Some((turn, after)) = mistake.filter(|_| judges) {
                let before = play.turns[turn].before;
                ui.label(format!(
                    "Move {} let the win go: it took the value from {before} to {after}. A winning move makes it 0.",
                    turn + 1
                ));
            }
            Panel::bottom("after play").frame(padded(0, 4)).show_separator_line(false).show(ui, |ui| {
                faint(ui, play.start.case.problem.game().rules().split_inclusive(". ").take(2).collect::<String>());
                ui.horizontal(|ui| {
                    if ui
                        .add_enabled(!play.turns.is_empty(), Button::new("Save this position"))
                        .on_disabled_hover_text("Nobody has moved yet.")
                        .clicked()
                    {
                        scope.act(Action::SavePlayed);
                    }
                    scope.button(ui, Command::Fit, "Fit");
                });
            });
            ui.add_space(8.0);
            caption(ui, &format!("Moves · {}", grouped(play.turns.len())));
            self.move_list(ui, play, judges);
        });
    }

    /// Sets the move bar to the hinted move, so that the two cannot disagree.
    fn prepare_best(&mut self, scope: &mut Scope<'_>, play: &Play, standing: &Standing) {
        let Some(best) = standing.best.filter(|_| standing.reason.value != 0) else { return };
        if let Move::Carry { from, count, .. } = best {
            self.count = (count.to_string(), Some((from, play.turns.len())));
        }
        scope.wanted = Some(play.start.name(best.node()));
        scope.act(Action::Select(scope.wanted.clone()));
    }

    fn move_list(&mut self, ui: &mut Ui, play: &Play, judges: bool) {
        if std::mem::replace(&mut self.moves_seen, play.turns.len()) < play.turns.len() {
            self.moves.reveal(play.turns.len() - 1);
        }
        let palette = Palette::of(ui);
        self.moves.show(ui, "the moves", ui.available_height(), 24.0, play.turns.len(), |ui, turn, rect| {
            let words = format!("{}. {}", turn + 1, play.turns[turn].played.describe(&play.start.case.position.tree));
            let ink = if judges && play.mistake(turn).is_some() { palette.error } else { palette.text };
            player_dot(ui, rect.left_center() + vec2(5.0, 0.0), 9.0, Play::mover(turn));
            cell(ui, rect.with_min_x(rect.left() + 17.0), Align::Min, &words, regular(13.0), ink);
            announce(ui, rect, Id::unique(("turn", turn)), &words);
        });
    }
}

fn make(scope: &mut Scope<'_>, played: Move) {
    scope.actions.extend([Action::Play(PlayAction::Play(played)), Action::Select(None)]);
}

fn state_card(ui: &mut Ui, hides_answers: bool, play: &Play, standing: &Standing) {
    let mover = Play::mover(play.turns.len());
    if standing.best.is_none() {
        let winner = mover.other();
        let title = play.side.map_or(format!("{} has won", winner.title()), |side| {
            if side == winner { "You won" } else { "You lost" }.to_owned()
        });
        return verdict_card(ui, Some(winner), &title, &format!("The {} player has no move left.", mover.word()));
    }
    let title = if play.side.is_some() { "Your move".to_owned() } else { format!("{} to move", mover.title()) };
    let winner = if standing.reason.value == 0 { mover.other() } else { mover };
    match hides_answers {
        true => verdict_card(ui, None, &title, "Whoever cannot move loses."),
        false => {
            verdict_card(ui, Some(winner), &title, &format!("With best play the {} player wins.", winner.word()));
            ui.label(strong(standing.reason.equation()));
        }
    }
}

fn hint(play: &Play, standing: &Standing) -> Option<String> {
    let (best, tree) = (standing.best.filter(|_| play.hints > 0)?, &play.start.case.position.tree);
    Some(match (play.hints, best) {
        _ if standing.reason.value == 0 => {
            "The value is 0, so no move wins. Take a move back, or play the other side.".to_owned()
        }
        (1, Move::Carry { from, .. }) => {
            format!("Look at the pile on node {}. The piles on odd steps must come to xor 0.", tree.name(from))
        }
        (1, Move::Delete(node)) => {
            let top = standing.board.rooted.ancestors(node).find(|&above| standing.board.counts(above)).unwrap_or(node);
            format!("Look in the branch of node {}. The branches must come to xor 0.", tree.name(top))
        }
        _ => format!("{}.", best.describe(tree)),
    })
}
