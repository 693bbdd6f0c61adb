//! The compile errors that users see. `TRYBUILD=overwrite` writes the `.stderr` files again.

#[test]
fn each_mistake_is_one_error() {
    trybuild::TestCases::new().compile_fail("tests/ui/cases/*.rs");
}
