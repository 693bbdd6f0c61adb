//! The attribute macro of chat-template.
