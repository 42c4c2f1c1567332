//! Results as pictures and as one self-contained HTML page.

pub mod cost;
mod html;
mod merge;
pub mod plot;
mod sections;
mod sweep;

pub use merge::Results;

impl Results {
    /// The page, with a section for each kind of result. It loads nothing from elsewhere.
    pub fn html(&self) -> String {
        let mut page = html::Page::default();
        self.missing_shards()
            .iter()
            .for_each(|missing| page.warning(&format!("Incomplete: {missing}.")));
        let (files, claims) = (self.files(), self.checked_claims());
        if !files.is_empty() {
            sweep::write(&mut page, &files);
        }
        if !claims.is_empty() {
            sections::claims(&mut page, &claims);
        }
        if !self.costs.is_empty() {
            sections::costs(&mut page, &self.costs);
        }
        if !self.curves.is_empty() {
            sections::curves(&mut page, &self.curves);
        }
        page.finish()
    }
}
