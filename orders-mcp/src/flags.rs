//! The flags that both binaries share, and the one configuration file.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use orders_domain::{Config, ConfigError, Lang, Shop, read_section};

use crate::Settings;
use crate::audit::Log;

/// Which shop to serve, and how. The default is the demo.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Flags {
    /// The configuration file that names the shop's sources. Without this or --data, the demo shop is served
    #[arg(long, global = true, env = "ORDERS_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,

    /// A folder or file of exports, such as orders.csv, in place of --config. May be repeated
    #[arg(long, global = true, env = "ORDERS_DATA", value_name = "PATH")]
    data: Vec<PathBuf>,

    /// The shop's policies: a folder of Markdown files, or a JSON file
    #[arg(long, global = true, env = "DOCS_PATH", value_name = "PATH")]
    docs: Option<PathBuf>,

    /// The language of texts [default: en]
    #[arg(long, global = true, value_name = "en|zh")]
    lang: Option<Lang>,

    /// The currency of rows that name none, such as USD
    #[arg(long, global = true, value_name = "CODE")]
    currency: Option<String>,

    /// The zone of times without an offset, and of all output, such as Asia/Shanghai [default: UTC]
    #[arg(long, global = true, value_name = "ZONE")]
    timezone: Option<String>,

    /// Judge orders as of this time instead of now, such as 2026-09-17T10:00:00+08:00
    #[arg(long, global = true, value_name = "TIME")]
    as_of: Option<String>,

    /// Show phone numbers and e-mail addresses to the local caller unmasked
    #[arg(long, global = true)]
    show_pii: bool,
}

/// What the flags and the configuration file amount to.
#[derive(Debug)]
#[non_exhaustive]
pub struct Setup {
    /// The shop, whose sources are not yet touched.
    pub shop: Shop,
    /// The settings for [`build_server`](crate::build_server).
    pub settings: Settings,
    /// The file's `[http]` section, for the crate that owns it.
    pub http: Option<toml::Table>,
}

/// Why the server can't start. None of these repeats a line of the file: it may hold a password.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields are")]
pub enum SetupError {
    #[error("give --config (ORDERS_CONFIG) or --data (ORDERS_DATA), not both; a configuration names its own files")]
    ConfigAndData,
    #[error("can't read {}: {cause}; --config takes a TOML file, and --data a folder of exports", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{}:{line}:{column}: not valid TOML: {problem}", path.display())]
    Syntax { path: PathBuf, line: usize, column: usize, problem: String },
    #[error(transparent)]
    Config(#[from] ConfigError),
}

impl Flags {
    /// Reads and checks the configuration. Flags override the file.
    ///
    /// # Errors
    ///
    /// If a flag or a setting is wrong. The error names it, and the fix.
    pub fn load(&self) -> Result<Setup, SetupError> {
        let (mut config, Sections { http, audit }) = match (&self.config, self.data.as_slice()) {
            (None, []) => (Config::demo()?, Sections::default()),
            (None, paths) => (Config::from_data(paths.iter().cloned()), Sections::default()),
            (Some(path), []) => read_file(path)?,
            (Some(_), _) => return Err(SetupError::ConfigAndData),
        };
        if let Some(docs) = &self.docs {
            config.set_docs(docs.clone());
        }
        if let Some(lang) = self.lang {
            config.set_lang(lang);
        }
        if let Some(currency) = &self.currency {
            config.set_currency(currency)?;
        }
        if let Some(timezone) = &self.timezone {
            config.set_timezone(timezone)?;
        }
        if let Some(as_of) = &self.as_of {
            config.set_as_of(as_of)?;
        }
        let settings = Settings { show_pii: self.show_pii, audit: audit.map(Arc::new), ..Settings::default() };
        Ok(Setup { shop: Shop::open(config)?, settings, http })
    }
}

/// The parts of the file that aren't about the shop.
#[derive(Default)]
struct Sections {
    http: Option<toml::Table>,
    audit: Option<Log>,
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct AuditSection {
    path: Option<PathBuf>,
}

fn read_file(path: &Path) -> Result<(Config, Sections), SetupError> {
    let text = fs::read_to_string(path).map_err(|cause| SetupError::Unreadable { path: path.to_owned(), cause })?;
    let mut table: toml::Table = text.parse().map_err(|error| syntax_error(path, &text, &error))?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let http = take_section(&mut table, "http")?;
    let audit: AuditSection = read_section("audit", take_section(&mut table, "audit")?.unwrap_or_default())?;
    if audit.path.as_ref().is_some_and(|file| file.file_name().is_none()) {
        return Err(ConfigError::new("audit.path", "expected a file, such as \"audit.jsonl\"").into());
    }
    let audit = audit.path.map(|file| Log::file(folder.join(file)));
    Ok((Config::from_table(table, folder)?, Sections { http, audit }))
}

fn take_section(file: &mut toml::Table, name: &str) -> Result<Option<toml::Table>, ConfigError> {
    match file.remove(name) {
        None => Ok(None),
        Some(toml::Value::Table(section)) => Ok(Some(section)),
        Some(_) => Err(ConfigError::new(name, format!("expected a section; write its settings under [{name}]"))),
    }
}

/// Gives the place and the bare message, where toml's own display would print the line.
fn syntax_error(path: &Path, text: &str, error: &toml::de::Error) -> SetupError {
    let before = &text[..text.floor_char_boundary(error.span().map_or(0, |span| span.start))];
    SetupError::Syntax {
        path: path.to_owned(),
        line: before.split('\n').count(),
        column: before.chars().rev().take_while(|c| *c != '\n').count() + 1,
        problem: error.message().to_owned(),
    }
}
