//! A shop in a temporary folder.

use std::fs;

use orders_domain::internal::{Config, ShopInternals};
use orders_domain::{Access, ConfigError, Shop};
use serde_json::Value;
use tempfile::TempDir;

pub(crate) const ALL: &Access = &Access::all_orders();

/// A Thursday.
pub(crate) const HEAD: &str = "currency = 'CNY'\ntimezone = 'Asia/Shanghai'\nas_of = 2026-09-17T10:00:00+08:00\n";

pub(crate) struct Fixture {
    pub(crate) shop: Shop,
    pub(crate) folder: TempDir,
}

pub(crate) fn try_open(config: &str, files: &[(&str, impl AsRef<[u8]>)]) -> Result<Fixture, ConfigError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let shop = Shop::open(Config::from_table(config.parse().unwrap(), folder.path())?)?;
    Ok(Fixture { shop, folder })
}

/// A shop with one source, `files`, followed by `more` configuration.
pub(crate) fn open(more: &str, files: &[(&str, impl AsRef<[u8]>)]) -> Fixture {
    try_open(&format!("{HEAD}[sources.files]\npath = '.'\n{more}"), files).unwrap()
}

impl Fixture {
    pub(crate) async fn diagnose(&self, order_id: &str) -> Value {
        serde_json::to_value(self.shop.diagnose(ALL, order_id).await.unwrap()).unwrap()
    }
}

pub(crate) fn finding<'a>(diagnosis: &'a Value, code: &str) -> Option<&'a Value> {
    diagnosis["findings"].as_array().unwrap().iter().find(|finding| finding["code"] == code)
}

pub(crate) fn why_not_checked<'a>(diagnosis: &'a Value, code: &str) -> Option<&'a str> {
    let mut groups = diagnosis["not_checked"].as_array().unwrap().iter();
    groups.find(|group| group["codes"].as_array().unwrap().contains(&code.into()))?["why"].as_str()
}
