//! Builds articles from the elements of a dump.

use std::sync::Arc;

use quick_xml::events::BytesStart;

/// The keys of the namespaces of files and of categories, whose links show nothing in the text.
const HIDDEN_NAMESPACES: [&str; 2] = ["6", "14"];
/// The names that every wiki accepts for its namespaces. Each has a talk namespace too.
const CANONICAL_NAMESPACES: [&str; 9] = [
    "talk",
    "user",
    "project",
    "file",
    "image",
    "mediawiki",
    "template",
    "help",
    "category",
];

/// An article, as its newest revision has it.
pub(crate) struct Article {
    pub title: String,
    pub text: String,
    /// This wiki's names for the hidden namespaces, in lower case.
    pub hidden_namespaces: Arc<[String]>,
}

#[derive(Default)]
struct Revision {
    /// In ISO 8601 and UTC, so that later times sort later.
    timestamp: String,
    /// The content model. Dumps before schema 0.8 have none, and hold only wikitext.
    model: Option<String>,
    text: String,
}

#[derive(Default)]
struct Page {
    title: String,
    /// The key of its namespace. Dumps before schema 0.6 have none.
    namespace: Option<String>,
    is_redirect: bool,
    newest: Revision,
}

/// What has been read of a dump so far.
#[derive(Default)]
pub(super) struct PageBuilder {
    /// This wiki's names for its namespaces, in lower case.
    namespaces: Vec<String>,
    hidden_namespaces: Arc<[String]>,
    page: Page,
    revision: Revision,
    /// The text of the innermost element.
    content: String,
    in_hidden_namespace: bool,
    in_revision: bool,
    /// Whether a `<content>` is open. It holds a slot other than the main one, such as a file's
    /// metadata.
    in_extra_slot: bool,
    pub finished_pages: u64,
    /// Whether no element has started since `</mediawiki>`.
    pub is_closed: bool,
}

impl PageBuilder {
    pub fn current_title(&self) -> &str {
        &self.page.title
    }

    pub fn push_text(&mut self, text: &str) {
        self.content.push_str(text);
    }

    pub fn start_element(&mut self, tag: &BytesStart) {
        self.content.clear();
        self.is_closed = false;
        match tag.name().0 {
            "namespace" => {
                let key = tag.try_get_attribute("key").ok().flatten();
                self.in_hidden_namespace =
                    key.is_some_and(|key| HIDDEN_NAMESPACES.contains(&&*key.value));
            }
            "redirect" => self.page.is_redirect = true,
            "revision" => {
                self.revision = Revision::default();
                self.in_revision = true;
            }
            "content" => self.in_extra_slot = true,
            _ => {}
        }
    }

    /// Returns the article that this element ends, if it ends one.
    pub fn end_element(&mut self, name: &str) -> Option<Article> {
        match name {
            "content" => self.in_extra_slot = false,
            _ if self.in_extra_slot => {}
            "namespace" => self.end_namespace(),
            "title" => self.page.title.clone_from(&self.content),
            "ns" => self.page.namespace = Some(self.content.trim().into()),
            "timestamp" => self.revision.timestamp = self.content.trim().into(),
            "model" => self.revision.model = Some(self.content.trim().into()),
            "text" if self.in_revision => self.revision.text = std::mem::take(&mut self.content),
            // Extracts of dumps often leave out the `<revision>` round a page's text.
            "text" => self.page.newest.text = std::mem::take(&mut self.content),
            "revision" => self.end_revision(),
            "page" => return self.end_page(),
            "mediawiki" => self.is_closed = true,
            _ => {}
        }
        None
    }

    fn end_namespace(&mut self) {
        let namespace = self.content.to_lowercase();
        if self.in_hidden_namespace {
            let mut hidden = self.hidden_namespaces.to_vec();
            hidden.push(namespace.clone());
            self.hidden_namespaces = hidden.into();
        }
        self.namespaces.push(namespace);
    }

    fn end_revision(&mut self) {
        self.in_revision = false;
        // Special:Export can list the newest revision first.
        if self.revision.timestamp >= self.page.newest.timestamp {
            self.page.newest = std::mem::take(&mut self.revision);
        }
    }

    fn end_page(&mut self) -> Option<Article> {
        self.finished_pages += 1;
        let page = std::mem::take(&mut self.page);
        if !self.is_article(&page) {
            return None;
        }
        Some(Article {
            title: page.title,
            text: page.newest.text,
            hidden_namespaces: self.hidden_namespaces.clone(),
        })
    }

    fn is_article(&self, page: &Page) -> bool {
        let model = page.newest.model.as_deref().unwrap_or("wikitext");
        if page.is_redirect || model != "wikitext" {
            return false;
        }
        match &page.namespace {
            Some(key) => key == "0",
            None => {
                !self.has_namespace_prefix(&page.title)
                    && !is_redirect_in_any_language(&page.newest.text)
            }
        }
    }

    fn has_namespace_prefix(&self, title: &str) -> bool {
        let Some((prefix, _)) = title.split_once(':') else {
            return false;
        };
        let prefix = prefix.to_lowercase();
        self.namespaces.contains(&prefix)
            || CANONICAL_NAMESPACES.contains(&prefix.trim_end_matches(" talk"))
    }
}

/// Whether wikitext starts as `#WEITERLEITUNG [[Eule]]` does. The oldest dumps have no
/// `<redirect>`.
fn is_redirect_in_any_language(text: &str) -> bool {
    let Some(rest) = text.trim_start().strip_prefix('#') else {
        return false;
    };
    let after_keyword = rest.trim_start_matches(char::is_alphabetic);
    let has_keyword = after_keyword.len() < rest.len();
    let target = after_keyword.trim_start_matches([' ', ':']);
    has_keyword && target.starts_with("[[")
}
