//! The page's parts. Text enters only through [`escape`], so a name can never become markup.

use std::fmt::{Display, Write};

use crate::words::printable;

fn escape(text: &str) -> String {
    quick_xml::escape::escape(printable(text)).into_owned()
}

/// One cell of a table.
pub struct Cell {
    text: String,
    /// What the column sorts by, where that is not the text.
    key: Option<f64>,
    class: &'static str,
}

impl Cell {
    pub fn text(text: impl Display) -> Self {
        Self { text: text.to_string(), key: None, class: "text" }
    }

    /// A number with `decimals` places. A missing one sorts last.
    pub fn number(value: impl Into<Option<f64>>, decimals: usize) -> Self {
        let value = value.into();
        let text = value.map_or_else(|| "–".to_owned(), |value| format!("{value:.decimals$}"));
        Self { text, key: Some(value.unwrap_or(f64::MAX)), class: "number" }
    }

    pub fn count(count: impl Into<Option<usize>>) -> Self {
        Self::number(count.into().map(|count| count as f64), 0)
    }

    /// A verdict, coloured by its `tone`.
    pub fn verdict(text: impl Display, tone: Tone) -> Self {
        Self { class: tone.class(), ..Self::text(text) }
    }
}

/// How a verdict should strike the reader.
#[derive(Clone, Copy)]
pub enum Tone {
    Good,
    Open,
    Bad,
}

impl Tone {
    fn class(self) -> &'static str {
        ["good", "open", "bad"][self as usize]
    }
}

/// The body of a page.
#[derive(Default)]
pub struct Page(String);

impl Page {
    fn markup(&mut self, markup: impl Display) {
        write!(self.0, "{markup}").expect("a string takes any text");
    }

    pub fn heading(&mut self, text: &str) {
        self.markup(format_args!("<h2>{}</h2>\n", escape(text)));
    }

    pub fn paragraph(&mut self, text: &str) {
        self.markup(format_args!("<p>{}</p>\n", escape(text)));
    }

    pub fn warning(&mut self, text: &str) {
        self.markup(format_args!("<p class=\"warning\">{}</p>\n", escape(text)));
    }

    /// A row of large numbers. Those that are 0 stay grey.
    pub fn counts<'a>(&mut self, counts: impl IntoIterator<Item = (usize, &'a str, Tone)>) {
        self.markup("<ul class=\"counts\">");
        for (count, label, tone) in counts {
            let class = if count == 0 { "zero" } else { tone.class() };
            self.markup(format_args!(
                "<li class=\"{class}\"><b>{count}</b> {}</li>",
                escape(label)
            ));
        }
        self.markup("</ul>\n");
    }

    /// SVG from [`plot`](super::plot), which escapes its own text.
    pub fn figure(&mut self, svg: &str) {
        self.markup(format_args!("<figure>{svg}</figure>\n"));
    }

    /// A table that sorts by a click on a heading.
    pub fn table(&mut self, headings: &[&str], rows: impl IntoIterator<Item = Vec<Cell>>) {
        let mut rows = rows.into_iter().peekable();
        self.markup("<div class=\"scroll\"><table>\n<thead><tr>");
        for (column, heading) in headings.iter().enumerate() {
            let numeric =
                rows.peek().and_then(|row| row.get(column)).is_some_and(|cell| cell.key.is_some());
            let class = if numeric { "number" } else { "text" };
            self.markup(format_args!(
                "<th class=\"{class}\"><button>{}</button></th>",
                escape(heading)
            ));
        }
        self.markup("</tr></thead>\n<tbody>\n");
        for row in rows {
            self.markup("<tr>");
            for Cell { text, key, class } in row {
                let key = key.map_or_else(String::new, |key| format!(" data-key=\"{key:e}\""));
                self.markup(format_args!("<td class=\"{class}\"{key}>{}</td>", escape(&text)));
            }
            self.markup("</tr>\n");
        }
        self.markup("</tbody></table></div>\n");
    }

    /// The whole document.
    pub fn finish(self) -> String {
        include_str!("page.html").replacen("<!-- body -->\n", &self.0, 1)
    }
}
