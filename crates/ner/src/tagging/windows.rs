//! Sentences too long to tag at once are tagged in overlapping windows.

use phrasemark_io::{Progress, Result};

use crate::{Span, Tagger};

/// The most tokens that are tagged at once.
pub(super) const WINDOW: usize = 2000;
/// At least this many tokens at a window's end lack their right context, and are tagged again in the next.
const OVERLAP: usize = 100;
/// A cut is this far from any entity if it can be, so that the next entity has some left context.
const CLEARANCE: usize = 5;

/// The part of a window whose tags are final.
pub(super) struct Settled {
    pub tokens: usize,
    pub spans: Vec<Span>,
}

impl Tagger {
    /// As [`tag_with_progress`](Self::tag_with_progress), in bounded memory however long a sentence is.
    pub(super) fn tag_any_length(
        &self,
        sentences: &[(usize, &[String])],
        progress: Progress,
    ) -> Result<Vec<Vec<Span>>> {
        let short = sentences
            .iter()
            .copied()
            .filter(|(_, tokens)| tokens.len() <= WINDOW);
        let mut found = self.tag_with_progress(short, progress)?.into_iter();
        let spans_of = |(_, tokens): &(usize, &[String])| match tokens.len() {
            0..=WINDOW => Ok(found.next().unwrap_or_default()),
            _ => self.tag_long(tokens, progress),
        };
        sentences.iter().map(spans_of).collect()
    }

    fn tag_long(&self, tokens: &[String], progress: Progress) -> Result<Vec<Span>> {
        let mut spans = Vec::new();
        let mut start = 0;
        while start < tokens.len() {
            progress(start as u64, tokens.len() as u64)?;
            let settled = self.tag_window(&tokens[start..])?;
            let shift = |span: Span| Span {
                start: start + span.start,
                end: start + span.end,
                kind: span.kind,
            };
            spans.extend(settled.spans.into_iter().map(shift));
            start += settled.tokens;
        }
        Ok(spans)
    }

    /// Tags the first window of `tokens`.
    pub(super) fn tag_window(&self, tokens: &[String]) -> Result<Settled> {
        let window = &tokens[..tokens.len().min(WINDOW)];
        let mut spans = self.tag([(0, window)])?.remove(0);
        if tokens.len() <= WINDOW {
            return Ok(Settled {
                tokens: tokens.len(),
                spans,
            });
        }
        let last_cut = |clearance: usize| {
            let is_clear = |cut: &usize| {
                spans
                    .iter()
                    .all(|span| span.end <= *cut || span.start >= cut + clearance)
            };
            (WINDOW / 2..=WINDOW - OVERLAP).rev().find(is_clear)
        };
        let cut = last_cut(CLEARANCE)
            .or_else(|| last_cut(0))
            .unwrap_or(WINDOW);
        spans.retain(|span| span.end <= cut);
        Ok(Settled { tokens: cut, spans })
    }
}
