//! Reads JSON into a heap.

use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::value::{Author, Heap, Value};

pub(crate) fn read_object(_: &[u8], _: &mut Heap, _: Author, _: &Limits) -> Result<Value> {
    Err(Error::request("not written yet"))
}
