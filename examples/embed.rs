//! Hosts a kernel from Rust: `cargo run --example embed`.

use fletch::{App, Compiler, Error, Mode, Origin, Value};

fn main() -> Result<(), Error> {
    let entry = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/counter.hoon");
    let kernel = Compiler::default().program(&Origin::BuiltIn, entry, Mode::Standard)?;
    let app = App::builder(kernel).start()?;

    for cause in [Value::from("inc"), ("add", 40u64).into(), "[%add 1]".parse()?] {
        for effect in app.poke("sys", cause)? {
            if let Ok(("count", count)) = effect.to::<(&str, u64)>() {
                println!("counted to {count}");
            }
        }
    }
    if let Err(error) = app.poke("sys", "oops") {
        println!("%oops {error}");
    }

    let count: Option<Option<u64>> = app.peek(Value::list(["count"]))?.to()?;
    println!("/count is {count:?}");
    app.close()
}
