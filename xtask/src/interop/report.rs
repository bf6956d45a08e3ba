//! One line for each check, and the count at the end.

use anyhow::{Result, ensure};

#[derive(Default)]
pub(super) struct Report {
    passed: usize,
    failed: usize,
}

impl Report {
    /// `outcome` says what held, or what did not.
    pub(super) fn record(&mut self, check: &str, outcome: Result<String>) {
        match outcome {
            Ok(held) => {
                self.passed += 1;
                println!("  ok      {check}: {held}");
            }
            Err(error) => {
                self.failed += 1;
                println!("  FAILED  {check}");
                format!("{error:#}").lines().for_each(|line| println!("            {line}"));
            }
        }
    }

    pub(super) fn finish(self) -> Result<()> {
        println!("\ninterop: {} passed, {} failed", self.passed, self.failed);
        ensure!(self.failed == 0, "interop failed; what orders-http logged is in target/xtask/logs");
        Ok(())
    }
}
