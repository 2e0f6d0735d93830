//! What `cache` found and did.

use super::terminal::{heading, table};
use crate::common::files;
use crate::common::text::printable_name;
use crate::common::units::Size;
use crate::toolchain::{Amount, EntryKind, Pruned};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::Path;

pub struct Survey<'a> {
    pub folder: &'a Path,
    pub limit: u64,
    pub pruned: Option<Pruned>,
    pub amounts: BTreeMap<EntryKind, Amount>,
}

impl Survey<'_> {
    fn bytes(&self) -> u64 {
        self.amounts.values().map(|amount| amount.bytes).sum()
    }

    pub fn text(&self) -> String {
        let mut lines = Vec::new();
        if let Some(Pruned { dropped, in_use }) = &self.pruned {
            lines.push(format!("pruned {}", Size(dropped.bytes)));
            if in_use.entries > 0 {
                let size = Size(in_use.bytes);
                lines.push(format!("kept {size} that a running hardcase is using"));
            }
        }
        let mut rows = vec![heading(&["kind", "entries", "size", ""])];
        for (kind, amount) in &self.amounts {
            rows.push(vec![
                kind.name().to_owned(),
                amount.entries.to_string(),
                Size(amount.bytes).to_string(),
                (if kind.can_be_pruned() {
                    ""
                } else {
                    "never pruned"
                })
                .to_owned(),
            ]);
        }
        if !self.amounts.is_empty() {
            lines.push(table(&rows));
        }
        lines.push(format!(
            "{} in {}, which prunes itself past {}",
            Size(self.bytes()),
            printable_name(&self.folder.to_string_lossy()),
            Size(self.limit)
        ));
        lines.join("\n")
    }

    pub fn json(&self) -> Value {
        let of_kind = |(kind, amount): (&EntryKind, &Amount)| json!({ "kind": kind.name(), "entries": amount.entries, "bytes": amount.bytes });
        let pruned = self.pruned.as_ref();
        json!({
            "path": files::spelt(self.folder),
            "bytes": self.bytes(),
            "limit_bytes": self.limit,
            "kinds": Vec::from_iter(self.amounts.iter().map(of_kind)),
            "pruned_bytes": pruned.map(|pruned| pruned.dropped.bytes),
            "in_use_bytes": pruned.map(|pruned| pruned.in_use.bytes),
        })
    }
}
