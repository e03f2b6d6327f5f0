//! CSV of roots and sweeps.

use std::io::Write;
use std::ops::RangeInclusive;

use crate::position::K;
use crate::progress::Progress;
use crate::solver::{Grundy, Player, Row, sweep};
use crate::tree::{Name, NodeId, Tree};
use crate::{Case, Error};

/// A name as a CSV field. One that a spreadsheet would run as a formula gets a leading apostrophe.
fn field(name: &Name) -> Vec<u8> {
    let mut text = name.to_string();
    if text.starts_with(['=', '+', '-', '@']) && text.parse::<i64>().is_err() {
        text.insert(0, '\'');
    }
    let mut writer = csv::WriterBuilder::new().buffer_capacity(1024).from_writer(Vec::new());
    // Writing to memory cannot fail.
    let mut record = writer.write_record([text]).ok().and_then(|()| writer.into_inner().ok()).unwrap_or_default();
    record.pop();
    record
}

/// A row for each root, each starting with `prefix`.
fn rows(tree: &Tree, prefix: &str, value: impl Fn(NodeId) -> Grundy) -> Vec<u8> {
    let (mut text, mut digits) = (Vec::new(), itoa::Buffer::new());
    for root in tree.nodes() {
        text.extend_from_slice(prefix.as_bytes());
        match tree.name(root) {
            Name::Number(number) => text.extend_from_slice(digits.format(number).as_bytes()),
            word => text.extend(field(&word)),
        }
        text.push(b',');
        text.extend_from_slice(digits.format(value(root)).as_bytes());
        text.extend_from_slice(Player::winning(value(root)).choose(b",first\n".as_slice(), b",second\n"));
    }
    text
}

pub(crate) fn roots_csv(case: &Case, out: &mut dyn Write) -> Result<(), Error> {
    writeln!(out, "root,grundy,winner")?;
    Ok(out.write_all(&rows(&case.position.tree, "", |root| case.solution().at(root)))?)
}

/// Every root at every k, streamed. Without k it is one pass over the roots.
pub(crate) fn sweep_csv(
    case: &Case,
    ks: RangeInclusive<K>,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<(), Error> {
    let tree = &case.position.tree;
    writeln!(out, "k,root,grundy,winner")?;
    if case.k().is_none() {
        return Ok(out.write_all(&rows(tree, ",", |root| case.solution().at(root)))?);
    }
    progress.start((ks.end().get() - ks.start().get()) as usize + 1);
    let digest = |row: &Row<'_>| rows(tree, &format!("{},", row.k), |root| row.at(root));
    sweep(&case.position, ks, 1, digest, |text| {
        progress.advance();
        if progress.is_cancelled() { Err(Error::new("cancelled")) } else { Ok(out.write_all(&text)?) }
    })
}

pub(crate) fn sweep_summary_csv(case: &Case, ks: RangeInclusive<K>, out: &mut dyn Write) -> Result<(), Error> {
    writeln!(out, "k,winning_roots,nodes")?;
    if case.k().is_none() {
        return Ok(writeln!(out, ",{},{}", case.solution().winning_roots(), case.nodes())?);
    }
    let digest = |row: &Row<'_>| (row.k, row.winning_roots());
    sweep(&case.position, ks, 1, digest, |(k, winning)| Ok(writeln!(out, "{k},{winning},{}", case.nodes())?))
}
