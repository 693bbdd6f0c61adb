//! Streaming parsers that turn a model's output back into an assistant message.
//!
//! Text goes into a [`Parser`] in chunks of any size. Each chunk yields a [`Delta`] of reasoning,
//! content and tool calls, and the deltas add up to a [`Message`]. Both serialise as OpenAI's
//! objects of the same name; [`Completion`] puts them in a response.
//!
//! ```
//! use chat_template::reply::{FinishReason, Format, Parser, Stop, Tools};
//!
//! let tools = Tools::from_json(br#"[{"type": "function", "function": {
//!     "name": "brew", "parameters": {"properties": {"cups": {"type": "integer"}}}
//! }}]"#)?;
//! let mut parser = Parser::new(Format::Qwen3Xml, tools);
//!
//! parser.start("<|im_start|>assistant\n<think>\n");
//! assert_eq!(parser.push("Tea for two.\n</thi").reasoning(), "Tea for two.");
//! parser.push("nk>\n\n<tool_call>\n<function=brew>\n<parameter=cups>\n2\n</parameter>\n");
//! parser.push("</function>\n</tool_call>");
//! assert_eq!(parser.finish(Stop::EndOfTurn).finish_reason(), Some(FinishReason::ToolCalls));
//!
//! let call = parser.message().tool_calls().next().unwrap();
//! assert_eq!((call.name, call.arguments), ("brew", r#"{"cups": 2}"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arguments;
mod cursor;
mod draft;
mod example;
mod fence;
mod format;
mod grammar;
mod machine;
mod message;
mod openai;
mod parser;
mod python;
mod schema;
mod tools;

pub use format::Format;
pub use message::{Delta, FinishReason, Message, Stop, ToolCall, ToolCallDelta};
pub use openai::Completion;
pub use parser::Parser;
pub use tools::Tools;
