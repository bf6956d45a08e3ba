//! Gateways' refund failure codes, mapped to ours by `data/failure_codes.txt`.

use super::Rulebook;
use crate::config::CodeConfig;
use crate::model::Label;

/// Each of our codes, with the gateways' codes that mean it.
pub(super) fn table() -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static str>)> {
    let lines = include_str!("../../data/failure_codes.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(':')).map(|(ours, theirs)| (ours, theirs.split_whitespace()))
}

impl Rulebook {
    /// The shop's own codes come first, so that it can give a gateway's code a meaning of its own.
    pub(crate) fn failure_code(&self, fail_reason: &Label) -> Label {
        if let Some((own, _)) = self.own_code(fail_reason) {
            return Label::new(own);
        }
        // Alipay prefixes its codes in some responses only.
        let bare = fail_reason.strip_prefix("ACQ.").unwrap_or(fail_reason);
        let ours = table().find_map(|(ours, theirs)| {
            theirs.chain([ours]).any(|code| code.eq_ignore_ascii_case(bare)).then_some(ours)
        });
        ours.map_or_else(|| fail_reason.clone(), Label::new)
    }

    pub(super) fn own_code(&self, code: &str) -> Option<(&String, &CodeConfig)> {
        self.codes.iter().find(|(name, _)| name.eq_ignore_ascii_case(code))
    }
}
