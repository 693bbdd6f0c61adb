//! Turns a request's top-level fields into the template's variables.

use super::continuation::Continuation;
use super::draft::Draft;
use super::profile::Quirk;
use super::{RepairKind, Shaper, Target, effort, expected, field, pairs};
use crate::error::{Error, Result};
use crate::options::{Mode, Options};
use crate::template::Info;
use crate::value::{Author, Heap, Kind, Value, Word};

const KWARGS: &str = Word::ChatTemplateKwargs.as_str();

impl Shaper<'_> {
    /// Starts afresh, and shapes everything but the messages.
    #[inline]
    pub(super) fn shape_variables(&mut self, target: Target) -> Result<()> {
        let out = &mut *self.out;
        out.heap.clear();
        out.history.clear();
        out.repairs.clear();
        out.edits.clear();
        (out.target, out.continuation, out.leading) = (None, None, 0);
        out.variables = Value::EMPTY_MAP;
        self.choose_variant(target.server_has_tools);
        if self.fields.len() > 0 {
            let variables = self.draft(Author::HEAD);
            match target.mode {
                Mode::Verbatim => self.pass_fields(variables)?,
                Mode::Repair | Mode::Strict => self.repair_fields(variables)?,
            }
            self.out.variables = self.finish_dict(variables);
        }
        self.out.base = self.edit(0..0);
        self.out.target = Some(target);
        Ok(())
    }

    #[inline]
    fn choose_variant(&mut self, has_tools: bool) {
        self.out.variant = usize::from(has_tools);
        self.profile = self.info.variants[self.out.variant].profile;
    }

    fn top_level(&self, key: Word) -> Option<Value> {
        field(self.head, self.fields, key)
    }

    fn kwargs(&self) -> Result<Value> {
        let kwargs = self.top_level(Word::ChatTemplateKwargs).unwrap_or(Value::EMPTY_MAP);
        if kwargs.is(Kind::Map) { Ok(kwargs) } else { Err(expected("an object", KWARGS)) }
    }

    /// A top-level array of objects.
    fn objects(&self, key: Word) -> Result<Option<Value>> {
        let Some(list) = self.top_level(key) else { return Ok(None) };
        if !list.is(Kind::List) {
            return Err(expected("an array", key.as_str()));
        }
        match self.head.nodes_of(list).iter().position(|item| !item.is(Kind::Map)) {
            Some(at) => {
                Err(Error::request("expected an object").in_item(at).in_field(key.as_str()))
            }
            None => Ok(Some(list)),
        }
    }

    /// Passes the fields as the arguments of transformers' `apply_chat_template`.
    fn pass_fields(&mut self, variables: Draft) -> Result<()> {
        for &[key, value] in pairs(self.head, self.kwargs()?) {
            let name = self.head.text_of(key);
            match name {
                "self"
                | "conversation"
                | "conversations"
                | "messages"
                | "tools"
                | "documents"
                | "chat_template"
                | "add_generation_prompt"
                | "continue_final_message"
                | "tokenize" => return Err(reserved(name)),
                "sanitize_control_tokens" | "return_assistant_tokens_mask" if is_true(value) => {
                    return Err(reserved(name));
                }
                // The function's own parameters, which it does not pass on.
                "sanitize_control_tokens"
                | "return_assistant_tokens_mask"
                | "padding"
                | "truncation"
                | "max_length"
                | "return_tensors"
                | "return_dict"
                | "tokenizer_kwargs" => {}
                _ => self.out.stack.extend([key, value]),
            }
        }
        // Python only iterates over these two, so an empty string or dict passes for a list.
        let is_hollow = |it: &Value| matches!(it.kind(), Kind::Str | Kind::Map) && it.len() == 0;
        for key in [Word::Tools, Word::Documents] {
            let value = match self.top_level(key).filter(is_hollow) {
                Some(_) if key == Word::Tools => Some(Value::EMPTY_LIST),
                Some(hollow) => Some(hollow),
                None => self.objects(key)?,
            };
            if let Some(value) = value {
                self.set(variables, key, value);
            }
        }
        if self.get(variables, Word::Tools).is_some() {
            self.choose_variant(true);
        }

        let key = Word::AddGenerationPrompt;
        let prompted = pairs(self.head, self.fields).iter().find(|pair| pair[0].is_word(key));
        if let Some(&[_, value]) = prompted {
            self.set(variables, key, value);
        }
        let prompted = prompted.map(|pair| pair[1]);
        let prompted = prompted.or_else(|| field(&self.options.heap, self.options.variables, key));
        self.plan_continuation(
            self.top_level(Word::ContinueFinalMessage),
            prompted.is_none_or(is_true),
        )
    }

    /// The server's variables yield to the fields, and the fields to the kwargs.
    fn repair_fields(&mut self, variables: Draft) -> Result<()> {
        self.take_kwargs()?;
        if let Some(tools) = self.tools()? {
            self.set(variables, Word::Tools, tools);
        }
        self.objects(Word::Documents)?;
        for key in [
            Word::Documents,
            Word::ToolChoice,
            Word::ResponseFormat,
            Word::AddGenerationPrompt,
            Word::ContinueFinalMessage,
        ] {
            if let Some(value) = self.top_level(key).filter(|_| self.get(variables, key).is_none())
            {
                self.set(variables, key, value);
            }
        }
        if let Some(effort) = self.top_level(Word::ReasoningEffort)
            && self.get(variables, Word::ReasoningEffort).is_none()
        {
            self.set_effort(variables, effort)?;
        }

        let prompted = self.get(variables, Word::AddGenerationPrompt);
        if prompted.is_some_and(|value| !value.is(Kind::Bool)) {
            return Err(expected("a boolean", Word::AddGenerationPrompt.as_str()));
        }
        let continued = self.remove(variables, Word::ContinueFinalMessage);
        if continued.is_some_and(|value| !matches!(value.kind(), Kind::Bool | Kind::Str)) {
            return Err(expected(
                "a boolean or a field's name",
                Word::ContinueFinalMessage.as_str(),
            ));
        }
        self.plan_continuation(continued, prompted.is_some_and(is_true))?;
        if self.out.continuation.is_some() {
            self.set(variables, Word::AddGenerationPrompt, Value::bool(false));
        }
        Ok(())
    }

    fn take_kwargs(&mut self) -> Result<()> {
        check_tokens(self.head, self.fields, self.info, self.options)?;
        for &[key, value] in pairs(self.head, self.kwargs()?) {
            let name = self.head.text_of(key);
            let is_switch = matches!(
                name,
                "enable_thinking"
                    | "preserve_thinking"
                    | "preserved_thinking"
                    | "add_generation_prompt"
            );
            let null_is_unset =
                is_switch || matches!(name, "reasoning_effort" | "continue_final_message");
            if matches!(name, "messages" | "tools") {
                return Err(reserved(name));
            } else if null_is_unset && value.is(Kind::None) {
                continue;
            } else if is_switch && !value.is(Kind::Bool) {
                return Err(expected("a boolean or null", name).in_field(KWARGS));
            }
            self.out.stack.extend([key, value]);
        }
        Ok(())
    }

    /// The variable `tools`, if the request sets it. This chooses the variant.
    fn tools(&mut self) -> Result<Option<Value>> {
        let mut key = Word::Tools;
        let mut tools = self.objects(key)?;
        if tools.is_none_or(|tools| tools.len() == 0)
            && let Some(functions) = self.objects(Word::Functions)?
        {
            key = Word::Functions;
            let list = self.draft(Author::HEAD);
            for &function in self.head.nodes_of(functions) {
                let tool = self.typed(Word::Function, function, Author::HEAD);
                self.out.stack.push(tool);
            }
            tools = Some(self.finish_list(list));
            self.record(RepairKind::LegacyFunction, None);
        }
        let Some(tools) = tools else { return Ok(None) };
        self.choose_variant(tools.len() > 0);
        if tools.len() == 0 {
            self.record(RepairKind::EmptyToolsDropped, None);
            return Ok(Some(Value::NONE));
        }
        if self.profile.has(Quirk::NoTools) {
            // A template that writes calls may expect the system message to describe the tools.
            if self.profile.has(Quirk::NoCalls) {
                return Err(
                    Error::request("this template cannot show tools").in_field(key.as_str())
                );
            }
            self.lose(RepairKind::ToolsNotShown, None).map_err(|it| it.in_field(key.as_str()))?;
        }
        Ok(Some(tools))
    }

    fn set_effort(&mut self, variables: Draft, mut effort: Value) -> Result<()> {
        let name = if effort.is(Kind::Str) { self.head.text_of(effort) } else { "" };
        if name == "none" && self.get(variables, Word::EnableThinking).is_none() {
            self.set(variables, Word::EnableThinking, Value::bool(false));
        }
        if let Some((nearest, same_level)) = effort::substitute(name, self.profile) {
            if same_level {
                self.record(RepairKind::EffortRenamed, None);
            } else {
                self.lose(RepairKind::EffortChanged, None)
                    .map_err(|error| error.in_field(Word::ReasoningEffort.as_str()))?;
            }
            effort = self.out.heap.push_str(nearest).by(Author::HEAD);
        }
        self.set(variables, Word::ReasoningEffort, effort);
        Ok(())
    }

    fn plan_continuation(&mut self, continued: Option<Value>, prompted: bool) -> Result<()> {
        let Some(continued) = continued.filter(|&value| is_true(value)) else { return Ok(()) };
        if prompted {
            let error = Error::request("this needs `add_generation_prompt` to be false");
            return Err(error.in_field(Word::ContinueFinalMessage.as_str()));
        }
        let name = if continued.is(Kind::Str) { continued } else { Value::word(Word::Content) };
        self.out.continuation = Some(Continuation::new(name));
        Ok(())
    }
}

