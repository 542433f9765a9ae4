//! What an internal link shows.

const HIDDEN_NAMESPACES: [&str; 3] = ["file", "image", "category"];
const MEDIA_EXTENSIONS: [&str; 10] = [
    "jpg", "jpeg", "png", "svg", "gif", "tif", "tiff", "ogg", "ogv", "webm",
];

/// A link, written `[[target]]` or `[[target|label]]`.
pub(super) struct Link<'a> {
    target: &'a str,
    label: Option<&'a str>,
}

impl<'a> Link<'a> {
    /// Reads the text between the brackets. A target that spans lines makes no link.
    pub fn parse(body: &'a str) -> Option<Self> {
        let mut parts = body.splitn(2, '|');
        let target = parts.next()?;
        let label = parts.next();
        (!target.contains('\n')).then_some(Self { target, label })
    }

    /// The target as MediaWiki spells a title: with spaces, and a capital first.
    pub fn title(&self) -> String {
        let words: Vec<&str> = self
            .target
            .split([' ', '_'])
            .filter(|word| !word.is_empty())
            .collect();
        let title = words.join(" ");
        let mut characters = title.trim_start_matches(':').chars();
        let first = characters.next().into_iter().flat_map(char::to_uppercase);
        first.chain(characters).collect()
    }

    pub fn shown_text(&self) -> &'a str {
        match self.label {
            Some(label) if !label.is_empty() => label,
            _ => self.target.trim_start_matches(':'),
        }
    }

    /// Pictures, categories and links to other languages show nothing in the running text.
    ///
    /// `local_namespaces` are the wiki's own names for files and categories, in lower case.
    pub fn is_hidden(&self, local_namespaces: &[String]) -> bool {
        let Some((prefix, name)) = self.target.trim().split_once(':') else {
            return false;
        };
        // A leading colon makes any link a visible one.
        if prefix.is_empty() {
            return false;
        }
        is_one_of(prefix, &HIDDEN_NAMESPACES)
            || is_media_file(name)
            || (self.label.is_none() && is_language_code(prefix))
            || local_namespaces.contains(&prefix.trim().to_lowercase())
    }
}

fn is_one_of(text: &str, names: &[&str]) -> bool {
    names
        .iter()
        .any(|name| name.eq_ignore_ascii_case(text.trim()))
}

fn is_media_file(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| is_one_of(extension, &MEDIA_EXTENSIONS))
}

/// Whether a prefix names another Wikipedia, as `fr`, `zh-yue` and `simple` do.
fn is_language_code(prefix: &str) -> bool {
    let code = prefix.split('-').next().unwrap_or_default();
    let is_lowercase = code.bytes().all(|byte| byte.is_ascii_lowercase());
    prefix == "simple" || (matches!(code.len(), 2 | 3) && is_lowercase)
}
