//! Finds a test among the words that were copied along with it.

use super::scanner::{Scanner, Token};
use crate::Error;

/// Inside the first code fence, if the text has one.
pub(super) fn inside_fence(text: &str) -> Scanner<'_> {
    let mut scanner = Scanner::new(text);
    let first_tick = memchr::memchr(b'`', text.as_bytes()).unwrap_or(text.len());
    let mut fences = text[first_tick..].match_indices("```").map(|(at, _)| first_tick + at);
    if let (Some(opening), Some(closing)) = (fences.next(), fences.next()) {
        scanner = Scanner::new(&text[..closing]).from(opening);
        scanner.skip_line();
        if scanner.bytes_left() == 0 {
            scanner.at = opening + "```".len().min(closing - opening);
        }
    }
    scanner
}

/// Whether the line that starts at `line` is words, such as "Sample Input 1", and not data.
pub(super) fn is_heading(line: Scanner<'_>) -> bool {
    let words = line.rest_of_line().take(8).filter(|token| !token.is_number() && !token.is_ellipsis()).count();
    line.peek().is_some_and(|first| first.is_comment() || words > usize::from(first.is_number() || first.is_ellipsis()))
}

/// Skips the headings above a test.
pub(super) fn find_start(text: &str) -> Result<Scanner<'_>, Error> {
    let mut scanner = inside_fence(text);
    let mut previous_pair: Vec<Token<'_>> = Vec::new();
    let Some(first) = scanner.peek() else { return Err(Error::new("the input is empty")) };
    while let Some(token) = scanner.peek() {
        let line: Vec<_> = scanner.rest_of_line().take(5).collect();
        if !is_heading(scanner) {
            if token.gap.opens || line.get(1).is_some_and(|second| second.gap.link) {
                return Err(scanner.error_at(token.start, "a test starts with a number on its own, not with a list"));
            }
            return Ok(scanner.from(token.start));
        }
        // "Input: 3 1 1 2 ...", all on one line.
        if line.len() == 5 && line[1].gap.label && !line[1].gap.opens && line[1..].iter().all(Token::is_number) {
            return Ok(scanner.from(line[1].start));
        }
        // Rows of two that share a name are an edge list of words, not headings.
        let pair = if line.len() == 2 { line } else { Vec::new() };
        if pair.iter().any(|token| previous_pair.iter().any(|earlier| earlier.raw == token.raw && !token.is_number())) {
            break;
        }
        previous_pair = pair;
        scanner.at = token.start;
        scanner.skip_line();
    }
    Err(scanner.error_at(first.start, format!("a test starts with a number, not with {}", scanner.quote(first.start))))
}
