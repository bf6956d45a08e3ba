//! Picks the part of a passage that shows why it was found.

use std::ops::Range;

use super::terms::scan;
use crate::policy::sections::one_line;

/// About 60 English words, or 120 Chinese characters.
const SNIPPET_BYTES: usize = 360;

/// How much comes before the first match, so that it is read in its sentence.
const LEAD_BYTES: usize = 90;

/// The stretch of `passage` whose different terms are worth most, with `…` where its `section` goes on.
pub(super) fn of(content: &str, section: &Range<usize>, passage: &Range<usize>, worth: &[(&str, f32)]) -> String {
    let text = &content[passage.clone()];
    let mut matches = Vec::new();
    scan(text, |term, _, span| {
        matches.extend(worth.iter().position(|(wanted, _)| *wanted == term).map(|which| (which, span)));
    });
    let value = |from: usize| -> f32 {
        let shown =
            matches.iter().filter(|(_, span)| span.start >= from && span.end <= from + SNIPPET_BYTES - LEAD_BYTES);
        let mut terms: Vec<_> = shown.map(|(which, _)| *which).collect();
        terms.sort_unstable();
        terms.dedup();
        terms.into_iter().map(|which| worth[which].1).sum()
    };
    // In reverse, because the last of equals is taken.
    let starts = matches.iter().rev().map(|(_, span)| (span.start, value(span.start)));
    let first_match = starts.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(start, _)| start);

    let start = first_match.saturating_sub(LEAD_BYTES).min(text.len().saturating_sub(SNIPPET_BYTES));
    let start = passage.start + word_start(text, start);
    let end = passage.start + word_start(text, start - passage.start + SNIPPET_BYTES);
    let mark = |left_out: &str| if left_out.trim().is_empty() { "" } else { "…" };
    let (before, after) = (mark(&content[section.start..start]), mark(&content[end..section.end]));
    format!("{before}{}{after}", one_line(&content[start..end], usize::MAX))
}

/// `at`, moved back so that it splits no character and no word of a usual length.
fn word_start(text: &str, at: usize) -> usize {
    if at >= text.len() {
        return text.len();
    }
    let at = text.floor_char_boundary(at);
    let inside = text[..at].bytes().rev().take_while(u8::is_ascii_alphanumeric).count();
    if inside <= 20 { at - inside } else { at }
}
