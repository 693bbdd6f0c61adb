//! Reads a request from anything that serializes as one, with no JSON text between.

mod adapter;
mod value;

use serde::Serialize;

use self::adapter::{Adapter, List, Map, Target};
use super::json::{JsonMessages, JsonRequest};
use super::sink::{
    Part, Sink, Source, no_messages, not_a_message_list, not_a_request, visible_field,
};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::value::{Word, Workspace};

/// A value that serializes as a request.
pub(crate) struct SerdeRequest<'a, T: ?Sized>(pub(crate) &'a T);

/// A value that serializes as an array of messages.
pub(crate) struct SerdeMessages<'a, T: ?Sized>(pub(crate) &'a T);

impl<T: Serialize + ?Sized> Source for SerdeRequest<'_, T> {
    fn feed(self, sink: &mut impl Sink, work: &mut Workspace, limits: &Limits) -> Result<()> {
        self.0.serialize(Adapter(Fields { sink, work, limits, field: None, has_messages: false }))
    }
}

impl<T: Serialize + ?Sized> Source for SerdeMessages<'_, T> {
    fn feed(self, sink: &mut impl Sink, work: &mut Workspace, limits: &Limits) -> Result<()> {
        self.0.serialize(Adapter(Messages { sink, work, limits, index: 0 }))
    }
}

struct Fields<'a, S> {
    sink: &'a mut S,
    work: &'a mut Workspace,
    limits: &'a Limits,
    /// The field that the next value is for, unless it is ignored.
    field: Option<Word>,
    has_messages: bool,
}

impl<S: Sink> Target for Fields<'_, S> {
    type Ok = ();
    type List = !;
    type Map = Self;

    fn refuse(self, found: &str) -> Error {
        not_a_request(found)
    }

    fn json(self, json: &str) -> Result<()> {
        JsonRequest(json.as_bytes()).feed(self.sink, self.work, self.limits)
    }

    fn map(self, variant: Option<&'static str>) -> Result<Self> {
        if variant.is_some() { Err(no_messages()) } else { Ok(self) }
    }
}

impl<S: Sink> Map for Fields<'_, S> {
    type Ok = ();

    fn key(&mut self, key: &str) -> Result<()> {
        self.field = visible_field(key);
        Ok(())
    }

    fn value(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        match self.field {
            Some(Word::Messages) => {
                self.has_messages = true;
                SerdeMessages(value).feed(self.sink, self.work, self.limits)
            }
            Some(name) => self.sink.put(Part::Field(name), self.work, self.limits, |builder| {
                value::build(value, builder, false)
            }),
            None => Ok(()),
        }
    }

    fn end(self) -> Result<()> {
        if self.has_messages { Ok(()) } else { Err(no_messages()) }
    }
}

struct Messages<'a, S> {
    sink: &'a mut S,
    work: &'a mut Workspace,
    limits: &'a Limits,
    index: usize,
}

impl<S: Sink> Target for Messages<'_, S> {
    type Ok = ();
    type List = Self;
    type Map = !;

    fn refuse(self, found: &str) -> Error {
        not_a_message_list(found)
    }

    fn json(self, json: &str) -> Result<()> {
        JsonMessages(json.as_bytes()).feed(self.sink, self.work, self.limits)
    }

    fn list(self, variant: Option<&'static str>) -> Result<Self> {
        if variant.is_some() {
            return Err(self.refuse("an object"));
        }
        Ok(Self { index: self.sink.begin_messages(), ..self })
    }
}

impl<S: Sink> List for Messages<'_, S> {
    type Ok = ();

    fn item(&mut self, message: &(impl Serialize + ?Sized)) -> Result<()> {
        let part = Part::Message(self.index);
        self.index += 1;
        self.sink.put(part, self.work, self.limits, |builder| value::build(message, builder, false))
    }

    fn end(self) -> Result<()> {
        Ok(())
    }
}
