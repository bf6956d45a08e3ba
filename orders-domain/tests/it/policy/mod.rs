//! The shop's documents: how they are read, searched and named by findings.

mod faults;
mod ranking;
mod reading;

use crate::support::{ALL, Fixture, HEAD, try_open};

const ORDERS: (&str, &[u8]) = ("data/orders.csv", b"order_id,status,amount\nA1,refunding,10\n");
const REFUNDS: (&str, &[u8]) = ("data/refunds.csv", b"order_id,status,amount,fail_reason\nA1,failed,10,CARD_EXPIRED\n");
const PAYMENTS: (&str, &[u8]) = ("data/payments.csv", b"order_id,status,amount\nA1,succeeded,10\n");

/// A shop with a failed refund, whose documents are at `docs`.
fn try_library(docs: &str, files: &[(&str, impl AsRef<[u8]>)]) -> Result<Fixture, String> {
    let files = files.iter().map(|(name, bytes)| (*name, bytes.as_ref()));
    let config = format!("{HEAD}docs = '{docs}'\n[sources.files]\npath = 'data'");
    let data = [ORDERS, REFUNDS, PAYMENTS];
    try_open(&config, &files.chain(data).collect::<Vec<_>>()).map_err(|error| error.to_string())
}

fn library(files: &[(&str, impl AsRef<[u8]>)]) -> Fixture {
    try_library("docs", files).unwrap()
}

impl Fixture {
    /// The ids that a search finds, best first.
    async fn found(&self, query: &str) -> Vec<String> {
        self.shop.search_docs(ALL, query, 10).await.unwrap().into_iter().map(|hit| hit.id).collect()
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.folder.path().join(name), text).unwrap();
    }
}
