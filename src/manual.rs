//! Makes a doctest of the code in the README and in each page of the manual that has some.

#[doc = include_str!("../README.md")]
struct Readme;

#[doc = include_str!("../docs/conversations.md")]
struct Conversations;

#[doc = include_str!("../docs/models.md")]
struct Models;

#[doc = include_str!("../docs/replies.md")]
struct Replies;

#[doc = include_str!("../docs/requests.md")]
struct Requests;

#[cfg(feature = "tokens")]
#[doc = include_str!("../docs/serving.md")]
struct Serving;

#[doc = include_str!("../docs/templates.md")]
struct Templates;

#[cfg(feature = "tokens")]
#[doc = include_str!("../docs/tokens.md")]
struct Tokens;

#[doc = include_str!("../docs/verdicts.md")]
struct Verdicts;
