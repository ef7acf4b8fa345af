//! Hosts a kernel from Rust: `cargo run --example embed`.

use fletch::{Error, Kernel, Noun, Poke, Program, Settings};

fn main() -> Result<(), Error> {
    let program = Program::read("examples/counter.nock".as_ref())?;
    let mut kernel = program.as_kernel(|jam| Kernel::boot(Settings::default().setup(), jam))?;

    let wire = Poke::wire(kernel.heap(), "sys", &[])?;
    for cause in ["inc", "oops", "inc"] {
        let poked = kernel.poke(Poke::new(wire, Noun::term(cause)))?;
        match poked.crash {
            None => println!("%{cause} gives {}", kernel.heap().print(poked.effects, 80)),
            Some(crash) => println!("%{cause} {crash}"),
        }
    }

    let answer = kernel.peek(kernel.heap().parse("/count")?)?;
    println!("/count is {}", kernel.heap().print(answer, 80));
    Ok(())
}
