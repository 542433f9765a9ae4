//! Wikitext to running prose, with each link's shown text as a phrase.
//!
//! Three linear passes: `nesting` resolves templates, links and tags; this module sorts lines
//! into paragraphs; `inline` removes what is left within one. Tables, captions, headings and
//! the closing reference sections are not prose, and are left out.

mod inline;
mod nesting;
mod templates;

use crate::text::Text;

const BACK_MATTER: &[&str] = &[
    "bibliography",
    "citations",
    "external link",
    "external links",
    "footnotes",
    "further reading",
    "notes",
    "notes and references",
    "references",
    "references and notes",
    "see also",
    "sources",
    "works cited",
];

/// How often text shows that it is wikitext, and not plain text with marked phrases.
pub(crate) fn count_marks(head: &str) -> usize {
    let piped_or_prefixed = |link: &str| {
        let target = link.split([']', '\n']).next().unwrap_or_default();
        // Tokenised text has spaces around its bars and colons; links seldom do.
        let tight = |mark: char| {
            target
                .split_once(mark)
                .is_some_and(|(before, _)| before.ends_with(|c| c != ' '))
        };
        tight('|')
            || ["Category:", "File:", "Image:"]
                .iter()
                .any(|prefix| target.starts_with(prefix))
    };
    let is_heading = |line: &&str| {
        line.starts_with("==")
            && line.trim_end().ends_with("==")
            && line.contains(char::is_alphanumeric)
    };
    ["{{", "'''", "<ref", "<U+"]
        .iter()
        .map(|markup| head.matches(markup).count())
        .sum::<usize>()
        + head
            .split("[[")
            .skip(1)
            .filter(|link| piped_or_prefixed(link))
            .count()
        + head.lines().filter(is_heading).count()
        + if is_redirect(head) { head.len() } else { 0 }
}

fn is_redirect(source: &str) -> bool {
    source
        .trim_start()
        .get(..9)
        .is_some_and(|start| start.eq_ignore_ascii_case("#redirect"))
}

/// R writes characters outside its locale as `<U+2013>`, and the benchmark corpus came through R.
/// They go first, since they also stand inside tags.
fn decode_r_escapes(source: &str) -> String {
    let (mut out, mut done) = (String::with_capacity(source.len()), 0);
    for start in memchr::memmem::find_iter(source.as_bytes(), "<U+") {
        let digits = source[start + 3..]
            .bytes()
            .take(8)
            .take_while(u8::is_ascii_hexdigit)
            .count();
        let (code, after) = source[start + 3..].split_at(digits);
        let c = u32::from_str_radix(code, 16).ok().and_then(char::from_u32);
        if let Some(c) = c.filter(|c| !c.is_ascii() && after.starts_with('>')) {
            out.push_str(&source[done..start]);
            out.push(c);
            done = start + 4 + digits;
        }
    }
    out + &source[done..]
}

/// `hidden` adds to the English names of the namespaces of files and categories.
pub(crate) fn parse(source: &str, hidden: &[String]) -> Text {
    let mut text = Text::default();
    if is_redirect(source) {
        return text;
    }
    let flat = nesting::flatten(
        &decode_r_escapes(source),
        hidden,
        &mut text.dropped_templates,
    );
    let mut paragraph = String::new();
    let mut flush = |paragraph: &mut String| {
        let prose = inline::clean(paragraph);
        if prose.contains(char::is_alphanumeric) {
            text.push(&prose);
        }
        paragraph.clear();
    };
    let (mut open_tables, mut back_matter) = (0_usize, None);
    for line in flat.lines().map(str::trim) {
        let item = line.trim_start_matches(['*', '#', ':', ';', ' ']);
        let depth = line.bytes().take_while(|byte| *byte == b'=').count();
        if depth > 0 && line.ends_with('=') {
            let title = line.trim_matches(['=', ' ', '\'', ':']);
            back_matter = back_matter.filter(|outer| *outer < depth);
            if back_matter.is_none()
                && BACK_MATTER
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(title))
            {
                back_matter = Some(depth);
            }
            // A template often supplies a table's end, so a main heading ends any still open.
            open_tables = if depth <= 2 { 0 } else { open_tables };
        } else if item.starts_with("{|") {
            open_tables += 1;
        } else if item.starts_with("|}") {
            open_tables = open_tables.saturating_sub(1);
        } else if open_tables == 0 && back_matter.is_none() && is_prose(item) {
            if item.len() == line.len() {
                paragraph.extend([line, " "]);
                continue;
            }
            flush(&mut paragraph);
            paragraph.push_str(item);
        }
        flush(&mut paragraph);
    }
    flush(&mut paragraph);
    text
}

/// False for rules, and for the rows and fields that a broken table or template leaves behind.
fn is_prose(line: &str) -> bool {
    let fields = line.contains('|')
        && (line.contains('=') || line.contains("||") || line.contains("thumb|"));
    !(line.is_empty() || line.starts_with(['|', '!']) || line.starts_with("----") || fields)
}
