//! An article with the markup that says what its names are: links' targets, emphasis, its infobox
//! and its categories.

use std::ops::Range;

use super::links::Link;
use super::{Detail, blocks, decode_r_escapes, is_redirect, nesting};
use crate::text::{CLOSE, OPEN};

/// Starts or ends italics.
pub(super) const ITALICS: char = '\u{3}';
/// Starts or ends bold.
pub(super) const BOLD: char = '\u{4}';
/// A link's number is written as a character of Unicode's private planes, from this one on.
const FIRST_TARGET_MARK: char = '\u{f0000}';

/// An article of English Wikipedia.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Article {
    /// Its prose.
    pub paragraphs: Vec<MarkedParagraph>,
    /// The name of its first infobox in lower case, such as `football biography`.
    pub infobox: Option<String>,
    /// Its categories.
    pub categories: Vec<String>,
    /// The links in the fields of its templates.
    pub field_links: Vec<FieldLink>,
}

/// A paragraph of plain text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MarkedParagraph {
    /// The text.
    pub text: String,
    /// The bytes of each link and emphasis, in the order in which they end.
    pub marks: Vec<(Range<usize>, Markup)>,
}

/// What a stretch of text was marked as.
#[derive(Clone, Debug, PartialEq)]
pub enum Markup {
    /// A link to the article with this title.
    Link(String),
    /// Italics.
    Italics,
    /// Bold.
    Bold,
}

/// A link in a line such as `| birth_place = [[London]]`.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldLink {
    /// The letters of the field's name, in lower case.
    pub field: String,
    /// The title that it links to.
    pub target: String,
}

impl Article {
    /// Reads wikitext. A redirect gives an empty article.
    pub fn parse(source: &str) -> Self {
        let mut article = Self::default();
        if is_redirect(source) {
            return article;
        }
        let mut source = decode_r_escapes(source);
        source.retain(|c| !matches!(c, OPEN | CLOSE | ITALICS | BOLD) && c < FIRST_TARGET_MARK);
        for line in source.lines() {
            article.read_facts(line.trim());
        }
        let flat = nesting::flatten(&source, &[], Detail::Article);
        blocks::for_each_paragraph(&flat.text, Detail::Article, &mut |prose| {
            article
                .paragraphs
                .push(MarkedParagraph::read(prose, &flat.targets));
        });
        article
    }

    fn read_facts(&mut self, line: &str) {
        if self.infobox.is_none() && line.starts_with("{{") {
            self.infobox = infobox_name(line);
        }
        let field = line.strip_prefix('|').and_then(|rest| rest.split_once('='));
        let bodies = line
            .split("[[")
            .skip(1)
            .filter_map(|rest| rest.split_once("]]"));
        for link in bodies.filter_map(|(body, _)| Link::parse(body)) {
            let target = link.title();
            if let Some(category) = target.strip_prefix("Category:") {
                self.categories.push(category.trim().into());
            } else if let Some((name, _)) = field
                && !link.is_hidden(&[])
            {
                let field = name
                    .replace(|c: char| !c.is_alphabetic(), "")
                    .to_lowercase();
                self.field_links.push(FieldLink { field, target });
            }
        }
    }
}

fn infobox_name(line: &str) -> Option<String> {
    let template = line
        .trim_start_matches(['{', ' '])
        .split(['|', '<', '}'])
        .next()?;
    let template = template.to_lowercase().replace('_', " ");
    let name = match template.trim() {
        "taxobox" | "automatic taxobox" | "speciesbox" => "taxon",
        other => other
            .strip_prefix("infobox")
            .or(other.strip_suffix("infobox"))?,
    };
    Some(name.trim().into())
}

/// The character that stands for a link's number. Past 131,072 links there is none.
pub(super) fn target_mark(number: usize) -> Option<char> {
    char::from_u32(u32::from(FIRST_TARGET_MARK).checked_add(number.try_into().ok()?)?)
}

impl MarkedParagraph {
    fn read(prose: &str, targets: &[String]) -> Self {
        let mut text = String::with_capacity(prose.len());
        let mut marks = Vec::new();
        let mut link: Option<(usize, &String)> = None;
        let mut italics_start = None;
        let mut bold_start = None;
        for c in prose.chars() {
            let here = text.len();
            let ended = match c {
                OPEN => None,
                CLOSE => link
                    .take()
                    .map(|(start, target)| (start, Markup::Link(target.clone()))),
                ITALICS => toggle(&mut italics_start, here).map(|start| (start, Markup::Italics)),
                BOLD => toggle(&mut bold_start, here).map(|start| (start, Markup::Bold)),
                FIRST_TARGET_MARK.. => {
                    let number = u32::from(c) - u32::from(FIRST_TARGET_MARK);
                    link = link.or(targets.get(number as usize).map(|target| (here, target)));
                    None
                }
                _ => {
                    text.push(c);
                    None
                }
            };
            marks.extend(ended.map(|(start, markup)| (start..here, markup)));
        }
        Self { text, marks }
    }
}

/// Returns where an emphasis started if it is open, and otherwise opens it `here`.
fn toggle(start: &mut Option<usize>, here: usize) -> Option<usize> {
    let open = start.take();
    if open.is_none() {
        *start = Some(here);
    }
    open
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_article_keeps_targets_emphasis_infobox_and_categories() {
        let article = Article::parse(
            "{{Infobox football_biography\n| birth_place2 = [[leeds|the town]] [[File:A.png]]\n}}\n\
             '''Ada Lowe''' read ''[[Emma_(novel)|Emma]]'' in [[S<U+00E3>o Paulo]].\n\
             [[Category:1950 births|Lowe]]",
        );
        assert_eq!(article.infobox.as_deref(), Some("football biography"));
        assert_eq!(article.categories, ["1950 births"]);
        let field_link = FieldLink {
            field: "birthplace".into(),
            target: "Leeds".into(),
        };
        assert_eq!(article.field_links, [field_link]);
        let [paragraph] = &article.paragraphs[..] else {
            panic!("{article:?}")
        };
        assert_eq!(paragraph.text.trim(), "Ada Lowe read Emma in São Paulo.");
        let marks = paragraph.marks.iter();
        let marked: Vec<_> = marks
            .map(|(bytes, markup)| (&paragraph.text[bytes.clone()], markup.clone()))
            .collect();
        let expected = [
            ("Ada Lowe", Markup::Bold),
            ("Emma", Markup::Link("Emma (novel)".into())),
            ("Emma", Markup::Italics),
            ("São Paulo", Markup::Link("São Paulo".into())),
        ];
        assert_eq!(marked, expected);
    }
}
