//! The shop's policies: Markdown documents that are searched, read, and named by findings.

mod document;
mod edition;
mod error;
mod folder;
mod front_matter;
mod json;
mod library;
mod location;
mod search;
mod sections;

use std::sync::Arc;

pub use document::{Doc, DocLink};
use edition::Edition;
pub use error::DocsError;
use error::Fault;
pub(crate) use library::Library;
pub use search::DocHit;

use crate::{Access, Finding, Shop};

const MAX_QUERY_CHARS: usize = 1000;

impl Shop {
    /// The documents that best answer `query`, best first. It is plain words: nothing in it is an operator.
    pub async fn search_docs(&self, access: &Access, query: &str, limit: usize) -> Result<Vec<DocHit>, DocsError> {
        if query.chars().nth(MAX_QUERY_CHARS).is_some() {
            return Err(DocsError::LongQuery(MAX_QUERY_CHARS));
        }
        let (edition, query) = (self.edition(access).await?, query.to_owned());
        let search = tokio::task::spawn_blocking(move || edition.search(&query, limit));
        search.await.map_err(|_| Fault::Internal.told_to(access))
    }

    /// One document. The id is only compared with those that were read, and never becomes a path.
    pub async fn doc(&self, access: &Access, id: &str) -> Result<Arc<Doc>, DocsError> {
        self.edition(access).await?.get(id).cloned().ok_or(DocsError::NotFound)
    }

    /// The shop's own documents, by id: all but the handbook.
    pub async fn docs(&self, access: &Access) -> Result<Vec<Arc<Doc>>, DocsError> {
        Ok(self.edition(access).await?.own().to_vec())
    }

    /// Gives each finding the documents that are tagged with its reason or code. It can't fail.
    pub(crate) async fn name_docs(&self, access: &Access, findings: &mut [Finding]) {
        if findings.is_empty() || access.is_customer() {
            return;
        }
        let Some(edition) = self.0.library.recent().await else { return };
        for finding in findings {
            finding.docs = edition.tagged(finding.reason.as_deref().into_iter().chain([finding.code]));
        }
    }

    async fn edition(&self, access: &Access) -> Result<Arc<Edition>, DocsError> {
        if access.is_customer() {
            return Err(DocsError::StaffOnly);
        }
        self.0.library.current().await.map_err(|fault| fault.told_to(access))
    }
}
