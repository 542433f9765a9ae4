//! Sorts the lines of flattened wikitext into paragraphs, and leaves out those that are not prose.

use super::{Detail, inline};

/// The titles of the closing sections of an English article.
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

/// The level of an article's main headings, `== Like this ==`.
const MAIN_HEADING_LEVEL: usize = 2;

pub(super) fn for_each_paragraph(flat: &str, detail: Detail, each: &mut dyn FnMut(&str)) {
    let mut parser = BlockParser {
        each,
        detail,
        paragraph: String::new(),
        open_tables: 0,
        back_matter_level: None,
    };
    for line in flat.lines() {
        parser.add_line(line.trim());
    }
    parser.end_paragraph();
}

struct BlockParser<'a> {
    each: &'a mut dyn FnMut(&str),
    detail: Detail,
    paragraph: String,
    open_tables: usize,
    /// The level of the heading that started the closing section, while that lasts.
    back_matter_level: Option<usize>,
}

impl BlockParser<'_> {
    fn add_line(&mut self, line: &str) {
        let content = line.trim_start_matches(['*', '#', ':', ';', ' ']);
        if line.starts_with('=') && line.ends_with('=') {
            self.start_section(line);
        } else if content.starts_with("{|") {
            self.open_tables += 1;
        } else if content.starts_with("|}") {
            self.open_tables = self.open_tables.saturating_sub(1);
        } else if self.open_tables == 0 && self.back_matter_level.is_none() && is_prose(content) {
            let is_list_item = content.len() < line.len();
            if !is_list_item {
                self.paragraph.push_str(line);
                self.paragraph.push(' ');
                return;
            }
            // A list item is a paragraph of its own.
            self.end_paragraph();
            self.paragraph.push_str(content);
        }
        self.end_paragraph();
    }

    fn start_section(&mut self, heading: &str) {
        let level = heading.bytes().take_while(|byte| *byte == b'=').count();
        let is_within_back_matter = self.back_matter_level.is_some_and(|outer| outer < level);
        if !is_within_back_matter {
            let title = heading.trim_matches(['=', ' ', '\'', ':']);
            let is_back_matter = BACK_MATTER
                .iter()
                .any(|name| name.eq_ignore_ascii_case(title));
            self.back_matter_level = is_back_matter.then_some(level);
        }
        // A template often supplies a table's end, so a main heading ends any that is still open.
        if level <= MAIN_HEADING_LEVEL {
            self.open_tables = 0;
        }
    }

    fn end_paragraph(&mut self) {
        let prose = inline::clean(&self.paragraph, self.detail);
        if prose.contains(char::is_alphanumeric) {
            (self.each)(&prose);
        }
        self.paragraph.clear();
    }
}

/// False for rules, and for the rows and fields that a broken table or template leaves behind.
fn is_prose(line: &str) -> bool {
    if line.is_empty() || line.starts_with(['|', '!']) || line.starts_with("----") {
        return false;
    }
    let has_fields = line.contains('|')
        && (line.contains('=') || line.contains("||") || line.contains("thumb|"));
    !has_fields
}
