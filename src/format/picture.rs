//! A picture of a case for an editorial, as SVG or PNG.

use resvg::tiny_skia;

use crate::assets;
use crate::solver::{Board, Player};
use crate::tree::{Arrangement, Drawing, NodeId};
use crate::words::{counted, elided, one_line};
use crate::{Case, Error};

const MAX_NODES: usize = 20_000;
const MAX_PNG_SIDE: f32 = 8192.0;
const ROW: f64 = 76.0;
const RADIUS: f64 = 16.0;
const TOP: f64 = 122.0;
const INK: &str = "#1b1e24";
const FAINT: &str = "#5f6775";

fn colour(player: Player) -> &'static str {
    player.choose("#2563d9", "#c2620a")
}

fn text(x: f64, y: f64, size: u32, fill: &str, more: &str, content: &str) -> String {
    let escaped = one_line(content)
        .replace(['\u{fffe}', '\u{ffff}'], " ")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size}\" fill=\"{fill}\"{more}>{escaped}</text>\n")
}

/// A circle for the first player, a square for the second. A long name stretches either.
fn glyph(x: f64, y: f64, half: [f64; 2], winner: Player, fill: &str) -> String {
    let ([half_width, half_height], stroke) = (half, colour(winner));
    format!(
        "<rect x=\"{:.1}\" y=\"{:.1}\" width=\"{:.1}\" height=\"{:.1}\" rx=\"{}\" fill=\"{fill}\" stroke=\"{stroke}\" stroke-width=\"2\"/>\n",
        x - half_width,
        y - half_height,
        2.0 * half_width,
        2.0 * half_height,
        winner.choose(half_height, half_height / 4.0),
    )
}

/// Roughly: no font is measured, since the viewer chooses it.
fn width_of(text: &str, size: f64) -> f64 {
    text.chars().map(|c| if c.is_ascii() { 0.62 } else { 1.0 }).sum::<f64>() * size
}

pub(crate) fn svg(title: &str, case: &Case) -> Result<String, Error> {
    if case.nodes() > MAX_NODES {
        return Err(Error::new(format!("a picture holds at most {}", counted(MAX_NODES, "node")))
            .with_advice("Export it as DOT or CSV."));
    }
    let (tree, board) = (&case.position.tree, Board::of(case.problem.game(), &case.position));
    let drawing = Drawing::new(&board.rooted, Arrangement::Layers, &[]);
    let half_width = |node: NodeId| (width_of(&tree.name(node).to_string(), 13.0) / 2.0 + 5.0).max(RADIUS);
    let badge = |node: NodeId| Some(board.number(node)).filter(|&number| number > 0).map(|number| number.to_string());
    let badge_width = |node: NodeId| badge(node).map_or(0.0, |number| width_of(&number, 12.0) + 12.0);
    let column = tree.nodes().map(|node| 2.0 * half_width(node) + badge_width(node) + 16.0).fold(64.0, f64::max);

    let (title, reason) = (elided(title, 120), board.reason());
    let k = case.k().map_or(String::new(), |k| format!(", k = {k}"));
    let verdict = format!(
        "{}{k}, root {}. {} wins: {}.",
        case.problem.title(),
        case.position.root(),
        case.winner().title(),
        reason.equation().to_lowercase()
    );
    let tree_width = (drawing.bounds[1][0] - drawing.bounds[0][0] + 1.0) * column;
    let width =
        (tree_width + 220.0).max(width_of(&title, 20.0) + 48.0).max(width_of(&verdict, 12.0) + 48.0).max(620.0).ceil();
    let height = TOP + drawing.levels() as f64 * ROW + 14.0;
    let left = (width - tree_width + column) / 2.0;
    let points: Vec<[f64; 2]> =
        drawing.points().map(|[x, y]| [left + (x - drawing.bounds[0][0]) * column, TOP + y * ROW]).collect();

    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Inter, Helvetica, Arial, Noto Sans CJK SC, sans-serif\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
    );
    svg += &text(24.0, 38.0, 20, INK, " font-weight=\"600\"", &title);
    svg += &text(24.0, 62.0, 13, FAINT, "", &verdict);
    if let Some(k) = board.step_height() {
        svg += &steps(k.get() as usize, drawing.levels(), width);
    }
    for (&[x, y], &parent) in points.iter().zip(&drawing.parent).skip(1) {
        let [parent_x, parent_y] = points[parent as usize];
        svg += &format!(
            "<path d=\"M{parent_x:.1} {parent_y:.1}L{x:.1} {y:.1}\" stroke=\"#9aa3b2\" stroke-width=\"1.4\"/>\n"
        );
    }
    for (&[x, y], &node) in points.iter().zip(&drawing.nodes) {
        let winner = case.solution().winner(node);
        let (fill, ink) = if node == case.position.root { (colour(winner), "#fff") } else { ("#fff", INK) };
        svg += &glyph(x, y, [half_width(node), RADIUS], winner, fill);
        svg += &text(x, y + 4.5, 13, ink, " text-anchor=\"middle\" font-weight=\"600\"", &tree.name(node).to_string());
        if let Some(number) = badge(node) {
            let (left, width) = (x + half_width(node) + 4.0, badge_width(node));
            let (fill, ink) = if reason.has(node) { (INK, "#fff") } else { ("#dfe3ea", INK) };
            svg += &format!(
                "<rect x=\"{left:.1}\" y=\"{:.1}\" width=\"{width:.1}\" height=\"20\" rx=\"6\" fill=\"{fill}\"/>\n",
                y - 10.0
            );
            svg += &text(left + width / 2.0, y + 4.2, 12, ink, " text-anchor=\"middle\"", &number);
        }
    }
    for (x, player) in [(30.0, Player::First), (216.0, Player::Second)] {
        svg += &glyph(x, height - 24.0, [6.0; 2], player, "#fff");
        svg += &text(x + 14.0, height - 20.0, 12, FAINT, "", &format!("as root, {} player wins", player.word()));
    }
    let numbers =
        if board.numbers_are_piles() { "beside a node: its pile" } else { "beside a node: its subtree's value" };
    svg += &text(412.0, height - 20.0, 12, FAINT, "", numbers);
    Ok(svg + "</svg>\n")
}

/// Labels the steps, and shades those that count.
fn steps(k: usize, levels: usize, width: f64) -> String {
    let mut svg = String::new();
    for (step, level) in (0..levels).step_by(k).enumerate() {
        let (top, height) = (TOP + (level as f64 - 0.5) * ROW, k.min(levels - level) as f64 * ROW);
        if step % 2 == 1 {
            svg += &format!("<rect y=\"{top}\" width=\"{width}\" height=\"{height}\" fill=\"#eef3fc\"/>\n");
        }
        svg += &text(
            24.0,
            top + 20.0,
            12,
            FAINT,
            "",
            &format!("step {step}{}", if step % 2 == 1 { " · counts" } else { "" }),
        );
    }
    svg
}

/// The SVG at twice its size, or as large as fits 8,192 pixels a side.
pub(crate) fn png(title: &str, case: &Case) -> Result<Vec<u8>, Error> {
    let picture = assets::parse_svg(&svg(title, case)?).map_err(Error::new)?;
    let scale = (MAX_PNG_SIDE / picture.size().width().max(picture.size().height())).min(2.0);
    if scale < 0.5 {
        return Err(Error::new("this tree is too large to be read in a PNG").with_advice("Export it as SVG."));
    }
    assets::render(&picture, scale)
        .as_ref()
        .map(tiny_skia::Pixmap::encode_png)
        .ok_or_else(|| Error::new("the picture is empty"))?
        .map_err(Error::new)
}
