//! The files that come with a model, read as transformers reads them.

mod config;
mod encoding;
mod error;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

pub(crate) use config::is_token;
pub use encoding::decode;
pub use error::ModelError;

use crate::syntax::Source;
use config::Config;

const DEFAULT: &str = "default";
const TOOL_USE: &str = "tool_use";

const TOKENIZER_CONFIG: &str = "tokenizer_config.json";
const SPECIAL_TOKENS_MAP: &str = "special_tokens_map.json";
const PROCESSOR_TEMPLATE: &str = "chat_template.json";
const TEMPLATE_FILE: &str = "chat_template.jinja";
const TEMPLATE_FOLDER: &str = "additional_chat_templates";

/// Larger than any config, and smaller than weights that were named by mistake.
const MAX_FILE_SIZE: u64 = 64 << 20;

type Result<T> = std::result::Result<T, ModelError>;

/// Templates by name.
type Templates = BTreeMap<String, Source>;

/// A model's chat templates and special tokens.
#[derive(Clone, Debug)]
pub struct Model {
    /// The default template, then the one for requests with tools if there is one.
    pub templates: Vec<Source>,
    /// Each variable such as `bos_token`, and its text.
    pub special_tokens: Vec<(String, String)>,
    /// The special tokens that the config sets to null. They print as nothing.
    pub absent_tokens: Vec<String>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

impl Model {
    /// One template, called `name` in messages, with no special tokens.
    pub fn from_source(name: impl Into<String>, text: impl AsRef<str>) -> Self {
        Self {
            templates: vec![Source::new(name, text)],
            special_tokens: Vec::new(),
            absent_tokens: Vec::new(),
            files: Vec::new(),
        }
    }

    /// Reads a Jinja file, a JSON config or a model's folder. `name` chooses one named template.
    ///
    /// A file's special tokens come from itself, or else from the `tokenizer_config.json` beside it.
    ///
    /// # Errors
    /// If a file cannot be read or is malformed, or there is no such template.
    pub fn read(path: impl AsRef<Path>, name: Option<&str>) -> Result<Self> {
        let path = path.as_ref();
        let mut reader = Reader::default();
        let (templates, config) =
            if path.is_dir() { reader.folder(path)? } else { reader.file(path)? };
        Ok(Self {
            templates: choose(templates, name).map_err(|problem| ModelError::new(path, problem))?,
            special_tokens: config.special_tokens(),
            absent_tokens: config.absent_tokens(),
            files: reader.files,
        })
    }
}

fn choose(
    mut templates: Templates,
    name: Option<&str>,
) -> std::result::Result<Vec<Source>, String> {
    if templates.is_empty() {
        return Err("there is no chat template here".into());
    }
    let wanted = name.unwrap_or(DEFAULT);
    let Some(first) = templates.remove(wanted) else {
        let names = Vec::from_iter(templates.into_keys()).join("`, `");
        return Err(format!("no template is named `{wanted}`; choose by name from `{names}`"));
    };
    let for_tools = templates.remove(TOOL_USE).filter(|_| name.is_none());
    Ok(std::iter::once(first).chain(for_tools).collect())
}

#[derive(Default)]
struct Reader {
    files: Vec<PathBuf>,
}

impl Reader {
    fn text(&mut self, path: &Path) -> Result<String> {
        self.files.push(path.into());
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes))
            .map_err(|error| ModelError::new(path, error))?;
        if bytes.len() as u64 > MAX_FILE_SIZE {
            return Err(ModelError::new(path, "this is too large to be a template or a config"));
        }
        // transformers reads only UTF-8, and keeps its byte order mark.
        String::from_utf8(bytes)
            .or_else(|error| decode(error.as_bytes()))
            .map_err(|problem| ModelError::new(path, problem))
    }

    fn jinja(&mut self, path: &Path) -> Result<Source> {
        Ok(Source::new(path.display().to_string(), self.text(path)?))
    }

    fn config(&mut self, path: &Path) -> Result<Config> {
        Config::parse(path, &self.text(path)?)
    }

    fn config_if_present(&mut self, path: &Path) -> Result<Config> {
        if path.is_file() { self.config(path) } else { Ok(Config::default()) }
    }

    /// Adds the tokens that older models keep in a file of their own.
    fn with_token_map(&mut self, mut config: Config, folder: &Path) -> Result<Config> {
        if config.predates_added_tokens() {
            config.overlay(self.config_if_present(&folder.join(SPECIAL_TOKENS_MAP))?);
        }
        Ok(config)
    }

    fn tokenizer(&mut self, folder: &Path) -> Result<Config> {
        let config = self.config_if_present(&folder.join(TOKENIZER_CONFIG))?;
        self.with_token_map(config, folder)
    }

    fn file(&mut self, path: &Path) -> Result<(Templates, Config)> {
        let folder = path.parent().unwrap_or(Path::new(""));
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            let templates = Templates::from([(DEFAULT.into(), self.jinja(path)?)]);
            let root = folder.parent().filter(|_| folder.ends_with(TEMPLATE_FOLDER));
            return Ok((templates, self.tokenizer(root.unwrap_or(folder))?));
        }
        let config = self.config(path)?;
        let mut templates = config.templates()?;
        if !path.ends_with(TOKENIZER_CONFIG) {
            let has_tokens = !config.special_tokens().is_empty();
            return Ok((templates, if has_tokens { config } else { self.tokenizer(folder)? }));
        }
        // transformers never uses a config's template when there are template files beside it.
        let files = self.template_files(folder)?;
        if !files.is_empty() {
            templates = files;
        }
        Ok((templates, self.with_token_map(config, folder)?))
    }

    fn folder(&mut self, folder: &Path) -> Result<(Templates, Config)> {
        let config = self.tokenizer(folder)?;
        let mut templates = self.template_files(folder)?;
        if templates.is_empty() {
            templates = config.templates()?;
        }
        if templates.is_empty() {
            templates = self.config_if_present(&folder.join(PROCESSOR_TEMPLATE))?.templates()?;
        }
        if templates.is_empty() {
            let places = [TEMPLATE_FILE, TEMPLATE_FOLDER, TOKENIZER_CONFIG, PROCESSOR_TEMPLATE];
            return Err(ModelError::new(
                folder,
                format!("no chat template in {}", places.join(", ")),
            ));
        }
        Ok((templates, config))
    }

    fn template_files(&mut self, folder: &Path) -> Result<Templates> {
        let mut templates = Templates::new();
        let default = folder.join(TEMPLATE_FILE);
        if default.is_file() {
            templates.insert(DEFAULT.into(), self.jinja(&default)?);
        }
        let named = folder.join(TEMPLATE_FOLDER);
        if named.is_dir() {
            let paths: std::io::Result<Vec<_>> = fs::read_dir(&named)
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
            let mut paths = paths.map_err(|error| ModelError::new(&named, error))?;
            paths.sort();
            for path in paths {
                let file = path.file_name().unwrap_or_default().to_string_lossy();
                if let Some(name) = file.strip_suffix(".jinja") {
                    templates.insert(name.into(), self.jinja(&path)?);
                }
            }
        }
        Ok(templates)
    }
}
