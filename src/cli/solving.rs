//! `solve`, `moves` and `sweep`. None of them opens an archive.

use std::io::Write;
use std::path::Path;

use serde::{Serialize, Serializer};

use super::arguments::{ReadAs, Solve, Sweep};
use super::console::{json_line, note, note_cases};
use crate::format::{Source, TestFile, sweep_csv, sweep_summary_csv};
use crate::position::{DEFAULT_KS, K};
use crate::progress::Progress;
use crate::solver::{Board, Grundy, Move, Wide};
use crate::words::counted;
use crate::{Case, Error};

fn read(file: &Path, read_as: &ReadAs) -> Result<Vec<Case>, Error> {
    if file == Path::new("-") && std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        note("Reading the test from the keyboard. End it with Ctrl+D, or Ctrl+Z on Windows.");
    }
    let (cases, notes) = Source::with_file(&TestFile::alone(file), |source| source.cases(read_as.hints()))?;
    notes.iter().for_each(note);
    Ok(cases)
}

fn cases_to_solve(solve: &Solve) -> Result<Vec<Case>, Error> {
    let adjust = |case: Case| {
        if solve.k.is_some() {
            case.problem.require_piles("k")?;
        }
        let root = solve.root.as_ref().map_or(Ok(case.position.root), |root| case.position.tree.find(root))?;
        Ok(case.at(solve.k.unwrap_or(case.position.k), root))
    };
    read(&solve.file, &solve.read_as)?.into_iter().map(adjust).collect()
}

#[derive(Serialize)]
struct Solved<'a> {
    nodes: usize,
    k: Option<K>,
    answer: String,
    winning_roots: usize,
    /// Streamed, since there may be millions.
    #[serde(serialize_with = "every_root")]
    roots: &'a Case,
}

fn every_root<S: Serializer>(case: &&Case, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Root {
        node: String,
        grundy: Grundy,
    }
    let roots = case.position.tree.node_names().zip(case.solution().values());
    serializer.collect_seq(roots.map(|(node, &grundy)| Root { node, grundy }))
}

pub(super) fn solve(solve: &Solve, out: &mut dyn Write) -> Result<(), Error> {
    let cases = cases_to_solve(solve)?;
    note_cases("", &cases, Case::frame_notes);
    // Each case is dropped when it is done, so the next one reuses its memory.
    for case in cases {
        if solve.json {
            let winning_roots = case.solution().winning_roots();
            json_line(
                out,
                &Solved { nodes: case.nodes(), k: case.k(), answer: case.answer(), winning_roots, roots: &case },
            )?;
        } else {
            writeln!(out, "{}", case.answer())?;
        }
    }
    Ok(())
}

#[derive(Serialize)]
struct Moves {
    root: String,
    grundy: Wide,
    moves: Vec<NamedMove>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum NamedMove {
    Carry { from: String, to: String, count: Wide },
    Delete { remove: String },
}

pub(super) fn moves(solve: &Solve, out: &mut dyn Write) -> Result<(), Error> {
    let cases = cases_to_solve(solve)?;
    for (case, number) in cases.iter().zip(1..) {
        let (tree, board) = (&case.position.tree, Board::of(case.problem.game(), &case.position));
        let (root, grundy) = (case.position.root(), board.reason().value);
        let moves = board.winning_moves(grundy);
        if solve.json {
            let name = |node| tree.name(node).to_string();
            let named = moves.into_iter().map(|winning| match winning {
                Move::Carry { from, to, count } => NamedMove::Carry { from: name(from), to: name(to), count },
                Move::Delete(node) => NamedMove::Delete { remove: name(node) },
            });
            json_line(out, &Moves { root, grundy, moves: named.collect() })?;
            continue;
        }
        let place = if cases.len() > 1 { format!("Case {number}, root") } else { "Root".to_owned() };
        let (winner, count) = (case.winner().word(), counted(moves.len(), "winning move"));
        writeln!(out, "{place} {root}: the {winner} player wins. Grundy value {grundy}, {count}.")?;
        moves.iter().try_for_each(|winning| writeln!(out, "{}", winning.describe(tree)))?;
    }
    Ok(())
}

pub(super) fn sweep(sweep: Sweep, out: &mut dyn Write) -> Result<(), Error> {
    let cases = read(&sweep.file, &sweep.read_as)?;
    let number = sweep.case.or((cases.len() == 1).then_some(1));
    let Some(case) = number.and_then(|number| cases.get(number.checked_sub(1)?)) else {
        return Err(Error::new(format!(
            "the test has {}; choose one with --case, counting from 1",
            counted(cases.len(), "case")
        )));
    };
    if sweep.k.is_some() {
        case.problem.require_piles("k")?;
    }
    let ks = sweep.k.unwrap_or(DEFAULT_KS);
    if sweep.summary { sweep_summary_csv(case, ks, out) } else { sweep_csv(case, ks, out, &Progress::default()) }
}