/// Fails if the kwargs set a special token that the server supplied.
#[inline]
pub(super) fn check_tokens(
    head: &Heap,
    fields: Value,
    info: &Info,
    options: &Options,
) -> Result<()> {
    let Some(kwargs) = field(head, fields, Word::ChatTemplateKwargs) else { return Ok(()) };
    if options.mode == Mode::Verbatim {
        return Ok(());
    }
    let server = pairs(&options.heap, options.variables);
    for name in pairs(head, kwargs).iter().map(|pair| head.text_of(pair[0])) {
        let is_token = name.ends_with("_token") || name.ends_with("_special_tokens");
        if info.special_tokens.iter().any(|token| token == name)
            || is_token && server.iter().any(|pair| options.heap.text_of(pair[0]) == name)
        {
            return Err(reserved(name));
        }
    }
    Ok(())
}

#[cold]
fn reserved(name: &str) -> Error {
    Error::request("a request cannot set this variable").in_field(name).in_field(KWARGS)
}

/// Python's truth of a JSON value.
fn is_true(value: Value) -> bool {
    match value.kind() {
        Kind::None => false,
        Kind::Bool => value.as_bool() == Some(true),
        Kind::Int => value.as_int() != Some(0),
        Kind::Float => value.as_float() != Some(0.0),
        _ => value.len() > 0,
    }
}
