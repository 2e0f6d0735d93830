//! Converting a source, whatever editor saved it, to the encoding that its compiler takes.

use super::language::Encoding;
use crate::common::text;

pub fn recoded(bytes: Vec<u8>, encoding: Encoding) -> Vec<u8> {
    let had_bom = bytes.starts_with(text::BOM) || text::utf16_of(&bytes).is_some();
    let bytes = text::without_bom(bytes);
    match encoding {
        Encoding::Bytes => bytes,
        Encoding::Declared if declares_legacy_encoding(&bytes) => {
            // Editors save a file as Unicode and leave its old declaration standing.
            let is_unicode = had_bom || (!bytes.is_ascii() && str::from_utf8(&bytes).is_ok());
            if is_unicode {
                let text = text::as_utf8(bytes);
                text.replacen("coding", "saved ", 1).into_bytes()
            } else {
                bytes
            }
        }
        Encoding::Declared | Encoding::Utf8 => text::as_utf8(bytes).into_bytes(),
    }
}

/// Whether one of the first two lines is a `coding:` comment that names anything but Unicode.
fn declares_legacy_encoding(bytes: &[u8]) -> bool {
    bytes.split(|&byte| byte == b'\n').take(2).any(|line| {
        let line = String::from_utf8_lossy(line).to_lowercase();
        line.trim_start().starts_with('#')
            && (line.contains("coding:") || line.contains("coding="))
            && !line.contains("utf")
    })
}
