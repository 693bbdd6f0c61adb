//! Keys and roles that are recognised while parsing, so that comparing them compares integers.

macro_rules! words {
    ($($name:ident = $text:literal,)*) => {
        /// A string that most requests contain.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Word {
            $(#[doc = concat!("`", $text, "`")] $name,)*
        }

        /// Every word, one after another.
        pub(crate) const WORD_TEXT: &str = concat!($($text,)*);
        /// Each word as the first key of a JSON object, and as a later one.
        pub(crate) static JSON_KEYS: &[[&str; 2]] =
            &[$([concat!('"', $text, "\": "), concat!(", \"", $text, "\": ")],)*];
        const WORDS: &[&str] = &[$($text,)*];

        impl Word {
            /// The word that `text` spells.
            #[inline]
            pub fn find(text: &str) -> Option<Self> {
                match text {
                    $($text => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

words! {
    System = "system",
    Developer = "developer",
    User = "user",
    Assistant = "assistant",
    Tool = "tool",
    Function = "function",
    Role = "role",
    Content = "content",
    Name = "name",
    Id = "id",
    Type = "type",
    Text = "text",
    Arguments = "arguments",
    ToolCalls = "tool_calls",
    ToolCallId = "tool_call_id",
    FunctionCall = "function_call",
    ReasoningContent = "reasoning_content",
    Reasoning = "reasoning",
    Thinking = "thinking",
    Description = "description",
    Parameters = "parameters",
    Properties = "properties",
    Required = "required",
    Items = "items",
    Enum = "enum",
    Default = "default",
    Messages = "messages",
    Tools = "tools",
    Functions = "functions",
    Documents = "documents",
    ToolChoice = "tool_choice",
    ResponseFormat = "response_format",
    ReasoningEffort = "reasoning_effort",
    EnableThinking = "enable_thinking",
    AddGenerationPrompt = "add_generation_prompt",
    ContinueFinalMessage = "continue_final_message",
    ChatTemplateKwargs = "chat_template_kwargs",
}

const STARTS: [u16; WORDS.len() + 1] = {
    let mut starts = [0; WORDS.len() + 1];
    let mut index = 0;
    while index < WORDS.len() {
        starts[index + 1] = starts[index] + WORDS[index].len() as u16;
        index += 1;
    }
    starts
};

impl Word {
    /// The word's text.
    pub const fn as_str(self) -> &'static str {
        WORDS[self as usize]
    }

    /// Its start and length in [`WORD_TEXT`].
    #[inline]
    pub(super) const fn place(self) -> (usize, usize) {
        let start = STARTS[self as usize] as usize;
        (start, STARTS[self as usize + 1] as usize - start)
    }
}
