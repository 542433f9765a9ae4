//! Wikitext to running prose, with each link's shown text as a phrase.
//!
//! There are three linear passes: `nesting` resolves templates, links and tags; `blocks` sorts
//! lines into paragraphs; `inline` removes what is left within one. Tables, captions, headings and
//! the closing reference sections are not prose, and are left out.

pub(crate) mod article;
mod blocks;
mod inline;
mod links;
mod nesting;
mod tags;
mod templates;

use crate::text::Text;

const REDIRECT: &str = "#redirect";
const R_ESCAPE_START: &str = "<U+";
const MAX_R_ESCAPE_DIGITS: usize = 8;

/// How much of the markup the passes keep.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// The words, and where each link starts and ends.
    Words,
    /// Also each link's target, and emphasis, as the marks that [`article`] reads.
    Article,
}

/// `hidden_namespaces` adds to the English names of the namespaces of files and categories.
pub(super) fn parse(source: &str, hidden_namespaces: &[String]) -> Text {
    let mut text = Text::default();
    if is_redirect(source) {
        return text;
    }
    let flat = nesting::flatten(&decode_r_escapes(source), hidden_namespaces, Detail::Words);
    text.dropped_templates = flat.dropped_templates;
    blocks::for_each_paragraph(&flat.text, Detail::Words, &mut |prose| text.push(prose));
    text
}

/// Counts the marks that show text to be wikitext, and not plain text with marked phrases.
pub(super) fn count_marks(head: &str) -> usize {
    const MARKS: [&str; 4] = ["{{", "'''", "<ref", R_ESCAPE_START];
    let marks: usize = MARKS.iter().map(|mark| head.matches(mark).count()).sum();
    let after_brackets = head.split("[[").skip(1);
    let links = after_brackets.filter(|rest| is_wiki_link(rest)).count();
    let headings = head.lines().filter(|line| is_heading(line)).count();
    // A redirect is certain, so it outweighs anything else.
    let redirect = if is_redirect(head) { head.len() } else { 0 };
    marks + links + headings + redirect
}

/// Whether what follows a `[[` has a label or a namespace, which a marked phrase never has.
fn is_wiki_link(rest: &str) -> bool {
    const NAMESPACES: [&str; 3] = ["Category:", "File:", "Image:"];
    let link = rest.split([']', '\n']).next().unwrap_or_default();
    // Tokenised text has spaces around its bars and colons, and links seldom do.
    let has_label = link
        .split_once('|')
        .is_some_and(|(target, _)| target.ends_with(|c| c != ' '));
    has_label || NAMESPACES.iter().any(|prefix| link.starts_with(prefix))
}

fn is_heading(line: &str) -> bool {
    line.starts_with("==")
        && line.trim_end().ends_with("==")
        && line.contains(char::is_alphanumeric)
}

fn is_redirect(source: &str) -> bool {
    let start = source.trim_start().get(..REDIRECT.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(REDIRECT))
}

/// R writes characters outside its locale as `<U+2013>`, and the benchmark corpus came through R.
/// They are decoded first, since they also stand inside tags.
fn decode_r_escapes(source: &str) -> String {
    let mut decoded = String::with_capacity(source.len());
    let mut copied_up_to = 0;
    for start in memchr::memmem::find_iter(source.as_bytes(), R_ESCAPE_START) {
        let rest = &source[start + R_ESCAPE_START.len()..];
        let digits = rest.bytes().take(MAX_R_ESCAPE_DIGITS);
        let (code, after_code) = rest.split_at(digits.take_while(u8::is_ascii_hexdigit).count());
        if let Some(after_escape) = after_code.strip_prefix('>')
            && let Ok(code) = u32::from_str_radix(code, 16)
            && let Some(character) = char::from_u32(code)
            && !character.is_ascii()
        {
            decoded.push_str(&source[copied_up_to..start]);
            decoded.push(character);
            copied_up_to = source.len() - after_escape.len();
        }
    }
    decoded + &source[copied_up_to..]
}
