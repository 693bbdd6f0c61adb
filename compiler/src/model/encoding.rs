//! The text of a file, however an editor or a shell saved it.

/// Decodes UTF-8, or UTF-16 with a byte order mark, as PowerShell writes it. The mark is dropped.
///
/// # Errors
/// A message with the first line that is malformed.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let line = before.split('\n').count();
        return Err(format!(
            "line {line} is not valid {}; save the text as UTF-8",
            encoding.name()
        ));
    }
    Ok(text.into_owned())
}
