//! Values, operations, requests and conversations for chat-template.
