//! A read-only MCP server that answers a shop's after-sales questions, on any transport.
//!
//! [`Flags`] name the shop, [`build_server`] makes the [`Server`], and the transport tells it who is calling.
//!
//! ```
//! use orders_mcp::{Flags, build_server};
//! use serde_json::json;
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let demo = Flags::default().load()?;
//! let server = build_server(demo.shop, demo.settings);
//! let order = server.call(&server.local_caller(), "get_order", json!({ "order_id": "ORD2026090142" })).await?;
//! assert_eq!(order["amount"], "486.00");
//! # Ok(())
//! # }
//! ```

mod audit;
mod budget;
mod call;
mod caller;
mod card;
mod error;
mod flags;
mod guard;
mod markdown;
mod page;
mod prompts;
mod protocol;
mod report;
mod resources;
mod server;
mod tool;
mod tools;
mod trace;

pub use call::Call;
pub use caller::{Caller, Scope};
pub use error::{ErrorKind, ToolError};
pub use flags::{Flags, Setup, SetupError};
pub use orders_domain::{Access, Lang, Shop};
pub use server::{Server, Settings, build_server};
pub use tool::Tool;
